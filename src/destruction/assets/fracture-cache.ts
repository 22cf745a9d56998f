import type { AppBase, Asset, Entity } from 'playcanvas';
import type { Lease } from '../../core/ref-cache';
import { RefCache } from '../../core/ref-cache';
import type { Vector } from '../../core/vector';
import type { ModelPart } from '../../engine/model-reader';
import { instantiate } from '../../engine/resources';
import type { ScaledShape } from '../../geometry/collider-description';
import type { Renderer } from '../../render/renderer';
import type { FractureJobs } from '../fracture/jobs';
import type { FractureReply, FractureRequest } from '../fracture/request';
import type { PieceStyle } from '../view/piece-draws';
import { IntactModel } from './intact-model';
import { keyOfParts } from './model-parts';
import { PieceSet } from './piece-set';

/** Gives the pieces of a set, or the reason why there are none, or a request for a fracture job to compute them. */
export type PieceFactory = () => FractureRequest | FractureReply;

/** How many computed fractures are kept after their last user has gone, for a game that spawns its props again. */
const MAX_RECENT_FRACTURES = 32;

/** What the copies of a model share. Each entry is made for its first user, and destroyed with its last. */
export class FractureCache {
    readonly models = new RefCache<string, IntactModel>(() => {});
    readonly sets = new RefCache<string, PieceSet>(set => set.destroy());
    /** By the key of their set, oldest first. */
    private readonly recentFractures = new Map<string, FractureReply>();
    /** By the resource that each is an instance of. */
    private readonly instances = new Map<object, Entity>();
    private readonly expectedSets = new WeakSet<PieceSet>();

    /** @param expectedHulls - The world's list, which gets the pieces of each set. */
    constructor(
        private readonly app: AppBase, private readonly renderer: Renderer, readonly jobs: FractureJobs,
        private readonly expectedHulls: ScaledShape[]
    ) {}

    leaseModel(parts: readonly ModelPart[]): Lease<IntactModel> {
        return this.models.lease(keyOfParts(parts), () => new IntactModel(parts));
    }

    /** The other arguments are used only if the key is new. */
    leasePieces(key: string, style: () => PieceStyle, scale: Vector, create: PieceFactory): Lease<PieceSet> {
        return this.sets.lease(key, () => {
            const set = new PieceSet(this.renderer, style());
            const created = this.recentFractures.get(key) ?? tryCreate(create);
            if (typeof created === 'string' || 'surfaces' in created) this.finish(set, created, scale);
            else set.cancelJob = this.startJob(key, created, set, scale);
            return set;
        });
    }

    /** Another lease on the same set. */
    retain({ key, value }: Lease<PieceSet>): Lease<PieceSet> {
        return this.sets.lease(key, () => value);
    }

    /** Has a ready set's hulls packed for the solver, a few in each frame, unless that has been asked for before. */
    expectHulls(set: PieceSet, scale: Vector): void {
        if (this.expectedSets.has(set)) return;
        this.expectedSets.add(set);
        const clusters = set.tree?.all.flatMap(({ blocks }) => blocks.flatMap(({ shape }) => shape ?? [])) ?? [];
        for (const shape of [...set.pieces?.shapes ?? [], ...clusters]) this.expectedHulls.push({ shape, scale });
    }

    /** The one instance of a template or a container, in no scene, to read meshes from. Null while it is loading. */
    instanceOf(source: Asset): Entity | null {
        const resource = source.resource as object | undefined;
        if (!resource) return null;
        if (!this.instances.has(resource)) this.instances.set(resource, instantiate(this.app, source)!);
        return this.instances.get(resource)!;
    }

    destroy(): void {
        this.jobs.destroy();
        for (const instance of this.instances.values()) instance.destroy();
    }

    private finish(set: PieceSet, result: FractureReply, scale: Vector): void {
        set.finish(result);
        // A structure has several hulls for each of its many pieces, and may never be hit.
        if (!set.tree) this.expectHulls(set, scale);
    }

    /** Returns a function that cancels the job. */
    private startJob(key: string, request: FractureRequest, set: PieceSet, scale: Vector): () => void {
        return this.jobs.add(request, (result) => {
            const { recentFractures } = this;
            recentFractures.set(key, result);
            if (recentFractures.size > MAX_RECENT_FRACTURES) {
                const [oldestKey] = recentFractures.keys();
                recentFractures.delete(oldestKey);
            }
            this.finish(set, result, scale);
        });
    }
}

/** A pass. Where there is no worker, this computes a slice of the waiting fractures. */
export function advanceFractureJobs({ jobs }: FractureCache): void {
    jobs.update();
}

/** The message of an exception becomes the reason why there are no pieces. */
function tryCreate(create: PieceFactory): FractureRequest | FractureReply {
    try {
        return create();
    } catch (error) {
        return (error as Error).message;
    }
}
