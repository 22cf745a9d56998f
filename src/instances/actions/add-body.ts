import type { Slot } from '../../core/handles';
import { hasRoomToMove } from '../actions/guests';
import type { SolverGroup } from '../data/group';
import { BodyMode, Flag, State } from '../data/states';
import type { World } from '../data/world';
import { roomForBodies } from '../state/bodies';
import { groupOf, isDeniedBody } from '../state/predicates';
import { setState } from '../state/set-state';
import { watchSupport } from '../state/supports';

/** Gives a pending instance a body, whatever the budgets of the frame say. False if it cannot have one now. */
export function tryAddBody(world: World, slot: Slot): boolean {
    const group = groupOf(world, slot);
    return group === world.sharedGroup ? addEngineBody(world, slot) : addSolverBody(world, slot, group as SolverGroup);
}

function addEngineBody(world: World, slot: Slot): boolean {
    const { table, guests, fastGroup } = world, backend = world.sharedGroup.backend!;
    const simulates = table.has(slot, Flag.Simulates);
    if (isDeniedBody(world, slot) || !backend.reserve(slot)) return false;
    if (simulates && !backend.solidifyAround(slot)) return false;
    if (table.body[slot] === BodyMode.None && roomForBodies(world) <= 0) return false;

    // A guest's body is ahead of its drawn pose. The new one starts there too, so that nothing jumps.
    const hasMoved = guests.has(slot) && !!fastGroup.backend?.hasMoved(slot);
    // While it lay in the solver, other instances may have been stored on top of it.
    if (simulates && table.has(slot, Flag.Grounded)) watchSupport(world, slot);
    setState(world, slot, simulates ? State.Dynamic : State.Disabled);
    if (hasMoved && world.step.lag > 0) backend.teleport(slot, world.step.lag);
    world.frame.bodyAdds++;
    world.totals.bodyAdds++;
    return true;
}

function addSolverBody(world: World, slot: Slot, group: SolverGroup): boolean {
    const simulates = world.table.has(slot, Flag.Simulates);
    if (!group.backend || (simulates && !hasRoomToMove(world, group))) return false;
    setState(world, slot, simulates ? State.Dynamic : State.Disabled);
    return true;
}
