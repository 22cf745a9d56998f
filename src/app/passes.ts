// The passes of frame.ts that need more of the runtime than its world.
import { prepareHull } from '../backends/solver/shapes/shape-registry';
import { logWarning } from '../core/log';
import type { Viewpoint } from '../core/viewpoint';
import { explainMissingWorld, physicsTimeScale } from '../engine/physics-world';
import { State } from '../instances/data/states';
import type { World } from '../instances/data/world';
import { steerDetail } from '../instances/passes/detail';
import { observeTime, scaleStopThresholds } from '../instances/passes/time-budget';
import { hasTimeBudget } from '../instances/state/predicates';
import type { ReviewedActor, Runtime } from './runtime';

const HULLS_PER_FRAME = 32;
/** Seconds that Ammo may take to load before it is missed. A game may start first, as @playcanvas/react does. */
const AMMO_LOAD_TIME = 5;
/** The actors that are reviewed in a frame with no sign of a change. */
const ACTOR_TURNS = 8;

export function hasWorkerGroups({ solverGroups }: World): boolean {
    return solverGroups.length > 1;
}

export function hasSolvers(world: World): boolean {
    return !!world.fastGroup.backend || hasWorkerGroups(world);
}

/**
 * Actors have no update, so that an idle one costs nothing. One is reviewed while it loads or registers, once its
 * attributes have been used, and in its turn, for a change through a reference that the game has kept.
 */
export function reviewActors(world: World, { actorRota }: Runtime): void {
    if (world.frame.hasStepped) return;
    actorRota.takeTurns(ACTOR_TURNS);
    actorRota.visitDue(review);
}

function review(actor: ReviewedActor): boolean {
    return actor.review();
}

/** Starts the solvers that are needed, and replaces those that have failed. */
export function superviseSolvers(_world: World, { solvers, sharedBackend }: Runtime): void {
    solvers.startAndReplace(sharedBackend!.colliders);
}

/** Between substeps, when only the dynamic ones have moved. */
export function followColliders(_world: World, { sharedBackend }: Runtime): void {
    sharedBackend!.colliders.beforeStep(0);
}

export function prepareExpectedHulls({ expectedHulls }: World): void {
    if (expectedHulls.length > 0) expectedHulls.splice(0, HULLS_PER_FRAME).forEach(prepareHull);
}

export function observeWorkerTimes(_world: World, { solvers }: Runtime): void {
    solvers.observeWorkerTimes();
}

/** A time budget is spent on what the cameras see. */
export function readViewpoints(world: World, { viewpoints }: Runtime): void {
    let views: readonly Viewpoint[] | null = null;
    for (let i = 0; i < world.groups.length; i++) {
        const group = world.groups[i];
        if (hasTimeBudget(world, group)) group.timeBudget.viewpoints = views ??= viewpoints.read();
    }
}

export function advanceFlocks(_world: World, { app, flocks, dt }: Runtime): void {
    flocks.advance(dt * physicsTimeScale(app));
}

/** With no physics world there is no step, so time passes here. Says once why nothing moves. */
export function waitForPhysics(world: World, runtime: Runtime): void {
    const { app, dt } = runtime;
    if (runtime.sharedBackend) return;
    world.steppedTime = world.time += dt * physicsTimeScale(app);
    world.supports.removed.clear();
    const hasPending = world.table.counts[State.Pending] > 0;
    const hasSimulatedProps = runtime.destructionSystem?.props.wantsPhysics;
    if (runtime.timeWithoutPhysics > AMMO_LOAD_TIME || !(hasPending || hasSimulatedProps)) return;
    runtime.timeWithoutPhysics += dt;
    if (runtime.timeWithoutPhysics <= AMMO_LOAD_TIME) return;
    const what = hasPending ? 'Instances' : 'Simulated props';
    logWarning(`${what} are drawn but wait for physics, because ${explainMissingWorld(app)}`);
}

/** Tells `frameBudgetMs` what the frame cost, and keeps the times for the statistics. */
export function closeFrameTimes(world: World, runtime: Runtime): void {
    const { commit, step, poses, solver, solverPoses, rules, draw } = runtime.timer.current;
    const { fastGroup, flyers } = world, besideAmmo = commit + solver + solverPoses + rules + draw;
    if (world.frame.hasSimulated) {
        // Ammo's bodies get what the solver leaves, so the solver does not count them.
        observeTime(world, world.sharedGroup, step + poses, besideAmmo);
        scaleStopThresholds(world);
        steerDetail(world, fastGroup, besideAmmo);
    }
    runtime.timer.close(flyers.size && flyers.size / (flyers.size + fastGroup.awake.size));
    runtime.undrawnTime += runtime.dt;
}

/** Frees the empty pools that have no actor. */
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
