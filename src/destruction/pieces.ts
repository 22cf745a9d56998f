import type { Quaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { ZERO, load, vector } from '../core/vector';
import type { Packed } from '../fracture/pack';
import { hullShape } from '../geometry/fit-shape';
import type { Shape } from '../geometry/shape';

/** Where a prop's model is in the world. */
export interface Placement {
    readonly position: Vector;
    readonly rotation: Quaternion;
    readonly scale: Vector;
}

/** What a prop breaks into, as physics needs it, in the space of its model. All copies of the prop share it. */
export class Pieces {
    readonly shapes: readonly Shape[];
    readonly centroids: readonly Vector[];
    readonly volume: number;

    constructor({ pieces }: Packed) {
        this.shapes = pieces.map(({ hull, volume }) => hullShape(hull.points, hull.triangles, ZERO, volume));
        this.centroids = pieces.map(({ centroid }) => load(vector(), centroid, 0));
        this.volume = pieces.reduce((sum, { volume }) => sum + volume, 0);
    }
}
