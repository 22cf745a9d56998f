// Two bodies have a pair exactly while their fat shapes meet. So only a body that escapes from its own has to look for
// others, and no table of pairs is needed. coarse.ts has the exception.
import { Body, BodyFlag, NO_LEAF } from '../data/body';
import { firstPairOf } from '../data/pair';
import { escapedBodies, unpairedBodies } from '../data/world';
import {
    addCoarsePairs, clearCoarse, forgetNewcomers, isCrowded, isInSwarm, isInsideNewcomer, makeCoarse, updateCoarsePairs
} from './coarse';
import { fatShapesMeet, fatten } from './fat-box';
import {
    addLeaf, findNear, found, moveLeaf, rebuildWornTrees, removeLeaf, reserveLeaves, wantsPair
} from './neighbours';
import { addPair, removePair, removeStalePairs } from './pairs';
import { requestRegionsOf } from './regions';

/** Call for a new body. It gets its pairs before the next step. */
export function enterBroadPhase(body: Body): void {
    body.leaf = NO_LEAF;
    body.flags |= BodyFlag.Unpaired;
    unpairedBodies.push(body);
}

export function leaveBroadPhase(body: Body): void {
    for (let pair = firstPairOf(body); pair; pair = firstPairOf(body)) removePair(pair);
    removeLeaf(body);
    clearCoarse(body);
}

/** Call when a body has become dynamic, or has stopped being so. Only a pair with a dynamic body exists. */
export function matchPairsToRole(body: Body): void {
    if (!body.isDynamic) {
        removeStalePairs(body);
        return;
    }
    findNear(body);
    for (let i = 0; i < found.size; i++) {
        const other = found.at(i);
        if (!other.isDynamic && wantsPair(body, other)) addPair(body, other);
    }
}

export function updatePairs(): void {
    const anyIsNew = unpairedBodies.size > 0;
    let collidersChanged = anyIsNew && placeNewBodies();
    rebuildWornTrees();
    for (let i = 0; i < escapedBodies.size; i++) {
        const body = escapedBodies.at(i);
        if (!body.has(BodyFlag.Escaped)) continue;
        moveFatBox(body);
        if (body.isLevel) collidersChanged = true;
    }
    for (let i = 0; i < unpairedBodies.size; i++) {
        const body = unpairedBodies.at(i);
        if (body.has(BodyFlag.Unpaired)) findFirstPairs(body);
    }
    escapedBodies.size = unpairedBodies.size = 0;
    if (anyIsNew || collidersChanged) updateCoarsePairs(collidersChanged);
}

/** Puts the new bodies in the trees. Returns whether any is a collider. */
function placeNewBodies(): bool {
    let anyIsCollider = false;
    reserveLeaves(unpairedBodies.size);
    forgetNewcomers();
    for (let i = 0; i < unpairedBodies.size; i++) {
        const body = unpairedBodies.at(i);
        if (!body.has(BodyFlag.Unpaired)) continue;
        fatten(body);
        if (!body.isFree || !isInsideNewcomer(body)) addLeaf(body);
        if (body.isLevel) anyIsCollider = true;
    }
    return anyIsCollider;
}

function moveFatBox(body: Body): void {
    const oldCenter = body.fatCenter, oldHalf = body.fatHalf;
    body.flags &= ~BodyFlag.Escaped;
    fatten(body);
    removeStalePairs(body);
    findNear(body);
    if (body.isDynamic) requestRegionsOf(body);
    if (!body.has(BodyFlag.Coarse) && isInSwarm(body)) makeCoarse(body);
    if (body.has(BodyFlag.Coarse)) {
        addCoarsePairs(body);
        return;
    }
    moveLeaf(body);
    for (let i = 0; i < found.size; i++) {
        const other = found.at(i);
        if (!fatShapesMeet(oldCenter, oldHalf, other) && wantsPair(body, other)) addPair(body, other);
    }
}

/** Of two new bodies, the later one finds their pair. */
function findFirstPairs(body: Body): void {
    findNear(body);
    body.flags &= ~BodyFlag.Unpaired;
    if (body.isDynamic) requestRegionsOf(body);
    if ((body.isFree && isCrowded(body)) || isInSwarm(body)) {
        makeCoarse(body);
        addCoarsePairs(body);
        return;
    }
    if (body.leaf === NO_LEAF) addLeaf(body);
    for (let i = 0; i < found.size; i++) {
        if (wantsPair(body, found.at(i))) addPair(body, found.at(i));
    }
}
