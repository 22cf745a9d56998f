import * as pc from 'playcanvas';
import { InstancedPhysicsActor, InstancedPhysicsSubsystem } from '../../dist/instanced-physics.mjs';
import { FRICTION, MASS } from '../support/constants.mjs';
import { createStage } from '../support/stage.mjs';

/** One actor of the built bundle. Its world also has `sim`, `handles` and `spawnBatch`. */
export async function createWorld(scene, { viewRadius, budgets = {}, autoStop, simulation }) {
    const { app, frame, countDraws, settings } = await createStage(viewRadius);
    const sim = InstancedPhysicsSubsystem.get(app);
    sim.configureBudgets(budgets);
    const policies = { ...(autoStop && { autoStop: { ...autoStop } }), ...(simulation && { simulation }) };
    const actor = addActor(app, scene.size, policies);
    const handles = new Uint32Array(scene.count);
    frame();
    return {
        sim,
        handles,
        settings: { ...settings, ...budgets, ...policies },
        frame,
        spawn: () => spawnEach(actor, scene, handles),
        spawnBatch: options => handles.set(actor.spawnBatch({ ...batchOf(scene), ...options })),
        readPositions: () => readPositions(sim, handles),
        countBodies: () => sim.getStats().bodies,
        describe: () => ({ ...readCounts(sim), draws: countDraws() })
    };
}

function addActor(app, size, policies) {
    const entity = new pc.Entity('boxes', app);
    entity.setLocalScale(size, size, size);
    entity.addComponent('render', { type: 'box' });
    entity.addComponent('script');
    app.root.addChild(entity);
    const properties = { shape: 'box', mass: MASS, friction: FRICTION, ...policies };
    return entity.script.create(InstancedPhysicsActor, { properties });
}

function spawnEach(actor, { count, positions: p, rotations: q }, handles) {
    const options = { position: new pc.Vec3(), rotation: new pc.Quat() };
    for (let i = 0; i < count; i++) {
        options.position.set(p[3 * i], p[3 * i + 1], p[3 * i + 2]);
        options.rotation.set(q[4 * i], q[4 * i + 1], q[4 * i + 2], q[4 * i + 3]);
        handles[i] = actor.spawn(options);
    }
}

function batchOf({ positions, rotations, velocities, angularVelocities }) {
    return { positions, rotations, ...(velocities && { linearVelocities: velocities, angularVelocities }) };
}

/** A box that no longer exists reads as NaN, which the outcome counts as under the floor. */
function readPositions(sim, handles) {
    const positions = new Float32Array(3 * handles.length).fill(NaN);
    const out = new pc.Vec3();
    handles.forEach((id, i) => {
        if (!sim.instances.getState(id)) return;
        sim.instances.getPosition(id, out);
        out.toArray(positions, 3 * i);
    });
    return positions;
}

function readCounts(sim) {
    const { states, bodies, awake, flying, solidBodies } = sim.getStats();
    return { ...states, bodies, awake, flying, solidBodies };
}
