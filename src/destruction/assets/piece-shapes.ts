import type { Quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ZERO, addScaled, length, load, save, subtract, vector } from '../../core/vector';
import type { Packed } from '../fracture/pack';
import { hullShape } from '../../geometry/fit-shape';
import type { Shape } from '../../geometry/shape';

/** Where a prop's model is in the world. */
export interface Placement {
    readonly position: Vector;
    readonly rotation: Quaternion;
    readonly scale: Vector;
}

/** What a prop breaks into, as physics needs it, in the space of its model. All copies of the prop share it. */
export class Pieces {
    readonly shapes: readonly Shape[];
    readonly volume: number;
    /** Each piece's share of the volume. */
    readonly shares: Float64Array;
    /** The centre of mass of the whole; from there to each piece's, as x, y, z; and the longest of those. */
    readonly center = vector();
    readonly offsets: Float64Array;
    readonly radius: number;

    constructor({ pieces }: Packed) {
        const { center } = this, centroids = pieces.map(({ centroid }) => load(vector(), centroid, 0));
        this.shapes = pieces.map(({ hull, volume }) => hullShape(hull.points, hull.triangles, ZERO, volume));
        this.volume = pieces.reduce((sum, { volume }) => sum + volume, 0);
        this.shares = Float64Array.from(pieces, ({ volume }) => volume / this.volume);
        this.offsets = new Float64Array(pieces.length * 3);
        centroids.forEach((centroid, i) => addScaled(center, center, centroid, this.shares[i]));
        centroids.forEach((centroid, i) => save(this.offsets, i * 3, subtract(centroid, centroid, center)));
        this.radius = Math.max(...centroids.map(length), this.shapes[0].outerRadius / 2);
    }
}
