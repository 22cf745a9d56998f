// The passes that lead into and out of the engine's step, and the one that closes a frame.
import type { Vector } from '../../core/vector';
import { copy, normalize, scale } from '../../core/vector';
import { launch } from '../actions/launch';
import type { SimulationGroup } from '../data/group';
import type { World } from '../data/world';

export function setGravity({ gravity, up }: World, value: Vector): void {
    copy(gravity, value);
    normalize(scale(up, value, -1));
}

/** Takes over a change of the engine's gravity, which outdates every flyer's arc. */
export function followGravity(world: World): void {
    const { step, flight: { flyers } } = world;
    if (!step.worldChanged) return;
    setGravity(world, step.gravity);
    for (let i = 0; i < flyers.size; i++) launch(world, flyers.slots[i]);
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

export function prepareBackend(_world: World, { backend }: SimulationGroup): void {
    if (backend!.dueTime > 0) backend!.prepareStep();
}

/** From here until `leaveStep`, a change to the physics world has to wait. */
export function beginSteps(world: World): void {
    const { groups, step } = world;
    for (let i = 0; i < groups.length; i++) groups[i].backend?.beginStep(step);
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

export function freeRetiredBodies({ groups }: World): void {
    for (let i = 0; i < groups.length; i++) groups[i].backend?.freeRetired();
}

/** Events that listeners cause wait for the next frame, so that a frame's work has an end. */
export function deliverEvents({ events }: World): void {
    events.queue.flush();
}

export function resetFrame({ frame, groups }: World): void {
    frame.elapsed = frame.bodyAdds = frame.commands = 0;
    frame.hasStepped = frame.hasSimulated = false;
    frame.firstGroup = (frame.firstGroup + 1) % groups.length;
}
