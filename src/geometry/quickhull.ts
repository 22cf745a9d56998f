export interface FlatHull {
    /** Three numbers for each point. */
    readonly points: number[];
    /** Three indices for each face, counter-clockwise from outside. */
    readonly triangles: number[];
}

/** A point is left out if it is nearer to the hull than this fraction of the input's size. */
const TOLERANCE = 2e-4;
/**
 * Of points at nearly equal heights above the hull, the outermost is added first, by a bonus of this weight. A point in
 * the middle of an edge would leave a sliver of a face.
 */
const TIE_BREAK = 1e-4;

/**
 * The convex hull of `positions`. The farthest point outside is always added next, so stopping at `maxPoints` leaves a
 * good approximation from the inside. Coplanar points are given `thickness`, as a fraction of their size. With a
 * thickness of 0, their hull is made a little thicker than the tolerance.
 */
export function quickhull(positions: number[], maxPoints: number, thickness = 0.01): FlatHull {
    return new HullBuilder(positions, Math.max(thickness, TOLERANCE * 5)).build(maxPoints);
}

/** By face: its plane, as a unit normal and an offset. All builders share this, since one runs at a time. */
const planes: number[] = [];

class HullBuilder {
    /** Three points for each face ever made. A removed face's first corner is -1. */
    private readonly corners: number[] = [];
    /** The points that are still outside the hull. */
    private readonly outside: number[] = [];
    /** By point: the face that the point is highest above, that height, and the point's `TIE_BREAK` bonus. */
    private readonly owners: number[] = [];
    private readonly heights: number[] = [];
    private readonly bonuses: number[] = [];
    /** The faces that have not been removed. */
    private readonly faces: number[] = [];
    private size = 0;

    constructor(private points: number[], private readonly thickness: number) {}

    build(maxPoints: number): FlatHull {
        const { faces, corners, outside } = this;
        const [a, b, c, d] = this.findTetrahedron();
        this.addFace(a, b, c);
        this.addFace(b, a, d);
        this.addFace(c, b, d);
        this.addFace(a, c, d);
        for (let v = 0; v < this.points.length / 3; v++) {
            outside.push(v);
            this.owners.push(-1);
            this.heights.push(0.5);
        }
        // A closed mesh of triangles has two more points than half its faces.
        for (let first = 0, tries = 0; faces.length / 2 + 2 < maxPoints && tries < maxPoints * 4; tries++) {
            const apex = this.assignPoints(first);
            if (apex < 0) break;
            first = corners.length / 3;
            this.addApex(apex);
        }
        return this.toHull();
    }

    /** The faces that are left, with only the points that they use. */
    private toHull(): FlatHull {
        const { faces, corners, points } = this;
        const hull: FlatHull = { points: [], triangles: [] };
        const used: number[] = [];
        for (let i = 0; i < faces.length * 3; i++) {
            const v = corners[faces[i / 3 | 0] * 3 + i % 3];
            let index = used.indexOf(v);
            if (index < 0) {
                index = used.length;
                used.push(v);
                hull.points.push(points[v * 3], points[v * 3 + 1], points[v * 3 + 2]);
            }
            hull.triangles.push(index);
        }
        return hull;
    }

    /** Four far-apart points, the fourth below the face of the first three. Thickens the input if it is flat. */
    private findTetrahedron(): number[] {
        const { points, bonuses } = this;
        const offsetsFrom = (v: number): number[] => points.map((value, i) => value - points[v * 3 + i % 3]);
        const found = [indexOfLongest(offsetsFrom(0))];
        // Gram-Schmidt: the direction to each corner found is projected out of the points' offsets, and of the axes.
        const residuals = offsetsFrom(found[0]);
        const axes = [1, 0, 0, 0, 1, 0, 0, 0, 1];
        this.size ||= lengthOf(residuals, indexOfLongest(residuals)) || 1e-3;
        for (let v = 0; v < points.length / 3; v++) bonuses[v] = TIE_BREAK * lengthOf(residuals, v) ** 2 / this.size;
        while (found.length < 4) {
            const corner = indexOfLongest(residuals, bonuses);
            const length = lengthOf(residuals, corner);
            const x = residuals[corner * 3], y = residuals[corner * 3 + 1], z = residuals[corner * 3 + 2];
            if (length < this.size * TOLERANCE * 4) {
                const at = indexOfLongest(axes) * 3;
                const across = axes.slice(at, at + 3);
                const half = this.size * this.thickness / 2 / Math.hypot(...across);
                this.points = [half, -half].flatMap(side => points.map((value, i) => value + across[i % 3] * side));
                return this.findTetrahedron();
            }
            found.push(corner);
            for (const list of [residuals, axes]) projectOut(list, x / length, y / length, z / length);
        }
        const [a, b, c, d] = found;
        this.setPlane(0, a, b, c);
        return this.heightAbove(0, d) < 0 ? found : [a, c, b, d];
    }

    private addFace(a: number, b: number, c: number): void {
        const face = this.corners.length / 3;
        this.corners.push(a, b, c);
        this.faces.push(face);
        this.setPlane(face, a, b, c);
    }

    private setPlane(face: number, a: number, b: number, c: number): void {
        const { points } = this;
        const ax = points[a * 3], ay = points[a * 3 + 1], az = points[a * 3 + 2];
        const ux = points[b * 3] - ax, uy = points[b * 3 + 1] - ay, uz = points[b * 3 + 2] - az;
        const vx = points[c * 3] - ax, vy = points[c * 3 + 1] - ay, vz = points[c * 3 + 2] - az;
        const x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
        const length = Math.sqrt(x * x + y * y + z * z) || 1;
        planes[face * 4] = x / length;
        planes[face * 4 + 1] = y / length;
        planes[face * 4 + 2] = z / length;
        planes[face * 4 + 3] = (x * ax + y * ay + z * az) / length;
    }

    private heightAbove(face: number, v: number): number {
        const { points } = this;
        const at = face * 4;
        return planes[at] * points[v * 3] + planes[at + 1] * points[v * 3 + 1] + planes[at + 2] * points[v * 3 + 2] -
            planes[at + 3];
    }

    /** Assigns the points of removed faces to the new faces, from `first` on. Returns the highest point, or -1. */
    private assignPoints(first: number): number {
        const { outside, owners, heights, bonuses, corners } = this;
        const tolerance = this.size * TOLERANCE;
        let apex = -1, bestScore = 0;
        for (let i = outside.length - 1; i >= 0; i--) {
            const v = outside[i];
            if (owners[v] < 0 || corners[owners[v] * 3] < 0) {
                heights[v] = 0;
                for (let face = first; face < corners.length / 3; face++) {
                    const height = this.heightAbove(face, v);
                    if (height <= heights[v]) continue;
                    heights[v] = height;
                    owners[v] = face;
                }
            }
            if (heights[v] <= tolerance) {
                outside[i] = outside[outside.length - 1];
                outside.pop();
            } else if (heights[v] + bonuses[v] > bestScore) {
                bestScore = heights[v] + bonuses[v];
                apex = v;
            }
        }
        return apex;
    }

    /** Replaces the faces that `apex` is above with a cone from `apex` to their horizon. */
    private addApex(apex: number): void {
        const { faces, corners } = this;
        const edges: number[] = [];
        for (let i = faces.length - 1; i >= 0; i--) {
            const at = faces[i] * 3;
            if (this.heightAbove(faces[i], apex) <= this.size * 1e-13) continue;
            edges.push(corners[at], corners[at + 1], corners[at + 1], corners[at + 2], corners[at + 2], corners[at]);
            corners[at] = -1;
            faces[i] = faces[faces.length - 1];
            faces.pop();
        }
        // The horizon is the edges of the removed faces that have no reverse among them.
        for (let e = 0; e < edges.length; e += 2) {
            let back = 0;
            while (back < edges.length && (edges[back] !== edges[e + 1] || edges[back + 1] !== edges[e])) back += 2;
            if (back === edges.length) this.addFace(edges[e], edges[e + 1], apex);
        }
    }
}

function lengthOf(vectors: number[], v: number): number {
    const x = vectors[v * 3], y = vectors[v * 3 + 1], z = vectors[v * 3 + 2];
    return Math.sqrt(x * x + y * y + z * z);
}

/** The index of the longest of a list of vectors. */
function indexOfLongest(vectors: number[], bonuses?: number[]): number {
    let best = 0;
    for (let v = 0, bestScore = 0; v < vectors.length / 3; v++) {
        const length = lengthOf(vectors, v) + (bonuses ? bonuses[v] : 0);
        if (length <= bestScore) continue;
        bestScore = length;
        best = v;
    }
    return best;
}

/** Removes from each of a list of vectors its part along a unit direction. */
function projectOut(vectors: number[], x: number, y: number, z: number): void {
    for (let at = 0; at < vectors.length; at += 3) {
        const along = vectors[at] * x + vectors[at + 1] * y + vectors[at + 2] * z;
        vectors[at] -= along * x;
        vectors[at + 1] -= along * y;
        vectors[at + 2] -= along * z;
    }
}
