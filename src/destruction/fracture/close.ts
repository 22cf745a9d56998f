import type { Mesh } from './mesh';
import { addTriangle, areaNormal, emptyMesh, measure } from './mesh';
import type { Shell } from './shells';
import type { Steps } from './steps';
import { due } from './steps';
import { triangulate } from './triangulate';
import type { Vec } from './vec';
import { cross, dot, minus, norm, plus, pointAt, unit } from './vec';

/** A loop of open edges, in the direction of the faces that would fill it. */
interface Hole {
    loop: number[];
    tag: number;
    /** Points out of the solid. */
    normal: Vec;
    area: number;
}

/** What a sheet is given, at most: a small sheet gets less. */
const THICKNESS = 0.008;

/**
 * Closes an open shell: by filling its holes if that makes a solid, and otherwise by thickening it as a sheet. A new
 * face is tagged `~tag` after a face beside it, whose material it takes. The back of a sheet has its front's tag.
 */
export function* close(shell: Shell, propArea: number): Steps<Mesh> {
    const { area } = yield* measure(shell);
    const holes = yield* findHoles(shell);
    const lids = yield* makeLids(shell.points, holes);
    const lidArea = (yield* measure(lids)).area;
    const count = shell.tags.length, thickness = Math.min(THICKNESS, Math.sqrt(area) / 30);
    yield* append(shell, lids);
    const { volume } = yield* measure(shell);
    let flatArea = 0, showingArea = 0;
    for (const hole of holes) {
        flatArea += hole.area;
        // A prop stands on an opening that faces down. Any other may be meant to be looked into.
        if (hole.normal[1] * Math.sign(volume) > -0.7) showingArea += hole.area;
    }

    const isFlat = Math.abs(volume) < area * thickness / 2 && lidArea > area / 4;
    const isTwoSided = shell.sharedRim > 0.5 && (showingArea > area / 50 || lidArea > area / 4);
    const isWarped = lidArea - flatArea > area / 5;
    const isVessel = area > propArea * 0.6 && showingArea > area * 0.3;
    if (!(isFlat || isTwoSided || isWarped || isVessel)) return shell;

    shell.tags.length = count;
    shell.corners.length = count * 3;
    // Each side of a two-sided sheet grows outward, so that both stay in view.
    return yield* (isTwoSided ? thicken(shell, thickness / 2, 0) : thicken(shell, 0, -thickness));
}

export function* append(mesh: Mesh, { corners, tags }: Mesh): Steps {
    for (let t = 0; t < tags.length; t++) {
        addTriangle(mesh, corners[t * 3], corners[t * 3 + 1], corners[t * 3 + 2], tags[t]);
        if (due(6)) yield;
    }
}

function* findHoles({ points, rim }: Shell): Steps<Hole[]> {
    const arriving = new Map<number, number[]>(), holes: Hole[] = [];
    for (let e = 0; e < rim.length; e += 3) {
        if (!arriving.get(rim[e + 1])?.push(e)) arriving.set(rim[e + 1], [e]);
        if (due(30)) yield;
    }
    // As many edges leave a vertex as arrive. So a walk can always go on, and sheds a loop whenever it meets itself.
    for (const start of arriving.keys()) {
        const path = [start], places = new Map([[start, 0]]);
        for (let e; (e = arriving.get(path.at(-1)!)!.pop()) !== undefined;) {
            const place = places.get(rim[e]);
            if (place === undefined) {
                places.set(rim[e], path.push(rim[e]) - 1);
            } else {
                holes.push(describeHole(points, path.slice(place), rim[e + 2]));
                for (const vertex of path.splice(place + 1)) places.delete(vertex);
            }
            if (due(60)) yield;
        }
    }
    return holes;
}

function describeHole(points: number[], loop: number[], tag: number): Hole {
    const sum = loop.reduce<Vec>((total, vertex, i) => (
        plus(total, cross(pointAt(points, loop.at(i - 1)!), pointAt(points, vertex)))
    ), [0, 0, 0]);
    return { loop, tag, normal: unit(sum), area: norm(sum) / 2 };
}

/** Holes that face opposite ways in one plane are filled together: the end of a pipe's wall gets a ring. */
function* makeLids(points: number[], holes: Hole[]): Steps<Mesh> {
    const lids = emptyMesh(points), groups: Hole[][] = [];
    for (const hole of holes.sort((a, b) => b.area - a.area)) {
        const around = groups.slice(0, 16).find(([{ normal, loop }]) => dot(normal, hole.normal) < -0.999 &&
            Math.abs(dot(normal, minus(pointAt(points, loop[0]), pointAt(points, hole.loop[0])))) < 1e-3);
        if (!around?.push(hole)) groups.push([hole]);
        if (due(100)) yield;
    }
    for (const group of groups) yield* triangulate(lids, group.map(hole => hole.loop), group[0].normal, ~group[0].tag);
    return lids;
}

/** A slab between two copies of the shell, moved along its normals by `front` and by `back`. */
function* thicken(shell: Shell, front: number, back: number): Steps<Mesh> {
    const { points, corners, tags, rim } = shell, slab = emptyMesh(points);
    const normals = new Map<number, Vec>(), copies = new Map<number, number>();
    for (let h = 0; h < corners.length; h++) {
        normals.set(corners[h], plus(normals.get(corners[h]) ?? [0, 0, 0], unit(areaNormal(shell, h / 3 | 0))));
        if (due(40)) yield;
    }
    for (const [vertex, sum] of normals) {
        const point = pointAt(points, vertex), normal = unit(sum);
        copies.set(vertex, points.length / 3);
        points.push(...plus(point, normal, front), ...plus(point, normal, back));
        if (due(60)) yield;
    }
    for (let t = 0; t < tags.length; t++) {
        const [a, b, c] = pointAt(corners, t).map(vertex => copies.get(vertex)!);
        addTriangle(slab, a, b, c, tags[t]);
        addTriangle(slab, a + 1, c + 1, b + 1, tags[t]);
        if (due(40)) yield;
    }
    for (let e = 0; e < rim.length; e += 3) {
        const a = copies.get(rim[e])!, b = copies.get(rim[e + 1])!;
        addTriangle(slab, b, a, a + 1, ~rim[e + 2]);
        addTriangle(slab, b, a + 1, b + 1, ~rim[e + 2]);
        if (due(30)) yield;
    }
    return slab;
}
