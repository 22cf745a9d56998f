import type { Slot } from '../../core/handles';
import { ArcEnd, ArcField } from '../data/flyers';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { groupOf, hasWeight, isSettled } from '../state/predicates';
import { noteLanding } from '../state/rest';
import { setState, stopWaiting } from '../state/set-state';
import { speedOf } from '../state/velocity';

/** Metres a second below which an instance that loses its body is left lying, and not sent flying. */
const LYING_SPEED = 0.5;

/** Sends a pending instance into ballistic flight from the table's pose and velocity, or starts its flight again. */
export function launch(world: World, slot: Slot): void {
    const { table, time, flight: { flyers, drifters } } = world;
    if (table.has(slot, Flag.Grounded)) setState(world, slot, State.Pending);
    stopWaiting(world, slot);
    groupOf(world, slot).flyers.add(slot);
    const at = flyers.obtain(slot), { data } = flyers;
    data[at + ArcField.Start] = data[at + ArcField.End] = data[at + ArcField.Reached] = time;
    data[at + ArcField.Next] = ArcEnd.Launch;
    data[at + ArcField.Bounces] = data[at + ArcField.Hops] = 0;
    if (hasWeight(world, slot)) drifters.delete(slot);
    else drifters.add(slot);
}

/** Takes a dynamic instance's body away. It lies or flies without one until it is admitted again. */
export function evictBody(world: World, slot: Slot): void {
    const isLying = isSettled(world, slot) && speedOf(world.table, slot) < LYING_SPEED;
    setState(world, slot, State.Pending, isLying);
    if (isLying) noteLanding(world, slot);
    else launch(world, slot);
    world.totals.bodiesShed++;
}
