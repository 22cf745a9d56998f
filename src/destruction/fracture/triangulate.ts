import type { Mesh } from './mesh';
import { addTriangle } from './mesh';
import type { Steps } from './steps';
import { due } from './steps';
import type { Vec } from './vec';
import { along, tangents } from './vec';

/** A corner in a ring. */
class Node {
    previous: Node = this;
    next: Node = this;
    clipped = false;

    constructor(readonly vertex: number, readonly x: number, readonly y: number) {}
}

/** Twice the area below which three corners are in line. It covers the rounding of the input to float32. */
const FLAT = 1e-9;

/**
 * Adds triangles to `mesh` that fill loops of its vertices: outlines, which run counter-clockwise about `normal`, and
 * holes, which run the other way. Every edge of the loops is used once even if they cross, so a mesh always closes.
 */
export function* triangulate(mesh: Mesh, loops: number[][], normal: Vec, tag: number): Steps {
    const { points } = mesh, [u, v] = tangents(normal), outlines: Node[] = [], holes: Node[] = [];
    for (const loop of loops) {
        const nodes = loop.map(vertex => new Node(vertex, along(u, points, vertex), along(v, points, vertex)));
        let area = 0, rightmost = nodes[0], last = nodes[nodes.length - 1];
        for (const node of nodes) {
            join(last, node);
            area += turn(nodes[0], last, node);
            if (node.x > rightmost.x) rightmost = node;
            last = node;
        }
        (area < 0 && loops.length > 1 ? holes : outlines).push(rightmost);
        if (due(10 * loop.length)) yield;
    }
    for (const hole of holes.sort((a, b) => b.x - a.x)) {
        if (!(yield* bridge(hole, outlines))) outlines.push(hole);
    }
    for (const outline of outlines) yield* clipEars(mesh, outline, tag);
}

function join(from: Node, to: Node): void {
    from.next = to;
    to.previous = from;
}

function ringOf(first: Node): Node[] {
    const ring = [first];
    for (let node = first.next; node !== first; node = node.next) ring.push(node);
    return ring;
}

/** Twice the area of a triangle: positive if it runs counter-clockwise. */
function turn(a: Node, b: Node, c: Node): number {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

function bendAt(node: Node): number {
    return turn(node.previous, node, node.next);
}

/** Makes a hole part of the outline around it, by a slit from its rightmost corner. False if there is none. */
function* bridge(hole: Node, outlines: Node[]): Steps<boolean> {
    let edge: Node | undefined, hitX = Infinity;
    for (const outline of outlines) {
        for (const a of ringOf(outline)) {
            const b = a.next, x = a.x + (b.x - a.x) * (hole.y - a.y) / (b.y - a.y);
            if (a.y <= hole.y && hole.y < b.y && x >= hole.x && x < hitX) [edge, hitX] = [a, x];
            if (due(2)) yield;
        }
    }
    if (!edge) return false;

    // The far end of the edge that a ray to the right hits is in view, unless a corner nearer to the ray hides it.
    const end = edge.x > edge.next.x ? edge : edge.next, side = Math.sign(end.y - hole.y);
    let target = end, leastSlope = Math.abs(end.y - hole.y) / (end.x - hole.x);
    for (const node of ringOf(edge)) {
        const slope = side * (node.y - hole.y) / (node.x - hole.x);
        const isInTheWay = node.x > hole.x && slope >= 0 && slope <= leastSlope && turn(edge, edge.next, node) >= 0;
        if (isInTheWay && opensToward(node, hole)) [target, leastSlope] = [node, slope];
    }
    const holeCopy = new Node(hole.vertex, hole.x, hole.y), targetCopy = new Node(target.vertex, target.x, target.y);
    join(hole.previous, holeCopy);
    join(targetCopy, target.next);
    join(holeCopy, targetCopy);
    join(target, hole);
    return true;
}

function opensToward(node: Node, point: Node): boolean {
    const before = turn(node.previous, node, point) >= 0, after = turn(node, node.next, point) >= 0;
    return bendAt(node) > 0 ? before && after : before || after;
}

function* clipEars(mesh: Mesh, first: Node, tag: number): Steps {
    const ring = ringOf(first);
    // Only a corner that is not convex can lie in an ear. They are sorted, so that an ear looks at few.
    const blockers = ring.filter(node => bendAt(node) <= FLAT).sort((a, b) => a.x - b.x);
    let node = first, misses = 0, flattest = first;
    for (let left = ring.length; left > 2;) {
        if (due(10 + (blockers.length >> 4))) yield;
        if (left > 3 && !isEar(node, blockers)) {
            if (!misses++ || Math.abs(bendAt(node)) < Math.abs(bendAt(flattest))) flattest = node;
            node = node.next;
            if (misses < left) continue;
            // The ring crosses itself or has no area. Its flattest corner does the least harm.
            node = flattest;
        }
        const { previous, next } = node;
        if (previous.vertex !== next.vertex && node.vertex !== next.vertex && node.vertex !== previous.vertex) {
            addTriangle(mesh, previous.vertex, node.vertex, next.vertex, tag);
        }
        join(previous, next);
        node.clipped = true;
        // Skipping a corner keeps the triangles short.
        node = next.next;
        misses = 0;
        left--;
    }
}

function isEar(b: Node, blockers: Node[]): boolean {
    const { previous: a, next: c } = b, minX = Math.min(a.x, b.x, c.x), maxX = Math.max(a.x, b.x, c.x);
    const area = turn(a, b, c), slack = -area * 1e-5;
    if (area <= FLAT) return false;
    let low = 0;
    for (let high = blockers.length; low < high;) {
        const middle = (low + high) >> 1;
        if (blockers[middle].x < minX) low = middle + 1;
        else high = middle;
    }
    for (; low < blockers.length && blockers[low].x <= maxX; low++) {
        const p = blockers[low];
        if (p.clipped || turn(c, a, p) < slack || turn(a, b, p) < 0 || turn(b, c, p) < 0) continue;
        if (!coincide(p, a) && !coincide(p, b) && !coincide(p, c)) return false;
    }
    return true;
}

function coincide(a: Node, b: Node): boolean {
    return a.x === b.x && a.y === b.y;
}
