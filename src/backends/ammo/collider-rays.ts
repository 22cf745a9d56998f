import { SphereIndex } from '../../core/sphere-index';
import type { Vector } from '../../core/vector';
import { addScaled, copy, length, load, normalize, vector } from '../../core/vector';
import { sweep } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import type { SurfaceHit } from '../../instances/data/colliders';
import { surfaceHit } from '../../instances/data/colliders';
import { BodyMode } from '../../instances/data/states';
import type { AmmoCollider } from './collider';
import type { Memory } from './memory';
import type { NativeRay, NativeWorld } from './types';

/** Bodies that one ray passes through before it gives up, and the metres by which it skips into each. */
const MAX_PASSED = 4;
const SKIP = 0.02;

const ray = new Solid();
const path = vector();
const normal = vector();
const point = vector();

/**
 * Casts rays at the game's static and kinematic colliders. Primitives are tested here: that is several times faster
 * than a ray of Bullet's, which also stops up to a centimetre short of them. Meshes and compounds are left to Bullet.
 */
export class ColliderRays {
    private readonly index = new SphereIndex<AmmoCollider>();
    private meshCount = 0;
    private readonly nativeRay: NativeRay;
    /** The ray under way. */
    private readonly query = { group: 0, mask: 0, inexactGroups: 0, hit: surfaceHit() };

    constructor(
        private readonly memory: Memory, private readonly world: NativeWorld,
        private readonly colliderAt: (word: number) => AmmoCollider | null
    ) {
        this.nativeRay = new memory.ammo.ClosestRayResultCallback(memory.vectors[0], memory.vectors[1]);
    }

    get hasMeshes(): boolean {
        return this.meshCount > 0;
    }

    /** Call when a collider comes, moves or changes its shape. */
    put(collider: AmmoCollider): void {
        if (collider.mode === BodyMode.Dynamic) return;
        if (!collider.isExact && !this.index.has(collider)) this.meshCount++;
        this.index.put(collider, collider.solid.position, collider.radius);
    }

    remove(collider: AmmoCollider): void {
        if (this.index.remove(collider) && !collider.isExact) this.meshCount--;
    }

    cast(start: Vector, along: Vector, group: number, mask: number, hit: SurfaceHit): boolean {
        const { query } = this;
        query.group = group;
        query.mask = mask;
        query.inexactGroups = 0;
        query.hit = hit;
        hit.fraction = 2;
        ray.setSphere(start, 0);
        this.index.tree.searchPath(1, start, copy(path, along), 0, this.castAtItem);
        if (query.inexactGroups !== 0) this.castInBullet(hit);
        return hit.fraction <= 1;
    }

    destroy(): void {
        this.memory.ammo.destroy(this.nativeRay);
    }

    private readonly castAtItem = (item: number): number => {
        const { group, mask, hit } = this.query, collider = this.index.members[item]!;
        if (collider.group & mask & 0xffff && collider.mask & group & 0xffff) {
            const fraction = sweep(ray, path, collider.solid, normal);
            if (!collider.isExact) {
                if (fraction <= 1) this.query.inexactGroups |= collider.group;
            } else if (fraction > 0 && fraction < hit.fraction) {
                hit.collider = collider;
                hit.fraction = fraction;
                copy(hit.normal, normal);
            }
        }
        return Math.min(hit.fraction, 1);
    };

    private castInBullet(hit: SurfaceHit): void {
        const { memory, nativeRay, query } = this, end = Math.min(hit.fraction, 1);
        nativeRay.set_m_collisionFilterGroup(query.group);
        nativeRay.set_m_collisionFilterMask(query.inexactGroups);
        // A moving body may share the collider's group. The ray goes on from just inside it.
        for (let from = 0, passed = 0; from < end && passed < MAX_PASSED; passed++) {
            nativeRay.set_m_closestHitFraction(1);
            this.world.rayTest(
                memory.vector(addScaled(point, ray.position, path, from), 0),
                memory.vector(addScaled(point, ray.position, path, end), 1),
                nativeRay);
            if (nativeRay.get_m_closestHitFraction() >= 1) return;
            from += nativeRay.get_m_closestHitFraction() * (end - from);
            const collider = this.colliderAt(memory.wordOf(nativeRay.get_m_collisionObject()));
            if (collider && collider.mode !== BodyMode.Dynamic) {
                hit.collider = collider;
                hit.fraction = from;
                normalize(load(hit.normal, memory.ammo.HEAPF32, memory.wordOf(nativeRay.get_m_hitNormalWorld())));
                return;
            }
            from += SKIP / length(path);
        }
    }
}
