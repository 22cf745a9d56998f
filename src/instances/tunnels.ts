import { withRoom } from '../core/arrays';
import type { Handle, Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { addScaled, dot, length, load, save, scale, subtract, vector } from '../core/vector';
import { surfaceHit } from './data/backend';
import type { Realm } from './realm';
import type { World } from './data/world';

/** A move shorter than this share of a body's inner radius cannot take its centre through a surface. */
const SAFE_TRAVEL = 0.5;
/** Metres. A body with a smaller inner radius can also be pushed through slowly, by its own contacts. */
const TINY = 0.04;

const start = vector();
const path = vector();
const velocity = vector();

/**
 * Puts back the bodies whose centres a step has taken through one of the game's meshes. A mesh has
 * no inside to push them out of, so a 10 cm piece needs only a 2 m drop to be lost, far below the
 * speeds that CCD is for.
 */
export class Tunnels {
    private count = 0;
    private handles = new Uint32Array(0);
    private starts = new Float32Array(0);
    private readonly hit = surfaceHit();

    constructor(private readonly world: World, private readonly realm: Realm) {}

    beforeStep(): void {
        const { table, surroundings } = this.world, { awake } = this.realm;
        this.count = surroundings!.hasMeshes ? awake.size : 0;
        this.handles = withRoom(this.handles, this.count);
        this.starts = withRoom(this.starts, this.count, 3);
        for (let i = 0; i < this.count; i++) {
            this.handles[i] = table.handles.handleOf(awake.slots[i]);
            save(this.starts, i * 3, load(start, table.position, awake.slots[i] * 3));
        }
    }

    /** A jump that the game makes during a step is no tunnel. */
    excuse(slot: Slot): void {
        if (this.count === 0) return;
        const index = this.handles.subarray(0, this.count).indexOf(this.world.table.handles.handleOf(slot));
        if (index >= 0) this.handles[index] = 0;
    }

    afterStep(): void {
        const { table } = this.world, { awake, tasks } = this.realm;
        for (let i = 0; i < this.count; i++) {
            const slot = table.handles.slotOf(this.handles[i] as Handle);
            if (slot === NO_SLOT || !awake.has(slot) || tasks.has(slot)) continue;
            load(start, this.starts, i * 3);
            if (table.pool[slot].settings.ccd.mode !== 'off') this.check(slot);
        }
        this.count = 0;
    }

    private check(slot: Slot): void {
        const { hit, world: { table, surroundings } } = this, backend = this.realm.backend!;
        const { collisionGroup, collisionMask } = table.pool[slot].settings, clearance = table.innerRadiusOf(slot);
        load(velocity, table.linearVelocity, slot * 3);
        subtract(path, addScaled(path, load(path, table.position, slot * 3), velocity, backend.lag), start);
        const travel = length(path);
        if (travel < (clearance < TINY ? 1e-4 : clearance * SAFE_TRAVEL)) return;

        // A body that is nearly through is as likely to be pushed out on the far side.
        scale(path, path, 1 + clearance * SAFE_TRAVEL / travel);
        if (!surroundings!.raycast(start, path, collisionGroup, collisionMask, hit) || hit.collider!.isExact) return;
        addScaled(start, addScaled(start, start, path, hit.fraction), hit.normal, clearance);
        addScaled(velocity, velocity, hit.normal, Math.max(-dot(velocity, hit.normal), 0));
        save(table.position, slot * 3, start);
        // A step that is under way would bring the old velocity back.
        if (!this.realm.isShared) this.realm.tasks.setVelocity(slot, velocity, false);
        save(table.linearVelocity, slot * 3, velocity);
        backend.teleport(slot, 0);
    }
}
