// Contacts are soft, and are made from a guess at each body's motion, so on their own they can fail: under a crushing
// load, or when a hit sends a body off within the step. These two checks keep a body's centre out of every collider
// all the same. From there its contacts always push it back to the right side.
import { BodyKind } from '../../layout';
import { canCollide } from '../broad/neighbours';
import { refreshPairsOf } from '../broad/pairs';
import { Body, BodyFlag } from '../data/body';
import { Manifold } from '../data/manifold';
import { colliderTree, environment } from '../data/world';
import { ZERO, absolute, add, least, most, negate, splat, sub, withW } from '../math/simd';
import { addScaled, cross, dot, flipIf, length, lengthSquared, normalize, scale } from '../math/vector';
import { marginOf, separation, shapeA, shapeB } from '../narrow/encounter';
import { Triangle } from '../narrow/mesh';
import { meshView } from '../narrow/mesh-view';
import { findSeparation } from '../narrow/separation';
import { LIST_BYTES, List } from '../store/list';

/** The centre stays this share of the body's inner radius away from a surface. */
const SKIN_SHARE: f32 = 0.5;
const MAX_ADVANCES = 8;

const colliders = changetype<List<usize>>(memory.data(LIST_BYTES));
const triangles = changetype<List<usize>>(memory.data(LIST_BYTES));

/** For a manifold whose A is not dynamic. If the step has pressed B's centre too near to A, it is lifted back. */
export function keepCenterAbove(manifold: Manifold): void {
    const a = manifold.a, b = manifold.b, normal = manifold.normal;
    const height = manifold.height + dot(sub(b.shift, a.shift), normal);
    const lowest = least(manifold.height, b.innerRadius * SKIN_SHARE);
    manifold.height = most(height, lowest);
    if (height >= lowest) return;
    b.shift = addScaled(b.shift, normal, lowest - height);
    stopAgainst(b, a, normal);
    // The lift may take it into another collider.
    b.flags |= BodyFlag.Unguarded;
}

/** Stops a body where its centre would meet a collider, if its contacts do not already rule that out. */
export function sweepIfUnguarded(body: Body): void {
    if (!body.has(BodyFlag.Unguarded) && !(body.has(BodyFlag.HasContacts) && hasStrayed(body))) return;
    const halfway = scale(body.shift, 0.5), center = add(body.position, halfway);
    const half = addScaled(add(absolute(halfway), splat(body.innerRadius)), absolute(center), 3e-7);
    colliders.size = 0;
    colliderTree.query(sub(center, half), add(center, half), colliders);
    // Those that stand still have the last word, so that nothing is pushed through a floor.
    for (let pass = 0; pass < 2; pass++) {
        for (let i = 0; i < colliders.size; i++) {
            const collider = changetype<Body>(colliders.at(i));
            if (collider.has(BodyFlag.Awake) !== (pass === 0) || !canCollide(body, collider)) continue;
            if (collider.kind === BodyKind.Mesh) sweepAgainstMesh(body, collider);
            else sweepAgainstConvex(body, collider);
        }
    }
}

/** Whether a body has ended far from every point of the path that its contacts were made for. */
function hasStrayed(body: Body): bool {
    const path = body.nextMotion, allowed = marginOf(body.radius) + body.innerRadius * SKIN_SHARE;
    if (lengthSquared(body.shift) < allowed * allowed) return false;
    const along = least(most(dot(body.shift, path) / (lengthSquared(path) + <f32>1e-20), 0), 1);
    return lengthSquared(addScaled(body.shift, path, -along)) > allowed * allowed;
}

function stopAgainst(body: Body, surface: Body, normal: v128): void {
    const speedInto = dot(sub(surface.velocity, body.velocity), normal);
    body.velocity = withW(addScaled(body.velocity, normal, most(speedInto, 0)), 0);
    refreshPairsOf(body);
}

/** Ends the body's move at a share of its way against the collider. */
function stopAt(body: Body, collider: Body, share: f32, normal: v128): void {
    body.shift = addScaled(collider.shift, sub(body.shift, collider.shift), share);
    stopAgainst(body, collider, normal);
}

/** How near a centre may come that starts at some distance. One that is already too near may creep on a little. */
function skinOf(body: Body, distance: f32): f32 {
    return least(body.innerRadius * SKIN_SHARE * <f32>0.9, distance * <f32>0.9);
}

/** By conservative advancement: the centre goes as far as the plane of the nearest point allows, again and again. */
function sweepAgainstConvex(body: Body, collider: Body): void {
    const path = sub(body.shift, collider.shift);
    shapeA.setBody(collider, body.offsetTo(collider));
    if (collider.kind === BodyKind.Box) shapeA.cropBox((length(path) + body.radius) * 2);
    shapeB.setBody(body, ZERO);
    shapeB.kind = BodyKind.Capsule;
    shapeB.half = ZERO;
    shapeB.rounding = 0;

    let share: f32 = 0, skin: f32 = 0, axis = lengthSquared(path) > 0 ? normalize(negate(path)) : environment.up;
    for (let i = 0; i < MAX_ADVANCES; i++) {
        shapeB.center = scale(path, share);
        findSeparation(shapeA, shapeB, axis, body.innerRadius, Infinity, separation);
        axis = separation.axis;
        const distance = separation.distance, closing = -dot(path, axis);
        if (i === 0) skin = skinOf(body, distance);
        if (skin <= 0 || distance - closing * (1 - share) >= skin) return;
        share += most(distance - skin, 0) / closing;
        if (distance < skin * <f32>1.2) break;
    }
    stopAt(body, collider, least(share, 1), axis);
}

function sweepAgainstMesh(body: Body, collider: Body): void {
    const path = sub(body.shift, collider.shift);
    meshView.set(collider, body);
    meshView.findTriangles(body.innerRadius, path, triangles);
    let first: f32 = 1, firstNormal = ZERO;
    for (let i = 0; i < triangles.size; i++) {
        const triangle = changetype<Triangle>(triangles.at(i));
        const a = meshView.cornerOf(triangle, 0), b = meshView.cornerOf(triangle, 1), c = meshView.cornerOf(triangle, 2);
        const front = normalize(cross(sub(b, a), sub(c, a))), normal = flipIf(front, dot(a, front) > 0);
        const height = -dot(a, normal), closing = -dot(path, normal), skin = skinOf(body, height);
        if (height - closing >= skin) continue;

        const share = (height - skin) / closing;
        // Where the path meets the plane, or ends, must be over the triangle.
        const point = scale(path, least(height / closing, 1)), tolerance = body.innerRadius * <f32>0.05;
        const isOver = isInside(point, a, b, front, tolerance) && isInside(point, b, c, front, tolerance) &&
            isInside(point, c, a, front, tolerance);
        if (!isOver || share >= first) continue;
        first = share;
        firstNormal = normal;
    }
    if (first < 1) stopAt(body, collider, first, firstNormal);
}

function isInside(point: v128, from: v128, to: v128, front: v128, tolerance: f32): bool {
    return dot(sub(point, from), normalize(cross(sub(to, from), front))) <= tolerance;
}
