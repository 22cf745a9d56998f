import type { AppBase } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import type { AmmoSource } from '../backends/ammo/protocol';
import { physicsTimeScale } from '../engine/physics-world';
import { SceneHost } from '../engine/scene-host';
import type { Budgets } from '../instances/data/budgets';
import { World } from '../instances/data/world';
import type { Props } from '../destruction/breakables/props';
import { DebugLines } from '../render/debug-lines';
import { Renderer } from '../render/renderer';
import { Destruction } from './destruction';
import type { Stage } from './drawn-pool';
import { Flocks } from '../flock/flocks';
import { Frame } from './frame';
import { LoosePools } from './loose-pools';

/** What a settings script found when it came, and puts back when it goes. */
export interface SavedSettings {
    budgets: Budgets;
    heapMegabytes: number;
    ammoSource: AmmoSource | null;
}

/** Everything that one app's subsystem owns, wired to the app. */
export class Runtime implements Stage {
    readonly world = new World({ vector: () => new Vec3(), quaternion: () => new Quat() });
    readonly renderer: Renderer;
    readonly lines: DebugLines;
    readonly frame: Frame;
    readonly host: SceneHost;
    readonly loosePools: LoosePools;
    readonly destruction = new Destruction(this);
    readonly flocks = new Flocks(() => this.frame.clock());
    /** The running actors. */
    readonly actors = new Set<{ stop(): void }>();
    /** One for each running settings script, oldest first. */
    readonly savedSettings: SavedSettings[] = [];
    destroyed = false;

    constructor(readonly app: AppBase) {
        this.renderer = new Renderer(app, this.world.table);
        this.lines = new DebugLines(app);
        this.host = new SceneHost(app);
        this.loosePools = new LoosePools(this, this.host);
        this.frame = new Frame(app, this.world, this.renderer, this.lines);
        app.on('update', this.tick, this);
        app.on('prerender', this.draw, this);
        // This fires while the physics world and the graphics device are still alive.
        app.once('destroy', this.destroy, this);
    }

    /** Null until `propsOf` has made them. */
    get props(): Props | null {
        return this.frame.props;
    }

    private tick(dt: number): void {
        this.flocks.advance(dt * physicsTimeScale(this.app));
        this.frame.tick(dt);
        this.loosePools.dropEmpty();
    }

    private draw(): void {
        this.frame.draw();
        this.renderer.uploadedBytes += this.flocks.draw();
    }

    private destroy(): void {
        this.destroyed = true;
        this.app.off('update', this.tick, this);
        this.app.off('prerender', this.draw, this);
        this.flocks.destroy();
        for (const actor of [...this.actors]) actor.stop();
        this.props?.destroy();
        this.host.destroy();
        this.world.events.deliver();
        this.frame.destroy();
        this.renderer.destroy();
    }
}
