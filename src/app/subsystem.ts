import type { AppBase, Vec3 } from 'playcanvas';
import { EventHandler } from 'playcanvas';
import { DEFAULT_HEAP_MEGABYTES } from '../backends/ammo/heap-account';
import { definedFields } from '../core/schema';
import { checkBoolean, numberIn, reject } from '../core/validate';
import type { Budgets } from '../instances/data/budgets';
import { checkBudgets } from '../instances/data/budgets';
import { fireSafely } from '../instances/data/events';
import { Totals } from '../instances/data/world';
import { decodeLevel } from '../save/file';
import type { Destruction, RadialDamageResult } from './destruction/api';
import type { ExplodeOptions } from './explode';
import { explode } from './explode';
import { startFrameLoop } from './frame-loop';
import { Instances } from './instances';
import { Queries } from './queries';
import type { RaycastHit, RaycastOptions } from './raycast';
import { raycastFirst } from './raycast';
import { Runtime } from './runtime';
import type { SaveOptions } from './saving/capture';
import { saveLevel } from './saving/capture';
import type { LoadResult } from './saving/restore';
import { loadLevel } from './saving/restore';
import type { Stats } from './stats';
import { collectStats } from './stats';

/** A hot swap loads this module again, and the new copy must find the old subsystem. */
const KEY = Symbol.for('playcanvas-instanced-physics');

export const checkHeapMegabytes = numberIn(DEFAULT_HEAP_MEGABYTES, 4096);

/**
 * Owns an app's instances: their bodies, their batches and their budgets.
 *
 * @example
 * const sim = InstancedPhysicsSubsystem.get(app);
 * sim.explode(entity.getPosition(), 5, { damage: 250, speed: 12 });
 */
export class InstancedPhysicsSubsystem extends EventHandler {
    /** `({ unmatched })`, once `load` has changed the level. */
    static readonly EVENT_LOAD = 'load';

    readonly instances: Instances;
    readonly queries: Queries;
    readonly destruction: Destruction;
    /** @internal */
    readonly runtime: Runtime;
    /** Loads take effect in the order of their calls, however long each has to wait. */
    private lastLoad: Promise<unknown> = Promise.resolve();

    private constructor(app: AppBase, key: symbol) {
        super();
        // JavaScript does not know that this is private, and a second subsystem would go unseen by the scripts.
        if (key !== KEY) throw new TypeError('An app has one subsystem. Use InstancedPhysicsSubsystem.get(app).');
        this.runtime = new Runtime(app);
        startFrameLoop(this.runtime);
        this.instances = new Instances(this.runtime);
        this.queries = new Queries(this.runtime);
        this.destruction = this.runtime.destruction;
    }

    /** The app's subsystem, which is made on first use and freed with the app. */
    static get(app: AppBase): InstancedPhysicsSubsystem {
        const holder = app as AppBase & { [KEY]?: InstancedPhysicsSubsystem };
        if (!holder?.[KEY] && !app?.scene) reject('app', app, 'an initialized app that has not been destroyed');
        return (holder[KEY] ??= new InstancedPhysicsSubsystem(app, KEY));
    }

    /** Returns the time in milliseconds. Replace it to make `frameBudgetMs` and the timings repeatable. */
    get clock(): () => number {
        return this.runtime.timer.clock;
    }

    set clock(clock: () => number) {
        if (typeof clock !== 'function') reject('clock', clock, 'a function that returns milliseconds');
        this.runtime.timer.clock = clock;
    }

    /**
     * The size of Ammo's heap, which instances are kept from filling. Raise it from 64 only if the
     * game's Ammo can grow its heap: the one that PlayCanvas ships cannot, and would abort.
     */
    get ammoHeapMegabytes(): number {
        return this.runtime.heap.megabytes;
    }

    set ammoHeapMegabytes(megabytes: number) {
        checkHeapMegabytes('ammoHeapMegabytes', megabytes);
        this.runtime.heap.megabytes = megabytes;
    }

    /** A debug view: instances and debris are drawn in the colours of their states, in place of their materials. */
    get colorByState(): boolean {
        return this.runtime.renderer.stateView !== null;
    }

    set colorByState(on: boolean) {
        checkBoolean('colorByState', on);
        this.runtime.renderer.showStates(on && !this.runtime.destroyed);
    }

    /** A debug view: partial props' bonds are drawn from green to red by their load, and their anchors in blue. */
    get showStructures(): boolean {
        return this.runtime.showsStructures;
    }

    set showStructures(on: boolean) {
        checkBoolean('showStructures', on);
        this.runtime.showsStructures = on;
    }

    /**
     * The nearest collider, prop, instance or agent along a ray, and which it is. Triggers and debris are not hit.
     *
     * @example
     * const hit = sim.raycastFirst(muzzle, target, { source: player });
     * hit?.prop?.applyDamage(50, { point: hit.point, impulse });
     */
    raycastFirst(start: Vec3, end: Vec3, options: RaycastOptions = {}): RaycastHit | null {
        return raycastFirst(this.runtime, start, end, options);
    }

    /**
     * Damages the props in a sphere, throws the instances and the debris there, and startles the flocks within twice
     * the radius. Returns a result for each prop, nearest first.
     */
    explode(origin: Vec3, radius: number, options: ExplodeOptions = {}): RadialDamageResult[] {
        return explode(this.runtime, origin, radius, options);
    }

    /** The state of the level's props, debris, instances and flocks, as bytes for `load`. */
    save(options: SaveOptions = {}): Uint8Array {
        return saveLevel(this.runtime, options);
    }

    /**
     * Brings the running level to a saved state, once the assets and fractures that it needs are ready. It fires only
     * `load`. Bytes that are not a sound save are refused with the reason, and nothing changes.
     */
    async load(bytes: Uint8Array): Promise<LoadResult> {
        if (!(bytes instanceof Uint8Array)) reject('bytes', bytes, 'a Uint8Array');
        const level = decodeLevel(bytes), run = (): Promise<LoadResult> => loadLevel(this.runtime, level);
        const result = await (this.lastLoad = this.lastLoad.then(run, run)) as LoadResult;
        fireSafely(this, InstancedPhysicsSubsystem.EVENT_LOAD, [result]);
        return result;
    }

    /** A copy, which `configureBudgets` takes back. */
    getBudgets(): Budgets {
        return { ...this.runtime.world.budgets };
    }

    /** Changes the budgets that are given, and leaves the rest. */
    configureBudgets(budgets: Partial<Budgets>): void {
        checkBudgets('budgets', budgets);
        Object.assign(this.runtime.world.budgets, definedFields(budgets));
    }

    /** A new snapshot of counts, queues and timings. */
    getStats(): Stats {
        return collectStats(this.runtime);
    }

    /** Clears the running totals, and leaves live state alone. */
    resetStats(): void {
        this.runtime.world.totals = new Totals();
        this.runtime.heap.denials = 0;
        this.runtime.destructionSystem?.breakables.budgets.resetStats();
        this.runtime.solvers.resetStats();
        this.runtime.renderer.uploadedBytes = 0;
    }
}
