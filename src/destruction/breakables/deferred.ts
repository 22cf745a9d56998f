import type { Job } from '../../core/job-queue';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';

/** Queues one of a breakable's events, for `dispatchEvents` to fire. */
export function queueEvent(breakables: BreakableWorld, breakable: Breakable, event: string, ...args: unknown[]): void {
    breakables.dispatcher.add(() => breakable.host.fire(breakable, event, args));
}

/** Ends every public call: fires the events that the call has queued. A call from a listener leaves them queued. */
export function dispatchEvents(breakables: BreakableWorld): void {
    breakables.dispatcher.drain();
}

/** Makes a change to the physics world at once, or when the step that is running has ended. */
export function runOutsideStep(breakables: BreakableWorld, change: Job): void {
    if (breakables.world.isStepping) breakables.deferredChanges.add(change);
    else change();
}

/** A pass. Makes the changes that came during the step. They go through the dispatcher, as they can run game code. */
export function runDeferredChanges(breakables: BreakableWorld): void {
    if (breakables.deferredChanges.size > 0) dispatchDeferredChanges(breakables);
}

function dispatchDeferredChanges(breakables: BreakableWorld): void {
    breakables.deferredChanges.flush(change => breakables.dispatcher.add(change));
    dispatchEvents(breakables);
}
