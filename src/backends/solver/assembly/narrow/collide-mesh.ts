// A convex body against a triangle mesh, one triangle at a time. An edge between two triangles must not act as an edge
// unless the surface really bends away there, or bodies would trip on a flat floor.
import { Body, BodyFlag } from '../data/body';
import { environment } from '../data/world';
import { ZERO, least, most, sub, wOf } from '../math/simd';
import { cross, dot, flipIf, length, normalize } from '../math/vector';
import { LIST_BYTES, List } from '../store/list';
import { culling } from './culling';
import { SIDEWAYS, encounter, heightOfBOver, separation, shapeA, shapeB } from './encounter';
import { NO_NEIGHBOUR, Triangle, isOverTriangle } from './mesh';
import { meshView } from './mesh-view';
import { patchCount } from './patches';
import { findGap, findSeparation } from './separation';

/** A triangle whose convex edges all bend by less than this sine is part of a smooth surface, and has only a face. */
const SMOOTH: f32 = 0.2;
/** How far a neighbour may rise in front of a contact's plane, as a sine, and still count as behind it. */
const EDGE_TOLERANCE: f32 = 0.02;
/** A point that is deeper behind a triangle than this share of the margin may not have got there through it. */
const SHALLOW: f32 = 0.2;
/** Metres. A small body can dip this far into a smooth surface in one step, which is far more than its margin. */
const STEP_OF_FALL: f32 = 0.003;
/** In margins. A body that can reach no farther in a step is settling. */
const SETTLING_REACH: f32 = 2.5;

const triangles = changetype<List<usize>>(memory.data(LIST_BYTES));
/** Those that the body passes over, and could touch only at an edge, such as the sides of paving stones. */
const trianglesBelow = changetype<List<Triangle>>(memory.data(LIST_BYTES));

/** Finds the patches of a mesh and a body. Returns a gap that they have at least. */
export function collideMesh(collider: Body, body: Body): f32 {
    let gap = wOf(collider.nextMotion) + encounter.margin * 3;
    meshView.set(collider, body);
    meshView.findTriangles(body.radius + gap, encounter.motion, triangles);
    if (triangles.size === 0) return gap;
    shapeB.setBody(body, ZERO);
    culling.set(body);
    // Only the triangles under its present place are sure to give it points.
    if (length(encounter.motion) + wOf(collider.nextMotion) > body.innerRadius / 2) body.flags |= BodyFlag.Unguarded;
    trianglesBelow.size = 0;
    for (let i = 0; i < triangles.size; i++) {
        gap = least(gap, collideTriangle(changetype<Triangle>(triangles.at(i)), body, false));
    }
    // Their top edges matter only to a body that no face holds up, as on a ridge, or that is about to rest.
    const needsEdges = patchCount() === 0 || encounter.reach < encounter.margin * SETTLING_REACH;
    for (let i = 0; needsEdges && i < trianglesBelow.size; i++) collideTriangle(trianglesBelow.at(i), body, true);
    return gap;
}

/** @param isPutOff - True for one of `trianglesBelow`. */
function collideTriangle(triangle: Triangle, body: Body, isPutOff: bool): f32 {
    const a = meshView.cornerOf(triangle, 0), b = meshView.cornerOf(triangle, 1), c = meshView.cornerOf(triangle, 2);
    const clearance = culling.clearanceOver(a, b, c);
    if (clearance > culling.reachDown) return clearance;
    const front = normalize(cross(sub(b, a), sub(c, a)));
    if (culling.staysBeside(a, b, c, front)) return culling.gap;
    const isInFront = dot(a, front) <= 0, normal = flipIf(front, !isInFront);

    meshView.mesh.findNeighbours(triangle);
    const bend = isInFront ? triangle.frontBend : triangle.backBend;
    const passesOver = encounter.skims(culling.up, clearance);
    const isBelow = passesOver && dot(normal, environment.up) < SIDEWAYS;
    if (isBelow && !isPutOff) {
        if (bend >= SMOOTH) trianglesBelow.push(triangle);
        return clearance;
    }
    const height = heightOfBOver(a, normal);
    if (height > encounter.reachAlong(normal)) return height;
    shapeA.setTriangle(a, b, c, front);
    if (!isPutOff && touchesFaceOnly(body, normal, height, bend)) return height;
    if (isPutOff || !passesOver) return collideNearest(triangle, body, normal, height, isBelow);
    trianglesBelow.push(triangle);
    return clearance;
}

/** Adds the points over the triangle in `shapeA`, and returns true, if its edges cannot matter. */
function touchesFaceOnly(body: Body, normal: v128, height: f32, bend: f32): bool {
    const dip = bend < SMOOTH ? least(body.innerRadius / 2, STEP_OF_FALL) : <f32>0;
    const shallow = most(encounter.margin * SHALLOW, dip);
    if (bend >= SMOOTH && !(height > -shallow && encounter.skims(normal, height))) return false;
    // Over a convex edge, a round body's lowest point can be beside both triangles.
    const slack = body.innerRadius * (least(bend, SMOOTH) * <f32>0.6 + <f32>1e-3);
    return encounter.addFacePoints(normal, slack, shallow) >= -shallow;
}

/** For the triangle in `shapeA`, over whose plane the body's lowest point has some height. Returns their gap. */
function collideNearest(triangle: Triangle, body: Body, normal: v128, height: f32, isBelow: bool): f32 {
    const size = encounter.size, swing = encounter.swing;
    if (isBelow || height > -encounter.margin * SHALLOW) {
        findSeparation(shapeA, shapeB, isBelow ? culling.up : normal, size, swing, separation);
    } else if (!findGap(shapeA, shapeB, normal, size, swing, separation)) {
        findSeparation(shapeA, shapeB, guessAxis(body, normal), size, swing, separation);
    }
    const gap = separation.distance;
    if (gap > encounter.reachAlong(separation.axis)) return gap;
    if (gap < 0 && wouldDragUnder(normal)) return gap;
    if (isBelow && encounter.obstructs(culling.up)) return gap;
    const isOnFace = dot(separation.axis, normal) > 0.999;
    if (!isOnFace && encounter.obstructs(normal) && encounter.skims(normal, height)) {
        encounter.addSkimmedPoints(normal);
    } else if (isOnFace || isExposed(triangle, separation.axis)) {
        encounter.addNearestPoints();
    } else if (gap < 0 || height > gap - encounter.margin) {
        // A body that is in a floor is nearer to the inner edges, and would get no contact from any triangle. One that
        // only grazes the triangle may reach far behind it by another way, as under a ledge.
        encounter.addFacePoints(normal, 0, gap < -encounter.margin ? Infinity : encounter.margin - gap);
    }
    return gap;
}

/**
 * Whether the triangle in `shapeA`, which a body cuts beside its centre, would press it down with the back of a floor.
 * A thin body that has dipped into a floor is behind the slope of a groove there, which would drag it under.
 */
function wouldDragUnder(normal: v128): bool {
    if (most(dot(normal, environment.up), dot(separation.axis, environment.up)) > -SIDEWAYS) return false;
    const a = shapeA.axisAt(0), b = shapeA.axisAt(1), c = shapeA.axisAt(2), front = cross(sub(b, a), sub(c, a));
    return dot(front, normal) < 0 && !isOverTriangle(ZERO, a, b, c, front, 0);
}

/**
 * A body that reaches through a triangle's plane may do so beside the triangle, and only graze an edge or miss it.
 * The nearest points of a smaller copy of the body tell.
 */
function guessAxis(body: Body, normal: v128): v128 {
    separation.axis = normal;
    for (let share: f32 = 0.8; share > 0; share -= 0.35) {
        shapeB.resize(body, share);
        if (findGap(shapeA, shapeB, normal, encounter.size * share, Infinity, separation)) break;
    }
    shapeB.resize(body, 1);
    return separation.axis;
}

/** Whether a plane that touches the triangle with this normal clears its neighbours. If not, the contact is theirs. */
function isExposed(triangle: Triangle, axis: v128): bool {
    const top = dot(shapeA.support(axis), axis);
    for (let edge = 0; edge < 3; edge++) {
        if (triangle.neighbourAt(edge) === NO_NEIGHBOUR) continue;
        const from = shapeA.axisAt(edge), to = shapeA.axisAt(edge === 2 ? 0 : edge + 1);
        const nearer = dot(from, axis) > dot(to, axis) ? from : to;
        const isAtContact = dot(nearer, axis) > top - encounter.margin / 8;
        const wing = sub(meshView.vertexAt(triangle.neighbourAt(edge)), nearer);
        if (isAtContact && dot(wing, axis) > length(wing) * EDGE_TOLERANCE) return false;
    }
    return true;
}
