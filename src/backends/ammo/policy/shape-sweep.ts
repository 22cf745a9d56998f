import type { Slot } from '../../../core/handles';
import { spin, spinBetween } from '../../../core/quaternion';
import type { Vector } from '../../../core/vector';
import { addScaled, copy, distance, dot, length, load, scale, subtract, vector } from '../../../core/vector';
import { Solid } from '../../../geometry/solid';
import type { AmmoCollider } from '../collider';
import { writeTransform } from '../transform';
import type { PolicyContext } from './context';

/** Shares of a body's inner radius: the depth that counts as a hit, and the overlap that it is put back with. */
const HIT_DEPTH = 0.5;
const OVERLAP = 0.1;
/** Metres. A thicker body counts as this thick: Bullet pushes a post that is deeper out through the body's side. */
const MAX_INNER_RADIUS = 0.08;
/** Metres by which Bullet's sweep stops short. */
const TOLERANCE = 0.001;
/** Metres of radius. Nothing that a smaller body's centre passes is likely to have held it. */
const LEAST_RADIUS = 0.02;
/** Metres of radius. Smaller bodies come in hundreds, and are not swept against the ground beneath their centres. */
const DEBRIS_RADIUS = 0.4;
/** Metres. A collider that rises no higher than this above that ground is a part of it, as the next tile is. */
const KERB = 0.05;

const from = new Solid();
const to = new Solid();
const stopped = new Solid();
const angular = vector();
const path = vector();
const point = vector();
const normal = vector();
const scratch = vector();

/** Sweeps the whole shape of one body through its last substep, for what its centre has missed: a rail, or a fence. */
export class ShapeSweep {
    /** Of the substep, at the first hit. Above 1 if there is none. */
    fraction = 2;
    /** The body's, before the substep. The caller sets it. */
    readonly startRotation = from.rotation;
    private slot = 0;
    private innerRadius = 0;
    private readonly near: (AmmoCollider | null)[] = [];
    private nearCount = 0;
    /** Metres that any point of the body may have gone in a substep. */
    private travel = 0;

    constructor(private readonly context: PolicyContext) {}

    /** Returns whether the body is fast enough for anything to have got past its middle. */
    open(slot: Slot, word: number, innerRadius: number): boolean {
        const { world: { table }, bodies: { step, memory: { ammo: { HEAPF32: heap }, layout } } } = this.context;
        const radius = table.radius[slot], speed = length(load(path, heap, word + layout.linearVelocity));
        this.travel = (speed + length(load(angular, heap, word + layout.angularVelocity)) * radius) * step.substepTime;
        this.slot = slot;
        this.innerRadius = Math.min(innerRadius, MAX_INNER_RADIUS);
        this.nearCount = 0;
        this.fraction = 2;
        return this.travel > this.innerRadius && radius > LEAST_RADIUS;
    }

    /** Notes a collider that the body may have gone through, while its centre went from `start` to `end`. */
    consider(collider: AmmoCollider, start: Vector, end: Vector): void {
        const { half, rounding } = collider.solid, moved = distance(start, end);
        // Bullet pushes a body back out of a collider that it is less than half way through.
        const safe = collider.isExact ? Math.min(half.x, half.y, half.z) + rounding + this.innerRadius : 0;
        if (Math.max(this.travel, moved) < safe) return;
        const range = this.context.world.table.radius[this.slot] + moved;
        // Bullet's sweep also finds the parts of a nested compound, which nothing else in the engine collides with.
        const { bodyRays } = this.context.colliders;
        const isNear = isNearBox(collider.solid, start, range) && bodyRays.hasPartNear(collider, start, range);
        if (collider.moving || isNear) this.near[this.nearCount++] = collider;
    }

    /** Sweeps against the colliders that were noted. */
    cast(start: Vector, end: Vector): void {
        const { near, nearCount } = this, { up } = this.context.world;
        const ground = nearCount > 0 ? this.findGround(start, distance(start, end)) : null;
        const level = dot(point, up) + KERB;
        for (let i = 0; i < nearCount; i++) {
            const collider = near[i]!, { solid } = collider;
            near[i] = null;
            if (ground && (collider === ground || dot(solid.position, up) + solid.extent(up) < level)) continue;
            this.castAt(collider, start, end);
        }
    }

    /** Gives the body the pose that it had at the hit, and writes its centre to `out`. */
    putBack(word: number, out: Vector): void {
        const { ammo, layout } = this.context.bodies.memory;
        writeTransform(ammo.HEAPF32, word + layout.transform, copy(out, stopped.position), stopped.rotation);
    }

    /** For debris, a collider beneath its centre. Writes the `point` there. */
    private findGround(center: Vector, moved: number): AmmoCollider | null {
        const { world: { table, up }, colliders: { bodyRays } } = this.context, radius = table.radius[this.slot];
        scale(path, up, -2 * (radius + moved));
        for (let i = 0; i < this.nearCount && radius < DEBRIS_RADIUS; i++) {
            const fraction = bodyRays.cast(this.near[i]!, center, path, normal);
            if (fraction > 1) continue;
            addScaled(point, center, path, fraction);
            return this.near[i];
        }
        return null;
    }

    /** In the collider's own frame, as the centre's ray is. */
    private castAt(collider: AmmoCollider, start: Vector, end: Vector): void {
        const { world: { table }, bodies, colliders: { bodyRays } } = this.context, { slot, innerRadius } = this;
        const lead = bodies.leadOf(collider.mode);
        bodies.locate(slot, table.loadSolid(slot, to));
        bodyRays.carry(from.setShape(to.shape, to.scale).position, collider, start, lead + bodies.step.substepTime);
        subtract(path, bodyRays.carry(to.position, collider, end, lead), from.position);
        spinBetween(angular, from.rotation, to.rotation, 1);
        const fraction = this.findHit(collider, innerRadius * HIT_DEPTH);
        if (fraction >= Math.min(this.fraction, 1)) return;
        this.fraction = fraction;
        const center = addScaled(stopped.copy(from).position, from.position, path, fraction);
        spin(stopped.rotation, angular, fraction);
        addScaled(center, center, normal, depthOf(stopped) - innerRadius * OVERLAP);
        bodyRays.carry(center, collider, center, -lead);
    }

    /** Bullet reports only the first hit, so a surface that the body starts in would hide the others. */
    private findHit(collider: AmmoCollider, depth: number): number {
        const { bodies, colliders: { bodyRays } } = this.context, { native } = bodies.store.get(this.slot)!;
        const fraction = bodyRays.sweep(collider, native, from, to, depth, point, normal);
        if (fraction > 0) return fraction;
        const deeper = depthOf(from) + depth + TOLERANCE;
        return bodyRays.sweep(collider, native, from, to, deeper, point, normal) || 1;
    }
}

/** How far a solid reaches into the surface at `point`. */
function depthOf(solid: Solid): number {
    return solid.extent(scale(scratch, normal, -1)) + dot(point, normal) - dot(solid.position, normal);
}

function isNearBox(solid: Solid, center: Vector, range: number): boolean {
    return distance(solid.nearestInBox(scratch, center), center) <= range + solid.rounding;
}
