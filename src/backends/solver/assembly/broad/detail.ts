// Decides which bodies are coarse. Under a time budget, a body that looks smaller than a threshold is minor: it is
// coarse while it is fast, takes longer strides the smaller it looks, and settles sooner.
import { MAX_VIEWS, Role } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { firstPairOf } from '../data/pair';
import { MAX_STRIDE, awakeBodies, environment } from '../data/world';
import { add, least, most, powerOfTwoWithin, sub, wOf, withW } from '../math/simd';
import { addScaled, dot, length, normalize, reject, scale } from '../math/vector';
import { FLYING_SPEED, addCoarsePairs, anyIsCoarse, blocksCoarse, isCrowded, makeCoarse, makeFine } from './coarse';
import { checkFatBox, fatten } from './fat-box';
import { findNear, found, rebuildWornTrees, wantsPair } from './neighbours';
import { removeStalePairs } from './pairs';
import { requestRegionsOf } from './regions';
import { setStride } from './stride';

/** Each body is reviewed once in this many steps, when any stride of its own has just ended. */
const REVIEW_INTERVAL = MAX_STRIDE;
/** Metres a second below which a coarse body has to find a place among the others. */
const SETTLING_SPEED: f32 = 0.6;
/** The pairs that a stride is sized to have. */
const MAX_OBSTACLES: f32 = 12;
/** A flying body stays coarse while it has more flying neighbours than this. */
const MAX_FLYING_NEIGHBOURS = 6;
/** Metres that a body hops out of a crowd at most. Any higher looks like an explosion. */
const MAX_HOP: f32 = 0.25;
/** The factor of the apparent size of what is outside a camera's view. */
const OUT_OF_VIEW: f32 = 0.1;

/** A position, and a direction whose W is the cosine of the angle from there to the view's corners. */
const views = memory.data(MAX_VIEWS * 32, 16);
let viewCount = 0;
let threshold: f32 = 0;
let hasMinorBodies = false;

/** @param leastSize - From 0, for no minor bodies, to 1 for all. */
export function setDetail(leastSize: f32, cameras: i32): void {
    threshold = leastSize;
    viewCount = cameras;
}

export function setView(index: i32, x: f32, y: f32, z: f32, toX: f32, toY: f32, toZ: f32, cosine: f32): void {
    v128.store(views + <usize>index * 32, f32x4(x, y, z, 0));
    v128.store(views + <usize>index * 32, f32x4(toX, toY, toZ, cosine), 16);
}

/** Call as a step begins. */
export function reviewDetail(): void {
    if (threshold === 0 && !anyIsCoarse() && !hasMinorBodies) return;
    hasMinorBodies = false;
    for (let i = 0; i < awakeBodies.size; i++) {
        // Neighbours in memory take their turn together.
        const body = awakeBodies.at(i), isDue = ((environment.step + (body.id >> 6)) & (REVIEW_INTERVAL - 1)) === 0;
        if (isDue && body.isDynamic && !body.has(BodyFlag.Unpaired)) review(body);
        if (body.has(BodyFlag.Minor)) hasMinorBodies = true;
    }
}

function review(body: Body): void {
    const excess = threshold / apparentSizeOf(body), isMinor = excess > 1, isCoarse = body.has(BodyFlag.Coarse);
    const speed = length(body.velocity) / body.stride;
    const mayBeCoarse = isMinor && speed > (isCoarse ? SETTLING_SPEED : FLYING_SPEED);
    const stride = mayBeCoarse ? least(least(excess, <f32>MAX_STRIDE), worthwhileStride(body)) : <f32>0;
    body.setFlag(BodyFlag.Minor, isMinor);
    if (body.has(BodyFlag.Buried)) {
        setStride(body, 1);
    } else if (stride >= 1) {
        if (!isCoarse) makeCoarse(body);
        setStride(body, powerOfTwoWithin(stride));
    } else if (isCoarse) {
        setStride(body, 1);
        tryToMakeFine(body, speed > FLYING_SPEED);
    }
}

/** A longer stride has more in its way. Below 1, the body is among so many that being coarse would save nothing. */
function worthwhileStride(body: Body): f32 {
    let obstacles: f32 = 0, longest = <f32>MAX_STRIDE;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const other = pair.otherThan(body);
        if (blocksCoarse(other)) obstacles++;
        // Its velocities would be at the wrong scale.
        if (other.role === Role.Collider && other.has(BodyFlag.Awake)) longest = 1;
    }
    return least(body.stride * MAX_OBSTACLES / obstacles, longest);
}

function tryToMakeFine(body: Body, isFlying: bool): void {
    rebuildWornTrees();
    fatten(body);
    removeStalePairs(body);
    requestRegionsOf(body);
    findNear(body);
    if (!isCrowded(body) && !(isFlying && countFlyingNeighbours(body) > MAX_FLYING_NEIGHBOURS)) {
        makeFine(body);
        return;
    }
    addCoarsePairs(body);
    if (length(body.velocity) < SETTLING_SPEED) nudge(body);
}

function countFlyingNeighbours(body: Body): i32 {
    let count = 0;
    for (let i = 0; i < found.size; i++) count += <i32>(!blocksCoarse(found.at(i)) && wantsPair(body, found.at(i)));
    return count;
}

/** Sends a body hopping by about its own size, always the same way, until it has left the crowd. */
function nudge(body: Body): void {
    const hash = i32x4.mul(i32x4.splat(body.id + 1), i32x4(-1640531535, -2048144777, -1028477379, 0));
    const aside = normalize(reject(f32x4.convert_i32x4_s(i32x4.shr_s(hash, 16)), environment.up));
    const direction = environment.hasGravity ? add(scale(aside, 0.7), environment.up) : aside;
    body.velocity = withW(addScaled(body.velocity, direction, sqrt(least(body.radius, MAX_HOP) * 20)), 0);
    body.predictMotion(environment.gravity, environment.dt);
    checkFatBox(body);
}

/** Roughly its size on screen, from 0 to 1. With no camera, as from 10 m. */
function apparentSizeOf(body: Body): f32 {
    let best: f32 = viewCount === 0 ? body.radius / (10 + body.radius) : 0;
    for (let i = 0; i < viewCount; i++) {
        const forward = v128.load(views + <usize>i * 32, 16);
        const offset = sub(body.position, v128.load(views + <usize>i * 32)), distance = length(offset);
        const isSeen = dot(offset, forward) + body.radius >= distance * wOf(forward);
        best = most(best, (isSeen ? <f32>1 : OUT_OF_VIEW) * body.radius / (distance + body.radius));
    }
    return best;
}
