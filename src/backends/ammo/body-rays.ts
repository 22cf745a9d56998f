import { quaternion, rotate, setQuaternion, spin } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ZERO, addScaled, copy, cross, distance, length, load, normalize, subtract, vector } from '../../core/vector';
import { sweep } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import { BodyMode } from '../../instances/data/states';
import type { Memory } from './memory';
import { ORIGIN, readTransform, writeTransform } from './transform';
import type { NativeBody, NativeCast, NativeRay, NativeTransform, NativeWorld } from './types';

/** One of Bullet's bodies: the game's, or an instance's. */
export interface RayTarget {
    readonly native: NativeBody;
    readonly word: number;
    readonly mode: BodyMode;
    /** Its convex shapes, in its own space. Null if it has triangles, or if only Bullet knows its shape. */
    readonly parts: readonly Solid[] | null;
}

/** The one bit of a collision group that the engine has no name for. */
const MARKED = -0x8000;
/** Metres a second. A kinematic body that is faster has been teleported. */
const TELEPORT_SPEED = 50;

const ray = new Solid();
const origin = vector();
const rotation = quaternion();
const local = vector();
const linear = vector();
const angular = vector();
const partNormal = vector();

/**
 * Casts rays at one body, where Bullet has it. Convex shapes are tested here: that is several times faster than a ray
 * of Bullet's, which also stops up to a centimetre short of them. Triangles are left to Bullet.
 */
export class BodyRays {
    private readonly nativeRay: NativeRay;
    private readonly nativeSweep: NativeCast;
    private readonly sweepEnd: NativeTransform;

    constructor(private readonly memory: Memory, private readonly world: NativeWorld) {
        this.nativeRay = new memory.ammo.ClosestRayResultCallback(memory.vectors[0], memory.vectors[1]);
        this.nativeSweep = new memory.ammo.ClosestConvexResultCallback(memory.vectors[0], memory.vectors[1]);
        this.sweepEnd = new memory.ammo.btTransform();
        for (const cast of [this.nativeRay, this.nativeSweep]) {
            cast.set_m_collisionFilterGroup(-1);
            cast.set_m_collisionFilterMask(MARKED);
        }
    }

    /** Returns the fraction of `path` at which it enters the body, or Infinity. Writes the surface's `normal` there. */
    cast(target: RayTarget, start: Vector, path: Vector, normal: Vector): number {
        const { parts } = target, { ammo, layout } = this.memory;
        if (!parts) return this.castInBullet(target.native, start, path, normal);
        readTransform(ammo.HEAPF32, target.word + layout.transform, origin, rotation);
        rotate(ray.position, rotation, subtract(local, start, origin), -1);
        rotate(local, rotation, path, -1);
        const reach = length(path);
        let first = Infinity;
        for (let i = 0; i < parts.length; i++) {
            const part = parts[i];
            if (distance(ray.position, part.position) > reach + length(part.half) + part.rounding) continue;
            const fraction = sweep(ray, local, part, partNormal);
            if (fraction === 0 || fraction >= first) continue;
            first = fraction;
            rotate(normal, rotation, partNormal);
        }
        return first;
    }

    /** Whether any part of the body may be within `range` of a point. True if its parts are not known. */
    hasPartNear({ parts, word }: RayTarget, point: Vector, range: number): boolean {
        if (!parts) return true;
        readTransform(this.memory.ammo.HEAPF32, word + this.memory.layout.transform, origin, rotation);
        rotate(local, rotation, subtract(local, point, origin), -1);
        for (let i = 0; i < parts.length; i++) {
            if (distance(local, parts[i].position) <= range + length(parts[i].half) + parts[i].rounding) return true;
        }
        return false;
    }

    /**
     * Moves and turns the shape of `mover` between two poses. Returns the fraction of the way at which it is `depth`
     * metres into the body, or 1. Writes the surface's `point` and `normal` there.
     */
    sweep(
        target: RayTarget, mover: NativeBody, from: Solid, to: Solid, depth: number, point: Vector, normal: Vector
    ): number {
        const { memory, nativeSweep, sweepEnd } = this, shape = mover.getCollisionShape();
        const group = swapGroup(target.native, MARKED);
        writeTransform(memory.ammo.HEAPF32, memory.wordOf(sweepEnd), to.position, to.rotation);
        nativeSweep.set_m_closestHitFraction(1);
        this.world.convexSweepTest(shape, memory.pose(from.position, from.rotation), sweepEnd, nativeSweep, depth);
        swapGroup(target.native, group);
        memory.forget(shape);
        load(point, memory.ammo.HEAPF32, memory.wordOf(nativeSweep.get_m_hitPointWorld()));
        load(normal, memory.ammo.HEAPF32, memory.wordOf(nativeSweep.get_m_hitNormalWorld()));
        return nativeSweep.get_m_closestHitFraction();
    }

    /** The velocity that the body has at a point. */
    velocityAt(out: Vector, target: RayTarget, point: Vector): Vector {
        if (!this.readMotion(target)) return copy(out, ZERO);
        return addScaled(out, cross(out, angular, subtract(local, point, origin)), linear, 1);
    }

    /** Where a point is now that has ridden on the body for some seconds. A negative time undoes that. */
    carry(out: Vector, target: RayTarget, point: Vector, seconds: number): Vector {
        if (seconds === 0 || !this.readMotion(target)) return copy(out, point);
        spin(setQuaternion(rotation, 0, 0, 0, 1), angular, seconds);
        rotate(local, rotation, addScaled(local, subtract(local, point, origin), linear, Math.max(seconds, 0)));
        return addScaled(out, addScaled(local, local, linear, Math.min(seconds, 0)), origin, 1);
    }

    destroy(): void {
        for (const object of [this.nativeRay, this.nativeSweep, this.sweepEnd]) this.memory.ammo.destroy(object);
    }

    /** False if the body takes nothing along. */
    private readMotion({ word, mode }: RayTarget): boolean {
        const { ammo: { HEAPF32: heap }, layout } = this.memory;
        if (mode === BodyMode.Static) return false;
        load(origin, heap, word + layout.transform + ORIGIN);
        load(linear, heap, word + layout.linearVelocity);
        load(angular, heap, word + layout.angularVelocity);
        return mode === BodyMode.Dynamic || length(linear) < TELEPORT_SPEED;
    }

    private castInBullet(body: NativeBody, start: Vector, path: Vector, normal: Vector): number {
        const { memory, nativeRay } = this, group = swapGroup(body, MARKED);
        nativeRay.set_m_closestHitFraction(1);
        this.world.rayTest(memory.vector(start, 0), memory.vector(addScaled(local, start, path, 1), 1), nativeRay);
        swapGroup(body, group);

        const fraction = nativeRay.get_m_closestHitFraction();
        if (fraction >= 1 || memory.wordOf(nativeRay.get_m_collisionObject()) !== memory.wordOf(body)) return Infinity;
        normalize(load(normal, memory.ammo.HEAPF32, memory.wordOf(nativeRay.get_m_hitNormalWorld())));
        return fraction;
    }
}

/** Ammo casts only at a whole world, so a body joins a group of its own meanwhile. Returns the group that it had. */
function swapGroup(body: NativeBody, group: number): number {
    const proxy = body.getBroadphaseHandle(), before = proxy.get_m_collisionFilterGroup();
    proxy.set_m_collisionFilterGroup(group);
    return before;
}
