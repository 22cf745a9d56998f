// A cavity's surface is a copy of the outer surface, with each vertex sunk until a whole wall lies around it. Where
// the solid is too thin for that, the copy's triangles are left out, and the holes that they leave are filled.
import { patchHoles } from './close-shell';
import { MAX_TRIANGLES } from './options';
import type { SolidMesh } from './repair';
import { findAdjacency, findShells } from './shells';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { SurfaceTree } from './surface-tree';
import { buildSurfaceTree, soundDepth } from './surface-tree';
import type { TaggedMesh } from './tagged-mesh';
import { addTriangle, append, areaNormal, emptyMesh, measure } from './tagged-mesh';
import type { FractureOptions } from './types';
import type { Vec } from './vec';
import { dot, minus, norm, plus, pointAt, times, unit } from './vec';
import { staysSolid } from './walls';

/** The tag, in a solid, of a face that hollowing has added. */
export const INNER_FACE = ~MAX_TRIANGLES;

/** The least depth, in walls, of a sunk vertex, of a triangle between such, and of a triangle that fills a hole. */
const VERTEX_DEPTH = 0.98, FACE_DEPTH = 0.6, PATCH_DEPTH = 0;
/** A vertex that is still too near to the surface after this many pushes is in a part that is too thin. */
const MAX_PUSHES = 24;
/** Two walls that are nearer to parallel than this leave no room between them. */
const MIN_WEDGE_SINE = 0.05;
const MITRE_PASSES = 8;

const FAILURE = 'Its surface passes through itself, or so near that no wall can follow it.';

interface Hollowed {
    solid: SolidMesh;
    /** Why a component that has room for a cavity has got none. */
    warning?: string;
}

/** For each vertex of a shell, its copy on the cavity's surface, or -1. Vertices may share a copy. */
type Copies = Map<number, number>;

/** Gives each component of a solid a cavity, where there is room for one. `thickness` is in the solid's units. */
export function* hollow(solid: SolidMesh, { thickness, pattern }: Required<FractureOptions>): Steps<Hollowed> {
    if (!thickness) return { solid };
    const result: SolidMesh = { ...emptyMesh(solid.points), components: [] };
    let hasFailed = false;
    for (const [component, shell] of yield* splitComponents(solid)) {
        const { volume, area } = yield* measure(shell);
        const hasRoom = volume > area * thickness / 3 && !staysSolid(volume, area, thickness, pattern);
        const walls = hasRoom ? yield* hollowShell(shell, thickness) : null;
        hasFailed ||= !walls && hasRoom && volume > 2 * area * thickness;
        yield* append(result, walls ?? shell);
        while (result.components.length < result.tags.length) result.components.push(component);
    }
    return { solid: result, warning: hasFailed ? FAILURE : undefined };
}

function* splitComponents({ points, corners, tags, components }: SolidMesh): Steps<Map<number, TaggedMesh>> {
    const shells = new Map<number, TaggedMesh>();
    for (const [t, component] of components.entries()) {
        if (!shells.has(component)) shells.set(component, emptyMesh(points));
        addTriangle(shells.get(component)!, ...pointAt(corners, t), tags[t]);
        if (shouldYield(20)) yield;
    }
    return shells;
}

/** The walls of a shell, or null if it gets no cavity. */
function* hollowShell(shell: TaggedMesh, thickness: number): Steps<TaggedMesh | null> {
    const tree = yield* buildSurfaceTree(shell);
    const copies = yield* sinkVertices(shell, tree, thickness);
    const lining = emptyMesh(shell.points);
    for (let t = 0; t < shell.tags.length; t++) {
        const corners = pointAt(shell.corners, t).map(v => copies.get(v)!) as Vec;
        const isWhole = !corners.includes(-1) && new Set(corners).size === 3;
        if (isWhole && liesDeep(tree, shell.points, corners, thickness, FACE_DEPTH)) addTriangle(lining, ...corners, t);
        if (shouldYield(1000)) yield;
    }
    const cavities = emptyMesh(shell.points);
    for (const cavity of yield* findShells(lining, yield* findAdjacency(lining))) {
        const patches = yield* patchHoles(cavity);
        yield* append(cavity, patches);
        const { volume, area } = yield* measure(cavity);
        let isSound = Math.abs(volume) > area * thickness / 20;
        // A lining that is inside out lies around a cavity that the model has already.
        if (isSound && volume < 0 && !patches.tags.length) return shell;
        for (let t = 0; t < patches.tags.length; t++) {
            isSound &&= liesDeep(tree, shell.points, pointAt(patches.corners, t), thickness, PATCH_DEPTH);
            if (shouldYield(1000)) yield;
        }
        if (isSound && volume > 0) yield* append(cavities, cavity);
    }
    return cavities.tags.length ? yield* joinWalls(shell, cavities, copies) : null;
}

/** Copies that would be less than half a wall apart are one, so a bevel or a dense mesh gives a plain cavity. */
function* sinkVertices(shell: TaggedMesh, tree: SurfaceTree, thickness: number): Steps<Copies> {
    const { points } = shell;
    const copies: Copies = new Map();
    const byCell = new Map<string, number>();
    const cellOf = (point: Vec): string => point.map(value => Math.round(value * 2 / thickness)).join();
    for (const [v, mitre] of yield* findMitres(shell)) {
        const start = plus(pointAt(points, v), mitre, -thickness), startCell = cellOf(start);
        let copy = byCell.get(startCell);
        if (copy === undefined) {
            const point = yield* pushInside(tree, start, thickness);
            copy = point ? byCell.get(cellOf(point)) ?? -1 : -1;
            if (point && copy < 0) byCell.set(cellOf(point), copy = points.push(...point) / 3 - 1);
            if (copy >= 0) byCell.set(startCell, copy);
        }
        copies.set(v, copy);
        if (shouldYield(200)) yield;
    }
    return copies;
}

/** For each vertex, the shortest vector that reaches 1 along the normal of each of its faces, by Hildreth's method. */
function* findMitres(shell: TaggedMesh): Steps<Map<number, Vec>> {
    const { corners } = shell;
    const mitres = new Map<number, Vec>();
    const multipliers = new Float64Array(corners.length);
    for (let pass = 0; pass < MITRE_PASSES; pass++) {
        for (let h = 0; h < corners.length; h++) {
            const normal = unit(areaNormal(shell, h / 3 | 0)), mitre = mitres.get(corners[h]) ?? [0, 0, 0];
            const change = Math.max(1 - dot(mitre, normal), -multipliers[h]);
            multipliers[h] += change;
            mitres.set(corners[h], plus(mitre, normal, change));
            if (shouldYield(20)) yield;
        }
    }
    return mitres;
}

/** Pushes a point away from the surface until it is a wall deep. Null if there is no such place nearby. */
function* pushInside(tree: SurfaceTree, start: Vec, thickness: number): Steps<Vec | null> {
    for (let i = 0, point = start; i < MAX_PUSHES; i++) {
        const { depth, inward } = soundDepth(tree, point);
        if (depth > thickness * VERTEX_DEPTH) return point;
        // A push never undoes those before it, but slides across them, which is the way out of a sharp tip.
        const pushed = unit(minus(point, start));
        const slide = plus(inward, pushed, -Math.min(dot(inward, pushed), 0)), gain = dot(slide, slide);
        if (gain < MIN_WEDGE_SINE ** 2) break;
        // Three pushes settle a plain corner. Further ones gather speed, or they would circle in the tip.
        point = plus(point, plus(times(slide, 1 / gain), pushed, Math.max(i - 3, 0)), thickness - depth);
        if (shouldYield(250)) yield;
    }
    return null;
}

/** Tests a triangle of sunk vertices half-way from its centre to each edge. A small one cannot reach the surface. */
function liesDeep(tree: SurfaceTree, points: number[], corners: Vec, thickness: number, minWalls: number): boolean {
    const [a, b, c] = corners.map(v => pointAt(points, v));
    if ([minus(a, b), minus(b, c), minus(c, a)].every(edge => norm(edge) < thickness * 1.5)) return true;
    const base = times(plus(plus(a, b), c), 5 / 12);
    return [a, b, c].every(corner => soundDepth(tree, plus(base, corner, -1 / 4)).depth > thickness * minWalls);
}

/**
 * The outer surface, with the cavities turned inside out. A lid that repair has put on a vessel is taken off again: it
 * and its copy are replaced by a rim between their outlines. Lids that all face down are a base, and stay.
 */
function* joinWalls(shell: TaggedMesh, cavities: TaggedMesh, copies: Copies): Steps<TaggedMesh> {
    const walls = emptyMesh(shell.points);
    const isOpen = shell.tags.some((tag, t) => tag < 0 && unit(areaNormal(shell, t))[1] > -0.7);
    const lined = new Set(cavities.tags), used = new Set(cavities.corners), lid = new Set<number>();
    /** The edges of the lid's triangles, less those that two of them share. */
    const outline = new Map<string, number[]>();
    for (const [t, tag] of shell.tags.entries()) {
        const corners = pointAt(shell.corners, t), sunk = corners.map(v => copies.get(v)!);
        const isLined = lined.has(t) || (new Set(sunk).size < 3 && sunk.every(v => used.has(v)));
        if (isOpen && tag < 0 && isLined) {
            lid.add(t);
            corners.forEach((from, k) => {
                const to = corners[(k + 1) % 3];
                if (!outline.delete(`${to} ${from}`)) outline.set(`${from} ${to}`, [from, to]);
            });
        } else {
            addTriangle(walls, ...corners, tag);
        }
        if (shouldYield(60)) yield;
    }
    for (const [t, tag] of cavities.tags.entries()) {
        const [a, b, c] = pointAt(cavities.corners, t);
        if (!lid.has(tag)) addTriangle(walls, a, c, b, INNER_FACE);
        if (shouldYield(10)) yield;
    }
    for (const [from, to] of outline.values()) {
        const sunkFrom = copies.get(from)!, sunkTo = copies.get(to)!;
        addTriangle(walls, from, to, sunkTo, INNER_FACE);
        if (sunkFrom !== sunkTo) addTriangle(walls, from, sunkTo, sunkFrom, INNER_FACE);
    }
    return walls;
}
