// A coarse body passes through other coarse ones and through all that flies. The rest is fixed to it, and does not feel
// it. It is in no tree, so nothing finds it. A body is coarse while it is deep inside several others or flies in a
// swarm, where pairs would grow with the square of their number, and while it flies and a time budget has no room.
import { Body, BodyFlag } from '../data/body';
import { firstPairOf } from '../data/pair';
import { MAX_STRIDE, MOVING_LISTS, environment, movingList } from '../data/world';
import { powerOfTwoWithin } from '../math/simd';
import { lengthSquared } from '../math/vector';
import { KEY_SET_BYTES, KeySet, cellOf, keyOfCell } from '../store/key-set';
import { addLeaf, findCollidersNear, findNear, found, removeLeaf, wantsPair } from './neighbours';
import { addPair, removePair } from './pairs';

/** Metres a second. A body that is slower may be about to lie on another, or to bear one. */
export const FLYING_SPEED: f32 = 1.5;
/** Bodies are deep inside each other if their centres are nearer than this share of their inner radii. */
const DEEP_SHARE: f32 = 0.75;
/** The most bodies that a fine one may start deep inside. */
const MAX_DEEP = 1;
/** The most flying bodies, of about its own size or more, that may be near the path of a fine one. */
const MAX_SWARM = 256;

/** The cubes in which the bodies of this step's batch have been put. */
const newcomers = changetype<KeySet>(memory.data(KEY_SET_BYTES));
let count = 0;

export function anyIsCoarse(): bool {
    return count > 0;
}

export function forgetNewcomers(): void {
    newcomers.clear();
}

/** A quick test, which keeps thousands that are spawned at one point out of the tree. True only for an overlap. */
export function isInsideNewcomer(body: Body): bool {
    const side = powerOfTwoWithin(body.innerRadius), cell = cellOf(body.position, side);
    const x = i32x4.extract_lane(cell, 0), y = i32x4.extract_lane(cell, 1), z = i32x4.extract_lane(cell, 2);
    return !newcomers.add(keyOfCell(x, y, z, reinterpret<i32>(side) >> 23));
}

/** Judges by the bodies in `found`. Gravel inside a boulder does not crowd it. */
export function isCrowded(body: Body): bool {
    let deep = 0;
    for (let i = 0; i < found.size; i++) {
        const other = found.at(i), reach = (body.innerRadius + other.innerRadius) * DEEP_SHARE;
        if (lengthSquared(body.offsetTo(other)) >= reach * reach || other.isLevel) continue;
        if (other.innerRadius * 2 > body.innerRadius && wantsPair(body, other)) deep++;
    }
    return deep > MAX_DEEP;
}

/** Judges by the bodies in `found`. @inline */
export function isInSwarm(body: Body): bool {
    return found.size > MAX_SWARM && body.isFree && !blocksCoarse(body) && countFlyingPeers(body) > MAX_SWARM;
}

function countFlyingPeers(body: Body): i32 {
    let peers = 0;
    for (let i = 0; i < found.size; i++) {
        const other = found.at(i);
        if (!blocksCoarse(other) && other.innerRadius * 2 > body.innerRadius && wantsPair(body, other)) peers++;
    }
    return peers;
}

export function makeCoarse(body: Body): void {
    body.flags |= BodyFlag.Coarse;
    count++;
    removeLeaf(body);
    for (let pair = firstPairOf(body); pair;) {
        const next = pair.nextOf(body);
        if (!blocksCoarse(pair.otherThan(body))) removePair(pair);
        pair = next;
    }
}

export function clearCoarse(body: Body): void {
    if (body.has(BodyFlag.Coarse)) count--;
    body.flags &= ~BodyFlag.Coarse;
}

/** Gives a coarse body all its pairs with the bodies in `found`. */
export function makeFine(body: Body): void {
    clearCoarse(body);
    addLeaf(body);
    for (let i = 0; i < found.size; i++) addPairIfMissing(body, found.at(i));
}

/** With the bodies in `found`. */
export function addCoarsePairs(body: Body): void {
    body.searchedAt = environment.step;
    for (let i = 0; i < found.size; i++) {
        if (blocksCoarse(found.at(i))) addPairIfMissing(body, found.at(i));
    }
}

/** New bodies and moving colliders cannot find coarse ones, so those search again. */
export function updateCoarsePairs(collidersChanged: bool): void {
    const missesPaused = !collidersChanged && environment.leadSteps === 0;
    for (let n = missesPaused ? MAX_STRIDE : 0; count > 0 && n < MOVING_LISTS; n++) {
        for (let i = 0, list = movingList(n); i < list.size; i++) {
            if (list.at(i).has(BodyFlag.Coarse)) searchAgain(list.at(i), collidersChanged);
        }
    }
}

function searchAgain(body: Body, collidersChanged: bool): void {
    const searchedAt = body.searchedAt;
    // Resting instances come in answer to the regions that a search has asked for.
    if (<f32>(environment.step - searchedAt) <= environment.leadSteps) findNear(body);
    else if (collidersChanged) findCollidersNear(body);
    else return;
    addCoarsePairs(body);
    body.searchedAt = searchedAt;
}

export function blocksCoarse(body: Body): bool {
    if (body.isLevel) return true;
    return !body.has(BodyFlag.Coarse) && lengthSquared(body.velocity) < FLYING_SPEED * FLYING_SPEED;
}

function addPairIfMissing(body: Body, other: Body): void {
    if (!wantsPair(body, other)) return;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (pair.otherThan(body) === other) return;
    }
    addPair(body, other);
}
