import { Bounds } from '../core/bounds';
import type { Vector } from '../core/vector';
import { cross, dot, normalize, set, subtract, vector } from '../core/vector';
import type { Shape } from './shape';
import { TriangleSearch } from './triangle-search';

/** Triangles that meet at an angle of less than 10 degrees are one surface. A round rail's sides meet at more. */
const SMOOTH_COSINE = 0.985;
/** With a bit for each of a triangle's sharp edges, which starts at the corner of that number. */
const IS_KNOWN = 8;

/** Takes the ends of an edge, in the shape's own space. */
type Visitor = (from: Vector, to: Vector) => void;

const edgesByShape = new WeakMap<Shape, SharpEdges>();
const box = new Bounds();
const from = vector();
const to = vector();
const corner = vector();
const side = vector();
const normal = vector();
const otherNormal = vector();

export function sharpEdgesOf(shape: Shape): SharpEdges {
    if (!edgesByShape.has(shape)) edgesByShape.set(shape, new SharpEdges(shape));
    return edgesByShape.get(shape)!;
}

/** The rims and the creases of a triangle mesh. They are found as searches come to them, since a level is large. */
class SharpEdges {
    private readonly triangles: TriangleSearch;
    private readonly flags: Uint8Array;
    /** The search under way. */
    private region = box;
    private visit: Visitor | null = null;
    /** The triangle whose edge is being judged. */
    private subject = 0;
    private isSharp = false;

    constructor(private readonly shape: Shape) {
        this.triangles = new TriangleSearch(shape);
        this.flags = new Uint8Array(shape.triangles.length / 3);
    }

    /** Visits each whose box meets `region`, which is in the shape's own space. */
    search(region: Bounds, visit: Visitor): void {
        this.region = region;
        this.visit = visit;
        this.triangles.search(region, this.visitEdges);
    }

    private readonly visitEdges = (triangle: number): void => {
        const flags = this.flags[triangle] ||= this.findSharp(triangle);
        for (let k = 0; k < 3 && flags !== IS_KNOWN; k++) {
            if (flags >> k & 1 && this.loadEdge(triangle, k).intersects(this.region)) this.visit!(from, to);
        }
    };

    private findSharp(triangle: number): number {
        let flags = IS_KNOWN;
        this.subject = triangle;
        this.loadNormal(normal, triangle);
        for (let k = 0; k < 3; k++) {
            this.isSharp = true;
            this.triangles.search(this.loadEdge(triangle, k), this.judgeNeighbour);
            if (this.isSharp) flags |= 1 << k;
        }
        return flags;
    }

    /** Corners are compared by place, since seams in a mesh's normals or texture split its vertices. */
    private readonly judgeNeighbour = (other: number): void => {
        for (let k = 0; k < 3; k++) {
            if (!this.isAt(other, k, to) || !this.isAt(other, k + 1, from)) continue;
            // A crease is left to the first of its triangles.
            if (other < this.subject || dot(this.loadNormal(otherNormal, other), normal) > SMOOTH_COSINE) {
                this.isSharp = false;
            }
        }
    };

    private isAt(triangle: number, k: number, { x, y, z }: Vector): boolean {
        this.loadCorner(corner, triangle, k);
        return corner.x === x && corner.y === y && corner.z === z;
    }

    /** Into `from` and `to`. Returns the box about them. */
    private loadEdge(triangle: number, k: number): Bounds {
        box.clear().addSphere(this.loadCorner(from, triangle, k));
        return box.addSphere(this.loadCorner(to, triangle, k + 1));
    }

    private loadNormal(out: Vector, triangle: number): Vector {
        this.loadCorner(corner, triangle, 0);
        subtract(side, this.loadCorner(side, triangle, 1), corner);
        normalize(cross(out, side, subtract(out, this.loadCorner(out, triangle, 2), corner)));
        return out;
    }

    private loadCorner(out: Vector, triangle: number, k: number): Vector {
        const { points, triangles } = this.shape, at = triangles[triangle * 3 + k % 3] * 3;
        return set(out, points[at], points[at + 1], points[at + 2]);
    }
}
