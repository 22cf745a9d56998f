// Takes in what the engine's step has done with the shared group's bodies.
import type { Slot } from '../../core/handles';
import { Flag } from '../data/states';
import type { World } from '../data/world';
import { markMoved } from '../state/changes';
import { reapplyCommands } from '../state/commands';
import { queueImpactEvents } from '../state/impacts';
import { noteAsleep, noteAwake } from '../state/rest';
import { followSupport } from '../state/supports';

export function applyEngineResults(world: World): void {
    const { sharedGroup, step } = world, backend = sharedGroup.backend!;
    const { moved: { count, slots, awake }, impacts } = backend.endStep();
    queueImpactEvents(world, impacts);
    const hasCommandsToReapply = step.simulated > 0 && sharedGroup.commands.size > 0;
    for (let i = 0; i < count; i++) {
        const slot = slots[i];
        if (awake[i] === 0) noteAsleep(world, slot);
        else if (!world.awake.has(slot)) noteWokenByNeighbour(world, slot);
        if (hasCommandsToReapply) reapplyCommands(world, slot);
        followSupport(world, slot);
        markMoved(world, slot);
    }
}

function noteWokenByNeighbour(world: World, slot: Slot): void {
    const { table, sharedGroup: { commands } } = world;
    noteAwake(world, slot);
    if (!table.has(slot, Flag.PutToSleep) || commands.hasSleep(slot)) return;
    // A body that the game put to sleep may be in mid-air, and must not sleep on there once its neighbour has left.
    table.setFlag(slot, Flag.PutToSleep, false);
    commands.wake(slot);
}
