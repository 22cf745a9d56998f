import { withRoom } from '../core/arrays';
import type { Bounds } from '../core/bounds';
import { Octrees } from '../core/octree';
import { after, shadow } from '../core/shadow';
import type { Vector } from '../core/vector';
import { ZERO, addScaled, copy, load, normalize, save, vector } from '../core/vector';
import { sweep } from '../geometry/collide';
import { Solid } from '../geometry/solid';
import type { SurfaceHit, Surroundings } from '../instances/backend';
import { Vacancy, surfaceHit } from '../instances/backend';
import { BodyMode } from '../instances/table';
import { GameCollider } from './collider';
import type { EngineWorld, OtherBodies } from './engine-world';
import { Footprints } from './footprints';
import type { Memory } from './memory';
import type { NativeBody, NativeRay } from './types';
import { CollisionFlag } from './types';

/** Metres that a collider may stray without having left what lies on it. */
const MAX_CREEP = 0.02;
/** Steps that it must have stayed in one place for anything to have stopped on it. */
const STEPS_TO_BEAR = 2;

/** Bullet takes a rigid body out of its world by either. */
const REMOVALS = ['removeRigidBody', 'removeCollisionObject'] as const;
const COMPOUND_EDITS = ['addChildShape', 'removeChildShape', 'removeChildShapeByIndex', 'updateChildTransform'];

interface Entry {
    readonly collider: GameCollider;
    /** Its index among the spheres of the tree; -1 for a dynamic body. */
    readonly item: number;
    readonly hooks: (() => void)[];
}

/** Hears of what polling `movers` would miss. */
export interface ColliderWatcher {
    /** It is new, or has other parts or another surface. */
    onReshaped(collider: GameCollider): void;
    /** A static one has been moved. */
    onDisplaced(collider: GameCollider): void;
    onRemoved(collider: GameCollider): void;
}

const ray = new Solid();
const path = vector();
const normal = vector();
const point = vector();

/** Follows the game's own bodies as they enter the world, move and leave it. */
export class GameColliders implements Surroundings, OtherBodies {
    readonly movers: GameCollider[] = [];
    readonly footprints: Footprints;
    ignoring = false;
    private readonly entries = new Map<number, Entry>();
    private readonly watchers = new Set<ColliderWatcher>();
    private wasWatched = false;
    /** Dynamic and kinematic. */
    private readonly mobile: GameCollider[] = [];
    private readonly sleepers: GameCollider[] = [];

    /** Static and kinematic colliders, which rays can hit. */
    private readonly spheres = { position: new Float32Array(0), radius: new Float32Array(0) };
    private readonly tree = new Octrees(this.spheres, 1);
    private readonly items: (GameCollider | null)[] = [];
    private readonly freeItems: number[] = [];
    private meshCount = 0;
    private readonly nativeRay: NativeRay;
    /** The ray under way. */
    private readonly cast = { group: 0, mask: 0, inexactGroups: 0, hit: surfaceHit() };
    private readonly undo: (() => void)[];

    /** @param onVacated - Hears of each place that a collider has left, after standing there. */
    constructor(
        private readonly memory: Memory, private readonly engine: EngineWorld,
        private readonly onVacated: (solid: Solid, kind: Vacancy) => void
    ) {
        this.footprints = new Footprints(memory);
        this.nativeRay = new engine.ammo.ClosestRayResultCallback(memory.vectors[0], memory.vectors[1]);
        this.undo = [
            shadow(engine.world, 'addRigidBody', add => (...args) => {
                add(...args);
                if (!this.ignoring) this.track(args[0]);
            }),
            ...REMOVALS.map(name => shadow(engine.world, name, remove => (body) => {
                this.untrack(body);
                remove(body);
            }))
        ];
        for (const body of engine.listBodies()) this.track(body);
    }

    get hasSleepers(): boolean {
        return this.sleepers.length > 0;
    }

    get hasMeshes(): boolean {
        return this.meshCount > 0;
    }

    /** The watcher first hears of every collider that there is. */
    watch(watcher: ColliderWatcher): void {
        this.watchers.add(watcher);
        for (const { collider, hooks } of this.entries.values()) {
            if (!this.wasWatched) hooks.push(...this.hookSurface(collider));
            watcher.onReshaped(collider);
        }
        this.wasWatched = true;
    }

    unwatch(watcher: ColliderWatcher): void {
        this.watchers.delete(watcher);
    }

    at(word: number): GameCollider | null {
        return this.entries.get(word)?.collider ?? null;
    }

    beforeStep(dt: number): void {
        this.footprints.beforeStep();
        let movers = 0, sleepers = 0;
        for (let i = 0; i < this.mobile.length; i++) {
            const collider = this.mobile[i];
            if (collider.isAsleep) {
                collider.moving = false;
                collider.stepsAtAnchor++;
                copy(collider.velocity, ZERO);
                this.sleepers[sleepers++] = collider;
            } else {
                this.follow(collider, dt);
                this.movers[movers++] = collider;
            }
        }
        this.movers.length = movers;
        this.sleepers.length = sleepers;
    }

    afterStep(): void {
        this.footprints.afterStep();
    }

    wake(bounds: Bounds): void {
        for (let i = 0; i < this.sleepers.length; i++) {
            if (this.sleepers[i].bounds.intersects(bounds)) this.sleepers[i].native.activate();
        }
    }

    rouse(bounds: Bounds): void {
        for (const { mode, bounds: own, native } of this.mobile) {
            if (mode === BodyMode.Dynamic && own.intersects(bounds)) native.activate();
        }
    }

    /**
     * Primitives are tested here: that is several times faster than a ray of Bullet's, which also
     * stops up to a centimetre short of them. Only meshes and compounds are left to Bullet.
     */
    raycast(start: Vector, along: Vector, group: number, mask: number, hit: SurfaceHit): boolean {
        const { cast } = this;
        cast.group = group;
        cast.mask = mask;
        cast.inexactGroups = 0;
        cast.hit = hit;
        hit.fraction = 2;
        ray.setSphere(start, 0);
        this.tree.searchPath(1, start, copy(path, along), 0, this.castAtItem);
        if (cast.inexactGroups !== 0) this.castInBullet(hit);
        return hit.fraction <= 1;
    }

    destroy(): void {
        for (const undo of this.undo) undo();
        for (const { hooks } of this.entries.values()) hooks.forEach(undo => undo());
        this.engine.ammo.destroy(this.nativeRay);
    }

    private track(native: NativeBody): void {
        this.footprints.add(native);
        if (native.getCollisionFlags() & CollisionFlag.NoResponse || this.entries.has(this.memory.wordOf(native))) {
            return;
        }
        const collider = new GameCollider(this.memory, native, () => this.engine.describe(native.entity));
        const item = collider.mode === BodyMode.Dynamic ? -1 : this.freeItems.pop() ?? this.items.length;
        this.entries.set(collider.word, { collider, item, hooks: this.hook(collider) });
        if (item >= 0 && !collider.isExact) this.meshCount++;
        if (collider.mode !== BodyMode.Static) this.mobile.push(collider);
        if (item >= 0) this.items[item] = collider;
        this.file(collider);
        for (const watcher of this.watchers) watcher.onReshaped(collider);
    }

    /** Static bodies and the parts of compounds are many and seldom change, so they are not polled. */
    private hook(collider: GameCollider): (() => void)[] {
        const { native } = collider, { compound } = this.engine.describe(native.entity);
        const hooks = COMPOUND_EDITS.filter(name => compound && name in compound)
            .map(name => after(compound as Record<string, () => void>, name, () => this.reshape(collider)));
        if (this.wasWatched) hooks.push(...this.hookSurface(collider));
        if (collider.mode !== BodyMode.Static) return hooks;
        return [...hooks, after(native, 'setWorldTransform', () => {
            collider.stepsAtAnchor = Infinity;
            this.follow(collider, 1);
            this.footprints.touch(native);
            for (const watcher of this.watchers) watcher.onDisplaced(collider);
        })];
    }

    private hookSurface(collider: GameCollider): (() => void)[] {
        return (['setFriction', 'setRollingFriction', 'setRestitution'] as const).map(name =>
            after(collider.native, name, () => this.watchers.forEach(watcher => watcher.onReshaped(collider))));
    }

    private reshape(collider: GameCollider): void {
        this.onVacated(collider.solid, Vacancy.Inexact);
        // Bullet's rays would not find a new part until the next step.
        this.engine.world.updateSingleAabb(collider.native);
        collider.measure();
        this.file(collider);
        this.footprints.touch(collider.native);
        for (const watcher of this.watchers) watcher.onReshaped(collider);
    }

    private untrack(native: NativeBody): void {
        const word = this.memory.wordOf(native);
        this.footprints.remove(native);
        const entry = this.entries.get(word);
        if (!entry) return;
        const { collider, item, hooks } = entry;
        this.entries.delete(word);
        for (const watcher of this.watchers) watcher.onRemoved(collider);
        for (const undo of hooks) undo();
        for (const list of [this.mobile, this.movers, this.sleepers]) {
            if (collider.mode !== BodyMode.Static && list.includes(collider)) list.splice(list.indexOf(collider), 1);
        }
        if (item >= 0) {
            if (!collider.isExact) this.meshCount--;
            this.tree.remove(item);
            this.items[item] = null;
            this.freeItems.push(item);
        }
        this.onVacated(collider.solid, vacancyOf(collider));
    }

    private follow(collider: GameCollider, dt: number): void {
        collider.refresh(dt);
        if (collider.mode === BodyMode.Static || collider.moving) this.file(collider);
        if (collider.movedFrom(collider.anchor) <= MAX_CREEP) {
            collider.stepsAtAnchor++;
            return;
        }
        if (collider.stepsAtAnchor >= STEPS_TO_BEAR) {
            this.onVacated(collider.anchor, vacancyOf(collider));
            if (!collider.isExact) collider.measure();
        }
        collider.anchor.copy(collider.solid);
        collider.stepsAtAnchor = 0;
    }

    private file(collider: GameCollider): void {
        if (collider.mode === BodyMode.Dynamic) return;
        const { spheres } = this, { item } = this.entries.get(collider.word)!;
        spheres.position = withRoom(spheres.position, item + 1, 3);
        spheres.radius = withRoom(spheres.radius, item + 1);
        save(spheres.position, item * 3, collider.solid.position);
        spheres.radius[item] = collider.radius;
        this.tree.put(item, 0);
    }

    private readonly castAtItem = (item: number): number => {
        const { group, mask, hit } = this.cast, collider = this.items[item]!;
        if (collider.group & mask & 0xffff && collider.mask & group & 0xffff) {
            const fraction = sweep(ray, path, collider.solid, normal);
            if (!collider.isExact) {
                if (fraction <= 1) this.cast.inexactGroups |= collider.group;
            } else if (fraction > 0 && fraction < hit.fraction) {
                hit.collider = collider;
                hit.fraction = fraction;
                copy(hit.normal, normal);
            }
        }
        return Math.min(hit.fraction, 1);
    };

    private castInBullet(hit: SurfaceHit): void {
        const { memory, nativeRay, cast } = this;
        nativeRay.set_m_collisionFilterGroup(cast.group);
        nativeRay.set_m_collisionFilterMask(cast.inexactGroups);
        const end = Math.min(hit.fraction, 1);
        // A moving body may share the collider's group. The ray goes on from just inside it.
        for (let from = 0, tries = 0; from < end && tries < 4; tries++) {
            nativeRay.set_m_closestHitFraction(1);
            this.engine.world.rayTest(
                memory.vector(addScaled(point, ray.position, path, from), 0),
                memory.vector(addScaled(point, ray.position, path, end), 1),
                nativeRay);
            if (nativeRay.get_m_closestHitFraction() >= 1) return;
            from += nativeRay.get_m_closestHitFraction() * (end - from);
            const collider = this.at(memory.wordOf(nativeRay.get_m_collisionObject()));
            if (collider && collider.mode !== BodyMode.Dynamic) {
                hit.collider = collider;
                hit.fraction = from;
                normalize(load(hit.normal, memory.ammo.HEAPF32, memory.wordOf(nativeRay.get_m_hitNormalWorld())));
                return;
            }
            from += 0.02 / normalize(copy(point, path));
        }
    }
}

function vacancyOf({ isExact, mode }: GameCollider): Vacancy {
    if (!isExact) return Vacancy.Inexact;
    return mode === BodyMode.Static ? Vacancy.Exact : Vacancy.Mobile;
}
