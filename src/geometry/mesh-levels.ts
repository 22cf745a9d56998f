import type { Vector } from '../core/vector';
import type { TriangleSoup } from './fit-shape';
import { largestFactor } from './shape';
import { simplify } from './simplify';

/** The tolerance of the finest level: so many metres, or this share of the mesh's size if that is less. */
const FINE_METRES = 0.02;
const FINE_SHARE = 0.01;
/** No level is coarser than this share of the size, beyond which a mesh loses its form. */
const COARSE_SHARE = 1 / 16;

export interface MeshLevel extends TriangleSoup {
    /** In the mesh's units. */
    readonly tolerance: number;
    /** Tells it from the other levels of its mesh. */
    readonly key: string;
}

/** A mesh at the levels of detail that a collider can have, each made when it is first asked for. */
export class MeshLevels {
    private readonly levels = new Map<string, MeshLevel>();

    /** @param size - The diagonal of the mesh's box. */
    constructor(private readonly source: TriangleSoup, private readonly size: number) {}

    /** How far a collider may be from the mesh unnoticed, in the mesh's units. Similar scales get the same answer. */
    toleranceAt(scale: Vector): number {
        return Math.min(this.size * FINE_SHARE, FINE_METRES / 2 ** Math.round(Math.log2(largestFactor(scale))));
    }

    /** The finest level that `fits`, or else the coarsest. Each has twice the tolerance of the one before. */
    choose(scale: Vector, fits: (level: MeshLevel) => boolean): MeshLevel {
        const finest = this.toleranceAt(scale);
        for (let tolerance = finest, finer = this.source; ; tolerance *= 2) {
            const key = `${finest} ${tolerance}`, isFinest = finer === this.source;
            const level = this.levels.get(key) ?? { ...simplify(finer, tolerance, isFinest), tolerance, key };
            this.levels.set(key, level);
            if (fits(level) || tolerance * 2 >= this.size * COARSE_SHARE) return level;
            finer = level;
        }
    }
}
