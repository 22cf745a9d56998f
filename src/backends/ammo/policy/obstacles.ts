import type { Slot } from '../../../core/handles';
import { Octrees } from '../../../core/octree';
import { IDENTITY } from '../../../core/quaternion';
import type { Vector } from '../../../core/vector';
import { ZERO, distance, vector } from '../../../core/vector';
import { ShapeKind } from '../../../geometry/shape';
import { sharpEdgesOf } from '../../../geometry/sharp-edges';
import { Solid } from '../../../geometry/solid';
import { collides } from '../../../instances/data/pool';
import { BodyMode, State } from '../../../instances/data/states';
import { stopsAtRest } from '../../../instances/state/rest';
import type { RayTarget } from '../body-rays';
import { traceSolids } from '../shape-tracer';
import type { NativeBody } from '../types';
import type { PolicyContext } from './context';

const nearest = vector();

/** What no body may pass through. The members are as in `AmmoCollider`. */
export interface Obstacle extends RayTarget {
    readonly solid: Solid;
    readonly isExact: boolean;
    readonly radius: number;
    readonly solids: readonly Solid[];
}

/** An instance that has a body, in the form of a collider. */
export class InstanceObstacle implements Obstacle {
    native: NativeBody = null!;
    word = 0;
    mode = BodyMode.None;
    radius = 0;
    readonly solid = new Solid();
    readonly isExact = true;
    readonly solids = [new Solid()];

    get parts(): readonly Solid[] | null {
        return this.solid.shape.kind === ShapeKind.Mesh ? null : this.solids;
    }

    open({ world: { table }, bodies: { store } }: PolicyContext, slot: Slot): this {
        ({ native: this.native, word: this.word, mode: this.mode } = store.get(slot)!);
        this.radius = table.radius[slot];
        this.solids[0].copy(table.loadSolid(slot, this.solid)).setPose(ZERO, IDENTITY);
        return this;
    }
}

/**
 * Finds the obstacles on a body's way: the game's colliders, and scenery. That is the disabled and frozen instances,
 * except those that auto-stop has made, which lie on the ground and are no floor or wall themselves.
 */
export class Obstacles {
    private readonly scenery: Octrees;
    /** The result of the last search, and the objects that are reused for its scenery. */
    readonly found: (Obstacle | null)[] = [];
    count = 0;
    /** The most meshes that one large collider has had. */
    mostMeshes = 1;
    private readonly instances: InstanceObstacle[] = [];
    private hasReadAhead = false;

    constructor(private readonly context: PolicyContext) {
        this.scenery = new Octrees(context.world.table, 1);
    }

    /** Call when an instance's body has come, gone or been teleported. */
    follow(slot: Slot): void {
        const { world: { table }, bodies: { store } } = this.context, state = table.state[slot];
        const isFixed = (state === State.Disabled || state === State.Frozen) && !!store.get(slot);
        if (isFixed && !stopsAtRest(table.pool[slot].settings.autoStop)) this.scenery.put(slot, 0);
        else this.scenery.remove(slot);
    }

    /** Finds what may be in the way of an instance that goes from `start` by `path`. */
    search(slot: Slot, start: Vector, path: Vector): void {
        const { world: { table }, colliders: { rays } } = this.context, radius = table.radius[slot];
        const { collisionGroup, collisionMask } = table.pool[slot].settings;
        this.clear();
        rays.forEachAlong(start, path, radius, collisionGroup, collisionMask, this.add);
        if (this.scenery.sizeOf(0) > 0) this.scenery.searchPath(1, start, path, radius, this.addScenery, slot);
    }

    /**
     * Whether any that were found may have an edge within `edgeRange` of a point, or a flat face within `faceRange`.
     * The search alone says little, since the sphere of a floor takes in a whole level.
     */
    mayBeWithin(point: Vector, edgeRange: number, faceRange: number): boolean {
        for (let i = 0; i < this.count; i++) {
            const { mode, solid, isExact } = this.found[i]!;
            if (mode !== BodyMode.Static || solid.shape.kind === ShapeKind.Mesh) return true;
            const gap = distance(point, solid.nearestInBox(nearest, point)) - solid.rounding;
            if (gap > edgeRange) continue;
            if (gap <= faceRange || !isExact || !solid.isFlatWithin(point, edgeRange)) return true;
        }
        return false;
    }

    /** A collider that has gone would otherwise be kept, with its entity. */
    clear(): void {
        while (this.count > 0) this.found[--this.count] = null;
    }

    /** In its body's space. */
    solidsOf({ solids, native }: Obstacle): readonly Solid[] {
        return solids.length > 0 ? solids : traceSolids(this.context.bodies.memory, native);
    }

    /**
     * Call before a step. A level's triangles take a while to read, so that is done as the level or the first actor
     * loads, and not in play, when the first body comes near.
     */
    readAhead(): void {
        const { group, colliders, bodies: { memory } } = this.context, { all } = colliders.large;
        for (let i = 0; i < all.length && group.isWanted; i++) {
            const { moved, isStatic, native } = all[i];
            const collider = isStatic && (moved || !this.hasReadAhead) && colliders.at(memory.wordOf(native));
            if (collider) this.readMeshes(collider);
        }
        this.hasReadAhead = group.isWanted;
    }

    private readMeshes(collider: Obstacle): void {
        const meshes = this.solidsOf(collider).filter(({ shape }) => shape.kind === ShapeKind.Mesh);
        for (const { shape } of meshes) sharpEdgesOf(shape);
        this.mostMeshes = Math.max(this.mostMeshes, meshes.length);
    }

    /** Returns the fraction of the path that is still of interest: all of it. */
    private readonly add = (obstacle: Obstacle): number => {
        this.found[this.count++] = obstacle;
        return 1;
    };

    private readonly addScenery = (other: Slot, slot: Slot): number => {
        const { pool } = this.context.world.table, { collisionGroup, collisionMask } = pool[other].settings;
        if (!collides(pool[slot].settings, collisionGroup, collisionMask)) return 1;
        return this.add((this.instances[this.count] ??= new InstanceObstacle()).open(this.context, other));
    };
}
