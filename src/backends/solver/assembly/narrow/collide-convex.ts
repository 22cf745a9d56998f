import { BodyKind, Role } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { ANY_AXIS, Pair } from '../data/pair';
import { environment } from '../data/world';
import { ZERO, absolute, greatestOf, laneEqualTo, most, negate, sub, withW } from '../math/simd';
import { dot, flipIf, length, lengthSquared, normalize, reject, scale } from '../math/vector';
import { findBoxSeparation } from './box-separation';
import { SIDEWAYS, encounter, heightOfBOver, separation, shapeA, shapeB } from './encounter';
import { POLYGON_BYTES, Polygon } from './polygon';
import { findSeparation } from './separation';

/** Metres. Gives a way out to a body that is under the very middle of another. */
const OFF_CENTER = f32x4(3e-4, 2e-4, 1e-4, 0);

const top = changetype<Polygon>(memory.data(POLYGON_BYTES, 16));

/** Finds the patch of two convex bodies, if they could touch in the step. Returns a gap that they have at least. */
export function collideConvex(pair: Pair, a: Body, b: Body): f32 {
    const toA = b.offsetTo(a), distance = length(toA), gapOfSpheres = distance - a.radius - b.radius;
    encounter.gapAxis = withW(scale(toA, -1 / distance), 0);
    if (gapOfSpheres > encounter.margin + most(-dot(encounter.motion, encounter.gapAxis), 0)) return gapOfSpheres;
    shapeA.setBody(a, toA);
    shapeB.setBody(b, ZERO);
    const surroundings = (b.radius + encounter.reach) * 2;
    const isCropped = a.kind === BodyKind.Box && a.radius > surroundings * 2;
    if (isCropped) shapeA.cropBox(surroundings);

    const areBoxes = a.kind === BodyKind.Box && b.kind === BodyKind.Box;
    if (areBoxes) findBoxSeparation(shapeA, shapeB, encounter.margin / 20, separation);
    else findSeparation(shapeA, shapeB, guessAxis(pair, a), encounter.size, encounter.swing, separation, pair.corners);
    pair.remember(separation.axis, areBoxes ? 0 : separation.corners);
    // An axis that clears a part of a box may not clear the rest.
    encounter.gapAxis = isCropped ? ANY_AXIS : withW(separation.axis, 1);
    const gap = separation.distance;
    if (gap > encounter.reachAlong(separation.axis)) return gap;
    if (a.role === Role.Collider && (addPointIfEngulfed(b, toA) || addPointsIfSkimming())) return gap;

    if (areBoxes) {
        if (encounter.addFacePoints(separation.axis, 0) < Infinity || !encounter.closes) return gap;
        // Corner to corner, where the nearest points are on no pair of faces.
        findSeparation(shapeA, shapeB, separation.axis, encounter.size, Infinity, separation);
    }
    encounter.addNearestPoints();
    return gap;
}

function guessAxis(pair: Pair, a: Body): v128 {
    if (lengthSquared(pair.axis) > 0) return pair.axis;
    const fromA = negate(shapeA.center);
    if (a.kind !== BodyKind.Box) return lengthSquared(fromA) > 1e-12 ? normalize(fromA) : environment.up;
    // The face that B's centre is most outside of, or least inside.
    const local = shapeA.toLocal(fromA), gaps = withW(sub(absolute(local), shapeA.half), -Infinity);
    const face = shapeA.axisAt(laneEqualTo(gaps, greatestOf(gaps)));
    return flipIf(face, dot(face, fromA) < 0);
}

/**
 * Returns whether A has come down over the centre of B. The nearest way out is then through what B stands on, so it is
 * pushed out sideways instead.
 */
function addPointIfEngulfed(b: Body, toA: v128): bool {
    const axis = separation.axis, gap = separation.distance;
    if (gap > -b.innerRadius || dot(axis, environment.up) > -SIDEWAYS || !b.has(BodyFlag.WasSupported)) return false;
    if (gap > heightOfBOver(ZERO, axis)) return false;
    encounter.addCenterPoint(withW(normalize(reject(sub(OFF_CENTER, toA), environment.up)), 0), b.radius);
    return true;
}

/** Returns whether B is only skimming the top of A, though their nearest points say that it will hit A's side. */
function addPointsIfSkimming(): bool {
    if (!encounter.obstructs(environment.up)) return false;
    shapeA.supportingFace(environment.up, top);
    if (top.count < 3 || !encounter.obstructs(top.normal)) return false;
    if (!encounter.skims(top.normal, heightOfBOver(top.at(0), top.normal))) return false;
    encounter.addSkimmedPoints(top.normal);
    return true;
}
