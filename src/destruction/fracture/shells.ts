import { KeyTable } from './key-table';
import type { Mesh } from './mesh';
import { addTriangle, areaNormal, emptyMesh, nextCorner } from './mesh';
import type { Steps } from './steps';
import { due } from './steps';
import { cross, dot, minus, pointAt, unit } from './vec';

/** Connected triangles that all face the same way. */
export interface Shell extends Mesh {
    /** Three numbers for each open edge: its start, its end, and its triangle's tag. */
    rim: number[];
    /** The share of its edges along which another face lies back to back with it. */
    backed: number;
    /** The share of its rim at which that other face ends too, as the other side of a sheet does. */
    sharedRim: number;
}

export interface Links {
    /** For each half-edge, the one across it, or -1. */
    twins: Int32Array;
    /** For each half-edge, one whose face lies back to back with its own, or -1. */
    folds: Int32Array;
}

/** The cosine within which two faces lie on each other. */
const COINCIDENT = 0.9999;
/** Of more faces than this on one edge, the others stay open. */
const MOST_FACES = 12;

/** Finds the neighbour across each edge. The two sides of a sheet are never neighbours. */
export function* link(mesh: Mesh): Steps<Links> {
    const { corners } = mesh, count = corners.length;
    const links = { twins: new Int32Array(count), folds: new Int32Array(count) };
    const table = new KeyTable(count), earlier = new Int32Array(count), hasLater = new Uint8Array(count);
    for (let h = 0; h < count; h++) {
        const a = corners[h], b = corners[nextCorner(h)];
        earlier[h] = table.swap(Math.min(a, b), Math.max(a, b), 0, h);
        if (earlier[h] >= 0) hasLater[earlier[h]] = 1;
        links.twins[h] = links.folds[h] = -1;
        if (due(15)) yield;
    }
    for (let h = 0; h < count; h++) {
        if (hasLater[h] || earlier[h] < 0) continue;
        const fan: number[] = [];
        for (let g = h; g >= 0 && fan.length < MOST_FACES; g = earlier[g]) fan.push(g);
        if (fan.length === 2) linkPair(mesh, links, h, fan[1]);
        else linkFan(mesh, links, fan);
        if (due(5 * fan.length ** 3)) yield;
    }
    return links;
}

/** Two faces alone on an edge are neighbours even if one is wound the wrong way. */
function linkPair(mesh: Mesh, { twins, folds }: Links, g: number, h: number): void {
    const cosine = dot(unit(areaNormal(mesh, g / 3 | 0)), unit(areaNormal(mesh, h / 3 | 0)));
    const isFold = (mesh.corners[g] === mesh.corners[h] ? cosine : -cosine) > COINCIDENT;
    pair(isFold ? folds : twins, g, h);
}

function pair(partners: Int32Array, g: number, h: number): void {
    partners[g] = h;
    partners[h] = g;
}

/** Pairs the faces that hold the narrowest wedges of solid between them, which parts solids that only touch. */
function linkFan(mesh: Mesh, { twins, folds }: Links, fan: number[]): void {
    const { points, corners } = mesh, from = corners[fan[0]];
    const edge = unit(minus(pointAt(points, corners[nextCorner(fan[0])]), pointAt(points, from)));
    const wedges: [bend: number, g: number, h: number][] = [];
    for (const g of fan) {
        for (const h of fan) {
            if (corners[g] !== from || corners[h] === from) continue;
            const m = unit(areaNormal(mesh, g / 3 | 0)), n = unit(areaNormal(mesh, h / 3 | 0));
            if (dot(m, n) < -COINCIDENT) pair(folds, g, h);
            else wedges.push([Math.atan2(dot(cross(m, n), edge), dot(m, n)), g, h]);
        }
    }
    for (const [, g, h] of wedges.sort((a, b) => b[0] - a[0])) {
        if (twins[g] < 0 && twins[h] < 0) pair(twins, g, h);
    }
}

/** Gathers neighbours into shells, each wound as most of its triangles are. */
export function* findShells(mesh: Mesh, links: Links): Steps<Shell[]> {
    const { corners, tags } = mesh, shells: Shell[] = [];
    /** 1 for a triangle wound like the first of its shell, -1 for the others, and 0 until it is reached. */
    const sides = new Int8Array(tags.length);
    for (let first = 0; first < tags.length; first++) {
        if (sides[first]) continue;
        const members = [first];
        let votes = 0;
        sides[first] = 1;
        for (const t of members) {
            votes += sides[t];
            for (let h = t * 3; h < t * 3 + 3; h++) {
                const twin = links.twins[h], other = twin / 3 | 0;
                if (twin < 0 || sides[other]) continue;
                sides[other] = corners[h] === corners[twin] ? -sides[t] : sides[t];
                members.push(other);
            }
            if (due(10)) yield;
        }
        if (due(100)) yield;
        shells.push(yield* makeShell(mesh, links, members, sides, votes < 0 ? -1 : 1));
    }
    return shells;
}

function* makeShell(mesh: Mesh, links: Links, members: number[], sides: Int8Array, side: number): Steps<Shell> {
    const { corners, tags } = mesh, { twins, folds } = links, shell = emptyMesh(mesh.points), rim: number[] = [];
    let backed = 0, shared = 0;
    for (const t of members) {
        const turn = sides[t] === side ? 0 : 1;
        addTriangle(shell, corners[t * 3], corners[t * 3 + 1 + turn], corners[t * 3 + 2 - turn], tags[t]);
        for (let h = t * 3; h < t * 3 + 3; h++) {
            const twin = twins[h], from = corners[h], to = corners[nextCorner(h)];
            // A twisted strip has a seam where no winding can agree. It is left open.
            const isOpen = twin < 0 || (from === corners[twin]) === (sides[t] === sides[twin / 3 | 0]);
            if (isOpen) rim.push(turn ? to : from, turn ? from : to, tags[t]);
            if (folds[h] >= 0) backed++;
            if (isOpen && folds[h] >= 0 && twins[folds[h]] < 0) shared++;
        }
        if (due(15)) yield;
    }
    return { ...shell, rim, backed: backed / shell.corners.length, sharedRim: shared * 3 / (rim.length || 1) };
}
