// The passes that lead into and out of the engine's step, and the one that closes a frame.
import type { Vector } from '../../core/vector';
import { copy, normalize, scale } from '../../core/vector';
import type { World } from '../data/world';

export function setGravity({ gravity, up }: World, value: Vector): void {
    copy(gravity, value);
    normalize(scale(up, value, -1));
}

export function followGravity(world: World): void {
    if (world.step.worldChanged) setGravity(world, world.step.gravity);
}

/** Finds out which pools want impact events: listeners come and go. */
export function findImpactListeners({ pools, events, impacts }: World): void {
    impacts.listening = false;
    for (let i = 0; i < pools.length; i++) {
        const pool = pools[i];
        pool.wantsImpacts = events.wants(pool, 'impact');
        pool.impactsThisFrame = 0;
        impacts.listening ||= pool.wantsImpacts;
    }
}

/** From here until `leaveStep`, a change to the engine's world has to wait. */
export function enterStep(world: World): void {
    if (world.step.simulated > 0) world.sharedGroup.backend!.prepareStep();
    world.isStepping = true;
}

export function leaveStep(world: World): void {
    const { step, frame } = world;
    world.isStepping = false;
    world.time += step.dt;
    frame.elapsed += step.dt;
    frame.hasStepped = true;
    frame.hasSimulated ||= step.simulated > 0;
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
    frame.elapsed = frame.bodyAdds = frame.commands = 0;
    frame.hasStepped = frame.hasSimulated = false;
}
