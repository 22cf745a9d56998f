// The passes that lead into and out of the engine's step, and the one that closes a frame.
import type { Vector } from '../../core/vector';
import { ZERO, copy, dot, normalize, scale, vector } from '../../core/vector';
import { loosenRegion } from '../actions/loosen';
import { EVENTS } from '../data/events';
import type { World } from '../data/world';
import { notePoolChanged } from '../state/pool-changes';

/** The cosine of 5 degrees. Gravity that has turned by less topples nothing. */
const STEADY_COSINE = 0.996;

const down = vector();

export function setGravity({ gravity, up }: World, value: Vector): void {
    copy(gravity, value);
    normalize(scale(up, value, -1));
}

/** What is at rest may have no support against a new direction of gravity, and is loosened. */
export function followGravity(world: World): void {
    const { step, supports } = world;
    if (!step.worldChanged && supports.down) return;
    setGravity(world, step.gravity);
    const strength = normalize(copy(down, step.gravity), ZERO);
    supports.down ??= { ...down };
    if (dot(down, supports.down) > STEADY_COSINE) return;
    copy(supports.down, down);
    if (strength > 0) loosenRegion(world, ZERO, Infinity);
}

/** A listener on the subsystem makes every pool want impact events. An actor tells its pool of its own listeners. */
export function findImpactListeners(world: World): void {
    const { impacts } = world, isListening = !!world.events.subsystem?.hasEvent(EVENTS.impact);
    if (impacts.counts.size > 0) impacts.counts.clear();
    if (isListening === impacts.isSubsystemListening) return;
    impacts.isSubsystemListening = isListening;
    for (const pool of world.pools) notePoolChanged(world, pool);
}

/** From here until `leaveStep`, a change to the engine's world has to wait. */
export function enterStep(world: World): void {
    if (world.step.simulated > 0) world.sharedGroup.backend!.prepareStep();
    world.isStepping = true;
}

export function leaveStep(world: World): void {
    world.isStepping = false;
}

export function advanceClock(world: World): void {
    const { step, frame } = world;
    world.time += step.dt;
    frame.elapsed += step.dt;
    frame.hasStepped = true;
    frame.hasSimulated ||= step.simulated > 0;
}

export function countSubstep(world: World): void {
    if (world.step.substeps > 0) world.steppedTime += world.step.substepTime;
}

export function stepSolvers({ solverGroups, step }: World): void {
    for (let i = 0; i < solverGroups.length; i++) solverGroups[i].backend?.beginStep(step);
}

export function freeRetiredBodies({ sharedGroup }: World): void {
    sharedGroup.backend?.freeRetired();
}

/** Events that listeners cause wait for the next frame, so that a frame's work has an end. */
export function deliverEvents({ events }: World): void {
    events.queue.flush();
}

export function resetFrame({ frame }: World): void {
    frame.elapsed = frame.expirations = frame.bodyAdds = frame.commands = 0;
    frame.hasStepped = frame.hasSimulated = false;
}
