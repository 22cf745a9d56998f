import { RefCache } from '../../core/ref-cache';
import type { Pool } from '../../instances/data/pool';
import type { Renderer } from '../../render/renderer';
import type { PackedFracture } from '../fracture/pack';
import type { FractureReply } from '../fracture/request';
import type { PieceDraw, PieceStyle } from '../view/piece-draws';
import { planDraws } from '../view/piece-draws';
import { PieceMeshes } from '../view/piece-meshes';
import type { RigidPieces } from '../view/piece-page';
import { PieceView } from '../view/piece-view';
import { ClusterTree } from './cluster-tree';
import { PieceShapes } from './piece-shapes';

/** At this many views, those that draw nothing are destroyed. A game may give every prop a material of its own. */
const MAX_VIEWS = 8;

/** The pieces that a model breaks into, which may still be being computed. All its copies and their debris share it. */
export class PieceSet {
    /** Null until the set is ready. It stays null if the set has failed, and `failure` then says why. */
    pieces: PieceShapes | null = null;
    failure: string | null = null;
    /** Only a structure's set has one. */
    tree: ClusterTree | null = null;
    /** Why the pieces are solid, if they were meant to be hollow. */
    warning: string | undefined;
    /** Resolves when the set is ready, has failed, or has been destroyed. */
    readonly finished: Promise<void>;
    cancelJob = (): void => {};
    private packed: PackedFracture | null = null;
    /** One for each way in which the surfaces are gathered into draws. */
    private readonly meshes = new RefCache<string, PieceMeshes>(meshes => meshes.destroy());
    /** One for each style in which the pieces are drawn, leaving aside its parameters. */
    private readonly views = new Map<string, PieceView>();
    private isDestroyed = false;
    private resolveFinished!: () => void;

    /** @param firstStyle - The style of the set's first user. Its shaders are compiled ahead of any break. */
    constructor(private readonly renderer: Renderer, private firstStyle: PieceStyle | null) {
        this.finished = new Promise((resolve) => {
            this.resolveFinished = resolve;
        });
    }

    /** Gives the set its pieces, or the reason why it has none. */
    finish(result: FractureReply): void {
        if (this.isDestroyed) return;
        if (typeof result === 'string') {
            this.failure = result;
        } else {
            this.pieces = new PieceShapes(result);
            this.tree = result.structure ? new ClusterTree(result) : null;
            this.packed = result;
            this.warning = result.warning;
            this.viewFor(this.firstStyle!, planDraws(result.surfaces, this.firstStyle!)).warmUp();
        }
        this.firstStyle = null;
        this.resolveFinished();
    }

    /** Draws a pool and rigid pieces as one broken copy, and returns a function to stop. The set must be ready. */
    draw(style: PieceStyle, pool: Pool | null, rigid: RigidPieces | null): () => void {
        const draws = planDraws(this.packed!.surfaces, style);
        const view = this.viewFor(style, draws);
        const sink = view.open(pool?.members ?? [], rigid, draws.map(draw => draw.parameters));
        if (pool) pool.sink = sink;
        if (rigid) rigid.sink = sink;
        return () => view.close(sink);
    }

    /** Whether a piece has anything of the parts that a style shows. The set must be ready. */
    showsPiece({ looks }: PieceStyle): (piece: number) => boolean {
        const shown = this.packed!.surfaces.filter(({ part }) => !looks[part]?.isHidden);
        return piece => shown.some(({ starts }) => starts[piece + 1] > starts[piece]);
    }

    destroy(): void {
        this.isDestroyed = true;
        this.cancelJob();
        this.destroyViews(() => true);
        this.resolveFinished();
    }

    private viewFor(style: PieceStyle, draws: readonly PieceDraw[]): PieceView {
        const { renderer } = this;
        const groups = draws.map(draw => draw.surfaces), groupsKey = groups.join(';');
        const key = `${groupsKey} ${keyOf(style, draws)}`;
        if (!this.views.has(key)) {
            const meshes = this.meshes.lease(groupsKey, () => new PieceMeshes(renderer.device, this.packed!, groups));
            if (this.views.size >= MAX_VIEWS) this.destroyViews(view => view.isEmpty);
            this.views.set(key, new PieceView(renderer, meshes, style, draws));
        }
        return this.views.get(key)!;
    }

    private destroyViews(shouldDestroy: (view: PieceView) => boolean): void {
        for (const [key, view] of this.views) {
            if (!shouldDestroy(view)) continue;
            this.views.delete(key);
            view.destroy();
        }
    }
}

function keyOf({ layers, castShadows, receiveShadows, mirrored }: PieceStyle, draws: readonly PieceDraw[]): string {
    return `${draws.map(draw => draw.styleKey)} ${layers} ${castShadows} ${receiveShadows} ${mirrored}`;
}
