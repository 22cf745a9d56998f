// Finds the triangles of a mesh near a box. Triangles that follow each other mostly lie together, so the tree takes
// them in their own order, and is built in one pass with no sort.
import { Bounds } from '../core/bounds';
import { save } from '../core/vector';
import type { Shape } from './shape';

/** The children of a node. */
const FAN = 6;
/** Floats in a node: its box's least corner, and its greatest. */
const NODE = 6;

/** Takes a triangle's index. */
type Visitor = (triangle: number) => void;

const box = new Bounds();

export class TriangleSearch {
    /** The nodes of each level, from the triangles' parents up to the children of the root. */
    private readonly levels: Float32Array[] = [];
    private readonly triangleCount: number;

    constructor({ points, triangles }: Shape) {
        this.triangleCount = triangles.length / 3;
        let nodes = enclose(triangles.length, FAN * 3, i => triangles[i] * 3, points);
        this.levels.push(nodes);
        while (nodes.length > FAN * NODE) {
            nodes = enclose(nodes.length / 3, FAN * 2, i => i * 3, nodes);
            this.levels.push(nodes);
        }
    }

    /** Visits each triangle whose box meets `region`, and some others. `visit` may start another search. */
    search(region: Bounds, visit: Visitor, level = this.levels.length - 1, parent = 0): void {
        const { min, max } = region, first = parent * FAN;
        if (level < 0) {
            for (let i = first; i < Math.min(first + FAN, this.triangleCount); i++) visit(i);
            return;
        }
        const nodes = this.levels[level];
        for (let i = first, at = i * NODE; i < first + FAN && at < nodes.length; i++, at += NODE) {
            const isMet = nodes[at] <= max.x && nodes[at + 3] >= min.x && nodes[at + 2] <= max.z &&
                nodes[at + 5] >= min.z && nodes[at + 1] <= max.y && nodes[at + 4] >= min.y;
            if (isMet) this.search(region, visit, level - 1, i);
        }
    }
}

/** A node about each run of so many points. `offsetOf` says where a point is in `floats`. */
function enclose(count: number, run: number, offsetOf: (point: number) => number, floats: Float32Array): Float32Array {
    const nodes = new Float32Array(Math.ceil(count / run) * NODE);
    for (let node = 0, i = 0; i < count; node += NODE) {
        box.clear();
        for (const end = Math.min(i + run, count); i < end; i++) {
            const at = offsetOf(i);
            box.add(floats[at], floats[at + 1], floats[at + 2], 0);
        }
        save(nodes, node, box.min);
        save(nodes, node + 3, box.max);
    }
    return nodes;
}
