import type { Slot } from '../../core/handles';
import { Reservation } from '../data/backend';
import { BodyMode, Flag, State } from '../data/states';
import type { World } from '../data/world';
import { roomForBodies } from '../state/bodies';
import { groupOf, isDeniedBody } from '../state/predicates';
import { setState } from '../state/set-state';
import { handOver } from './flight/advance';

/** What came of a try for a body. */
export const enum Admit {
    Added,
    /** For a reason that may pass by itself. */
    Refused,
    InsideRestingBody,
    /** The resting instances around it could not all be made solid. */
    NoProxies
}

/** Gives a pending instance a body, whatever the budgets of the frame say. */
export function tryAddBody(world: World, slot: Slot): Admit {
    const { table } = world, backend = groupOf(world, slot).backend!;
    const simulates = table.has(slot, Flag.Simulates);
    if (isDeniedBody(world, slot)) return Admit.Refused;
    const reservation = backend.reserve(slot);
    if (reservation === Reservation.InsideRestingBody) return Admit.InsideRestingBody;
    if (reservation !== Reservation.Granted) return Admit.Refused;
    if (simulates && !backend.solidifyAround(slot)) return Admit.NoProxies;
    if (table.body[slot] === BodyMode.None && roomForBodies(world) <= 0) return Admit.Refused;

    const lead = handOver(world, slot);
    setState(world, slot, simulates ? State.Dynamic : State.Disabled);
    if (lead > 0) backend.teleport(slot, lead);
    world.frame.bodyAdds++;
    world.totals.bodyAdds++;
    return Admit.Added;
}
