import { BodyKind, Role } from '../../layout';
import { Body } from '../data/body';
import { Pair } from '../data/pair';
import { environment } from '../data/world';
import { ZERO, absolute, greatestOf, laneEqualTo, negate, sub, withW } from '../math/simd';
import { dot, flipIf, length, lengthSquared, normalize } from '../math/vector';
import { findBoxSeparation } from './box-separation';
import { encounter, heightOfBOver, separation, shapeA, shapeB } from './encounter';
import { POLYGON_BYTES, Polygon } from './polygon';
import { findSeparation } from './separation';

const top = changetype<Polygon>(memory.data(POLYGON_BYTES, 16));

/** Finds the patch of two convex bodies, if they could touch in the step. Returns a gap that they have at least. */
export function collideConvex(pair: Pair, a: Body, b: Body): f32 {
    const toA = b.offsetTo(a), gapOfSpheres = length(toA) - a.radius - b.radius;
    if (gapOfSpheres > encounter.reach) return gapOfSpheres;
    shapeA.setBody(a, toA);
    shapeB.setBody(b, ZERO);
    const surroundings = (b.radius + encounter.reach) * 2;
    if (a.kind === BodyKind.Box && a.radius > surroundings * 2) shapeA.cropBox(surroundings);

    const areBoxes = a.kind === BodyKind.Box && b.kind === BodyKind.Box;
    if (areBoxes) findBoxSeparation(shapeA, shapeB, encounter.margin / 20, separation);
    else findSeparation(shapeA, shapeB, guessAxis(pair, a), encounter.size, encounter.reach, separation);
    pair.axis = separation.axis;
    const gap = separation.distance;
    if (gap > encounter.reachAlong(separation.axis)) return gap;
    if (a.role === Role.Collider && addPointsIfSkimming()) return gap;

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

/** Returns whether B is only skimming the top of A, though their nearest points say that it will hit A's side. */
function addPointsIfSkimming(): bool {
    if (!encounter.obstructs(environment.up)) return false;
    shapeA.supportingFace(environment.up, top);
    if (top.count < 3 || !encounter.obstructs(top.normal)) return false;
    if (!encounter.skims(top.normal, heightOfBOver(top.at(0), top.normal))) return false;
    encounter.addSkimmedPoints(top.normal);
    return true;
}
