// Searches of a mesh obstacle's tree of triangles, in the mesh's space. ../build-tree.ts makes the tree.
import { TreeNode, Triangle } from '../layout';
import { add, mul, sub } from './lanes';
import { ZERO, advance, cross, dot3, greater, isAtMost, lesser, scale, vectorAt, xOf } from './vector';

const NODE_BYTES = TreeNode.Words * 4;
const TRIANGLE_BYTES = Triangle.Words * 4;

/** After `findNearest`, the vector from the nearest point to the origin, and that point's triangle, or 0 for none. */
export let away = ZERO;
export let nearestTriangle = 0;
/** After `countCrossings`, the counts of triangles that the segment crosses from behind, and from the front. */
export let exits = 0;
export let entries = 0;

let origin = ZERO;
let nearestDistance2: f32 = 0;
let span = ZERO;
let inverseSpan = ZERO;
let floorward = ZERO;

/** @param guess - A triangle of the tree that is likely to be near, or 0. */
export function findNearest(root: i32, point: v128, reach: f32, guess: i32): void {
    origin = point;
    nearestDistance2 = reach * reach;
    nearestTriangle = 0;
    if (guess) testTriangle(guess);
    descend(root);
}

/** @param floors - Triangles whose normal has a dot product of 1 or more with this, or its opposite, do not count. */
export function countCrossings(root: i32, start: v128, segment: v128, floors: v128): void {
    origin = start;
    span = segment;
    inverseSpan = f32x4.div(f32x4.splat(1), add(segment, f32x4.splat(1e-30)));
    floorward = floors;
    exits = entries = 0;
    crossNode(root);
}

function descend(node: i32): void {
    const count = load<i32>(node, TreeNode.Triangles * 4), first = node + NODE_BYTES;
    for (let i = 0; i < count; i++) testTriangle(first + i * TRIANGLE_BYTES);
    if (count > 0) return;
    const second = secondChildOf(node);
    const toFirst = distance2ToBox(first), toSecond = distance2ToBox(second);
    if (toSecond < toFirst && toSecond < nearestDistance2) descend(second);
    if (toFirst < nearestDistance2) descend(first);
    if (toSecond >= toFirst && toSecond < nearestDistance2) descend(second);
}

/** @inline */
function secondChildOf(node: i32): i32 {
    return node + (load<i32>(node, TreeNode.SecondChild * 4) << 2);
}

/** @inline */
function distance2ToBox(node: i32): f32 {
    const offset = f32x4.abs(sub(origin, vectorAt(node, TreeNode.Center)));
    const over = f32x4.pmax(sub(offset, vectorAt(node, TreeNode.Half)), ZERO);
    return dot3(over, over);
}

/** The vector from a corner of a triangle to the origin. @inline */
function fromCorner(triangle: i32, corner: i32): v128 {
    return sub(origin, vectorAt(triangle, corner * 3));
}

function testTriangle(triangle: i32): void {
    const normal = vectorAt(triangle, Triangle.Normal);
    let start = fromCorner(triangle, 2);
    const height = dot3(start, normal);
    if (height * height >= nearestDistance2) return;
    let isOverFace = true;
    for (let corner = 0; corner < 3; corner++) {
        const end = fromCorner(triangle, corner), edge = sub(start, end);
        if (dot3(cross(edge, start), normal) < 0) {
            isOverFace = false;
            offer(triangle, advance(start, edge, -lesser(greater(dot3(start, edge) / dot3(edge, edge), 0), 1)));
        }
        start = end;
    }
    if (isOverFace) offer(triangle, scale(normal, height));
}

function offer(triangle: i32, offset: v128): void {
    const distance2 = dot3(offset, offset);
    if (!(distance2 < nearestDistance2)) return;
    nearestDistance2 = distance2;
    away = offset;
    nearestTriangle = triangle;
}

function crossNode(node: i32): void {
    if (!meetsBox(node)) return;
    const count = load<i32>(node, TreeNode.Triangles * 4), first = node + NODE_BYTES;
    for (let i = 0; i < count; i++) crossTriangle(first + i * TRIANGLE_BYTES);
    if (count > 0) return;
    crossNode(first);
    crossNode(secondChildOf(node));
}

/** The segment is in the box's three slabs at once if it has entered each before it leaves any. */
function meetsBox(node: i32): bool {
    const offset = sub(vectorAt(node, TreeNode.Center), origin), half = vectorAt(node, TreeNode.Half);
    const a = mul(sub(offset, half), inverseSpan), b = mul(add(offset, half), inverseSpan);
    let enter = f32x4.pmin(a, b);
    enter = f32x4.pmax(enter, f32x4.shuffle(enter, enter, 1, 0, 3, 2));
    enter = f32x4.pmax(enter, f32x4.shuffle(enter, enter, 2, 3, 0, 1));
    return xOf(enter) <= 1 && isAtMost(enter, f32x4.pmax(a, b));
}

function crossTriangle(triangle: i32): void {
    const normal = vectorAt(triangle, Triangle.Normal), rise = dot3(span, normal);
    let start = fromCorner(triangle, 2);
    const fraction = -dot3(start, normal) / rise;
    if (!(fraction >= 0 && fraction <= 1) || abs(dot3(floorward, normal)) >= 1) return;
    // The two triangles at an edge get exactly opposite products for it, so no segment slips between them.
    for (let corner = 0; corner < 3; corner++) {
        const end = fromCorner(triangle, corner);
        if (dot3(cross(start, end), span) * rise < 0) return;
        start = end;
    }
    if (rise > 0) exits++;
    else entries++;
}
