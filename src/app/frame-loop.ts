// Ties the stages of frame.ts to the app's events and to the engine's physics step.
import { AmmoBackend } from '../backends/ammo/backend';
import { findEngineWorld } from '../engine/physics-world';
import { BodyMode } from '../instances/data/states';
import type { World } from '../instances/data/world';
import { setGravity } from '../instances/passes/step';
import { loadOf } from '../instances/passes/time-budget';
import { AFTER_STEP, AFTER_SUBSTEP, BEFORE_STEP, BETWEEN_SUBSTEPS, ON_PRERENDER, ON_UPDATE } from './frame';
import type { Runtime } from './runtime';
import { runStage } from './stage';

/** Runs the frames of an app until the app is destroyed, and then frees the runtime. */
export function startFrameLoop(runtime: Runtime): void {
    const { app } = runtime;
    connectToPhysics(runtime);
    const update = app.on('update', (dt: number) => {
        runtime.dt = dt;
        if (!runtime.sharedBackend) connectToPhysics(runtime);
        runStage(runtime, ON_UPDATE);
    });
    const prerender = app.on('prerender', () => runStage(runtime, ON_PRERENDER));
    // This fires while the physics world and the graphics device are still alive.
    app.once('destroy', () => {
        update.off();
        prerender.off();
        runtime.destroy();
    });
}

/** Does nothing until the engine has a physics world, which a game may load late. */
function connectToPhysics(runtime: Runtime): void {
    const { app, world, timer } = runtime, engine = findEngineWorld(app);
    if (!engine) return;
    const runAfterBullet = (stage: typeof AFTER_STEP): void => {
        timer.current.step += timer.lap() * shareOfStep(world);
        runStage(runtime, stage, true);
    };
    const backend = new AmmoBackend(world, runtime.heap, engine, {
        beforeStep: () => runStage(runtime, BEFORE_STEP),
        afterSubstep: () => runStage(runtime, AFTER_SUBSTEP),
        betweenSubsteps: () => runAfterBullet(BETWEEN_SUBSTEPS),
        afterStep: () => runAfterBullet(AFTER_STEP)
    });
    runtime.sharedBackend = world.sharedGroup.backend = backend;
    world.colliders = backend.colliders;
    world.step = backend.bodies.step;
    setGravity(world, world.step.gravity);
}

/** Bullet does not say what each body costs it, so the time of its step is shared out by moving bodies. */
function shareOfStep(world: World): number {
    const instances = loadOf(world, world.sharedGroup);
    if (instances === 0) return 0;
    const { movers } = world.colliders!;
    let gameBodies = 0;
    for (let i = 0; i < movers.length; i++) gameBodies += movers[i].mode === BodyMode.Dynamic ? 1 : 0;
    return instances / (instances + gameBodies);
}
