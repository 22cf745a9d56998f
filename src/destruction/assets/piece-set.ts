import type { Renderer } from '../../render/renderer';
import type { FractureReply } from '../fracture/request';
import { PieceMeshes } from '../view/piece-meshes';
import type { PieceStyle } from '../view/piece-view';
import { PieceView } from '../view/piece-view';
import { PieceShapes } from './piece-shapes';

/** At this many views, those that draw nothing are destroyed. A game may give every prop a material of its own. */
const MAX_VIEWS = 8;

/** The pieces that a model breaks into, which may still be being computed. All its copies and their debris share it. */
export class PieceSet {
    /** Null until the set is ready. It stays null if the set has failed, and `failure` then says why. */
    pieces: PieceShapes | null = null;
    failure: string | null = null;
    /** Resolves when the set is ready, has failed, or has been destroyed. */
    readonly finished: Promise<void>;
    cancelJob = (): void => {};
    private meshes: PieceMeshes | null = null;
    /** One for each style in which the pieces are drawn. */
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
            this.meshes = new PieceMeshes(this.renderer.device, result);
            this.viewFor(this.firstStyle!).warmUp();
        }
        this.firstStyle = null;
        this.resolveFinished();
    }

    /** The set must be ready. */
    viewFor(style: PieceStyle): PieceView {
        const key = keyOf(style);
        if (!this.views.has(key)) {
            if (this.views.size >= MAX_VIEWS) this.destroyViews(view => view.isEmpty);
            this.views.set(key, new PieceView(this.renderer, this.meshes!, style));
        }
        return this.views.get(key)!;
    }

    destroy(): void {
        this.isDestroyed = true;
        this.cancelJob();
        this.destroyViews(() => true);
        this.meshes?.destroy();
        this.resolveFinished();
    }

    private destroyViews(shouldDestroy: (view: PieceView) => boolean): void {
        for (const [key, view] of this.views) {
            if (!shouldDestroy(view)) continue;
            this.views.delete(key);
            view.destroy();
        }
    }
}

function keyOf({ materials, innerMaterial, layers, castShadows, receiveShadows, mirrored }: PieceStyle): string {
    return [materials.map(({ id }) => id), innerMaterial?.id, layers, castShadows, receiveShadows, mirrored].join(' ');
}
