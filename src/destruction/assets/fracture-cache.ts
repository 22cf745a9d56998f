import type { AppBase, Asset, Entity } from 'playcanvas';
import type { Lease } from '../../core/ref-cache';
import { RefCache } from '../../core/ref-cache';
import type { FractureJobs } from '../fracture/jobs';
import type { Order, Outcome } from '../fracture/order';
import type { LookStyle } from '../view/piece-view';
import type { Renderer } from '../../render/renderer';
import type { Parts } from './model-parts';
import { PieceSet } from './piece-set';
import { PropModel } from './prop-model';
import { instantiate } from '../../engine/resources';

/** Fractures that are remembered after their last prop has gone, for a game that spawns its props again. */
const MAX_REMEMBERED = 32;

/** What props share: each is made once for a model and its settings, and goes with its last user. */
export class Library {
    readonly models = new RefCache<string, PropModel>(() => {});
    readonly sets = new RefCache<string, PieceSet>(set => set.destroy());
    /** Oldest first. */
    private readonly remembered = new Map<string, Outcome>();
    private readonly specimens = new Map<object, Entity>();

    constructor(private readonly app: AppBase, private readonly renderer: Renderer, readonly jobs: FractureJobs) {}

    model(parts: Parts): Lease<PropModel> {
        return this.models.lease(parts.key, () => new PropModel(parts));
    }

    /** @param make - Gives the outcome at once, or the order that will. It is called only if the key is new. */
    pieces(key: string, style: LookStyle, make: () => Order | Outcome): Lease<PieceSet> {
        return this.sets.lease(key, () => {
            const set = new PieceSet(this.renderer, style), made = this.remembered.get(key) ?? attempt(make);
            if (typeof made === 'string' || 'surfaces' in made) set.settle(made);
            else set.cancel = this.order(key, made, set);
            return set;
        });
    }

    /** A second hold on a set, for debris that may outlive its prop. */
    retain({ key, value }: Lease<PieceSet>): Lease<PieceSet> {
        return this.sets.lease(key, () => value);
    }

    /** One instance of a template or a container, in no scene, to read meshes from. Null while it is loading. */
    specimen(source: Asset): Entity | null {
        const resource = source.resource as object | undefined;
        if (resource && !this.specimens.has(resource)) this.specimens.set(resource, instantiate(this.app, source)!);
        return resource ? this.specimens.get(resource)! : null;
    }

    destroy(): void {
        this.jobs.destroy();
        for (const specimen of this.specimens.values()) specimen.destroy();
    }

    private order(key: string, order: Order, set: PieceSet): () => void {
        return this.jobs.add(order, (outcome) => {
            const { remembered } = this;
            if (remembered.set(key, outcome).size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value!);
            set.settle(outcome);
        });
    }
}

function attempt(make: () => Order | Outcome): Order | Outcome {
    try {
        return make();
    } catch (error) {
        return (error as Error).message;
    }
}
