// Predicts where flights end, with a ray along the chord of each arc. Every arc ends at a point that a clear ray has
// reached from the one before, so a flyer can never get behind a surface.
import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import type { Vector } from '../../../core/vector';
import { ZERO, addScaled, copy, dot, length, load, save, scale, subtract, vector } from '../../../core/vector';
import { sweep } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import { surfaceHit } from '../../data/colliders';
import { Zone } from '../../data/spatial-index';
import type { World } from '../../data/world';
import { canTouch, hasWeight, isSettled } from '../../state/predicates';

/** A stretch of flight at constant acceleration. */
export class Arc {
    readonly origin = vector();
    readonly velocity = vector();
    readonly acceleration = vector();
    /** Seconds. */
    duration = 0;
    /** Whether it ends on a surface, which then has this normal. */
    hits = false;
    hitsInstance = false;
    readonly normal = vector();

    pointAt(out: Vector, time: number): Vector {
        return addScaled(out, addScaled(out, this.origin, this.velocity, time), this.acceleration, time * time / 2);
    }
}

/**
 * How an arc begins: clear of everything, perhaps on a surface, or as a hop out of a crowd, which
 * has to pass through the instances around it.
 */
export const enum ArcStart { Air, Launch, Hop }

/** Metres. A ray that starts any nearer to a surface may miss it. */
const LEAST_CLEARANCE = 0.015;

/** What the last ray hit. `slot` is the instance, if the ray hit no collider first. */
export const hit = { ...surfaceHit(), slot: NO_SLOT };

const ray = new Solid();
const obstacle = new Solid();
const start = vector();
const path = vector();
const point = vector();
const normal = vector();
let flyer = NO_SLOT;

/** Fills in the arc that starts at its origin and velocity, for at most `duration`. */
export function planArc(world: World, slot: Slot, arc: Arc, duration: number, from: ArcStart): void {
    const { table, gravity } = world;
    const { linearDamping, angularDamping } = table.pool[slot].settings;
    // The constant acceleration that changes the velocity as gravity and a body's damping would.
    const kept = linearDamping > 0 ? (1 - linearDamping) ** duration : 1;
    scale(arc.acceleration, hasWeight(world, slot) ? gravity : ZERO, (1 + kept) / 2);
    addScaled(arc.acceleration, arc.acceleration, arc.velocity, (kept - 1) / duration);
    findEnd(world, slot, arc, duration, from);
    if (angularDamping === 0) return;
    const { angularVelocity } = table;
    scale(point, load(point, angularVelocity, slot * 3), (1 - angularDamping) ** arc.duration);
    save(angularVelocity, slot * 3, point);
}

/** Casts a ray at what a flyer can land on: the game's static world, and instances that are staying put. */
export function cast(world: World, slot: Slot, from: Vector, along: Vector, atInstances: boolean): boolean {
    const { table, index, colliders } = world;
    const { collisionGroup, collisionMask } = table.pool[slot].settings;
    if (!colliders!.raycast(from, along, collisionGroup, collisionMask, hit)) hit.fraction = 2;
    flyer = slot;
    hit.slot = NO_SLOT;
    ray.setSphere(from, 0);
    if (atInstances) index.searchPath(Zone.Bodies | Zone.Resting, from, copy(path, along), 0, castAtInstance, world);
    return hit.fraction <= 1;
}

/** How far from a flyer's centre a surface that it has met can be. */
export function reachOf({ table }: World, slot: Slot): number {
    return table.radius[slot] + 0.05;
}

/** Casts from the start of an arc at the surface that the arc before it met. */
export function castAtSurface(world: World, slot: Slot, arc: Arc): boolean {
    return cast(world, slot, arc.origin, scale(point, arc.normal, -reachOf(world, slot)), arc.hitsInstance);
}

/** Whether the surface that the arc met is still there, and is staying there. */
export function findSurface(world: World, slot: Slot, arc: Arc): boolean {
    return castAtSurface(world, slot, arc) && (hit.slot !== NO_SLOT || !hit.collider!.moving);
}

function findEnd(world: World, slot: Slot, arc: Arc, duration: number, from: ArcStart): void {
    const { table, up } = world;
    arc.duration = duration;
    arc.hits = false;

    const clearance = Math.max(table.innerRadiusOf(slot), LEAST_CLEARANCE);
    addScaled(start, arc.origin, up, from === ArcStart.Air ? 0 : LEAST_CLEARANCE);
    subtract(path, arc.pointAt(path, duration), start);
    // The ray is the centre's, so it looks ahead by what the shape needs: more, the flatter it comes in.
    const chord = length(path) + 1e-9, steepness = Math.max(Math.abs(dot(path, up)) / chord, 0.2);
    scale(path, path, 1 + clearance / steepness / chord);

    // A shortened arc has another chord, which may meet a wall. Clipping an instance does no harm.
    for (let tries = 0; cast(world, slot, start, path, tries === 0 && from !== ArcStart.Hop); tries++) {
        addScaled(point, start, path, hit.fraction);
        const time = tries < 3 ? timeToPlane(arc, point, hit.normal, clearance) : 0;
        if (time >= arc.duration && tries === 0) return;
        arc.duration = time < arc.duration ? time : 0;
        arc.hits = true;
        arc.hitsInstance = hit.slot !== NO_SLOT;
        copy(arc.normal, hit.normal);
        if (arc.duration === 0) return;
        subtract(path, arc.pointAt(path, time), start);
    }
}

function castAtInstance(other: Slot, world: World): number {
    const { table } = world;
    if (table.isSolid(other) && isSettled(world, other) && canTouch(world, flyer, other)) {
        const fraction = sweep(ray, path, table.loadSolid(other, obstacle), normal);
        if (fraction > 0 && fraction < hit.fraction) {
            hit.slot = other;
            hit.fraction = fraction;
            copy(hit.normal, normal);
        }
    }
    return Math.min(hit.fraction, 1);
}

/** When the arc comes down to `clearance` above a plane; Infinity if it never does. */
function timeToPlane({ origin, velocity, acceleration }: Arc, onPlane: Vector, up: Vector, clearance: number): number {
    const height = Math.max(dot(origin, up) - dot(onPlane, up) - clearance, 0);
    const speed = dot(velocity, up), pull = dot(acceleration, up);
    const discriminant = speed * speed - 2 * pull * height;
    if (discriminant < 0) return Infinity;
    if (speed > 0) return pull < 0 ? (speed + Math.sqrt(discriminant)) / -pull : Infinity;
    // This form of the root keeps its precision as the pull goes to 0.
    return height === 0 ? 0 : 2 * height / (Math.sqrt(discriminant) - speed);
}
