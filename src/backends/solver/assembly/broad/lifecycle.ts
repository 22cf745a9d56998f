// Bodies come, go, and change their roles.
import { Fate } from '../../../../instances/data/fate';
import { Role, StopKind, Trait } from '../../layout';
import { Body, BodyFlag } from '../data/body';
import { firstPairOf } from '../data/pair';
import {
    enlist, environment, escapedBodies, isIdle, markChanged, movingColliders, setBodyWithId, standIns, unpairedBodies,
    writeFate
} from '../data/world';
import { splat } from '../math/simd';
import { LIST_BYTES, List } from '../store/list';
import { destroy } from '../store/memory';
import { enterBroadPhase, leaveBroadPhase, matchPairsToRole } from './broad-phase';
import { checkFatBox } from './fat-box';
import { expireRegions, touchesLiveRegion } from './regions';
import { halt, wake } from './sleep';

/** Steps from one search for unneeded stand-ins to the next. TypeScript hears of a stopped body in fewer. */
const SWEEP_INTERVAL = 32;

/** Removed bodies, which lists may still name. */
const removedBodies = changetype<List<Body>>(memory.data(LIST_BYTES));

export function addBody(body: Body): void {
    setBodyWithId(body.id, body);
    body.flags |= BodyFlag.WasAtRest;
    if (body.has(Trait.StandIn)) enlist(body, standIns);
    enterBroadPhase(body);
}

/** What lies on it sleeps on, unless the caller has woken that. */
export function removeBody(body: Body): void {
    if (body.role === Role.Collider && body.has(BodyFlag.Awake)) movingColliders.remove(body);
    halt(body);
    enlist(body, null);
    leaveBroadPhase(body);
    setBodyWithId(body.id, null);
    body.flags = 0;
    removedBodies.push(body);
}

/** Call when `changedBodies` is empty. */
export function freeRemovedBodies(): void {
    if (removedBodies.size === 0) return;
    keepFlagged(escapedBodies, BodyFlag.Escaped);
    keepFlagged(unpairedBodies, BodyFlag.Unpaired);
    while (removedBodies.size > 0) destroy(removedBodies.pop());
}

/** Makes a dynamic body static where it is. It keeps its contacts with dynamic bodies. */
export function stopBody(body: Body): void {
    body.role = Role.Static;
    body.flags |= Trait.StandIn | (body.material.stopKind === <f32>StopKind.Revivable ? Trait.Revivable : 0);
    halt(body);
    body.changedAt = environment.step;
    matchPairsToRole(body);
    markChanged(body);
}

/** @param why - `Struck` or `Unsupported`. */
export function reviveBody(body: Body, why: BodyFlag): void {
    body.role = Role.Dynamic;
    body.flags = (body.flags & ~(Trait.StandIn | Trait.Revivable)) | why;
    body.stillTime = 0;
    body.changedAt = environment.step;
    matchPairsToRole(body);
    wake(body);
    checkFatBox(body);
}

/** Call after each step. A level can have a million resting instances, and the solver keeps only those that matter. */
export function dropUnneededStandIns(): void {
    if (environment.step % SWEEP_INTERVAL !== 0 && !isIdle()) return;
    expireRegions();
    dropUnneededOf(standIns);
    dropUnneededOf(movingColliders);
}

function dropUnneededOf(list: List<Body>): void {
    for (let i = list.size - 1; i >= 0; i--) {
        const body = list.at(i), isYoung = environment.step - body.changedAt < SWEEP_INTERVAL;
        const mayGo = body.has(Trait.StandIn) && !body.has(BodyFlag.Changed | BodyFlag.Unpaired) && !isYoung;
        if (!mayGo || isNeeded(body)) continue;
        writeFate(Fate.Dropped, body);
        removeBody(body);
    }
}

function isNeeded(body: Body): bool {
    if (body.material.isSolid > 0) return body.firstPair !== 0 || touchesLiveRegion(body.position, splat(body.radius));
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (pair.otherThan(body).list !== 0) return true;
    }
    return false;
}

function keepFlagged(list: List<Body>, flag: BodyFlag): void {
    let kept = 0;
    for (let i = 0; i < list.size; i++) {
        if (list.at(i).has(flag)) list.set(kept++, list.at(i));
    }
    list.size = kept;
}
