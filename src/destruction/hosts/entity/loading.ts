import type { AppBase, Mat4 } from 'playcanvas';
import { logWarning } from '../../../core/log';
import { spareFromUpdates } from '../../../engine/idle-scripts';
import type { PieceSet } from '../../assets/piece-set';
import type { Prop } from './prop';

/** Sees props through from their creation until their assets have loaded and their fractures are ready. */
export class Loading {
    /**
     * First enabled since the last step. The game may still be placing them, or giving them their models. Each has its
     * first pose.
     */
    private readonly newcomers = new Map<Prop, Mat4>();
    /** Waiting for assets: each with which have settled, and with the promises that wait for the rest. */
    private readonly waiting = new Map<Prop, { loads: string; readonly promises: (() => void)[] }>();
    private readonly watched = new WeakSet<PieceSet>();

    constructor(private readonly app: AppBase) {
        // A game may await `prepare()` before it runs a frame.
        for (const event of ['load', 'error']) app.assets.on(event, this.retrySoon, this);
    }

    welcome(prop: Prop): void {
        this.newcomers.set(prop, prop.entity.getWorldTransform().clone());
        // It may have been prepared elsewhere, as a template is.
        if (prop.follow()) prop.rebuild();
        prop.body.noteHome();
    }

    follow(prop: Prop): void {
        const loads = prop.checkLoads();
        if (loads.every(Boolean)) this.stopWaiting(prop);
        else this.waiting.set(prop, { loads: loads.join(), promises: this.waiting.get(prop)?.promises ?? [] });
        if (prop.kit.parts.meshes.length > 0) this.explainFailure(prop);
    }

    forget(prop: Prop): void {
        this.newcomers.delete(prop);
        this.stopWaiting(prop);
    }

    /** Whether the prop will break as its mode says, budgets allowing. */
    async prepare(prop: Prop): Promise<boolean> {
        prop.retune();
        if (!prop.gone) prop.rebuild();
        for (let kit = null; kit !== prop.kit && !prop.gone;) {
            if (this.waiting.has(prop)) {
                await new Promise<void>(resolve => this.waiting.get(prop)!.promises.push(resolve));
            }
            kit = prop.kit;
            this.explainFailure(prop);
            await kit.fracture?.set.value.settled;
        }
        return !prop.gone && (prop.config.mode !== 'fracture' || !!prop.kit.fracture?.set.value.pieces);
    }

    settleNewcomers(): void {
        if (this.newcomers.size === 0) return;
        for (const [prop, madeAt] of this.newcomers) {
            this.newcomers.delete(prop);
            if (prop.health.state === 'destroyed') continue;
            prop.retune();
            const hasMoved = !madeAt.equals(prop.entity.getWorldTransform());
            if (hasMoved) prop.rebuild();
            else prop.checkMeshes(true);
            if (hasMoved) prop.body.catchUp();
            prop.body.noteHome();
            this.explainFailure(prop);
            if (prop.active) spareFromUpdates(prop.entity.script!);
        }
    }

    update(): void {
        this.settleNewcomers();
        if (this.waiting.size > 0) this.retry();
    }

    destroy(): void {
        for (const event of ['load', 'error']) this.app.assets.off(event, this.retrySoon, this);
    }

    /** A render asset gets its meshes in a listener that may come after this one. */
    private retrySoon(): void {
        if (this.waiting.size > 0) queueMicrotask(() => this.retry());
    }

    private retry(): void {
        for (const [prop, { loads }] of [...this.waiting]) {
            if (prop.gone || prop.checkLoads().join() === loads) continue;
            prop.retune();
            prop.rebuild();
        }
    }

    private stopWaiting(prop: Prop): void {
        for (const resolve of this.waiting.get(prop)?.promises ?? []) resolve();
        this.waiting.delete(prop);
    }

    /** Once for all the copies of a model. */
    private explainFailure({ kit, entity, config }: Prop): void {
        for (const breakup of [kit.fracture, kit.scatter]) {
            const set = breakup?.set.value, verb = breakup === kit.fracture ? 'fractured' : 'scattered';
            if (!set || this.watched.has(set)) continue;
            this.watched.add(set);
            const instead = breakup === kit.fracture && config.fallback ? 'scatters' : 'shows nothing';
            const explain = (): void => {
                if (set.failure) {
                    logWarning(`'${entity.path || entity.name}' cannot be ${verb}, so it ${instead}. ${set.failure}`);
                }
            };
            if (set.failure) explain();
            else set.settled.then(explain);
        }
    }
}
