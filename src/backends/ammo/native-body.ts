import type { Bounds } from '../../core/bounds';
import { load, vector } from '../../core/vector';
import { BodyMode } from '../../instances/data/states';
import type { Memory } from './memory';
import type { AmmoModule, NativeBody, NativeShape } from './types';
import { CollisionFlag } from './types';

/** In words from a body's activation state, as Bullet 2 declares them. It sleeps when `SlowTime` has run for 2 s. */
export const enum BodyMember { Flags = -3, Island, SlowTime = 1, Friction, Restitution, RollingFriction }

const corner = vector();

/** At the origin, with no motion state, and in no world. */
export function makeBody(ammo: AmmoModule, mass: number, shape: NativeShape): NativeBody {
    const info = new ammo.btRigidBodyConstructionInfo(mass, 0, shape), body = new ammo.btRigidBody(info);
    ammo.destroy(info);
    return body;
}

/** A kinematic body has the static flag too. */
export function readMode(body: NativeBody): BodyMode {
    const flags = body.getCollisionFlags();
    if (flags & CollisionFlag.Kinematic) return BodyMode.Kinematic;
    return flags & CollisionFlag.Static ? BodyMode.Static : BodyMode.Dynamic;
}

export function isTrigger(body: NativeBody): boolean {
    return (body.getCollisionFlags() & CollisionFlag.NoResponse) !== 0;
}

/** Of a body that is in a world. */
export function readFilter(memory: Memory, body: NativeBody): { group: number; mask: number } {
    const proxy = body.getBroadphaseHandle();
    memory.forget(proxy);
    return { group: proxy.get_m_collisionFilterGroup(), mask: proxy.get_m_collisionFilterMask() };
}

/** Its box in world space, with Bullet's margins. */
export function readBounds(memory: Memory, body: NativeBody, out: Bounds): Bounds {
    const { ammo, vectors } = memory;
    body.getAabb(vectors[0], vectors[1]);
    out.clear().addSphere(load(corner, ammo.HEAPF32, memory.wordOf(vectors[0])));
    return out.addSphere(load(corner, ammo.HEAPF32, memory.wordOf(vectors[1])));
}
