import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { addTriangle } from './tagged-mesh';
import type { Vec } from './vec';
import { dotAt, tangents } from './vec';

/** A corner of a polygon, projected onto the polygon's plane. The corners form a doubly linked ring. */
class Corner {
    previous: Corner = this;
    next: Corner = this;
    isClipped = false;

    constructor(readonly vertex: number, readonly x: number, readonly y: number) {}
}

/** Three corners are collinear if twice their area is below this, which covers rounding the input to float32. */
const COLLINEAR_AREA = 1e-9;

/**
 * Adds triangles to `mesh` that fill loops of its vertices: outlines, which run counter-clockwise about `normal`, and
 * holes, which run the other way. Every edge of the loops is used once even if they cross, so a mesh always closes.
 */
export function* triangulate(mesh: TaggedMesh, loops: number[][], normal: Vec, tag: number): Steps {
    const { points } = mesh;
    const [u, v] = tangents(normal);
    const outlines: Corner[] = [], holes: Corner[] = [];
    for (const loop of loops) {
        const corners = loop.map(vertex => new Corner(vertex, dotAt(u, points, vertex), dotAt(v, points, vertex)));
        let area = 0;
        let rightmost = corners[0];
        let last = corners[corners.length - 1];
        for (const corner of corners) {
            join(last, corner);
            area += signedArea(corners[0], last, corner);
            if (corner.x > rightmost.x) rightmost = corner;
            last = corner;
        }
        if (area < 0 && loops.length > 1) holes.push(rightmost);
        else outlines.push(rightmost);
        if (shouldYield(10 * loop.length)) yield;
    }
    for (const hole of holes.sort((a, b) => b.x - a.x)) {
        if (!(yield* bridge(hole, outlines))) outlines.push(hole);
    }
    for (const outline of outlines) yield* clipEars(mesh, outline, tag);
}

function join(from: Corner, to: Corner): void {
    from.next = to;
    to.previous = from;
}

function ringOf(first: Corner): Corner[] {
    const ring = [first];
    for (let corner = first.next; corner !== first; corner = corner.next) ring.push(corner);
    return ring;
}

/** Twice the area of a triangle: positive if it runs counter-clockwise. */
function signedArea(a: Corner, b: Corner, c: Corner): number {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/** Positive at a convex corner, and negative at a reflex one. */
function areaAt(corner: Corner): number {
    return signedArea(corner.previous, corner, corner.next);
}

/** Joins a hole to the outline around it, by a slit from its rightmost corner. False if no outline is around it. */
function* bridge(hole: Corner, outlines: Corner[]): Steps<boolean> {
    let edge: Corner | undefined, hitX = Infinity;
    for (const outline of outlines) {
        for (const a of ringOf(outline)) {
            const b = a.next;
            const x = a.x + (b.x - a.x) * (hole.y - a.y) / (b.y - a.y);
            if (a.y <= hole.y && hole.y < b.y && x >= hole.x && x < hitX) [edge, hitX] = [a, x];
            if (shouldYield(2)) yield;
        }
    }
    if (!edge) return false;

    // A ray from the hole to the right hits `edge`. The slit goes to the right-hand end of that edge, unless another
    // corner hides that end: then it goes to the hiding corner that is at the least angle to the ray.
    const end = edge.x > edge.next.x ? edge : edge.next;
    const side = Math.sign(end.y - hole.y);
    let target = end;
    let leastSlope = Math.abs(end.y - hole.y) / (end.x - hole.x);
    for (const corner of ringOf(edge)) {
        const slope = side * (corner.y - hole.y) / (corner.x - hole.x);
        const isInTheWay = corner.x > hole.x && slope >= 0 && slope <= leastSlope &&
            signedArea(edge, edge.next, corner) >= 0;
        if (isInTheWay && opensToward(corner, hole)) [target, leastSlope] = [corner, slope];
    }
    const holeCopy = new Corner(hole.vertex, hole.x, hole.y);
    const targetCopy = new Corner(target.vertex, target.x, target.y);
    join(hole.previous, holeCopy);
    join(targetCopy, target.next);
    join(holeCopy, targetCopy);
    join(target, hole);
    return true;
}

/** Whether a point is within the interior angle of a corner. */
function opensToward(corner: Corner, point: Corner): boolean {
    const before = signedArea(corner.previous, corner, point) >= 0;
    const after = signedArea(corner, corner.next, point) >= 0;
    return areaAt(corner) > 0 ? before && after : before || after;
}

function* clipEars(mesh: TaggedMesh, first: Corner, tag: number): Steps {
    const ring = ringOf(first);
    // Only a corner that is not convex can lie inside an ear. These are sorted by x, so that an ear tests few.
    const reflexCorners = ring.filter(corner => areaAt(corner) <= COLLINEAR_AREA).sort((a, b) => a.x - b.x);
    let corner = first, misses = 0, flattest = first;
    for (let remaining = ring.length; remaining > 2;) {
        if (shouldYield(10 + (reflexCorners.length >> 4))) yield;
        if (remaining > 3 && !isEar(corner, reflexCorners)) {
            if (misses === 0 || Math.abs(areaAt(corner)) < Math.abs(areaAt(flattest))) flattest = corner;
            misses++;
            corner = corner.next;
            if (misses < remaining) continue;
            // There is no ear: the ring crosses itself or has no area. Clipping the flattest corner harms least.
            corner = flattest;
        }
        const { previous, next } = corner;
        if (previous.vertex !== next.vertex && corner.vertex !== next.vertex && corner.vertex !== previous.vertex) {
            addTriangle(mesh, previous.vertex, corner.vertex, next.vertex, tag);
        }
        join(previous, next);
        corner.isClipped = true;
        // Skipping a corner keeps the triangles short.
        corner = next.next;
        misses = 0;
        remaining--;
    }
}

function isEar(b: Corner, reflexCorners: Corner[]): boolean {
    const { previous: a, next: c } = b;
    const minX = Math.min(a.x, b.x, c.x), maxX = Math.max(a.x, b.x, c.x);
    const area = signedArea(a, b, c);
    const tolerance = -area * 1e-5;
    if (area <= COLLINEAR_AREA) return false;
    let low = 0;
    for (let high = reflexCorners.length; low < high;) {
        const middle = (low + high) >> 1;
        if (reflexCorners[middle].x < minX) low = middle + 1;
        else high = middle;
    }
    for (; low < reflexCorners.length && reflexCorners[low].x <= maxX; low++) {
        const p = reflexCorners[low];
        if (p.isClipped) continue;
        if (signedArea(c, a, p) < tolerance || signedArea(a, b, p) < 0 || signedArea(b, c, p) < 0) continue;
        if (!coincide(p, a) && !coincide(p, b) && !coincide(p, c)) return false;
    }
    return true;
}

function coincide(a: Corner, b: Corner): boolean {
    return a.x === b.x && a.y === b.y;
}
