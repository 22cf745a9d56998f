import type { AppBase, Entity, GraphNode, Vec3 } from 'playcanvas';
import type { SceneHost } from '../../engine/scene-host';
import { obtainGroup } from '../../instances/actions/groups';
import type { Emitter } from '../../instances/data/events';
import type { World } from '../../instances/data/world';
import type { Renderer } from '../../render/renderer';
import { Library } from '../assets/fracture-cache';
import type { FractureJobs } from '../fracture/jobs';
import { Falls } from '../hosts/entity/falls';
import { Loading } from '../hosts/entity/loading';
import type { PropOwner } from '../hosts/entity/prop';
import { Prop } from '../hosts/entity/prop';
import { Effects } from '../view/effects';
import type { Wound } from './apply-damage';
import { PropIndex } from './breakable-index';
import { Debris } from './debris';
import { Dispatcher } from './dispatcher';
import { Ledger } from './effect-budgets';
import type { RadialDamageOptions } from './radial-damage';
import { blast } from './radial-damage';

/** The props of one app: a record of the modules that work on them, and their part of the frame. */
export class Props {
    readonly all = new Map<Entity, Prop>();
    /** Those that are standing. */
    readonly index = new PropIndex<Prop>();
    /** The hit senders that have work to do. */
    readonly senders = new Set<{ beforeStep?(): void; tick?(dt: number): void }>();
    readonly dispatcher = new Dispatcher();
    readonly ledger: Ledger;
    readonly debris: Debris;
    readonly library: Library;
    readonly effects: Effects;
    readonly loading: Loading;
    readonly falls = new Falls(this);
    /** Whether any prop has asked to be simulated. */
    wantsPhysics = false;
    destroyed = false;
    private readonly afterThisStep: (() => void)[] = [];
    private serial = 0;
    private lastTime: number;
    /** Whether the senders are being ticked, and the index has caught up for them. */
    private ticking = false;
    private caughtUp = false;

    /** @param everyone - Hears every prop's events. */
    constructor(
        readonly app: AppBase, readonly world: World, readonly renderer: Renderer, readonly host: SceneHost,
        jobs: FractureJobs, readonly everyone: Emitter
    ) {
        this.lastTime = world.time;
        this.ledger = new Ledger(world.budgets);
        this.debris = new Debris(world);
        this.library = new Library(app, renderer, jobs);
        this.effects = new Effects(this);
        this.loading = new Loading(app);
        host.onGone(() => this.debris.endAll());
    }

    create(owner: PropOwner): Prop {
        const prop = new Prop(this, owner, this.serial++);
        this.all.set(prop.entity, prop);
        return prop;
    }

    /** The standing prop that an entity is, or is a part of. */
    find(entity: Entity | null | undefined): Prop | null {
        for (let node: GraphNode | null | undefined = entity; node; node = node.parent) {
            const prop = this.all.get(node as Entity);
            if (prop) return prop;
        }
        return null;
    }

    blast(origin: Vec3, radius: number, amount: number, options: RadialDamageOptions): Wound[] {
        return blast(this, origin, radius, amount, options);
    }

    /** A prop has a new kit. */
    enlist(prop: Prop): void {
        this.loading.follow(prop);
        this.effects.prepare(prop.config);
        this.wantsPhysics ||= prop.config.physics === 'simulated';
        // Starts its worker, if it has one.
        if (prop.config.mode !== 'none') obtainGroup(this.world, prop.config);
        this.refile(prop);
    }

    refile(prop: Prop): void {
        if (prop.isStanding) this.index.put(prop);
        else this.index.remove(prop);
        this.falls.setArmed(prop, prop.isStanding && prop.config.fallDamage.enabled);
    }

    dismiss(prop: Prop): void {
        if (this.all.get(prop.entity) === prop) this.all.delete(prop.entity);
        this.loading.forget(prop);
    }

    /** Call before searching the index. One chain reaction, or one frame's senders, pay for it once. */
    catchUp(): void {
        const repeated = this.ticking || this.dispatcher.draining;
        if (!repeated || !this.caughtUp) this.index.catchUp();
        this.caughtUp = repeated;
    }

    /** Ends a public call: the game hears of all that it did. */
    finishCall(): void {
        this.dispatcher.drain();
        this.caughtUp &&= this.ticking || this.dispatcher.draining;
    }

    /** Runs a change to the physics world now, or as soon as Bullet's step has ended. */
    outsideStep(change: () => void): void {
        if (this.world.isStepping) this.afterThisStep.push(change);
        else change();
    }

    beforeStep(): void {
        this.loading.settleNewcomers();
        if (this.senders.size > 0) this.senders.forEach(sender => sender.beforeStep?.());
    }

    afterStep(): void {
        this.falls.afterStep();
        if (this.afterThisStep.length === 0) return;
        for (const change of this.afterThisStep.splice(0)) this.dispatcher.add(change);
        this.finishCall();
    }

    /** On the app's `update` event, after the instances' rules. */
    tick(): void {
        const dt = this.world.time - this.lastTime;
        this.lastTime = this.world.time;
        this.loading.update();
        this.library.jobs.update();
        this.debris.update();
        this.falls.dealDamage();
        if (this.senders.size > 0) this.tickSenders(dt);
        this.effects.update();
    }

    destroy(): void {
        this.destroyed = true;
        this.senders.clear();
        for (const prop of [...this.all.values()]) prop.destroy();
        this.debris.endAll();
        for (const part of [this.loading, this.effects, this.library]) part.destroy();
    }

    private tickSenders(dt: number): void {
        this.ticking = true;
        try {
            for (const sender of [...this.senders]) {
                if (this.senders.has(sender)) sender.tick?.(dt);
            }
        } finally {
            this.ticking = this.caughtUp = false;
        }
    }
}
