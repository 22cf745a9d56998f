// Makes, activates and destroys pairs. A pair is active while either of its bodies is awake, so sleepers cost nothing.
import { Body, BodyFlag } from '../data/body';
import { ANY_AXIS, ActivePair, NOT_ACTIVE, Pair, SPENT, firstPairOf } from '../data/pair';
import { LIST_BYTES, List } from '../store/list';
import { addressOf, create, destroy } from '../store/memory';
import { fatShapesMeet } from './fat-box';

const ACTIVE_WORDS = <i32>(offsetof<ActivePair>() / 4);

const activePairs = changetype<List<u32>>(memory.data(LIST_BYTES));

export function activePairCount(): i32 {
    return activePairs.size / ACTIVE_WORDS;
}

/** Valid until a pair is activated. */
export function activePairAt(index: i32): ActivePair {
    return changetype<ActivePair>(activePairs.addressAt(index * ACTIVE_WORDS));
}

export function addPair(first: Body, second: Body): void {
    const pair = create<Pair>();
    const firstLeads = first.isDynamic === second.isDynamic ? first.radius >= second.radius : second.isDynamic;
    pair.a = firstLeads ? first : second;
    pair.b = firstLeads ? second : first;
    pair.activeIndex = NOT_ACTIVE;
    link(pair, first);
    link(pair, second);
    if (first.has(BodyFlag.Awake) || second.has(BodyFlag.Awake)) activate(pair);
}

export function removePair(pair: Pair): void {
    deactivate(pair);
    unlink(pair, pair.a);
    unlink(pair, pair.b);
    for (let manifold = pair.manifold; manifold;) {
        const next = manifold.next;
        destroy(manifold);
        manifold = next;
    }
    destroy(pair);
}

/** Removes the pairs that a body's new fat box or new role has ended. */
export function removeStalePairs(body: Body): void {
    for (let pair = firstPairOf(body); pair;) {
        const next = pair.nextOf(body), other = pair.otherThan(body);
        const isWanted = (body.isDynamic || other.isDynamic) && fatShapesMeet(body.fatCenter, body.fatHalf, other);
        if (!isWanted) removePair(pair);
        pair = next;
    }
}

/** Call when a body wakes, or changes in a way that its pairs cannot have foreseen. They are all collided again. */
export function refreshPairsOf(body: Body): void {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (pair.activeIndex !== NOT_ACTIVE) activePairAt(pair.activeIndex).budget = SPENT;
        else if (body.has(BodyFlag.Awake)) activate(pair);
    }
}

/** Call when a body has stopped being awake. */
export function deactivatePairsOf(body: Body): void {
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        if (!pair.otherThan(body).has(BodyFlag.Awake)) deactivate(pair);
    }
}

function activate(pair: Pair): void {
    pair.activeIndex = activePairCount();
    const active = changetype<ActivePair>(activePairs.extend(ACTIVE_WORDS));
    active.gapAxis = ANY_AXIS;
    active.a = pair.a;
    active.b = pair.b;
    active.budget = SPENT;
    active.manifold = pair.manifold;
    active.pair = pair;
}

function deactivate(pair: Pair): void {
    const index = pair.activeIndex;
    if (index === NOT_ACTIVE) return;
    const gap = activePairAt(index), last = activePairAt(activePairCount() - 1);
    gap.gapAxis = last.gapAxis;
    v128.store(addressOf(gap), v128.load(addressOf(last), 16), 16);
    gap.pair = last.pair;
    gap.pair.activeIndex = index;
    activePairs.size -= ACTIVE_WORDS;
    pair.activeIndex = NOT_ACTIVE;
}

function link(pair: Pair, body: Body): void {
    const next = firstPairOf(body);
    pair.setNextOf(body, next);
    if (next) next.setPreviousOf(body, pair);
    body.firstPair = addressOf(pair);
}

function unlink(pair: Pair, body: Body): void {
    const next = pair.nextOf(body), previous = pair.previousOf(body);
    if (next) next.setPreviousOf(body, previous);
    if (previous) previous.setNextOf(body, next);
    else body.firstPair = addressOf(next);
}
