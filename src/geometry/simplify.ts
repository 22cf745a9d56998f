import type { Vector } from '../core/vector';
import { ZERO, cross, distance, dot, load, normalize, subtract, vector } from '../core/vector';
import type { TriangleSoup } from './fit-shape';

/** An edge is a rim unless a triangle goes on beyond it, and turns by less than the angle of this cosine. */
const RIM_COSINE = -0.5;
/** How far a triangle may turn, if the result is to be faithful, and if not. */
const FAITHFUL_COSINE = 0.8;
const LOOSE_COSINE = 0.1;
/** Two planes beyond this angle are the two sides of something. */
const OPPOSED_COSINE = -0.1;
/** The share of the tolerance within which a point is on a plane. */
const FLUSH = 0.01;

/** A plane of the original surface, with the corners of what is left of its triangle. A rim's plane has none. */
interface Face {
    readonly normal: Vector;
    readonly offset: number;
    corners: number[];
}

const point = vector();
const side = vector();
const otherSide = vector();
const turned = vector();

/**
 * Merges vertices into their neighbours, for as long as each stays within `tolerance` of the planes of all the
 * triangles that it stands for. No vertex moves, no opening closes and no part vanishes.
 * @param isFaithful - Whether rims and slopes are kept too, and the width of parts that are thinner than the tolerance.
 */
export function simplify(soup: TriangleSoup, tolerance: number, isFaithful: boolean): TriangleSoup {
    return new Simplifier(soup, tolerance, isFaithful).run();
}

class Simplifier {
    private readonly positions: Float32Array;
    private readonly triangles: Face[] = [];
    /** By vertex: its faces, and those of all the vertices that have been merged into it. */
    private readonly facesOf: Face[][];
    private readonly ownFacesOf: Face[][];
    private readonly onRim = new Set<number>();

    constructor(soup: TriangleSoup, private readonly tolerance: number, private readonly isFaithful: boolean) {
        const { positions } = soup, indices = weld(soup, tolerance * FLUSH);
        this.positions = positions;
        this.facesOf = Array.from({ length: positions.length / 3 }, () => []);
        for (let i = 0; i < indices.length; i += 3) {
            const a = indices[i], b = indices[i + 1], c = indices[i + 2], corners = [a, b, c];
            if (a === b || b === c || c === a) continue;
            this.triangles.push(this.addFace(this.normalOf(vector(), a, b, c), corners, corners));
        }
        for (const triangle of this.triangles) this.addRims(triangle);
        this.ownFacesOf = this.facesOf.map(faces => [...faces]);
    }

    /** A vertex takes in one other in each sweep, which keeps the triangles even and the work at n log n. */
    run(): TriangleSoup {
        for (let merges = 1; merges > 0;) {
            const targets = new Set<number>();
            for (let from = 0; from < this.facesOf.length; from++) {
                if (this.facesOf[from].length === 0 || targets.has(from)) continue;
                const ring = this.ringOf(from);
                const to = ring.find(each => !targets.has(each) && this.canMerge(from, each, ring));
                if (to === undefined) continue;
                this.merge(from, to);
                targets.add(to);
            }
            merges = targets.size;
        }
        return compact(this.positions, this.triangles.flatMap(({ corners }) => corners));
    }

    /** Zero for a triangle that has no area. */
    private normalOf(out: Vector, a: number, b: number, c: number): Vector {
        const { positions } = this;
        load(point, positions, a * 3);
        subtract(side, load(side, positions, b * 3), point);
        subtract(otherSide, load(otherSide, positions, c * 3), point);
        normalize(cross(out, side, otherSide), ZERO);
        return out;
    }

    private addFace(normal: Vector, vertices: number[], corners: number[]): Face {
        const face = { normal, offset: dot(normal, load(point, this.positions, vertices[0] * 3)), corners };
        for (const vertex of vertices) this.facesOf[vertex].push(face);
        return face;
    }

    /** Within the plane of its triangle a rim could move freely, so it gets a plane across that one. */
    private addRims(triangle: Face): void {
        const { corners, normal } = triangle, { positions } = this;
        for (let k = 0; k < 3; k++) {
            const a = corners[k], b = corners[(k + 1) % 3];
            const goesOn = this.facesOf[a].some(face =>
                face !== triangle && face.corners.includes(b) && dot(face.normal, normal) > RIM_COSINE);
            if (goesOn) continue;
            subtract(side, load(side, positions, b * 3), load(point, positions, a * 3));
            const across = cross(vector(), side, normal);
            normalize(across, ZERO);
            this.addFace(across, [a, b], []);
            this.onRim.add(a).add(b);
        }
    }

    private ringOf(vertex: number): number[] {
        const ring: number[] = [];
        for (const { corners } of this.facesOf[vertex]) {
            for (const corner of corners) {
                if (corner !== vertex && !ring.includes(corner)) ring.push(corner);
            }
        }
        return ring;
    }

    private canMerge(from: number, to: number, ring: number[]): boolean {
        if (!this.staysClose(from, to)) return false;
        const minCosine = this.isFaithful ? FAITHFUL_COSINE : LOOSE_COSINE;
        let lost = 0;
        for (const { normal, corners } of this.facesOf[from]) {
            if (corners.includes(to)) {
                lost++;
            } else if (corners.length > 0) {
                const at = corners.indexOf(from);
                this.normalOf(turned, to, corners[(at + 1) % 3], corners[(at + 2) % 3]);
                if (dot(turned, normal) < minCosine * dot(normal, normal)) return false;
            }
        }
        // Any further neighbour in common would pinch a tube or close a hole. With no other, the part would vanish.
        const otherRing = this.ringOf(to), common = otherRing.filter(vertex => ring.includes(vertex)).length;
        return common <= lost && Math.max(ring.length, otherRing.length) > common + 1;
    }

    private staysClose(from: number, to: number): boolean {
        // A rim may be one side of a seam, which would open if it moved.
        const flush = this.tolerance * FLUSH, limit = this.isFaithful && this.onRim.has(from) ? flush : this.tolerance;
        load(point, this.positions, to * 3);
        for (const { normal, offset } of this.facesOf[from]) {
            const gap = Math.abs(dot(normal, point) - offset);
            if (gap > limit) return false;
            if (!this.isFaithful || gap <= flush) continue;
            for (const face of this.ownFacesOf[to]) {
                if (dot(face.normal, normal) < OPPOSED_COSINE) return false;
            }
        }
        return true;
    }

    private merge(from: number, to: number): void {
        for (const face of this.facesOf[from]) {
            const { corners } = face;
            if (corners.includes(to)) {
                face.corners = [];
            } else {
                if (corners.length > 0) corners[corners.indexOf(from)] = to;
                this.facesOf[to].push(face);
            }
        }
        this.facesOf[from] = [];
    }
}

/** The indices, with each vertex replaced by the first one in its cell of a grid. A seam's two sides seldom agree. */
function weld({ positions, indices }: TriangleSoup, cell: number): Uint32Array {
    const firstAt = new Map<number, number>();
    const firsts = Array.from({ length: positions.length / 3 }, (_, vertex) => {
        const { x, y, z } = load(point, positions, vertex * 3);
        const hash = Math.round(x / cell) + Math.round(y / cell) * Math.PI + Math.round(z / cell) * Math.E;
        if (!firstAt.has(hash)) firstAt.set(hash, vertex);
        const first = firstAt.get(hash)!;
        return distance(point, load(side, positions, first * 3)) < cell * 2 ? first : vertex;
    });
    return indices.map(vertex => firsts[vertex]);
}

/** Leaves out the vertices that no triangle has. */
function compact(positions: Float32Array, corners: number[]): TriangleSoup {
    const numbers = new Map<number, number>(), kept: number[] = [];
    const indices = Uint32Array.from(corners, (vertex) => {
        if (!numbers.has(vertex)) {
            numbers.set(vertex, numbers.size);
            kept.push(positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]);
        }
        return numbers.get(vertex)!;
    });
    return { positions: Float32Array.from(kept), indices };
}
