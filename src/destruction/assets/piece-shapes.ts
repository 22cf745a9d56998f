import { ZERO, addScaled, length, load, save, subtract, vector } from '../../core/vector';
import { hullShape } from '../../geometry/fit-shape';
import type { Shape } from '../../geometry/shape';
import type { PackedFracture } from '../fracture/pack';

/** The pieces of a model as physics needs them, in the model's baked space. */
export class PieceShapes {
    readonly shapes: readonly Shape[];
    readonly volume: number;
    /** Each piece's fraction of the whole volume, and so of the whole mass. */
    readonly massFractions: Float64Array;
    /** The centre of mass of the whole. */
    readonly center = vector();
    /** From `center` to each piece's centre of mass, as x, y, z. */
    readonly offsets: Float64Array;
    /** The length of the longest offset. It is never 0, even for a single piece. */
    readonly radius: number;

    constructor({ pieces }: PackedFracture) {
        this.shapes = pieces.map(({ hull, volume }) => hullShape(hull.points, hull.triangles, ZERO, volume));
        this.volume = pieces.reduce((sum, { volume }) => sum + volume, 0);
        this.massFractions = Float64Array.from(pieces, ({ volume }) => volume / this.volume);

        const { center } = this;
        const centroids = pieces.map(({ centroid }) => load(vector(), centroid, 0));
        centroids.forEach((centroid, i) => addScaled(center, center, centroid, this.massFractions[i]));
        const offsets = centroids.map(centroid => subtract(vector(), centroid, center));
        this.offsets = new Float64Array(pieces.length * 3);
        offsets.forEach((offset, i) => save(this.offsets, i * 3, offset));
        this.radius = Math.max(...offsets.map(length), this.shapes[0].outerRadius / 2);
    }
}
