import { withRoom } from '../../core/arrays';
import type { Mesh } from './mesh';
import { addTriangle, areaNormal, emptyMesh } from './mesh';
import type { Solid } from './repair';
import type { Steps } from './steps';
import { due } from './steps';
import { triangulate } from './triangulate';
import type { Vec } from './vec';
import { along, cross } from './vec';
import { Wireframe } from './wireframe';

/** The face that one cut leaves in one body. Caps are numbered after the solid's triangles. */
interface Cap {
    body: number;
    normal: Vec;
    tag: number;
}

/** Vertices or edges between two chances to yield. */
const RUN = 4096;

/** Cuts convex cells out of a solid, one at a time. */
export class Clipper {
    /** What is left of the solid. */
    frame: Wireframe;
    private readonly spares = [new Wireframe(), new Wireframe()];
    private readonly caps: Cap[] = [];
    /** By vertex: its height above the plane, and its index after the cut, or its successor around a face. */
    private heights = new Float64Array(0);
    private links = new Int32Array(0);
    /** Lists of items by face: the latest item plus one, and for each item the one before it plus one. */
    private heads = new Int32Array(0);
    private tails = new Int32Array(0);
    private readonly listed: number[] = [];

    constructor(private readonly solid: Solid, private readonly whole: Wireframe) {
        this.frame = whole;
    }

    restart(): void {
        this.frame = this.whole;
        this.caps.length = 0;
    }

    /** Removes all that lies beyond a plane, and tags the new faces. False if there was nothing. */
    * cut(normal: Vec, offset: number, tag: number): Steps<boolean> {
        const { frame } = this, { points, pointCount, edgeCount } = frame, [nx, ny, nz] = normal;
        const heights = this.heights = withRoom(this.heights, pointCount);
        let isCut = false;
        for (let v = 0; v < pointCount;) {
            for (const end = Math.min(v + RUN, pointCount); v < end; v++) {
                heights[v] = nx * points[v * 3] + ny * points[v * 3 + 1] + nz * points[v * 3 + 2] - offset;
                if (heights[v] > 0) isCut = true;
            }
            if (due(Math.min(RUN, pointCount) >> 1)) yield;
        }
        if (!isCut) return false;

        const kept = this.spares[frame === this.spares[0] ? 1 : 0];
        kept.points = withRoom(kept.points, pointCount + edgeCount, 3);
        kept.edges = withRoom(kept.edges, edgeCount * 2, 4);
        kept.pointCount = kept.edgeCount = 0;
        this.makeRoom(2 * (pointCount + edgeCount));
        for (let v = 0; v < pointCount; v += RUN) {
            if (due(this.keepPoints(kept, v, Math.min(v + RUN, pointCount)))) yield;
        }
        for (let e = 0; e < edgeCount; e += RUN) {
            if (due(this.keepEdges(kept, e, Math.min(e + RUN, edgeCount)))) yield;
        }
        const capOfBody = new Map<number, number>(), { bodies } = this.solid;
        for (let face; (face = this.listed.pop()) !== undefined;) {
            const body = face < bodies.length ? bodies[face] : this.caps[face - bodies.length].body;
            if (!capOfBody.has(body)) capOfBody.set(body, bodies.length + this.caps.push({ body, normal, tag }) - 1);
            this.closeFace(kept, face, capOfBody.get(body)!, normal);
            if (due(10)) yield;
        }
        this.frame = kept;
        return true;
    }

    /** What is left, with each triangle tagged as the index of the solid's triangle, or as its cut was. */
    * toMesh(): Steps<Mesh> {
        const { points, edges, pointCount, edgeCount } = this.frame, mesh = emptyMesh();
        this.makeRoom(pointCount + 2 * edgeCount);
        for (let i = 0; i < pointCount * 3; i++) {
            mesh.points.push(points[i]);
            if (due(2)) yield;
        }
        // Half-edge h runs from edges[at] to edges[at ^ 1] in the face edges[at + 2], where at = h + (h & ~1).
        for (let h = 0; h < edgeCount * 2; h++) {
            this.list(edges[h + (h & ~1) + 2], h);
            if (due(2)) yield;
        }
        for (let face; (face = this.listed.pop()) !== undefined;) {
            const loops = this.traceLoops(face), cap = this.caps[Math.max(face - this.solid.tags.length, 0)];
            if (face >= this.solid.tags.length) yield* triangulate(mesh, loops, cap.normal, cap.tag);
            else for (const loop of loops) addFan(mesh, loop, face);
            if (due(30)) yield;
        }
        return mesh;
    }

    private makeRoom(count: number): void {
        this.links = withRoom(this.links, count);
        this.tails = withRoom(this.tails, count);
        this.heads = withRoom(this.heads, this.solid.tags.length + this.caps.length);
    }

    private list(face: number, item: number): void {
        if (!this.heads[face]) this.listed.push(face);
        this.tails[item] = this.heads[face];
        this.heads[face] = item + 1;
    }

    /** Returns the work done, as `keepEdges` does. */
    private keepPoints(kept: Wireframe, start: number, end: number): number {
        const { heights, links, frame: { points } } = this;
        for (let v = start; v < end; v++) {
            if (heights[v] > 0) continue;
            const at = (links[v] = kept.pointCount++) * 3;
            for (let k = 0; k < 3; k++) kept.points[at + k] = points[v * 3 + k];
        }
        return end - start;
    }

    /** Lists each new vertex v with its faces: as 2v where a face leaves the cell, and as 2v + 1 where it returns. */
    private keepEdges(kept: Wireframe, start: number, end: number): number {
        const { heights, links, frame: { points, edges } } = this;
        for (let at = start * 4; at < end * 4; at += 4) {
            const a = edges[at], b = edges[at + 1], left = edges[at + 2], right = edges[at + 3];
            const losesStart = heights[a] > 0, losesEnd = heights[b] > 0;
            if (losesStart === losesEnd) {
                if (!losesStart) kept.addEdge(links[a], links[b], left, right);
                continue;
            }
            const v = kept.pointCount++, share = heights[a] / (heights[a] - heights[b]);
            for (let k = 0; k < 3; k++) {
                kept.points[v * 3 + k] = points[a * 3 + k] + (points[b * 3 + k] - points[a * 3 + k]) * share;
            }
            kept.addEdge(losesStart ? v : links[a], losesEnd ? v : links[b], left, right);
            this.list(losesEnd ? left : right, v * 2);
            this.list(losesEnd ? right : left, v * 2 + 1);
        }
        return end - start;
    }

    /** Joins the points where a face leaves the cell to those where it returns, in their order along the cut. */
    private closeFace(kept: Wireframe, face: number, cap: number, normal: Vec): void {
        const { heads, tails, solid } = this, last = heads[face] - 1, before = tails[last] - 1;
        heads[face] = 0;
        if (!tails[before]) {
            kept.addEdge((last & 1 ? before : last) >> 1, (last & 1 ? last : before) >> 1, face, cap);
            return;
        }
        const line = cross(normal, this.caps[face - solid.tags.length]?.normal ?? areaNormal(solid, face));
        const ends: number[][] = [[], []];
        for (let item = last; item >= 0; item = tails[item] - 1) ends[item & 1].push(item >> 1);
        for (const list of ends) list.sort((a, b) => along(line, kept.points, a) - along(line, kept.points, b));
        ends[0].forEach((exit, i) => kept.addEdge(exit, ends[1][i], face, cap));
    }

    private traceLoops(face: number): number[][] {
        const { heads, tails, links, frame: { edges } } = this, last = heads[face] - 1, loops: number[][] = [];
        heads[face] = 0;
        for (let h = last; h >= 0; h = tails[h] - 1) links[edges[h + (h & ~1)]] = edges[(h + (h & ~1)) ^ 1];
        for (let h = last; h >= 0; h = tails[h] - 1) {
            let v = edges[h + (h & ~1)];
            if (links[v] < 0) continue;
            const loop: number[] = [];
            for (let next; (next = links[v]) >= 0; v = next) {
                loop.push(v);
                links[v] = -1;
            }
            loops.push(loop);
        }
        return loops;
    }
}

/** What is left of a triangle or a quad is convex. */
function addFan(mesh: Mesh, loop: number[], tag: number): void {
    for (let i = 2; i < loop.length; i++) addTriangle(mesh, loop[0], loop[i - 1], loop[i], tag);
}
