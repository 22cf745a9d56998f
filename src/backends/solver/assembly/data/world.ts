// The solver's state. An instance of the module is one world.
import { Fate } from '../../../../instances/data/fate';
import { LIST_BYTES, List } from '../store/list';
import { Tree } from '../store/tree';
import { Body, BodyFlag } from './body';
import { Manifold } from './manifold';

@unmanaged
class Environment {
    gravity: v128;
    /** Against gravity; Y where there is none. */
    up: v128;
    /** Seconds in a step. */
    dt: f32;
    leadSteps: f32;
    /** The steps that have been taken. */
    step: i32;
    hasGravity: bool;
}

export const environment = changetype<Environment>(memory.data(48, 16));

/** Dynamic and static bodies, and apart from them the colliders, whose large boxes would spoil the first tree. */
export const bodyTree = changetype<Tree>(memory.data(32));
export const colliderTree = changetype<Tree>(memory.data(32));

/** By id, and by the complement of a negative id. */
const instanceBodies = changetype<List<usize>>(memory.data(LIST_BYTES));
const colliderBodies = changetype<List<usize>>(memory.data(LIST_BYTES));

/** The most steps that a body takes in one. It must be a power of two. */
export const MAX_STRIDE = 8;
/** The lists of all that moves: the paused bodies, by the step in which they are due, and last the awake ones. */
export const MOVING_LISTS = MAX_STRIDE + 1;
const movingLists = memory.data(MOVING_LISTS * LIST_BYTES);

/** A body is in one of those lists or of these at most, and knows its place there. */
export const awakeBodies = changetype<List<Body>>(movingLists + MAX_STRIDE * LIST_BYTES);
/** Sleepers that may yet stop. */
export const drowsyBodies = changetype<List<Body>>(memory.data(LIST_BYTES));
export const standIns = changetype<List<Body>>(memory.data(LIST_BYTES));

export const movingColliders = changetype<List<Body>>(memory.data(LIST_BYTES));
/** The bodies that have the flags of these names. A body that has lost its flag may still be listed. */
export const escapedBodies = changetype<List<Body>>(memory.data(LIST_BYTES));
export const unpairedBodies = changetype<List<Body>>(memory.data(LIST_BYTES));
export const changedBodies = changetype<List<Body>>(memory.data(LIST_BYTES));

/** The manifolds of the active pairs, as of the narrow phase. */
export const activeManifolds = changetype<List<Manifold>>(memory.data(LIST_BYTES));

/** The outputs. TypeScript empties them as it reads them. */
export const poseRows = changetype<List<u32>>(memory.data(LIST_BYTES));
export const fateRows = changetype<List<u32>>(memory.data(LIST_BYTES));
export const impactRows = changetype<List<u32>>(memory.data(LIST_BYTES));
export const regionRows = changetype<List<u32>>(memory.data(LIST_BYTES));

export function movingList(index: i32): List<Body> {
    return changetype<List<Body>>(movingLists + <usize>index * LIST_BYTES);
}

/** Whether a step would change nothing. Such a step must not be taken, or results would depend on the frame rate. */
export function isIdle(): bool {
    let count = drowsyBodies.size;
    for (let n = 0; n < MOVING_LISTS; n++) count += movingList(n).size;
    return count === 0;
}

export function bodyWithId(id: i32): Body | null {
    const list = id < 0 ? colliderBodies : instanceBodies, index = id < 0 ? ~id : id;
    return changetype<Body | null>(index < list.size ? list.at(index) : 0);
}

export function setBodyWithId(id: i32, body: Body | null): void {
    const list = id < 0 ? colliderBodies : instanceBodies, index = id < 0 ? ~id : id;
    list.padTo(index + 1);
    list.set(index, changetype<usize>(body));
}

/** Moves a body into a moving list, `drowsyBodies` or `standIns`, or with null into none of them. */
export function enlist(body: Body, list: List<Body> | null): void {
    const old = changetype<List<Body> | null>(body.list);
    if (old === list) return;
    if (old) {
        const last = old.pop();
        old.set(body.listIndex, last);
        last.listIndex = body.listIndex;
    }
    body.list = changetype<usize>(list);
    if (!list) return;
    body.listIndex = list.size;
    list.push(body);
}

/** The next report is to say what has become of the body. */
export function markChanged(body: Body): void {
    if (!body.has(BodyFlag.Changed)) changedBodies.push(body);
    body.flags |= BodyFlag.Changed;
}

export function writeFate(fate: Fate, body: Body): void {
    fateRows.push(fate);
    fateRows.push(body.id);
}
