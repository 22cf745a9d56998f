import { SphereIndex } from '../../core/sphere-index';
import type { Vector } from '../../core/vector';
import { copy, length, vector } from '../../core/vector';
import { sweep } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import type { SurfaceHit } from '../../instances/data/colliders';
import { surfaceHit } from '../../instances/data/colliders';
import { BodyMode } from '../../instances/data/states';
import type { BodyRays } from './body-rays';
import type { AmmoCollider } from './collider';

/** Seconds of its motion that a collider's sphere allows for, which is more than a frame simulates. */
const LEEWAY = 0.1;

type Visitor = (collider: AmmoCollider) => number;

const ray = new Solid();
const path = vector();
const normal = vector();

/** Finds the game's colliders along a ray. */
export class ColliderRays {
    /** Static and kinematic. */
    private readonly fixed = new SphereIndex<AmmoCollider>();
    private readonly dynamic = new SphereIndex<AmmoCollider>();
    /** The search under way. */
    private readonly query = { group: 0, mask: 0, limit: 1, hit: surfaceHit(), visit: null as Visitor | null };

    constructor(private readonly bodyRays: BodyRays) {}

    /** Call when a collider comes, moves or changes its shape. */
    put(collider: AmmoCollider): void {
        const radius = collider.radius + length(collider.velocity) * LEEWAY;
        this.indexOf(collider).put(collider, collider.solid.position, radius);
    }

    remove(collider: AmmoCollider): void {
        this.indexOf(collider).remove(collider);
    }

    /** Finds the first static or kinematic collider. */
    cast(start: Vector, along: Vector, group: number, mask: number, hit: SurfaceHit): boolean {
        this.query.hit = hit;
        hit.fraction = 2;
        ray.setSphere(start, 0);
        this.search(this.fixed, start, copy(path, along), 0, group, mask, this.castAt);
        return hit.fraction <= 1;
    }

    /** Visits those of any kind that may be in a ball's way. `visit` returns the fraction that is still of interest. */
    forEachAlong(start: Vector, along: Vector, radius: number, group: number, mask: number, visit: Visitor): void {
        this.search(this.fixed, start, along, radius, group, mask, visit);
        this.search(this.dynamic, start, along, radius, group, mask, visit);
    }

    /** Those of any kind whose spheres come within `range` of a point. */
    near(point: Vector, range: number): AmmoCollider[] {
        return [...this.fixed.near(point, range), ...this.dynamic.near(point, range)];
    }

    private indexOf({ mode }: AmmoCollider): SphereIndex<AmmoCollider> {
        return mode === BodyMode.Dynamic ? this.dynamic : this.fixed;
    }

    private search(
        index: SphereIndex<AmmoCollider>, start: Vector, along: Vector, radius: number, group: number, mask: number,
        visit: Visitor
    ): void {
        const { query } = this;
        query.group = group;
        query.mask = mask;
        query.limit = 1;
        query.visit = visit;
        index.tree.searchPath(1, start, along, radius, this.visitItem, index);
    }

    private readonly visitItem = (item: number, { members }: SphereIndex<AmmoCollider>): number => {
        const { query } = this, collider = members[item]!;
        const collides = collider.group & query.mask & 0xffff && collider.mask & query.group & 0xffff;
        return collides ? query.limit = Math.min(query.visit!(collider), 1) : query.limit;
    };

    private readonly castAt = (collider: AmmoCollider): number => {
        const { hit } = this.query;
        let fraction = sweep(ray, path, collider.solid, normal);
        if (!collider.isExact && fraction < hit.fraction) {
            fraction = this.bodyRays.cast(collider, ray.position, path, normal);
        }
        if (fraction > 0 && fraction < hit.fraction) {
            hit.collider = collider;
            hit.fraction = fraction;
            copy(hit.normal, normal);
        }
        return hit.fraction;
    };
}
