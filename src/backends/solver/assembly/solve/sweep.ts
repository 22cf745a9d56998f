// Sweeps a body's centre, as a point, against one collider.
import { BodyKind } from '../../layout';
import { Body } from '../data/body';
import { ZERO, least, most, negate, sub } from '../math/simd';
import { cross, dot, flipIf, length, lengthSquared, normalize, scale } from '../math/vector';
import { separation, shapeA, shapeB } from '../narrow/encounter';
import { Triangle, isOverTriangle } from '../narrow/mesh';
import { meshView } from '../narrow/mesh-view';
import { findSeparation } from '../narrow/separation';
import { LIST_BYTES, List } from '../store/list';

/** Shares of a body's inner radius: how far from a surface its centre is put back, and how near to one it may come. */
export const SKIN_SHARE: f32 = 0.5;
const NEAREST_SHARE: f32 = 0.4;
const MAX_ADVANCES = 8;

@unmanaged
class SweepHit {
    normal: v128;
    /** Of the path, up to where the centre comes too near. */
    share: f32;
    /** Metres along the normal, from the end of the path to where the centre belongs. */
    depth: f32;
}

export const sweepHit = changetype<SweepHit>(memory.data(32, 16));
const triangles = changetype<List<usize>>(memory.data(LIST_BYTES));

/** Whether a path takes a body's centre too near to a collider. If so, `sweepHit` says where. */
export function sweepCenter(body: Body, collider: Body, path: v128): bool {
    if (!(lengthSquared(path) > 0)) return false;
    if (collider.kind === BodyKind.Mesh) return sweepAgainstMesh(body, collider, path);
    return sweepAgainstConvex(body, collider, path);
}

/** By conservative advancement: the centre goes as far as the plane of the nearest point allows, again and again. */
function sweepAgainstConvex(body: Body, collider: Body, path: v128): bool {
    shapeA.setBody(collider, body.offsetTo(collider));
    if (collider.kind === BodyKind.Box) shapeA.cropBox((length(path) + body.radius) * 2);
    shapeB.setBody(body, ZERO);
    shapeB.resize(body, 0);

    const nearest = body.innerRadius * NEAREST_SHARE;
    sweepHit.normal = normalize(negate(path));
    sweepHit.share = 0;
    for (let i = 0; i < MAX_ADVANCES; i++) {
        shapeB.center = scale(path, sweepHit.share);
        findSeparation(shapeA, shapeB, sweepHit.normal, body.innerRadius, Infinity, separation);
        const distance = separation.distance, closing = -dot(path, separation.axis);
        const atEnd = distance - closing * (1 - sweepHit.share);
        // A centre that starts inside is left to its contacts.
        if (closing <= 0 || atEnd >= nearest || (i === 0 && distance <= 0)) return false;
        sweepHit.normal = separation.axis;
        sweepHit.share += most(distance - nearest, 0) / closing;
        sweepHit.depth = body.innerRadius * SKIN_SHARE - atEnd;
        if (distance < nearest * <f32>1.2) break;
    }
    return true;
}

function sweepAgainstMesh(body: Body, collider: Body, path: v128): bool {
    const nearest = body.innerRadius * NEAREST_SHARE, tolerance = body.innerRadius * <f32>0.05;
    meshView.set(collider, body);
    meshView.findTriangles(body.innerRadius, path, triangles);
    sweepHit.share = 1;
    for (let i = 0; i < triangles.size; i++) {
        const triangle = changetype<Triangle>(triangles.at(i));
        const a = meshView.cornerOf(triangle, 0), b = meshView.cornerOf(triangle, 1);
        const c = meshView.cornerOf(triangle, 2);
        const front = normalize(cross(sub(b, a), sub(c, a))), normal = flipIf(front, dot(a, front) > 0);
        const height = -dot(a, normal), closing = -dot(path, normal);
        if (closing <= 0 || height - closing >= nearest) continue;

        // Where the path meets the plane, or ends, must be over the triangle.
        const share = most(height - nearest, 0) / closing, point = scale(path, least(height / closing, 1));
        if (share >= sweepHit.share || !isOverTriangle(point, a, b, c, front, tolerance)) continue;
        sweepHit.normal = normal;
        sweepHit.share = share;
        sweepHit.depth = body.innerRadius * SKIN_SHARE - height + closing;
    }
    return sweepHit.share < 1;
}
