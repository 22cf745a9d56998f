import type { AppBase } from 'playcanvas';
import { IdRegistry } from '../../core/id-registry';
import { JobQueue } from '../../core/job-queue';
import type { PhysicsHeap } from '../../engine/physics-heap';
import type { PluginRoot } from '../../engine/plugin-root';
import type { World } from '../../instances/data/world';
import type { Renderer } from '../../render/renderer';
import { FractureCache } from '../assets/fracture-cache';
import type { FractureJobs } from '../fracture/jobs';
import { Effects } from '../view/effects';
import type { Breakable } from './breakable';
import { BreakableIndex } from './breakable-index';
import type { DamageInput } from './damage';
import { DebrisTracker } from './debris';
import { Dispatcher } from './dispatcher';
import { EffectBudgets } from './effect-budgets';

/** The parts of an app that destruction works with. */
export interface DestructionContext {
    readonly app: AppBase;
    readonly world: World;
    readonly heap: PhysicsHeap;
    readonly renderer: Renderer;
    readonly pluginRoot: PluginRoot;
    readonly fractureJobs: FractureJobs;
}

/** The breakables of one app, whatever their hosts, and all that they share. It is plain data. */
export class BreakableWorld {
    readonly app: AppBase;
    /** The world of instances, where debris lives. */
    readonly world: World;
    readonly heap: PhysicsHeap;
    readonly renderer: Renderer;
    readonly pluginRoot: PluginRoot;

    /** The props, and how many actors have breakable instances. */
    readonly byId = new Map<string, Breakable>();
    poolCount = 0;
    readonly ids = new IdRegistry();
    nextSerial = 0;

    /** The standing breakables, by place. */
    readonly index = new BreakableIndex();

    /** The damage that waits for its breakable's JSON profile to load, in order. */
    heldDamage: { readonly breakable: Breakable; readonly input: DamageInput }[] = [];
    readonly dispatcher = new Dispatcher();
    /** Changes to the physics world that wait for the end of its step. */
    readonly deferredChanges = new JobQueue();

    readonly budgets: EffectBudgets;
    readonly debris: DebrisTracker;
    readonly cache: FractureCache;
    readonly effects: Effects;
    isDestroyed = false;

    constructor({ app, world, heap, renderer, pluginRoot, fractureJobs }: DestructionContext) {
        this.app = app;
        this.world = world;
        this.heap = heap;
        this.renderer = renderer;
        this.pluginRoot = pluginRoot;
        this.budgets = new EffectBudgets(world.budgets);
        this.debris = new DebrisTracker(world);
        this.cache = new FractureCache(app, renderer, fractureJobs, this.world.expectedHulls);
        this.effects = new Effects(app, renderer, pluginRoot, world);
    }
}
