import type { Bounds } from '../../core/bounds';
import { afterCall, overrideMethod } from '../../core/method-hooks';
import { quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ZERO, copy, length, vector } from '../../core/vector';
import { describeCollider } from '../../engine/describe-collider';
import { followMotionState, nativeBodyOf } from '../../engine/physics-world';
import type { BodyDescription, ColliderDescription } from '../../geometry/collider-description';
import { placeParts } from '../../geometry/place-parts';
import type { Solid } from '../../geometry/solid';
import type { GameColliders, SurfaceHit } from '../../instances/data/colliders';
import { SupportKind } from '../../instances/data/removed-supports';
import { BodyMode } from '../../instances/data/states';
import type { ColliderSource, ColliderWatcher, SourceCollider } from '../collider-source';
import type { AmmoWorld } from './ammo-world';
import { BodyRays } from './body-rays';
import { AmmoCollider } from './collider';
import { ColliderExtent } from './collider-extent';
import { ColliderRays } from './collider-rays';
import { LargeColliders } from './large-colliders';
import type { Memory } from './memory';
import { isTrigger } from './native-body';
import { traceCollider } from './shape-tracer';
import type { NativeBody } from './types';

/** Metres. A collider that has moved less than this still supports what lies on it. */
const MAX_CREEP = 0.02;
/** Steps that a collider must have stayed in one place for anything to have stopped on it. */
const STEPS_TO_BEAR = 2;
/** Metres beyond its speed that a dynamic body may go in a substep, before it is taken to have been teleported. */
const JUMP = 0.02;

/** Bullet takes a rigid body out of its world by either. */
const REMOVALS = ['removeRigidBody', 'removeCollisionObject'] as const;
const COMPOUND_EDITS = ['addChildShape', 'removeChildShape', 'removeChildShapeByIndex', 'updateChildTransform'];

interface TrackedCollider {
    readonly collider: AmmoCollider;
    readonly hooks: (() => void)[];
}

/** Follows the game's own bodies as they enter the world, move and leave it. */
export class AmmoColliders implements GameColliders, ColliderSource {
    /** Dynamic and kinematic. */
    readonly mobile: AmmoCollider[] = [];
    readonly movers: AmmoCollider[] = [];
    readonly sleepers: AmmoCollider[] = [];
    /** Those that have been added or teleported. The backend empties it once it has made room for their pairs. */
    readonly arrivals = new Set<AmmoCollider>();
    readonly large: LargeColliders;
    readonly bodyRays: BodyRays;
    readonly rays: ColliderRays;
    readonly extent = new ColliderExtent();
    /** Set while the plugin adds a body of its own. */
    ignoring = false;
    private readonly entries = new Map<number, TrackedCollider>();
    private readonly watchers = new Set<ColliderWatcher>();
    private wasWatched = false;
    private readonly undo: (() => void)[];

    /** @param onSupportRemoved - Hears of each place that a collider has left, after standing there. */
    constructor(
        private readonly memory: Memory, private readonly engine: AmmoWorld,
        private readonly onSupportRemoved: (solid: Solid, kind: SupportKind) => void
    ) {
        this.large = new LargeColliders(memory);
        this.bodyRays = new BodyRays(memory, engine.world);
        this.rays = new ColliderRays(this.bodyRays);
        this.undo = [
            overrideMethod(engine.world, 'addRigidBody', add => (...args) => {
                add(...args);
                if (!this.ignoring) this.track(args[0]);
            }),
            ...REMOVALS.map(name => overrideMethod(engine.world, name, remove => (body) => {
                this.untrack(body);
                remove(body);
            }))
        ];
        for (const body of engine.listBodies()) this.track(body);
    }

    describe(collider: SourceCollider): ColliderDescription | null {
        const { native } = collider as AmmoCollider;
        return native.description ?? describeCollider(collider.entity) ?? traceCollider(this.memory, native);
    }

    solidsOf(collider: SourceCollider): Solid[] {
        const position = vector(), rotation = quaternion();
        collider.readBodyPose(position, rotation);
        return placeParts(this.describe(collider)?.parts ?? [], position, rotation);
    }

    catchUp(entity: object): void {
        const native = nativeBodyOf(entity) as NativeBody | null, { transform } = this.memory;
        if (!native) return;
        // The motion state gets its pose back, so that the entity is still drawn smoothly.
        const state = native.getMotionState();
        state.getWorldTransform(transform);
        state.setWorldTransform(native.getWorldTransform());
        followMotionState(entity);
        state.setWorldTransform(transform);
    }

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

    /** By a body's word in the heap. */
    at(word: number): AmmoCollider | null {
        return this.entries.get(word)?.collider ?? null;
    }

    /**
     * Call before each substep.
     * @param dt - Seconds in which the kinematic ones have come to their poses. With 0, they have not been moved again.
     */
    beforeStep(dt: number): void {
        this.large.beforeStep();
        this.extent.beforeStep();
        let movers = 0, sleepers = 0;
        for (let i = 0; i < this.mobile.length; i++) {
            const collider = this.mobile[i];
            if (collider.isAsleep) {
                collider.moving = false;
                collider.stepsAtRestPose++;
                copy(collider.velocity, ZERO);
                this.sleepers[sleepers++] = collider;
            } else {
                if (dt > 0 || collider.mode === BodyMode.Dynamic) this.follow(collider, dt);
                this.movers[movers++] = collider;
            }
        }
        this.movers.length = movers;
        this.sleepers.length = sleepers;
    }

    /** Adds to `arrivals` the movers that have been teleported. A kinematic one has no speed of its own to go by. */
    findTeleported(substepTime: number): void {
        for (let i = 0; i < this.movers.length; i++) {
            const mover = this.movers[i];
            const limit = mover.mode === BodyMode.Dynamic ? length(mover.velocity) * substepTime + JUMP : mover.radius;
            if (mover.travel > limit) this.arrivals.add(mover);
        }
    }

    /** Call as a step of several substeps begins. Bullet gives gravity, for them all, to what is awake now. */
    noteWeight(): void {
        for (const collider of this.mobile) collider.hasWeight = !collider.isAsleep;
    }

    /** Call between those substeps. A body that has come or woken since would float until the next frame. */
    giveWeight(): void {
        for (const collider of this.mobile) {
            if (!collider.hasWeight && !collider.isAsleep) collider.native.applyGravity();
            collider.hasWeight ||= !collider.isAsleep;
        }
    }

    wake(bounds: Bounds, group = -1): void {
        for (let i = 0; i < this.sleepers.length; i++) {
            const sleeper = this.sleepers[i];
            if (sleeper.mask & group && sleeper.bounds.intersects(bounds)) sleeper.native.activate();
        }
    }

    keepAwake(bounds: Bounds): void {
        for (const { mode, bounds: own, native } of this.mobile) {
            if (mode === BodyMode.Dynamic && own.intersects(bounds)) native.activate();
        }
    }

    raycast(start: Vector, along: Vector, group: number, mask: number, hit: SurfaceHit): boolean {
        return this.rays.cast(start, along, group, mask, hit);
    }

    near(point: Vector, range: number): AmmoCollider[] {
        return this.rays.near(point, range);
    }

    destroy(): void {
        for (const undo of this.undo) undo();
        for (const { hooks } of this.entries.values()) hooks.forEach(undo => undo());
        this.bodyRays.destroy();
    }

    private track(native: NativeBody): void {
        this.large.add(native);
        if (isTrigger(native) || this.entries.has(this.memory.wordOf(native))) return;
        const collider = new AmmoCollider(this.memory, native, () => this.describeBody(native));
        this.entries.set(collider.word, { collider, hooks: this.hook(collider) });
        if (collider.mode !== BodyMode.Static) this.mobile.push(collider);
        this.arrivals.add(collider);
        this.file(collider);
        for (const watcher of this.watchers) watcher.onReshaped(collider);
    }

    private describeBody({ description, entity }: NativeBody): BodyDescription {
        return description ? { ...description, kind: null, axis: 1, half: null } : this.engine.describe(entity);
    }

    /** Call when a collider comes, moves or changes its shape. */
    private file(collider: AmmoCollider): void {
        this.rays.put(collider);
        this.extent.put(collider);
    }

    /** Static bodies and the parts of compounds are many and seldom change, so they are not polled. */
    private hook(collider: AmmoCollider): (() => void)[] {
        const { native } = collider, { compound } = this.describeBody(native);
        const hooks = COMPOUND_EDITS.filter(name => compound && name in compound)
            .map(name => afterCall(compound as Record<string, () => void>, name, () => this.reshape(collider)));
        if (this.wasWatched) hooks.push(...this.hookSurface(collider));
        if (collider.mode !== BodyMode.Static) return hooks;
        return [...hooks, afterCall(native, 'setWorldTransform', () => {
            // Older engines leave its box in the broadphase behind until the next step, so rays would miss it.
            this.engine.world.updateSingleAabb(native);
            collider.stepsAtRestPose = Infinity;
            this.follow(collider, 1);
            if (collider.travel > collider.radius) this.arrivals.add(collider);
            this.large.noteMoved(native);
            for (const watcher of this.watchers) watcher.onDisplaced(collider);
        })];
    }

    private hookSurface(collider: AmmoCollider): (() => void)[] {
        return (['setFriction', 'setRollingFriction', 'setRestitution'] as const).map(name =>
            afterCall(collider.native, name, () => this.watchers.forEach(watcher => watcher.onReshaped(collider))));
    }

    private reshape(collider: AmmoCollider): void {
        this.onSupportRemoved(collider.solid, SupportKind.Inexact);
        // Bullet's rays would not find a new part until the next step.
        this.engine.world.updateSingleAabb(collider.native);
        collider.measure();
        this.file(collider);
        this.large.noteMoved(collider.native);
        for (const watcher of this.watchers) watcher.onReshaped(collider);
    }

    private untrack(native: NativeBody): void {
        const word = this.memory.wordOf(native);
        this.large.remove(native);
        const entry = this.entries.get(word);
        if (!entry) return;
        const { collider, hooks } = entry;
        this.entries.delete(word);
        this.arrivals.delete(collider);
        for (const watcher of this.watchers) watcher.onRemoved(collider);
        for (const undo of hooks) undo();
        for (const list of [this.mobile, this.movers, this.sleepers]) {
            if (collider.mode !== BodyMode.Static && list.includes(collider)) list.splice(list.indexOf(collider), 1);
        }
        this.rays.remove(collider);
        this.extent.remove(collider);
        this.onSupportRemoved(collider.solid, supportKindOf(collider));
    }

    private follow(collider: AmmoCollider, dt: number): void {
        collider.refresh(dt);
        if (collider.mode !== BodyMode.Kinematic || collider.moving) this.file(collider);
        if (collider.movedFrom(collider.restPose) <= MAX_CREEP) {
            collider.stepsAtRestPose++;
            return;
        }
        if (collider.stepsAtRestPose >= STEPS_TO_BEAR) {
            this.onSupportRemoved(collider.restPose, supportKindOf(collider));
            if (!collider.isExact) collider.measure();
        }
        collider.restPose.copy(collider.solid);
        collider.stepsAtRestPose = 0;
    }
}

function supportKindOf({ isExact, mode }: AmmoCollider): SupportKind {
    if (!isExact) return SupportKind.Inexact;
    return mode === BodyMode.Static ? SupportKind.Exact : SupportKind.Mobile;
}
