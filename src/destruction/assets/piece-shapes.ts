import type { Vector } from '../../core/vector';
import { ZERO, addScaled, distance, length, load, subtract, vector } from '../../core/vector';
import { hullShape } from '../../geometry/fit-shape';
import type { Shape } from '../../geometry/shape';
import type { PackedFracture } from '../fracture/pack';

/** One way in which a coarse piece comes apart. */
interface Split {
    /** Where a hit would split it so, relative to the centre of mass of the whole. */
    readonly focus: Vector;
    /** The fine pieces that take its place. */
    readonly pieces: readonly number[];
}

/** The pieces of a model as physics needs them, in the model's baked space. The coarse ones come first. */
export class PieceShapes {
    readonly shapes: readonly Shape[];
    /** The volume and the centre of mass of the whole. */
    readonly volume: number;
    readonly center = vector();
    /** From `center` to each piece's centre of mass. */
    readonly offsets: readonly Vector[];
    /** The length of the longest offset. It is never 0, even for a single piece. */
    readonly radius: number;
    /** The most pieces that a break starts with. */
    readonly count: number;
    /** For each coarse piece. */
    readonly splits: readonly Split[][];

    constructor({ pieces, splits, count }: PackedFracture) {
        const { center } = this;
        const coarse = pieces.slice(0, splits.length);
        const offsetOf = (point: number[]): Vector => subtract(vector(), load(vector(), point, 0), center);
        this.shapes = pieces.map(({ hull, volume }) => hullShape(hull.points, hull.triangles, ZERO, volume));
        this.volume = coarse.reduce((sum, { volume }) => sum + volume, 0);
        for (const { centroid, volume } of coarse) {
            addScaled(center, center, load(vector(), centroid, 0), volume / this.volume);
        }
        this.offsets = pieces.map(({ centroid }) => offsetOf(centroid));
        this.radius = Math.max(...this.offsets.map(length), this.shapes[0].outerRadius / 2);
        this.count = count;
        this.splits = splits.map(ways => ways.map(way => ({ ...way, focus: offsetOf(way.focus) })));
    }

    /** The pieces of a break: coarse ones, but for those nearest the hit, which are split until there are `count`. */
    choose(hit: Vector): number[] {
        const distances = this.splits.map((_, piece) => distance(this.offsets[piece], hit));
        const nearestFirst = distances.map((_, piece) => piece).sort((a, b) => distances[a] - distances[b]);
        const chosen: number[] = [];
        let spare = this.count - distances.length;
        for (const piece of nearestFirst) {
            const fine = spare > 0 ? this.split(piece, hit) : null;
            if (fine && fine.length - 1 <= spare) {
                spare -= fine.length - 1;
                chosen.push(...fine);
            } else {
                chosen.push(piece);
            }
        }
        return chosen.sort((a, b) => a - b);
    }

    /** The fine pieces into which a hit splits a piece. Null if it has none. */
    split(piece: number, hit: Vector): readonly number[] | null {
        const ways = this.splits[piece];
        if (!ways?.length) return null;
        return ways.reduce((a, b) => (distance(b.focus, hit) < distance(a.focus, hit) ? b : a)).pieces;
    }
}
