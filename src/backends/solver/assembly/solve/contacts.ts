// One pass over one batch. Contacts are soft, as in Box2D 3's "soft step": an overlap is pushed apart as by a stiff,
// overdamped spring, and a last pass without the spring takes back the speed that the pushing added.
import { Manifold } from '../data/manifold';
import {
    ZERO, add, choose, div, everyW, everyX, everyY, everyZ, greater, lesser, mul, mulAdd, mulSub, negate, root, splat,
    sub
} from '../math/simd';
import { WIDE_BYTES, Wide } from '../math/wide';
import { addressOf } from '../store/memory';
import {
    Batch, BatchKind, Row, SHIFT, SPIN, TURN, VELOCITY, gatherA, gatherB, gatherRelative, scatterA, scatterB
} from './batch';

const DAMPING_RATIO: f32 = 10;
/** The spring's frequency, as a share of the rate of substeps. Against something that does not yield, it is higher. */
const STIFFNESS: f32 = 0.25;

@unmanaged
class Softness {
    /** Metres a second of pushing, for each metre of overlap. */
    rate: v128;
    /** The share of the velocity's error that a pass removes, and of the impulse so far that it keeps. */
    massScale: v128;
    /** 1 over the length of a substep. */
    perSubstep: v128;

    setSpring(share: f32, substep: f32): void {
        const omega = <f32>(2 * Math.PI) * share;
        const damping = DAMPING_RATIO * 2 + omega, stiffness = omega * damping, kept = stiffness / (stiffness + 1);
        this.rate = splat(omega / substep / damping * kept);
        this.massScale = splat(kept);
        this.perSubstep = splat(1 / substep);
    }

    setRigid(substep: f32): void {
        this.rate = ZERO;
        this.massScale = splat(1);
        this.perSubstep = splat(1 / substep);
    }
}

const betweenBodies = changetype<Softness>(memory.data(64, 16));
const againstFixed = changetype<Softness>(memory.data(64, 16));
const rigid = changetype<Softness>(memory.data(64, 16));

const velocityA = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const velocityB = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const spinA = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const spinB = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const turnA = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const turnB = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const scratch = changetype<Wide>(memory.data(WIDE_BYTES, 16));
const impulse = changetype<Wide>(memory.data(WIDE_BYTES, 16));

export function setSubstep(substep: f32): void {
    betweenBodies.setSpring(STIFFNESS, substep);
    againstFixed.setSpring(STIFFNESS * 1.5, substep);
    rigid.setRigid(substep);
}

/** @param isRelaxing - True for the last pass, which has no spring. */
export function solveBatch(batch: Batch, isRelaxing: bool): void {
    // Each call is compiled on its own, with no test of the sides left in it.
    if (batch.isTwoSided) solveSides(batch, true, isRelaxing);
    else solveSides(batch, false, isRelaxing);
}

/** @inline */
function solveSides(batch: Batch, isTwoSided: bool, isRelaxing: bool): void {
    gatherB(velocityB, batch, VELOCITY);
    gatherB(spinB, batch, SPIN);
    if (isTwoSided) {
        gatherA(velocityA, batch, VELOCITY);
        gatherA(spinA, batch, SPIN);
    } else {
        velocityA.clear();
    }
    const opening = loadMoves(batch, isTwoSided);
    scratch.setDifference(velocityB, velocityA);

    const softness = isRelaxing ? rigid : batch.kind === BatchKind.BetweenBodies ? betweenBodies : againstFixed;
    const load = solvePoints(batch, isTwoSided, softness, opening, isRelaxing);
    solveFriction(batch, isTwoSided, mul(load, batch.friction));

    velocityB.addScaled(impulse, batch.inverseMassB);
    scatterB(velocityB, batch, VELOCITY);
    scatterB(spinB, batch, SPIN);
    if (batch.kind !== BatchKind.BetweenBodies) return;
    velocityA.subtractScaled(impulse, batch.inverseMassA);
    scatterA(velocityA, batch, VELOCITY);
    scatterA(spinA, batch, SPIN);
}

/** Hands the impulses, and the separations at the end of the step, back to the manifolds. */
export function storeBatch(batch: Batch): void {
    const m0 = batch.manifold0, m1 = batch.manifold1, m2 = batch.manifold2, m3 = batch.manifold3;
    const isTwoSided = batch.isTwoSided, opening = loadMoves(batch, isTwoSided);
    for (let i = 0; i < batch.pointCount; i++) {
        const point = batch.pointAt(i);
        const separation = add(add(point.separation, opening), along(point, turnA, turnB, isTwoSided));
        scatterLanes(batch, offsetof<Manifold>('separations') + <usize>i * 4, separation);
        scatterLanes(batch, offsetof<Manifold>('impulses') + <usize>i * 4, point.impulse);
    }
    scatterLanes(batch, offsetof<Manifold>('totalImpulse'), batch.totalImpulse);

    impulse.setScaled(batch.tangent1, batch.slideImpulse1);
    impulse.addScaled(batch.tangent2, batch.slideImpulse2);
    const x = impulse.x, y = impulse.y, z = impulse.z, twist = batch.twistImpulse;
    m0.friction = everyX(x, y, z, twist);
    m1.friction = everyY(x, y, z, twist);
    m2.friction = everyZ(x, y, z, twist);
    m3.friction = everyW(x, y, z, twist);
}

/** Writes a float to each of the four manifolds, by its offset. */
function scatterLanes(batch: Batch, field: usize, values: v128): void {
    v128.store_lane<f32>(addressOf(batch.manifold0) + field, values, 0);
    v128.store_lane<f32>(addressOf(batch.manifold1) + field, values, 1);
    v128.store_lane<f32>(addressOf(batch.manifold2) + field, values, 2);
    v128.store_lane<f32>(addressOf(batch.manifold3) + field, values, 3);
}

/** Reads the bodies' turns in the step so far. Returns how far their centres have parted along the normal. @inline */
function loadMoves(batch: Batch, isTwoSided: bool): v128 {
    gatherB(turnB, batch, TURN);
    if (isTwoSided) {
        gatherA(turnA, batch, TURN);
        gatherRelative(scratch, batch, SHIFT);
    } else {
        gatherB(scratch, batch, SHIFT);
    }
    return scratch.dot(batch.normal);
}

/** What the bodies' spins, or their turns, add along a row. @inline */
function along(row: Row, ofA: Wide, ofB: Wide, isTwoSided: bool): v128 {
    return isTwoSided ? sub(row.b.dot(ofB), row.a.dot(ofA)) : row.b.dot(ofB);
}

/** @inline */
function applyToSpins(row: Row, change: v128, isTwoSided: bool): void {
    spinB.addScaled(row.b, change);
    if (isTwoSided) spinA.subtractScaled(row.a, change);
}

/** `scratch` holds the relative velocity. Starts `impulse`, and returns the sum of the points' impulses. @inline */
function solvePoints(batch: Batch, isTwoSided: bool, softness: Softness, opening: v128, isRelaxing: bool): v128 {
    const inverseMass = add(batch.inverseMassA, batch.inverseMassB);
    let speedOfCenters = scratch.dot(batch.normal), load = ZERO, added = ZERO;
    for (let i = 0; i < batch.pointCount; i++) {
        const point = batch.pointAt(i), before = point.impulse;
        const separation = add(add(point.separation, opening), along(point, turnA, turnB, isTwoSided));
        const speed = add(speedOfCenters, along(point, spinA, spinB, isTwoSided));

        // A gap may close in this substep, and no more. An overlap is pushed apart.
        const isOpen = f32x4.gt(separation, ZERO);
        const push = greater(mul(separation, softness.rate), batch.pushSpeed);
        const bias = choose(isOpen, mul(separation, softness.perSubstep), push);
        const share = choose(isOpen, splat(1), softness.massScale);
        const after = greater(mulSub(mul(before, share), point.mass, mulAdd(bias, speed, share)), ZERO);

        const change = sub(after, before);
        point.impulse = after;
        load = add(load, after);
        added = add(added, change);
        speedOfCenters = mulAdd(speedOfCenters, change, inverseMass);
        applyToSpins(point, change, isTwoSided);
    }
    // Each substep has applied the whole impulse, by its warm start. Relaxing only corrects the last one.
    batch.totalImpulse = add(batch.totalImpulse, isRelaxing ? added : load);
    impulse.setScaled(batch.normal, added);
    return load;
}

/** `limit` is the most impulse that friction can give. @inline */
function solveFriction(batch: Batch, isTwoSided: bool, limit: v128): void {
    if (batch.pointCount > 1) {
        const most = mul(limit, batch.twistRadius), before = batch.twistImpulse;
        const wanted = mulSub(before, batch.twistMass, along(batch.twistRow, spinA, spinB, isTwoSided));
        batch.twistImpulse = lesser(greater(wanted, negate(most)), most);
        applyToSpins(batch.twistRow, sub(batch.twistImpulse, before), isTwoSided);
    }
    const slip1 = add(scratch.dot(batch.tangent1), along(batch.slideRow1, spinA, spinB, isTwoSided));
    const slip2 = add(scratch.dot(batch.tangent2), along(batch.slideRow2, spinA, spinB, isTwoSided));
    const before1 = batch.slideImpulse1, before2 = batch.slideImpulse2;
    const wanted1 = mulSub(mulSub(before1, batch.slideMass11, slip1), batch.slideMass12, slip2);
    const wanted2 = mulSub(mulSub(before2, batch.slideMass12, slip1), batch.slideMass22, slip2);
    const size = root(mulAdd(mulAdd(splat(1e-36), wanted1, wanted1), wanted2, wanted2));
    const share = lesser(div(limit, size), splat(1));
    batch.slideImpulse1 = mul(wanted1, share);
    batch.slideImpulse2 = mul(wanted2, share);

    const change1 = sub(batch.slideImpulse1, before1), change2 = sub(batch.slideImpulse2, before2);
    applyToSpins(batch.slideRow1, change1, isTwoSided);
    applyToSpins(batch.slideRow2, change2, isTwoSided);
    impulse.addScaled(batch.tangent1, change1);
    impulse.addScaled(batch.tangent2, change2);
}
