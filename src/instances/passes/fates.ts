// Takes in what the solvers have done with their bodies.
import type { Handle, Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { beginChange } from '../actions/convert';
import { becomeGuest } from '../actions/guests';
import { canBeLoosened, isHeldUp, loosen } from '../actions/loosen';
import { applyStopAction, deferStopAction } from '../actions/stop';
import type { InstanceReason } from '../data/events';
import { Fate } from '../data/fate';
import type { SolverGroup } from '../data/group';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { markMoved } from '../state/changes';
import { queueImpactEvents } from '../state/impacts';
import { groupOf, isInSolver } from '../state/predicates';
import { noteAsleep, noteAwake, stopsAtRest } from '../state/rest';
import { setState } from '../state/set-state';
import { checkPlace } from './safety';

/** Before a step: whatever has come back from the steps of earlier frames. */
export function applyWorkerResults(world: World): void {
    const { solverGroups } = world;
    for (let i = 0; i < solverGroups.length; i++) {
        if (solverGroups[i].traits.isAsync) applyResults(world, solverGroups[i]);
    }
}

/** After a step: what it has done. */
export function applyFastResults(world: World): void {
    applyResults(world, world.fastGroup);
}

function applyResults(world: World, { backend }: SolverGroup): void {
    if (!backend) return;
    const { fates, impacts } = backend.endStep(world.step);
    queueImpactEvents(world, impacts);
    fates.drain(applyFate, world);
    world.deferredActions.flush();
}

/** Listeners may have changed the instance since the step, and the game may have while a worker was at it. */
function applyFate(world: World, fate: Fate, handle: Handle): void {
    const { table } = world, slot = table.handles.slotOf(handle);
    if (slot === NO_SLOT) return;
    if (fate === Fate.Struck || fate === Fate.Unsupported) {
        if (fate === Fate.Unsupported) table.pool[slot].observer?.noteUnsupported?.(slot);
        if (table.state[slot] === State.Stored) reviveMoving(world, slot, fate === Fate.Struck ? 'hit' : 'unsupported');
    } else if (fate === Fate.Undermined) {
        if (canBeLoosened(world, slot) && !world.awake.has(slot)) loosen(world, slot);
    } else if (isInSolver(world, slot)) {
        applyFateOfBody(world, fate, slot);
    } else if (fate === Fate.Stopped) {
        // A stored instance was hit and came to rest again within one frame: only its pose is new.
        markMoved(world, slot);
    }
}

function applyFateOfBody(world: World, fate: Fate, slot: Slot): void {
    const { table } = world, { commands } = groupOf(world, slot), { autoStop } = table.pool[slot].settings;
    const isAboutToMove = commands.has(slot) && !commands.hasSleep(slot);
    if (fate === Fate.Woke) {
        if (!commands.hasSleep(slot)) table.setFlag(slot, Flag.PutToSleep, false);
        noteAwake(world, slot);
        noticeLostSupport(world, slot);
    } else if (fate === Fate.NearLimit) {
        checkPlace(world, slot);
    } else if (fate === Fate.FellTooLong) {
        deferStopAction(world, slot, autoStop.action, 'lost');
    } else {
        markMoved(world, slot);
        if (isAboutToMove) return;
        if (fate === Fate.Slept) noteAsleep(world, slot);
        else if (stopsAtRest(autoStop)) applyStopAction(world, slot, autoStop.action, 'autoStop');
    }
}

/** A solver does not say why a sleeper woke. What has knocked its support away has woken that first. */
function noticeLostSupport(world: World, slot: Slot): void {
    const { table } = world, { isBreakable, observer } = table.pool[slot];
    if (isBreakable && !table.has(slot, Flag.LostSupport) && !isHeldUp(world, slot)) observer!.noteUnsupported?.(slot);
}

/** The solver has set a stored instance moving already. */
function reviveMoving(world: World, slot: Slot, reason: InstanceReason): void {
    if (!beginChange(world, slot, true, State.Pending, reason)) return;
    const isShared = groupOf(world, slot) === world.sharedGroup;
    setState(world, slot, isShared ? State.Pending : State.Dynamic);
    if (isShared) becomeGuest(world, slot);
}
