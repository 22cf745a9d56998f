// A moving instance on a solver is not in the engine's world, which so reports no contact with it. A body's contacts
// with breakable instances are foreseen instead, before each step, which works alike on all three simulations.
import { Vec3 } from 'playcanvas';
import type { Slot } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { addScaled, dot, length, load, scale, vector } from '../../core/vector';
import { sweep } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import { collides } from '../../instances/data/pool';
import type { BreakablePools } from '../hosts/instances/breakable-pool';
import { slotsNear } from '../hosts/instances/search';

/** One of the game's bodies, as it is before the step. */
export interface MovingBody {
    readonly solids: readonly Solid[];
    readonly group: number;
    readonly mask: number;
    velocityAt(point: Vector): Vec3;
}

export interface InstanceContact {
    readonly slot: Slot;
    readonly point: Vec3;
    /** The body's velocity at `point`, relative to the instance, and how much of that is towards the instance. */
    readonly relativeVelocity: Vec3;
    readonly speed: number;
}

/** Metres a second. An instance that is faster may reach a body unforeseen. */
const MAX_INSTANCE_SPEED = 30;

const target = new Solid();
const path = vector();
const normal = vector();
const velocity = vector();

/** The breakable instances that a body will run into within `dt` seconds. */
export function foreseeContacts(pools: BreakablePools, body: MovingBody, dt: number): InstanceContact[] {
    const { table } = pools.props.breakables.world, contacts = new Map<Slot, InstanceContact>();
    for (const solid of body.solids) {
        const travel = (body.velocityAt(solid.position).length() + MAX_INSTANCE_SPEED) * dt;
        for (const slot of slotsNear(pools, solid.position, length(solid.half) + solid.rounding + travel)) {
            if (contacts.has(slot) || (table.isResting(slot) && !table.isSolid(slot))) continue;
            if (!collides(table.pool[slot].settings, body.group, body.mask)) continue;
            table.loadSolid(slot, target);
            const point = target.nearestInBox(new Vec3(), solid.nearestInBox(new Vec3(), target.position));
            const relativeVelocity = body.velocityAt(point);
            addScaled(relativeVelocity, relativeVelocity, load(velocity, table.linearVelocity, slot * 3), -1);
            if (sweep(solid, scale(path, relativeVelocity, dt), target, normal) > 1) continue;
            contacts.set(slot, { slot, point, relativeVelocity, speed: -dot(relativeVelocity, normal) });
        }
    }
    return [...contacts.values()];
}
