// Under a time budget, bodies go to the instances that matter most.
import type { Slot } from '../../core/handles';
import { IndexedHeap } from '../../core/indexed-heap';
import { distance, length, load, vector } from '../../core/vector';
import { apparentSize } from '../../core/viewpoint';
import type { SimulationGroup } from '../data/group';
import type { World } from '../data/world';
import { canHandOver } from './flight/advance';

/** Flyers that are ranked in a frame. */
const MAX_RANKED = 2048;
/** Factors of importance: for what no camera sees, and for what is near one of the game's moving bodies. */
const OUT_OF_VIEW = 0.1;
const IN_THE_WAY = 30;
const MAX_PUSHERS = 8;

const position = vector();
const ranking = new IndexedHeap();
const chosen: Slot[] = [];

/** Roughly its size on screen, and far more if the game is about to push it, which a flyer would not feel. */
export function importanceOf({ table }: World, { timeBudget }: SimulationGroup, slot: Slot): number {
    const { viewpoints, pushers } = timeBudget, radius = table.radius[slot];
    load(position, table.position, slot * 3);
    const size = viewpoints.length > 0 ? apparentSize(viewpoints, position, radius, OUT_OF_VIEW) : radius;
    for (let i = 0; i < pushers.length; i++) {
        const { position: pusher, half, rounding } = pushers[i].solid;
        if (distance(position, pusher) < length(half) + rounding + radius * 2) return size * IN_THE_WAY;
    }
    return size;
}

export function findPushers({ colliders }: World, { timeBudget: { pushers } }: SimulationGroup): void {
    const { movers } = colliders!;
    let count = 0;
    for (let i = 0; i < movers.length && count < MAX_PUSHERS; i++) {
        if (movers[i].moving) pushers[count++] = movers[i];
    }
    pushers.length = count;
}

/** The flyers that are most worth a body, best last. The list is reused. */
export function mostImportantFlyers(world: World, group: SimulationGroup, count: number): Slot[] {
    const { flyers, timeBudget } = group;
    for (let n = Math.min(flyers.size, MAX_RANKED); n > 0; n--) {
        timeBudget.nextFlyer = (timeBudget.nextFlyer + 1) % flyers.size;
        const slot = flyers.slots[timeBudget.nextFlyer];
        if (canHandOver(world, slot)) keepHighest(slot, importanceOf(world, group, slot), count);
    }
    return takeRanking();
}

/** Worst last, in the same list as `mostImportantFlyers`. */
export function leastImportantBodies(world: World, group: SimulationGroup, count: number): Slot[] {
    const { slots, size } = group.awake;
    for (let i = 0; i < size; i++) keepHighest(slots[i], -importanceOf(world, group, slots[i]), count);
    return takeRanking();
}

/** Keeps the `count` highest scores in the ranking. */
function keepHighest(slot: Slot, score: number, count: number): void {
    if (ranking.size >= count && score <= ranking.peekKey()) return;
    ranking.set(slot, score);
    if (ranking.size > count) ranking.pop();
}

function takeRanking(): Slot[] {
    chosen.length = ranking.size;
    for (let i = 0; i < chosen.length; i++) chosen[i] = ranking.pop();
    return chosen;
}
