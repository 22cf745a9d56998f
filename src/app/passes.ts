// The passes of frame.ts that need more of the runtime than its world.
import { logWarning } from '../core/log';
import { explainMissingWorld, physicsTimeScale } from '../engine/physics-world';
import type { SimulationGroup } from '../instances/data/group';
import { State } from '../instances/data/states';
import type { World } from '../instances/data/world';
import { hasTimeBudget, observeTime } from '../instances/passes/time-budget';
import type { Runtime } from './runtime';

export function hasWorkerGroups({ groups }: World): boolean {
    return groups.length > 1;
}

export function superviseWorkers(_world: World, { workers, sharedBackend }: Runtime): void {
    workers.startAndReplace(sharedBackend!);
}

export function observeWorkerTimes(_world: World, { workers }: Runtime): void {
    workers.observeTimes();
}

/** A time budget spends its bodies on what the cameras see. */
export function readViewpoints(world: World, group: SimulationGroup, { viewpoints }: Runtime): void {
    if (!group.backend!.isBusy && hasTimeBudget(world, group)) group.timeBudget.viewpoints = viewpoints.read();
}

export function advanceFlocks(_world: World, { app, flocks, dt }: Runtime): void {
    flocks.advance(dt * physicsTimeScale(app));
}

/** With no physics world there is no step, so time passes here. Says once why nothing moves. */
export function waitForPhysics(world: World, runtime: Runtime): void {
    const { app, dt } = runtime;
    if (runtime.sharedBackend) return;
    world.time += dt * physicsTimeScale(app);
    world.supports.removed.clear();
    const hasPending = world.table.counts[State.Pending] > 0;
    const hasSimulatedProps = runtime.destructionSystem?.props.wantsPhysics;
    if (runtime.hasWarnedOfNoPhysics || !(hasPending || hasSimulatedProps)) return;
    runtime.hasWarnedOfNoPhysics = true;
    const what = hasPending ? 'Instances' : 'Simulated props';
    logWarning(`${what} are drawn but wait for physics, because ${explainMissingWorld(app)}`);
}

/** Tells `frameBudgetMs` what the frame cost, and keeps the times for the statistics. */
export function closeFrameTimes(world: World, runtime: Runtime): void {
    const { commit, step, poses, workerPoses, flight, rules, draw } = runtime.timer.current;
    if (world.frame.hasSimulated) {
        observeTime(world, world.sharedGroup, step + poses, commit + flight + rules + draw + workerPoses);
    }
    runtime.timer.close();
    runtime.undrawnTime += runtime.dt;
}

export function dropEmptyPools(_world: World, { loosePools }: Runtime): void {
    loosePools.dropEmpty();
}

export function uploadBatches(_world: World, { renderer }: Runtime): void {
    renderer.upload();
}

export function drawDebugLines(_world: World, runtime: Runtime): void {
    runtime.lines.draw(runtime.undrawnTime);
    runtime.undrawnTime = 0;
}

export function drawFlocks(_world: World, { renderer, flocks }: Runtime): void {
    renderer.uploadedBytes += flocks.draw();
}
