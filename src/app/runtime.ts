import type { AppBase } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import type { AmmoBackend } from '../backends/ammo/backend';
import { HeapAccount } from '../backends/ammo/heap-account';
import type { RotaMember } from '../core/rota';
import { Rota } from '../core/rota';
import { PluginRoot } from '../engine/plugin-root';
import { Viewpoints } from '../engine/viewpoints';
import { Flocks } from '../flock/flocks';
import type { Budgets } from '../instances/data/budgets';
import type { Pool } from '../instances/data/pool';
import { World } from '../instances/data/world';
import { deliverEvents } from '../instances/passes/step';
import { DebugLines } from '../render/debug-lines';
import { Renderer } from '../render/renderer';
import { Destruction } from './destruction/api';
import type { DestructionSystem } from './destruction/system';
import type { PoolContext } from './drawn-pool';
import type { FeaturePasses } from './features';
import { FrameTimer } from './frame-timer';
import { LoosePools } from './loose-pools';
import { Solvers } from './solvers';

/** What a settings script found when it came, and puts back when it goes. */
export interface SavedSettings {
    budgets: Budgets;
    heapMegabytes: number;
}

export interface ReviewedActor extends RotaMember {
    review(): boolean;
}

/** A running actor, as the subsystem sees it. */
interface ActorMember {
    readonly pool: Pool;
    /** Takes in its model if that has loaded, and returns whether it has yet to. */
    awaitsModel(): boolean;
    cancelRegistrations(): void;
    stop(): void;
}

/** Everything that one app's subsystem owns. frame-loop.ts runs it. */
export class Runtime implements PoolContext {
    readonly world = new World({ vector: () => new Vec3(), quaternion: () => new Quat() });
    readonly renderer: Renderer;
    readonly lines: DebugLines;
    readonly viewpoints: Viewpoints;
    readonly timer = new FrameTimer();
    readonly features: FeaturePasses = {};
    /** Null until the engine has a physics world. */
    sharedBackend: AmmoBackend | null = null;
    readonly solvers = new Solvers(this.world);
    readonly heap = new HeapAccount();
    /** Null until a script has needed it. See `destructionOf`. */
    destructionSystem: DestructionSystem | null = null;
    readonly pluginRoot: PluginRoot;
    readonly loosePools: LoosePools;
    readonly destruction = new Destruction(this);
    readonly flocks = new Flocks(() => this.timer.clock());
    /** The running actors. */
    readonly actors = new Set<ActorMember>();
    /** Their controls. See `reviewActors`. */
    readonly actorRota = new Rota<ReviewedActor>();
    /** One for each running settings script, oldest first. */
    readonly savedSettings: SavedSettings[] = [];
    /** Seconds of the app's last update, and since it last drew. */
    dt = 0;
    undrawnTime = 0;
    /** Seconds for which something has been waiting for a physics world. */
    timeWithoutPhysics = 0;
    showsStructures = false;
    destroyed = false;

    constructor(readonly app: AppBase) {
        this.renderer = new Renderer(app, this.world.table);
        this.lines = new DebugLines(app);
        this.pluginRoot = new PluginRoot(app);
        this.loosePools = new LoosePools(this, this.pluginRoot);
        this.viewpoints = new Viewpoints(app);
    }

    destroy(): void {
        const { world } = this;
        this.destroyed = true;
        this.flocks.destroy();
        for (const actor of [...this.actors]) actor.stop();
        this.destructionSystem?.destroy();
        this.pluginRoot.destroy();
        deliverEvents(world);
        this.solvers.destroy();
        this.sharedBackend?.destroy();
        this.heap.destroy();
        this.sharedBackend = world.sharedGroup.backend = world.colliders = null;
        this.renderer.destroy();
    }
}
