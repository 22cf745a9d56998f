export interface FlatHull {
    /** Three numbers for each point. */
    readonly points: number[];
    /** Three indices for each face, counter-clockwise from outside. */
    readonly triangles: number[];
}

/** Points nearer to the hull than this share of the cloud's size are left out. */
const TOLERANCE = 2e-4;
/** Of points about as high, the outermost wins. One in the middle of an edge would leave a sliver of a face. */
const TIE_BREAK = 1e-4;

/**
 * The convex hull of `positions`. It always adds the point that sticks out farthest, so stopping at `maxPoints` leaves
 * a good approximation from the inside. A flat cloud is given `thickness`, as a share of its size; if that is 0, its
 * hull is made a little thicker than the tolerance.
 */
export function quickhull(positions: number[], maxPoints: number, thickness = 0.01): FlatHull {
    return new Builder(positions, Math.max(thickness, TOLERANCE * 5)).build(maxPoints);
}

/** By face: its plane, as a unit normal and an offset. Shared, since a hull is built in one go. */
const planes: number[] = [];

class Builder {
    private readonly corners: number[] = [];
    /** The points that are still outside, each with the face that it stands highest above. */
    private readonly outside: number[] = [];
    private readonly owners: number[] = [];
    private readonly heights: number[] = [];
    private readonly bonuses: number[] = [];
    private readonly faces: number[] = [];
    private size = 0;

    constructor(private cloud: number[], private readonly thickness: number) {}

    build(maxPoints: number): FlatHull {
        const { faces, corners, outside } = this, [a, b, c, d] = this.findTetrahedron();
        this.addFace(a, b, c);
        this.addFace(b, a, d);
        this.addFace(c, b, d);
        this.addFace(a, c, d);
        for (let v = 0; v < this.cloud.length / 3; v++) {
            outside.push(v);
            this.owners.push(-1);
            this.heights.push(0.5);
        }
        // A closed mesh of triangles has two more points than half its faces.
        for (let first = 0, tries = 0; faces.length / 2 + 2 < maxPoints && tries < maxPoints * 4; tries++) {
            const apex = this.distribute(first);
            if (apex < 0) break;
            first = corners.length / 3;
            this.extend(apex);
        }

        const kept: number[] = [], hull: FlatHull = { points: [], triangles: [] };
        for (let i = 0; i < faces.length * 3; i++) {
            const v = corners[faces[i / 3 | 0] * 3 + i % 3], index = kept.indexOf(v);
            hull.triangles.push(index < 0 ? kept.push(v) - 1 : index);
            if (index < 0) hull.points.push(this.cloud[v * 3], this.cloud[v * 3 + 1], this.cloud[v * 3 + 2]);
        }
        return hull;
    }

    /** Four far-apart points, with the fourth below the first three. Thickens a cloud that has none. */
    private findTetrahedron(): number[] {
        const { cloud, bonuses } = this, found = [farthest(cloud.map((value, i) => value - cloud[i % 3]))];
        // What is left of each point's offset from the first corner, and of each axis, across the directions so far.
        const rests = cloud.map((value, i) => value - cloud[found[0] * 3 + i % 3]), axes = [1, 0, 0, 0, 1, 0, 0, 0, 1];
        this.size ||= lengthOf(rests, farthest(rests)) || 1e-3;
        for (let v = 0; v < cloud.length / 3; v++) bonuses[v] = TIE_BREAK * lengthOf(rests, v) ** 2 / this.size;
        while (found.length < 4) {
            const corner = farthest(rests, bonuses), length = lengthOf(rests, corner);
            const x = rests[corner * 3], y = rests[corner * 3 + 1], z = rests[corner * 3 + 2];
            if (length < this.size * TOLERANCE * 4) {
                const at = farthest(axes) * 3, across = axes.slice(at, at + 3);
                const half = this.size * this.thickness / 2 / Math.hypot(...across);
                this.cloud = [half, -half].flatMap(side => cloud.map((value, i) => value + across[i % 3] * side));
                return this.findTetrahedron();
            }
            found.push(corner);
            for (const list of [rests, axes]) flatten(list, x / length, y / length, z / length);
        }
        const [a, b, c, d] = found;
        this.setPlane(0, a, b, c);
        return this.heightAbove(0, d) < 0 ? found : [a, c, b, d];
    }

    private addFace(a: number, b: number, c: number): void {
        const face = this.corners.push(a, b, c) / 3 - 1;
        this.faces.push(face);
        this.setPlane(face, a, b, c);
    }

    private setPlane(face: number, a: number, b: number, c: number): void {
        const { cloud } = this, ax = cloud[a * 3], ay = cloud[a * 3 + 1], az = cloud[a * 3 + 2];
        const ux = cloud[b * 3] - ax, uy = cloud[b * 3 + 1] - ay, uz = cloud[b * 3 + 2] - az;
        const vx = cloud[c * 3] - ax, vy = cloud[c * 3 + 1] - ay, vz = cloud[c * 3 + 2] - az;
        const x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx;
        const length = Math.sqrt(x * x + y * y + z * z) || 1;
        planes[face * 4] = x / length;
        planes[face * 4 + 1] = y / length;
        planes[face * 4 + 2] = z / length;
        planes[face * 4 + 3] = (x * ax + y * ay + z * az) / length;
    }

    private heightAbove(face: number, v: number): number {
        const { cloud } = this, at = face * 4;
        return planes[at] * cloud[v * 3] + planes[at + 1] * cloud[v * 3 + 1] + planes[at + 2] * cloud[v * 3 + 2] -
            planes[at + 3];
    }

    /** Hands the points of removed faces to the faces from `first` on. Returns the highest point of all, or -1. */
    private distribute(first: number): number {
        const { outside, owners, heights, bonuses, corners } = this, tolerance = this.size * TOLERANCE;
        let apex = -1, most = 0;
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
            } else if (heights[v] + bonuses[v] > most) {
                most = heights[v] + bonuses[v];
                apex = v;
            }
        }
        return apex;
    }

    /** Replaces the faces that `apex` sees with a cone from it to their rim. A removed face's first corner is -1. */
    private extend(apex: number): void {
        const { faces, corners } = this, edges: number[] = [];
        for (let i = faces.length - 1; i >= 0; i--) {
            const at = faces[i] * 3;
            if (this.heightAbove(faces[i], apex) <= this.size * 1e-13) continue;
            edges.push(corners[at], corners[at + 1], corners[at + 1], corners[at + 2], corners[at + 2], corners[at]);
            corners[at] = -1;
            faces[i] = faces[faces.length - 1];
            faces.pop();
        }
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
function farthest(vectors: number[], bonuses?: number[]): number {
    let best = 0;
    for (let v = 0, most = 0; v < vectors.length / 3; v++) {
        const length = lengthOf(vectors, v) + (bonuses ? bonuses[v] : 0);
        if (length <= most) continue;
        most = length;
        best = v;
    }
    return best;
}

/** Removes from each of a list of vectors its part along a unit direction. */
function flatten(vectors: number[], x: number, y: number, z: number): void {
    for (let at = 0; at < vectors.length; at += 3) {
        const along = vectors[at] * x + vectors[at + 1] * y + vectors[at + 2] * z;
        vectors[at] -= along * x;
        vectors[at + 1] -= along * y;
        vectors[at + 2] -= along * z;
    }
}
