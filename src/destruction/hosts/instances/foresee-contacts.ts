// A moving instance on a solver is not in the engine's world, which so reports no contact with it. A body's contacts
// with breakable instances are foreseen instead, before each substep, which works alike on all three simulations.
import { Vec3 } from 'playcanvas';
import { Bounds } from '../../../core/bounds';
import type { Handle, Slot } from '../../../core/handles';
import { addScaled, copy, cross, dot, isZero, length, load, scale, subtract, vector } from '../../../core/vector';
import { sweep } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import type { Collider } from '../../../instances/data/colliders';
import { collides } from '../../../instances/data/pool';
import { Zone } from '../../../instances/data/spatial-index';
import type { World } from '../../../instances/data/world';
import type { BreakablePools } from './breakable-pool';
import { compareByPlace } from './search';

export interface InstanceContact {
    readonly handle: Handle;
    readonly point: Vec3;
    /** From the instance to the body. */
    readonly normal: Vec3;
    /** The body's velocity at `point`, relative to the instance, and how much of that is towards the instance. */
    readonly relativeVelocity: Vec3;
    readonly speed: number;
}

/** A solver follows the engine by a step, and so pushes an instance away before the engine's body has reached it. */
const STEPS_AHEAD = 2;
/** Metres a second. An instance that is faster may reach a body unforeseen. */
const MAX_INSTANCE_SPEED = 30;
const NONE: readonly InstanceContact[] = [];

const target = new Solid();
const region = new Bounds();
const point = vector();
const normal = vector();
const relativeVelocity = vector();
const scratch = vector();
/** The body of the search that is under way, and the instances that its `solid` meets. */
let subject: Collider | null = null;
const found: Slot[] = [];

/** The breakable instances that a body is about to run into, by place. Only those make it allocate. */
export function foreseeContacts({ props }: BreakablePools, body: Collider): readonly InstanceContact[] {
    const { world } = props.breakables, { solid, velocity, spin } = subject = body;
    const speed = length(velocity) + length(spin) * length(solid.half), seconds = world.step.substepTime * STEPS_AHEAD;
    world.index.searchBox(Zone.Resting, solid.addTo(region.clear(), speed * seconds), collect, world);
    solid.addTo(region, (speed + MAX_INSTANCE_SPEED) * seconds);
    world.index.searchBox(Zone.Bodies | Zone.Moving, region, collect, world);
    subject = null;
    return found.length > 0 ? describeFound(world, body) : NONE;
}

function collect(slot: Slot, world: World): boolean {
    const { table } = world, { isBreakable, settings } = table.pool[slot], body = subject!;
    const isSolid = isBreakable && (!table.isResting(slot) || table.isSolid(slot));
    if (isSolid && collides(settings, body.group, body.mask) && meets(world, body, body.solid, slot)) found.push(slot);
    return true;
}

function describeFound(world: World, body: Collider): InstanceContact[] {
    const { table } = world, solids = body.isExact ? [body.solid] : world.colliders!.solidsOf(body);
    return found.splice(0).sort((a, b) => compareByPlace(table, a, b)).flatMap((slot) => {
        if (!solids.some(solid => meets(world, body, solid, slot))) return [];
        return {
            handle: table.handles.handleOf(slot),
            point: copy(new Vec3(), point),
            normal: copy(new Vec3(), normal),
            relativeVelocity: copy(new Vec3(), relativeVelocity),
            speed: -dot(relativeVelocity, normal)
        };
    });
}

/** Whether a part of a body is about to meet an instance. If so, it sets `point`, `normal` and `relativeVelocity`. */
function meets({ table, step }: World, body: Collider, part: Solid, slot: Slot): boolean {
    table.loadSolid(slot, target);
    target.nearestInBox(point, part.nearestInBox(scratch, target.position));
    cross(relativeVelocity, body.spin, subtract(scratch, point, body.solid.position));
    addScaled(relativeVelocity, relativeVelocity, body.velocity, 1);
    subtract(relativeVelocity, relativeVelocity, load(scratch, table.linearVelocity, slot * 3));
    if (isZero(relativeVelocity)) return false;
    return sweep(part, scale(scratch, relativeVelocity, step.substepTime * STEPS_AHEAD), target, normal) <= 1;
}
