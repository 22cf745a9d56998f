// Turns a batch's manifolds into rows, once in a step, and applies the impulses that the last step ended with.
import { Body } from '../data/body';
import {
    HUGE, ZERO, add, div, everyW, everyX, everyY, everyZ, greater, lesser, mul, mulAdd, mulSub, negate, root, splat,
    sub, timesSign
} from '../math/simd';
import { WIDE_BYTES, Wide, wideAt } from '../math/wide';
import { Batch, BatchKind, Row, SPIN, VELOCITY, gatherA, gatherB, scatterA, scatterB } from './batch';

/** Metres. A point that is this much higher than the lowest has no say in where friction acts. */
const FRICTION_FADE: f32 = 0.02;

const ONE = f32x4(1, 1, 1, 1);

/** The principal axes of each side, scaled by the inverse roots of the moments. */
const axesA = memory.data(3 * WIDE_BYTES, 16);
const axesB = memory.data(3 * WIDE_BYTES, 16);
/** From B's centre to each point. */
const arms = memory.data(4 * WIDE_BYTES, 16);
const fromAToB = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const middle = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const scratch = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const spinA = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const spinB = changetype<Wide>(memory.data(WIDE_BYTES, 16));

export function prepareBatch(batch: Batch): void {
    // Each call is compiled on its own, with no test of the sides left in it.
    if (batch.isTwoSided) prepareSides(batch, true);
    else prepareSides(batch, false);
}

/** @inline */
function prepareSides(batch: Batch, isTwoSided: bool): void {
    const m0 = batch.manifold0, m1 = batch.manifold1, m2 = batch.manifold2, m3 = batch.manifold3;
    batch.inverseMassB = loadAxes(axesB, batch.b0, batch.b1, batch.b2, batch.b3);
    batch.inverseMassA = ZERO;
    gatherB(spinB, batch, SPIN);
    if (isTwoSided) {
        batch.inverseMassA = loadAxes(axesA, batch.a0, batch.a1, batch.a2, batch.a3);
        gatherA(spinA, batch, SPIN);
        fromAToB.gather(
            batch.a0.offsetTo(batch.b0), batch.a1.offsetTo(batch.b1),
            batch.a2.offsetTo(batch.b2), batch.a3.offsetTo(batch.b3)
        );
    }
    batch.normal.gather(m0.normal, m1.normal, m2.normal, m3.normal);
    batch.friction = everyW(m0.normal, m1.normal, m2.normal, m3.normal);
    batch.pushSpeed = negate(f32x4(m0.pushSpeed, m1.pushSpeed, m2.pushSpeed, m3.pushSpeed));
    batch.totalImpulse = ZERO;

    const normalImpulse = preparePoints(batch, isTwoSided);
    prepareFriction(batch, isTwoSided);
    warmStart(batch, normalImpulse);
}

/** Returns the inverse masses. */
function loadAxes(axes: usize, b0: Body, b1: Body, b2: Body, b3: Body): v128 {
    const q0 = b0.rotation, q1 = b1.rotation, q2 = b2.rotation, q3 = b3.rotation;
    const x = everyX(q0, q1, q2, q3), y = everyY(q0, q1, q2, q3);
    const z = everyZ(q0, q1, q2, q3), w = everyW(q0, q1, q2, q3);
    const x2 = add(x, x), y2 = add(y, y), z2 = add(z, z);
    const xx = mul(x, x2), yy = mul(y, y2), zz = mul(z, z2);
    const xy = mul(x, y2), xz = mul(x, z2), yz = mul(y, z2), wx = mul(w, x2), wy = mul(w, y2), wz = mul(w, z2);

    const i0 = b0.inverseMass, i1 = b1.inverseMass, i2 = b2.inverseMass, i3 = b3.inverseMass;
    setAxis(wideAt(axes, 0), sub(sub(ONE, yy), zz), add(xy, wz), sub(xz, wy), everyX(i0, i1, i2, i3));
    setAxis(wideAt(axes, 1), sub(xy, wz), sub(sub(ONE, xx), zz), add(yz, wx), everyY(i0, i1, i2, i3));
    setAxis(wideAt(axes, 2), add(xz, wy), sub(yz, wx), sub(sub(ONE, xx), yy), everyZ(i0, i1, i2, i3));
    return everyW(i0, i1, i2, i3);
}

function setAxis(axis: Wide, x: v128, y: v128, z: v128, factor: v128): void {
    axis.set(mul(x, factor), mul(y, factor), mul(z, factor));
}

/** Sets one side of a row to a vector of the world, in that side's scaled axes. @inline */
function setSide(side: Wide, axes: usize, x: v128, y: v128, z: v128): void {
    side.set(wideAt(axes, 0).dotWith(x, y, z), wideAt(axes, 1).dotWith(x, y, z), wideAt(axes, 2).dotWith(x, y, z));
}

/** @inline */
function setMoment(side: Wide, axes: usize, x: v128, y: v128, z: v128, direction: Wide): void {
    const dx = direction.x, dy = direction.y, dz = direction.z;
    setSide(side, axes, mulSub(mul(y, dz), z, dy), mulSub(mul(z, dx), x, dz), mulSub(mul(x, dy), y, dx));
}

/** Fills in the row of an impulse along a direction, and applies its angular part. Returns the inverse mass. @inline */
function prepareRow(batch: Batch, isTwoSided: bool, row: Row, arm: Wide, direction: Wide, impulse: v128): v128 {
    const x = arm.x, y = arm.y, z = arm.z;
    setMoment(row.b, axesB, x, y, z, direction);
    if (isTwoSided) setMoment(row.a, axesA, add(x, fromAToB.x), add(y, fromAToB.y), add(z, fromAToB.z), direction);
    return add(add(batch.inverseMassA, batch.inverseMassB), applyToSpins(isTwoSided, row, impulse));
}

/** Returns the angular part of the row's inverse mass. @inline */
function applyToSpins(isTwoSided: bool, row: Row, impulse: v128): v128 {
    spinB.addScaled(row.b, impulse);
    if (isTwoSided) spinA.subtractScaled(row.a, impulse);
    return coupling(isTwoSided, row, row);
}

/** The angular velocity along one row that a unit impulse along another causes. @inline */
function coupling(isTwoSided: bool, row: Row, other: Row): v128 {
    const ofB = row.b.dot(other.b);
    return isTwoSided ? add(ofB, row.a.dot(other.a)) : ofB;
}

/** Returns the sum of the points' impulses. @inline */
function preparePoints(batch: Batch, isTwoSided: bool): v128 {
    const m0 = batch.manifold0, m1 = batch.manifold1, m2 = batch.manifold2, m3 = batch.manifold3;
    let total = ZERO;
    for (let i = 0; i < batch.pointCount; i++) {
        const point = batch.pointAt(i), arm = wideAt(arms, i);
        const impulse = f32x4(m0.impulseAt(i), m1.impulseAt(i), m2.impulseAt(i), m3.impulseAt(i));
        arm.gather(m0.anchorAt(i), m1.anchorAt(i), m2.anchorAt(i), m3.anchorAt(i));
        point.separation = f32x4(m0.separationAt(i), m1.separationAt(i), m2.separationAt(i), m3.separationAt(i));
        point.impulse = impulse;
        point.mass = div(ONE, prepareRow(batch, isTwoSided, point, arm, batch.normal, impulse));
        total = add(total, impulse);
    }
    return total;
}

/** Finds the middle of the points that touch, and how far they are spread. */
function findMiddle(batch: Batch): void {
    let lowest = splat(HUGE);
    for (let i = 0; i < batch.pointCount; i++) lowest = lesser(lowest, batch.pointAt(i).separation);
    let total = ZERO, squares = ZERO;
    middle.clear();
    for (let i = 0; i < batch.pointCount; i++) {
        const arm = wideAt(arms, i), rise = sub(batch.pointAt(i).separation, lowest);
        const weight = greater(mulSub(ONE, rise, splat(1 / FRICTION_FADE)), ZERO);
        middle.addScaled(arm, weight);
        squares = mulAdd(squares, arm.dot(arm), weight);
        total = add(total, weight);
    }
    const share = div(ONE, total);
    middle.setScaled(middle, share);
    batch.twistRadius = root(greater(sub(mul(squares, share), middle.dot(middle)), ZERO));
}

/** Two unit vectors at right angles to the normal, with no branch. The method is that of Duff and others, 2017. */
function findTangents(batch: Batch): void {
    const x = batch.normal.x, y = batch.normal.y, z = batch.normal.z, sign = timesSign(ONE, z);
    const a = div(splat(-1), add(sign, z)), b = mul(mul(x, y), a);
    batch.tangent1.set(mulAdd(ONE, mul(sign, x), mul(x, a)), mul(sign, b), negate(mul(sign, x)));
    batch.tangent2.set(b, mulAdd(sign, y, mul(y, a)), negate(y));
}

/** @inline */
function prepareFriction(batch: Batch, isTwoSided: bool): void {
    const f0 = batch.manifold0.friction, f1 = batch.manifold1.friction;
    const f2 = batch.manifold2.friction, f3 = batch.manifold3.friction;
    findMiddle(batch);
    findTangents(batch);
    scratch.gather(f0, f1, f2, f3);
    batch.slideImpulse1 = scratch.dot(batch.tangent1);
    batch.slideImpulse2 = scratch.dot(batch.tangent2);
    const k11 = prepareRow(batch, isTwoSided, batch.slideRow1, middle, batch.tangent1, batch.slideImpulse1);
    const k22 = prepareRow(batch, isTwoSided, batch.slideRow2, middle, batch.tangent2, batch.slideImpulse2);
    // Divided through by k11, so that no product of two inverse masses leaves the range of a float.
    const k12 = coupling(isTwoSided, batch.slideRow1, batch.slideRow2), ratio = div(k12, k11);
    batch.slideMass22 = div(ONE, greater(mulSub(k22, ratio, k12), mul(k22, splat(1e-4))));
    batch.slideMass12 = negate(mul(ratio, batch.slideMass22));
    batch.slideMass11 = mul(div(k22, k11), batch.slideMass22);

    batch.twistImpulse = ZERO;
    if (batch.pointCount === 1) return;
    const normal = batch.normal;
    batch.twistImpulse = everyW(f0, f1, f2, f3);
    setSide(batch.twistRow.b, axesB, normal.x, normal.y, normal.z);
    if (isTwoSided) setSide(batch.twistRow.a, axesA, normal.x, normal.y, normal.z);
    batch.twistMass = div(ONE, applyToSpins(isTwoSided, batch.twistRow, batch.twistImpulse));
}

function warmStart(batch: Batch, normalImpulse: v128): void {
    const impulse = middle;
    impulse.setScaled(batch.normal, normalImpulse);
    impulse.addScaled(batch.tangent1, batch.slideImpulse1);
    impulse.addScaled(batch.tangent2, batch.slideImpulse2);

    gatherB(scratch, batch, VELOCITY);
    scratch.addScaled(impulse, batch.inverseMassB);
    scatterB(scratch, batch, VELOCITY);
    scatterB(spinB, batch, SPIN);
    if (batch.kind !== BatchKind.BetweenBodies) return;
    gatherA(scratch, batch, VELOCITY);
    scratch.subtractScaled(impulse, batch.inverseMassA);
    scatterA(scratch, batch, VELOCITY);
    scatterA(spinA, batch, SPIN);
}
