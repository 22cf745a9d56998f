import { withRoom } from '../../core/arrays';
import { EdgeMesh } from './edge-mesh';
import type { SolidMesh } from './repair';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { addTriangle, areaNormal, emptyMesh } from './tagged-mesh';
import { triangulate } from './triangulate';
import type { Vec } from './vec';
import { cross, dotAt } from './vec';

/** The new face that one cut leaves in one component. Caps are numbered as faces after the solid's triangles. */
interface Cap {
    component: number;
    normal: Vec;
    tag: number;
}

/** How many vertices or edges are handled between two chances to yield. */
const BATCH_SIZE = 4096;

/** Cuts convex cells out of a solid, one at a time. */
export class Clipper {
    /** What the cuts since `restart` have left of the solid. */
    remainder: EdgeMesh;
    /** Each cut reads one of these, or the whole solid, and writes the other. */
    private readonly buffers = [new EdgeMesh(), new EdgeMesh()];
    private readonly caps: Cap[] = [];
    /** Each vertex's signed distance from the cutting plane. */
    private heights = new Float64Array(0);
    /** By vertex. In `cut`: its index after the cut. In `toMesh`: the next vertex around the current face. */
    private links = new Int32Array(0);
    /**
     * A linked list for each face, of its cut points in `cut` and of its half-edges in `toMesh`. `listHeads` is by face
     * and `listNext` by item. Both hold an item plus one, and 0 ends a list.
     */
    private listHeads = new Int32Array(0);
    private listNext = new Int32Array(0);
    private readonly facesWithLists: number[] = [];

    constructor(private readonly solid: SolidMesh, private readonly whole: EdgeMesh) {
        this.remainder = whole;
    }

    restart(): void {
        this.remainder = this.whole;
        this.caps.length = 0;
    }

    /** Removes all that lies in front of a plane, and gives the caps `tag`. Returns false if nothing lay there. */
    * cut(normal: Vec, offset: number, tag: number): Steps<boolean> {
        const { remainder } = this;
        const { points, pointCount, edgeCount } = remainder;
        const [nx, ny, nz] = normal;
        this.heights = withRoom(this.heights, pointCount);
        const { heights } = this;
        let isCut = false;
        for (let v = 0; v < pointCount;) {
            for (const end = Math.min(v + BATCH_SIZE, pointCount); v < end; v++) {
                heights[v] = nx * points[v * 3] + ny * points[v * 3 + 1] + nz * points[v * 3 + 2] - offset;
                if (heights[v] > 0) isCut = true;
            }
            if (shouldYield(Math.min(BATCH_SIZE, pointCount) >> 1)) yield;
        }
        if (!isCut) return false;

        const kept = this.buffers[remainder === this.buffers[0] ? 1 : 0];
        kept.points = withRoom(kept.points, pointCount + edgeCount, 3);
        kept.edges = withRoom(kept.edges, edgeCount * 2, 4);
        kept.pointCount = kept.edgeCount = 0;
        this.reserve(2 * (pointCount + edgeCount));
        for (let v = 0; v < pointCount; v += BATCH_SIZE) {
            const end = Math.min(v + BATCH_SIZE, pointCount);
            this.keepPoints(kept, v, end);
            if (shouldYield(end - v)) yield;
        }
        for (let e = 0; e < edgeCount; e += BATCH_SIZE) {
            const end = Math.min(e + BATCH_SIZE, edgeCount);
            this.keepEdges(kept, e, end);
            if (shouldYield(end - e)) yield;
        }
        const capOfComponent = new Map<number, number>();
        const { components } = this.solid;
        while (this.facesWithLists.length > 0) {
            const face = this.facesWithLists.pop()!;
            const isCap = face >= components.length;
            const component = isCap ? this.caps[face - components.length].component : components[face];
            if (!capOfComponent.has(component)) {
                capOfComponent.set(component, components.length + this.caps.length);
                this.caps.push({ component, normal, tag });
            }
            this.closeFace(kept, face, capOfComponent.get(component)!, normal);
            if (shouldYield(10)) yield;
        }
        this.remainder = kept;
        return true;
    }

    /** Triangulates the remainder. A triangle's tag is the index of the solid's triangle, or the tag of its cap. */
    * toMesh(): Steps<TaggedMesh> {
        const { points, edges, pointCount, edgeCount } = this.remainder;
        const mesh = emptyMesh();
        this.reserve(pointCount + 2 * edgeCount);
        for (let i = 0; i < pointCount * 3; i++) {
            mesh.points.push(points[i]);
            if (shouldYield(2)) yield;
        }
        for (let h = 0; h < edgeCount * 2; h++) {
            this.pushToList(edges[halfEdgeOffset(h) + 2], h);
            if (shouldYield(2)) yield;
        }
        while (this.facesWithLists.length > 0) {
            const face = this.facesWithLists.pop()!;
            const loops = this.traceLoops(face);
            const capIndex = face - this.solid.tags.length;
            if (capIndex >= 0) {
                const { normal, tag } = this.caps[capIndex];
                yield* triangulate(mesh, loops, normal, tag);
            } else {
                for (const loop of loops) addFan(mesh, loop, face);
            }
            if (shouldYield(30)) yield;
        }
        return mesh;
    }

    private reserve(count: number): void {
        this.links = withRoom(this.links, count);
        this.listNext = withRoom(this.listNext, count);
        this.listHeads = withRoom(this.listHeads, this.solid.tags.length + this.caps.length);
    }

    private pushToList(face: number, item: number): void {
        if (!this.listHeads[face]) this.facesWithLists.push(face);
        this.listNext[item] = this.listHeads[face];
        this.listHeads[face] = item + 1;
    }

    /** Copies the vertices that are behind the plane. */
    private keepPoints(kept: EdgeMesh, start: number, end: number): void {
        const { heights, links, remainder: { points } } = this;
        for (let v = start; v < end; v++) {
            if (heights[v] > 0) continue;
            const index = kept.pointCount++;
            links[v] = index;
            for (let k = 0; k < 3; k++) kept.points[index * 3 + k] = points[v * 3 + k];
        }
    }

    /**
     * Copies the edges that are behind the plane, and shortens those that cross it. The new vertex v of a shortened
     * edge goes on the lists of both its faces: as 2v if the face's outline exits the cell there, else as 2v + 1.
     */
    private keepEdges(kept: EdgeMesh, start: number, end: number): void {
        const { heights, links, remainder: { points, edges } } = this;
        for (let at = start * 4; at < end * 4; at += 4) {
            const a = edges[at], b = edges[at + 1], left = edges[at + 2], right = edges[at + 3];
            const losesStart = heights[a] > 0, losesEnd = heights[b] > 0;
            if (losesStart === losesEnd) {
                if (!losesStart) kept.addEdge(links[a], links[b], left, right);
                continue;
            }
            const v = kept.pointCount++;
            const fraction = heights[a] / (heights[a] - heights[b]);
            for (let k = 0; k < 3; k++) {
                kept.points[v * 3 + k] = points[a * 3 + k] + (points[b * 3 + k] - points[a * 3 + k]) * fraction;
            }
            kept.addEdge(losesStart ? v : links[a], losesEnd ? v : links[b], left, right);
            this.pushToList(losesEnd ? left : right, v * 2);
            this.pushToList(losesEnd ? right : left, v * 2 + 1);
        }
    }

    /**
     * Adds the edges between a cut face and its cap, from each point where the face's outline exits the cell to the
     * point where it comes back. With several such pairs, the points are matched in order along the cut.
     */
    private closeFace(kept: EdgeMesh, face: number, cap: number, normal: Vec): void {
        const { listHeads, listNext, solid } = this;
        const first = listHeads[face] - 1;
        const second = listNext[first] - 1;
        listHeads[face] = 0;
        if (!listNext[second]) {
            const exit = first & 1 ? second : first;
            const entry = first & 1 ? first : second;
            kept.addEdge(exit >> 1, entry >> 1, face, cap);
            return;
        }
        const faceNormal = this.caps[face - solid.tags.length]?.normal ?? areaNormal(solid, face);
        const line = cross(normal, faceNormal);
        const exits: number[] = [], entries: number[] = [];
        for (let item = first; item >= 0; item = listNext[item] - 1) (item & 1 ? entries : exits).push(item >> 1);
        const alongLine = (a: number, b: number): number => dotAt(line, kept.points, a) - dotAt(line, kept.points, b);
        exits.sort(alongLine);
        entries.sort(alongLine);
        exits.forEach((exit, i) => kept.addEdge(exit, entries[i], face, cap));
    }

    /** Chains the half-edges on a face's list into loops of vertices. */
    private traceLoops(face: number): number[][] {
        const { listHeads, listNext, links, remainder: { edges } } = this;
        const first = listHeads[face] - 1;
        listHeads[face] = 0;
        for (let h = first; h >= 0; h = listNext[h] - 1) {
            const at = halfEdgeOffset(h);
            links[edges[at]] = edges[at ^ 1];
        }
        const loops: number[][] = [];
        for (let h = first; h >= 0; h = listNext[h] - 1) {
            let v = edges[halfEdgeOffset(h)];
            if (links[v] < 0) continue;
            const loop: number[] = [];
            while (links[v] >= 0) {
                const next = links[v];
                loop.push(v);
                links[v] = -1;
                v = next;
            }
            loops.push(loop);
        }
        return loops;
    }
}

/**
 * Edge e has the half-edges 2e and 2e + 1. With `at` as this offset, half-edge `h` runs from vertex `edges[at]` to
 * vertex `edges[at ^ 1]`, in the face `edges[at + 2]`.
 */
function halfEdgeOffset(h: number): number {
    return h + (h & ~1);
}

/** Triangulates a convex loop, such as what the cuts leave of a triangle or a quad. */
function addFan(mesh: TaggedMesh, loop: number[], tag: number): void {
    for (let i = 2; i < loop.length; i++) addTriangle(mesh, loop[0], loop[i - 1], loop[i], tag);
}
