import type { Shell } from './shells';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { addTriangle, append, areaNormal, emptyMesh, measure } from './tagged-mesh';
import { triangulate } from './triangulate';
import type { Vec } from './vec';
import { cross, dot, minus, norm, plus, pointAt, unit } from './vec';

/** A loop of open edges, wound like the faces that would fill it. */
interface Hole {
    loop: number[];
    /** The tag of a triangle beside the hole. */
    tag: number;
    /** Points out of the solid. */
    normal: Vec;
    /** The area of the loop as seen along `normal`. */
    area: number;
}

/** The thickness that a sheet is given. A small sheet gets less. */
const MAX_THICKNESS = 0.008;

/**
 * Closes an open shell: by filling its holes if that makes a plausible solid, and otherwise by thickening the shell as
 * a sheet. A new face has the tag `~tag` of a face beside it, whose material it takes. The back of a thickened sheet
 * has the tags of its front.
 * @param walls - The thickness to give a curved sheet that is most of the model, such as a dish. 0 for the usual one.
 */
export function* closeShell(shell: Shell, modelArea: number, walls: number): Steps<TaggedMesh> {
    const { area } = yield* measure(shell);
    const holes = yield* findHoles(shell);
    const patches = yield* fillHoles(shell.points, holes);
    const patchArea = (yield* measure(patches)).area;
    const triangleCount = shell.tags.length;
    const maxThickness = Math.sqrt(area) / 30, thickness = Math.min(MAX_THICKNESS, maxThickness);
    yield* append(shell, patches);
    const { volume } = yield* measure(shell);
    let flatArea = 0, visibleArea = 0;
    for (const hole of holes) {
        flatArea += hole.area;
        // An opening that faces down is taken for the base of the model. Any other may be meant to be looked into.
        if (hole.normal[1] * Math.sign(volume) > -0.7) visibleArea += hole.area;
    }

    const isFlat = Math.abs(volume) < area * thickness / 2 && patchArea > area / 4;
    const isTwoSided = shell.sharedBoundaryFraction > 0.5 && (visibleArea > area / 50 || patchArea > area / 4);
    const isWarped = patchArea - flatArea > area / 5;
    const isContainer = area > modelArea * 0.6 && visibleArea > area * 0.3;
    if (!(isFlat || isTwoSided || isWarped || isContainer)) return shell;

    // Takes the patches off again.
    shell.tags.length = triangleCount;
    shell.corners.length = triangleCount * 3;
    const isMain = area * (isTwoSided ? 2 : 1) > modelArea * 0.6;
    const depth = walls && isMain && !isFlat ? Math.min(walls, maxThickness) : thickness;
    // Each side of a two-sided sheet grows outward, so that both stay in view.
    return yield* (isTwoSided ? thicken(shell, depth / 2, 0) : thicken(shell, 0, -depth));
}

/** Faces that fill all the holes of a shell. */
export function* patchHoles(shell: Shell): Steps<TaggedMesh> {
    return yield* fillHoles(shell.points, yield* findHoles(shell));
}

function* findHoles({ points, boundary }: Shell): Steps<Hole[]> {
    /** For each vertex, the offsets in `boundary` of the open edges that end there and have not been walked. */
    const arriving = new Map<number, number[]>();
    for (let e = 0; e < boundary.length; e += 3) {
        const end = boundary[e + 1];
        if (!arriving.has(end)) arriving.set(end, []);
        arriving.get(end)!.push(e);
        if (shouldYield(30)) yield;
    }
    // As many open edges leave a vertex as arrive, so a walk backward along them can stop only where it started.
    // Whenever the path meets itself, the loop that it has made is a hole.
    const holes: Hole[] = [];
    for (const start of arriving.keys()) {
        const path = [start];
        const pathIndices = new Map([[start, 0]]);
        for (;;) {
            const e = arriving.get(path.at(-1)!)!.pop();
            if (e === undefined) break;
            const from = boundary[e];
            const index = pathIndices.get(from);
            if (index === undefined) {
                pathIndices.set(from, path.length);
                path.push(from);
            } else {
                holes.push(describeHole(points, path.slice(index), boundary[e + 2]));
                for (const vertex of path.splice(index + 1)) pathIndices.delete(vertex);
            }
            if (shouldYield(60)) yield;
        }
    }
    return holes;
}

function describeHole(points: number[], loop: number[], tag: number): Hole {
    let sum: Vec = [0, 0, 0];
    for (const [i, vertex] of loop.entries()) {
        const previous = loop.at(i - 1)!;
        sum = plus(sum, cross(pointAt(points, previous), pointAt(points, vertex)));
    }
    return { loop, tag, normal: unit(sum), area: norm(sum) / 2 };
}

/** Holes that face opposite ways in one plane are filled together: the end of a pipe's wall gets a ring. */
function* fillHoles(points: number[], holes: Hole[]): Steps<TaggedMesh> {
    const groups: Hole[][] = [];
    for (const hole of holes.sort((a, b) => b.area - a.area)) {
        // Only the largest holes are tried, so that a mesh with thousands does not take quadratic time.
        const group = groups.slice(0, 16).find(([outer]) => areOppositeInPlane(points, outer, hole));
        if (group) group.push(hole);
        else groups.push([hole]);
        if (shouldYield(100)) yield;
    }
    const patches = emptyMesh(points);
    for (const group of groups) {
        const [{ normal, tag }] = group;
        yield* triangulate(patches, group.map(hole => hole.loop), normal, ~tag);
    }
    return patches;
}

function areOppositeInPlane(points: number[], a: Hole, b: Hole): boolean {
    const offset = minus(pointAt(points, a.loop[0]), pointAt(points, b.loop[0]));
    return dot(a.normal, b.normal) < -0.999 && Math.abs(dot(a.normal, offset)) < 1e-3;
}

/** A slab between two copies of the shell, moved along its normals by `front` and by `back`. */
function* thicken(shell: Shell, front: number, back: number): Steps<TaggedMesh> {
    const { points, corners, tags, boundary } = shell;
    const slab = emptyMesh(points);
    const normals = new Map<number, Vec>();
    for (let h = 0; h < corners.length; h++) {
        const faceNormal = unit(areaNormal(shell, h / 3 | 0));
        const sum = normals.get(corners[h]) ?? [0, 0, 0];
        normals.set(corners[h], plus(sum, faceNormal));
        if (shouldYield(40)) yield;
    }
    /** For each vertex, the index of its front copy. The back copy is the next vertex. */
    const copies = new Map<number, number>();
    for (const [vertex, sum] of normals) {
        const point = pointAt(points, vertex), normal = unit(sum);
        copies.set(vertex, points.length / 3);
        points.push(...plus(point, normal, front), ...plus(point, normal, back));
        if (shouldYield(60)) yield;
    }
    for (let t = 0; t < tags.length; t++) {
        const [a, b, c] = pointAt(corners, t).map(vertex => copies.get(vertex)!);
        addTriangle(slab, a, b, c, tags[t]);
        addTriangle(slab, a + 1, c + 1, b + 1, tags[t]);
        if (shouldYield(40)) yield;
    }
    for (let e = 0; e < boundary.length; e += 3) {
        const a = copies.get(boundary[e])!, b = copies.get(boundary[e + 1])!;
        addTriangle(slab, b, a, a + 1, ~boundary[e + 2]);
        addTriangle(slab, b, a + 1, b + 1, ~boundary[e + 2]);
        if (shouldYield(30)) yield;
    }
    return slab;
}
