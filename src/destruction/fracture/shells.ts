import { KeyTable } from './key-table';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { addTriangle, areaNormal, emptyMesh, nextCorner } from './tagged-mesh';
import type { Vec } from './vec';
import { cross, dot, minus, pointAt, unit } from './vec';

/** Connected triangles that all face the same way. */
export interface Shell extends TaggedMesh {
    /** Three numbers for each open edge: its start vertex, its end vertex, and its triangle's tag. */
    boundary: number[];
    /** The fraction of the shell's half-edges at which another face lies back to back with the shell's face. */
    backToBackFraction: number;
    /** The fraction of the boundary at which such a face ends too, as the other side of a two-sided sheet does. */
    sharedBoundaryFraction: number;
}

interface Adjacency {
    /** For each half-edge, its twin: the neighbouring face's half-edge on the same edge. -1 if the edge is open. */
    twins: Int32Array;
    /** For each half-edge, one on the same edge whose face lies back to back with its own face, or -1. */
    backToBack: Int32Array;
}

/** Two faces are parallel if the cosine of the angle between them is above this. */
const PARALLEL_COSINE = 0.9999;
/** Any further faces on one edge are left open there. */
const MAX_FACES_PER_EDGE = 12;

/** Finds the neighbour across each edge. The two sides of a sheet are never neighbours. */
export function* findAdjacency(mesh: TaggedMesh): Steps<Adjacency> {
    const { corners } = mesh;
    const count = corners.length;
    const adjacency = { twins: new Int32Array(count), backToBack: new Int32Array(count) };
    // The half-edges on one edge form a list, linked from the latest to the earliest.
    const latest = new KeyTable(count);
    const earlier = new Int32Array(count);
    const hasLater = new Uint8Array(count);
    for (let h = 0; h < count; h++) {
        const a = corners[h], b = corners[nextCorner(h)];
        earlier[h] = latest.swap(Math.min(a, b), Math.max(a, b), 0, h);
        if (earlier[h] >= 0) hasLater[earlier[h]] = 1;
        adjacency.twins[h] = adjacency.backToBack[h] = -1;
        if (shouldYield(15)) yield;
    }
    for (let h = 0; h < count; h++) {
        if (hasLater[h] || earlier[h] < 0) continue;
        const fan: number[] = [];
        for (let g = h; g >= 0 && fan.length < MAX_FACES_PER_EDGE; g = earlier[g]) fan.push(g);
        if (fan.length === 2) linkPair(mesh, adjacency, h, fan[1]);
        else linkFan(mesh, adjacency, fan);
        if (shouldYield(5 * fan.length ** 3)) yield;
    }
    return adjacency;
}

/** Two faces alone on an edge are neighbours even if one is wound the wrong way. */
function linkPair(mesh: TaggedMesh, { twins, backToBack }: Adjacency, g: number, h: number): void {
    const cosine = dot(faceNormal(mesh, g), faceNormal(mesh, h));
    const isBackToBack = (mesh.corners[g] === mesh.corners[h] ? cosine : -cosine) > PARALLEL_COSINE;
    pair(isBackToBack ? backToBack : twins, g, h);
}

/** The unit normal of the triangle that half-edge `h` belongs to. */
function faceNormal(mesh: TaggedMesh, h: number): Vec {
    return unit(areaNormal(mesh, h / 3 | 0));
}

function pair(partners: Int32Array, g: number, h: number): void {
    partners[g] = h;
    partners[h] = g;
}

/**
 * Links the half-edges of a non-manifold edge, which has more than two faces. The faces with the narrowest wedge of
 * solid between them are paired first, which separates solids that only touch.
 */
function linkFan(mesh: TaggedMesh, { twins, backToBack }: Adjacency, fan: number[]): void {
    const { points, corners } = mesh;
    const from = corners[fan[0]], to = corners[nextCorner(fan[0])];
    const edge = unit(minus(pointAt(points, to), pointAt(points, from)));
    const wedges: [bend: number, g: number, h: number][] = [];
    for (const g of fan) {
        for (const h of fan) {
            if (corners[g] !== from || corners[h] === from) continue;
            const m = faceNormal(mesh, g), n = faceNormal(mesh, h);
            if (dot(m, n) < -PARALLEL_COSINE) pair(backToBack, g, h);
            else wedges.push([Math.atan2(dot(cross(m, n), edge), dot(m, n)), g, h]);
        }
    }
    for (const [, g, h] of wedges.sort((a, b) => b[0] - a[0])) {
        if (twins[g] < 0 && twins[h] < 0) pair(twins, g, h);
    }
}

/** Groups neighbouring triangles into shells. Each shell takes the winding of most of its triangles. */
export function* findShells(mesh: TaggedMesh, adjacency: Adjacency): Steps<Shell[]> {
    const { corners, tags } = mesh;
    const shells: Shell[] = [];
    /** By triangle: 1 if wound like the first triangle of its shell, -1 if not, and 0 until the search reaches it. */
    const windings = new Int8Array(tags.length);
    for (let first = 0; first < tags.length; first++) {
        if (windings[first]) continue;
        const members = [first];
        let votes = 0;
        windings[first] = 1;
        for (const t of members) {
            votes += windings[t];
            for (let h = t * 3; h < t * 3 + 3; h++) {
                const twin = adjacency.twins[h], other = twin / 3 | 0;
                if (twin < 0 || windings[other]) continue;
                windings[other] = corners[h] === corners[twin] ? -windings[t] : windings[t];
                members.push(other);
            }
            if (shouldYield(10)) yield;
        }
        if (shouldYield(100)) yield;
        shells.push(yield* makeShell(mesh, adjacency, members, windings, votes < 0 ? -1 : 1));
    }
    return shells;
}

function* makeShell(
    mesh: TaggedMesh, { twins, backToBack }: Adjacency, members: number[], windings: Int8Array, winding: number
): Steps<Shell> {
    const { corners, tags } = mesh;
    const shell = emptyMesh(mesh.points);
    const boundary: number[] = [];
    let backToBackCount = 0, sharedCount = 0;
    for (const t of members) {
        const flip = windings[t] === winding ? 0 : 1;
        addTriangle(shell, corners[t * 3], corners[t * 3 + 1 + flip], corners[t * 3 + 2 - flip], tags[t]);
        for (let h = t * 3; h < t * 3 + 3; h++) {
            const twin = twins[h];
            const from = corners[h], to = corners[nextCorner(h)];
            // A Möbius strip has a seam across which no winding can agree. That seam is left open.
            const isOpen = twin < 0 || (from === corners[twin]) === (windings[t] === windings[twin / 3 | 0]);
            if (isOpen) boundary.push(flip ? to : from, flip ? from : to, tags[t]);
            if (backToBack[h] >= 0) backToBackCount++;
            if (isOpen && backToBack[h] >= 0 && twins[backToBack[h]] < 0) sharedCount++;
        }
        if (shouldYield(15)) yield;
    }
    return {
        ...shell,
        boundary,
        backToBackFraction: backToBackCount / shell.corners.length,
        sharedBoundaryFraction: sharedCount * 3 / (boundary.length || 1)
    };
}
