// Takes in what the backends have simulated.
import type { Slot } from '../../core/handles';
import type { MovedSlots } from '../data/backend';
import type { SimulationGroup } from '../data/group';
import { Flag } from '../data/states';
import type { World } from '../data/world';
import { markMoved } from '../state/changes';
import { reapplyCommands } from '../state/commands';
import { queueImpactEvents } from '../state/impacts';
import { noteAsleep, noteAwake } from '../state/rest';
import { followSupport } from '../state/supports';

/** Before a step: whatever has come back from the steps of earlier frames. */
export function applyAsyncResults(world: World): void {
    const { groups } = world;
    for (let i = 0; i < groups.length; i++) {
        if (groups[i].traits.isAsync) applyResults(world, groups[i]);
    }
}

/** After a step: what it has done. */
export function applySyncResults(world: World): void {
    const { groups } = world;
    for (let i = 0; i < groups.length; i++) {
        if (!groups[i].traits.isAsync) applyResults(world, groups[i]);
    }
}

function applyResults(world: World, group: SimulationGroup): void {
    const backend = group.backend!, { moved, impacts } = backend.endStep(world.step);
    queueImpactEvents(world, impacts);
    if (group.traits.isAsync && !backend.steppedLast) {
        // Between replies, poses are only interpolated, and all else is as it was.
        for (let i = 0; i < moved.count; i++) markMoved(world, moved.slots[i]);
    } else {
        applyMoves(world, group, moved);
    }
    backend.correctStep();
}

function applyMoves(world: World, group: SimulationGroup, { count, slots, awake }: MovedSlots): void {
    const hasCommandsToReapply = group.backend!.steppedLast && group.commands.size > 0;
    for (let i = 0; i < count; i++) {
        const slot = slots[i];
        if (awake[i] === 0) noteAsleep(world, slot);
        else if (!world.awake.has(slot)) noteWokenByNeighbour(world, group, slot);
        if (hasCommandsToReapply) reapplyCommands(world, slot);
        followSupport(world, slot);
        markMoved(world, slot);
    }
}

function noteWokenByNeighbour(world: World, { commands }: SimulationGroup, slot: Slot): void {
    const { table } = world;
    noteAwake(world, slot);
    if (!table.has(slot, Flag.PutToSleep) || commands.hasSleep(slot)) return;
    // A body that the game put to sleep may be in mid-air, and must not sleep on there once its neighbour has left.
    table.setFlag(slot, Flag.PutToSleep, false);
    commands.wake(slot);
}
