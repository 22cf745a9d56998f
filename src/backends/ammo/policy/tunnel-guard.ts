import { withRoom } from '../../../core/arrays';
import type { Handle, Slot } from '../../../core/handles';
import { NO_HANDLE, NO_SLOT } from '../../../core/handles';
import { addScaled, dot, length, load, save, scale, subtract, vector } from '../../../core/vector';
import { surfaceHit } from '../../../instances/data/colliders';
import type { PolicyContext } from './context';

/** A move shorter than this share of a body's inner radius cannot take its centre through a surface. */
const SAFE_TRAVEL = 0.5;
/** Metres. A body with a smaller inner radius can also be pushed through slowly, by its own contacts. */
const TINY = 0.04;

const start = vector();
const position = vector();
const path = vector();
const velocity = vector();

/**
 * Puts back the bodies whose centres a step has taken through one of the game's meshes. A mesh has no inside to push
 * them out of, so a 10 cm piece needs only a 2 m drop to be lost, far below the speeds that CCD is for.
 */
export class TunnelGuard {
    /** The bodies that were awake as the step began, and where they were. */
    private count = 0;
    private handles = new Uint32Array(0);
    private starts = new Float32Array(0);
    private readonly hit = surfaceHit();

    constructor(private readonly context: PolicyContext) {}

    /** Call before a step's poses reach the table. */
    recordStarts(): void {
        const { world: { table }, group: { awake }, colliders } = this.context;
        this.count = colliders.hasMeshes ? awake.size : 0;
        this.handles = withRoom(this.handles, this.count);
        this.starts = withRoom(this.starts, this.count, 3);
        for (let i = 0; i < this.count; i++) {
            const slot = awake.slots[i];
            this.handles[i] = table.handles.handleOf(slot);
            save(this.starts, i * 3, load(start, table.position, slot * 3));
        }
    }

    /** For a body that the game teleports during a step, which has not tunnelled. */
    ignore(slot: Slot): void {
        if (this.count === 0) return;
        const handle = this.context.world.table.handles.handleOf(slot);
        const index = this.handles.subarray(0, this.count).indexOf(handle);
        if (index >= 0) this.handles[index] = NO_HANDLE;
    }

    putBack(): void {
        const { world: { table }, group: { awake, commands } } = this.context;
        for (let i = 0; i < this.count; i++) {
            const slot = table.handles.slotOf(this.handles[i] as Handle);
            if (slot === NO_SLOT || !awake.has(slot) || commands.has(slot)) continue;
            if (table.pool[slot].settings.ccd.mode === 'off') continue;
            load(start, this.starts, i * 3);
            if (this.hasTunnelled(slot)) this.stopAtHit(slot);
        }
        this.count = 0;
    }

    /** Casts `path` from `start` to the body. */
    private hasTunnelled(slot: Slot): boolean {
        const { hit } = this, { world: { table, step }, colliders } = this.context;
        const clearance = table.innerRadiusOf(slot);
        // The table holds the drawn position, which trails the body by `lag` seconds.
        load(position, table.position, slot * 3);
        load(velocity, table.linearVelocity, slot * 3);
        addScaled(position, position, velocity, step.lag);
        const travel = length(subtract(path, position, start));
        if (travel < (clearance < TINY ? 1e-4 : clearance * SAFE_TRAVEL)) return false;

        // The ray goes a little further, since a body that is nearly through may be pushed out on the far side.
        scale(path, path, 1 + clearance * SAFE_TRAVEL / travel);
        const { collisionGroup, collisionMask } = table.pool[slot].settings;
        return colliders.raycast(start, path, collisionGroup, collisionMask, hit) && !hit.collider!.isExact;
    }

    private stopAtHit(slot: Slot): void {
        const { hit } = this, { world: { table }, bodies } = this.context;
        addScaled(position, start, path, hit.fraction);
        addScaled(position, position, hit.normal, table.innerRadiusOf(slot));
        save(table.position, slot * 3, position);

        const speedIntoSurface = Math.max(-dot(velocity, hit.normal), 0);
        addScaled(velocity, velocity, hit.normal, speedIntoSurface);
        save(table.linearVelocity, slot * 3, velocity);
        bodies.teleport(slot, 0);
    }
}
