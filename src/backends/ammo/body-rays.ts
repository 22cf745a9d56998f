import type { Quaternion } from '../../core/quaternion';
import { quaternion, rotate, setQuaternion, spin, spinBetween } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import {
    ZERO, addScaled, copy, cross, distance, length, load, normalize, scale, subtract, vector
} from '../../core/vector';
import { sweep } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import { BodyMode } from '../../instances/data/states';
import type { Memory } from './memory';
import { ORIGIN, readTransform, toBodySpace } from './transform';
import type { NativeBody, NativeRay, NativeWorld } from './types';

/** One of Bullet's bodies: the game's, or an instance's. */
export interface RayTarget {
    readonly native: NativeBody;
    readonly word: number;
    readonly mode: BodyMode;
    /** Its convex shapes, in its own space. Null if it has triangles, or if only Bullet knows its shape. */
    readonly parts: readonly Solid[] | null;
    /** Of one of the game's bodies, as the substep began. */
    readonly lastPose?: { readonly position: Vector; readonly rotation: Quaternion };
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

    constructor(private readonly memory: Memory, private readonly world: NativeWorld) {
        this.nativeRay = new memory.ammo.ClosestRayResultCallback(memory.vectors[0], memory.vectors[1]);
        this.nativeRay.set_m_collisionFilterGroup(-1);
        this.nativeRay.set_m_collisionFilterMask(MARKED);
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

    /** Whether all of the body that is within `range` of a point is one plane. */
    isFlatWithin({ parts, word }: RayTarget, point: Vector, range: number): boolean {
        if (parts?.length !== 1) return false;
        const { ammo, layout } = this.memory;
        return parts[0].isFlatWithin(toBodySpace(local, ammo.HEAPF32, word + layout.transform, point), range);
    }

    /** Gives `out` the pose that the body had some seconds ago. */
    readPose(out: Solid, target: RayTarget, seconds: number): Solid {
        const { ammo, layout } = this.memory;
        readTransform(ammo.HEAPF32, target.word + layout.transform, out.position, out.rotation);
        if (seconds === 0 || !this.readTravel(target, seconds)) return out;
        addScaled(out.position, out.position, linear, -seconds);
        spin(out.rotation, angular, -seconds);
        return out;
    }

    /** The velocity that the body has at a point. */
    velocityAt(out: Vector, target: RayTarget, point: Vector): Vector {
        if (!this.readMotion(target)) return copy(out, ZERO);
        return addScaled(out, cross(out, angular, subtract(local, point, origin)), linear, 1);
    }

    /** Where a point is now that has ridden on the body for some seconds. A negative time undoes that. */
    carry(out: Vector, target: RayTarget, point: Vector, seconds: number): Vector {
        if (seconds === 0 || !this.readTravel(target, seconds)) return copy(out, point);
        spin(setQuaternion(rotation, 0, 0, 0, 1), angular, seconds);
        rotate(local, rotation, addScaled(local, subtract(local, point, origin), linear, Math.max(seconds, 0)));
        return addScaled(out, addScaled(local, local, linear, Math.min(seconds, 0)), origin, 1);
    }

    destroy(): void {
        this.memory.ammo.destroy(this.nativeRay);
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

    /**
     * As `readMotion`, for the way that the body has come in the last `seconds`, which for a dynamic one are a substep.
     * Bullet pushes that out of an overlap without giving it any speed.
     */
    private readTravel(target: RayTarget, seconds: number): boolean {
        const { mode, word, lastPose } = target, { ammo, layout } = this.memory;
        if (mode !== BodyMode.Dynamic || !lastPose) return this.readMotion(target);
        readTransform(ammo.HEAPF32, word + layout.transform, origin, rotation);
        scale(linear, subtract(linear, origin, lastPose.position), 1 / seconds);
        spinBetween(angular, lastPose.rotation, rotation, seconds);
        return true;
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
