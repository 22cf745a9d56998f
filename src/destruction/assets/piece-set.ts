import { Pieces } from './piece-shapes';
import type { Outcome } from '../fracture/order';
import type { LookStyle } from '../view/piece-view';
import { PieceLook } from '../view/piece-view';
import { PieceMeshes } from '../view/piece-meshes';
import type { Renderer } from '../../render/renderer';

/** Looks that are kept while nothing is drawn in them. A game may give every prop a material of its own. */
const MAX_IDLE_LOOKS = 8;

/** What a model breaks into, from when it is ordered. All the copies of the model, and their debris, share it. */
export class PieceSet {
    /** Null until it is ready, and for good if `failure` says why. */
    pieces: Pieces | null = null;
    failure: string | null = null;
    /** Resolves when it is ready, has failed, or is no longer wanted. */
    readonly settled: Promise<void>;
    /** Withdraws its order. */
    cancel = (): void => {};
    private meshes: PieceMeshes | null = null;
    private readonly looks = new Map<string, PieceLook>();
    private destroyed = false;
    private resolve!: () => void;

    /** @param likelyStyle - That of the first prop to want it, whose shaders are compiled ahead of any break. */
    constructor(private readonly renderer: Renderer, private likelyStyle: LookStyle | null) {
        this.settled = new Promise(resolve => (this.resolve = resolve));
    }

    settle(outcome: Outcome): void {
        if (this.destroyed) return;
        if (typeof outcome === 'string') {
            this.failure = outcome;
        } else {
            this.pieces = new Pieces(outcome);
            this.meshes = new PieceMeshes(this.renderer.device, outcome);
            this.lookFor(this.likelyStyle!).warmUp();
        }
        this.likelyStyle = null;
        this.resolve();
    }

    /** It must be ready. */
    lookFor(style: LookStyle): PieceLook {
        const { materials, inner, layers, castShadows, receiveShadows, mirrored } = style;
        const key = [materials.map(({ id }) => id), inner?.id, layers, castShadows, receiveShadows, mirrored].join(' ');
        if (!this.looks.has(key)) {
            if (this.looks.size >= MAX_IDLE_LOOKS) this.dropLooks(look => look.isEmpty);
            this.looks.set(key, new PieceLook(this.renderer, this.meshes!, style));
        }
        return this.looks.get(key)!;
    }

    destroy(): void {
        this.destroyed = true;
        this.cancel();
        this.dropLooks(() => true);
        this.meshes?.destroy();
        this.resolve();
    }

    private dropLooks(goes: (look: PieceLook) => boolean): void {
        for (const [key, look] of this.looks) {
            if (goes(look) && this.looks.delete(key)) look.destroy();
        }
    }
}
