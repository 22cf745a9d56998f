import * as pc from 'playcanvas';
import { InstancedPhysicsActor, InstancedPhysicsSubsystem } from '../../dist/instanced-physics.mjs';
import { makeMesh, renderAsset } from '../../test/support/meshes.mjs';
import { geometryOf } from '../scenes/polytope.mjs';
import { FRICTION, MASS } from '../support/constants.mjs';
import { addMeshCollider, createStage } from '../support/stage.mjs';

/** An actor of the built bundle for each kind of body. Its world also has `sim`, `handles` and `spawnBatch`. */
export async function createWorld(scene, { viewRadius, budgets = {}, autoStop, simulation }) {
    const addTerrain = scene.terrain && (app => addMeshCollider(app, assetOf(app, scene.terrain)));
    const { app, frame, countDraws, settings } = await createStage(viewRadius, addTerrain);
    const sim = InstancedPhysicsSubsystem.get(app), { instances } = sim;
    sim.configureBudgets(budgets);
    const policies = { ...(autoStop && { autoStop: { ...autoStop } }), ...(simulation && { simulation }) };
    const actors = scene.hulls?.map(hull => addHullActor(app, hull, policies)) ??
        [addBoxActor(app, scene.size, policies)];
    const handles = new Uint32Array(scene.count), velocity = new pc.Vec3();
    frame();
    return {
        sim,
        handles,
        settings: { ...settings, ...budgets, ...policies },
        frame,
        spawn: () => spawnEach(actors, scene, handles),
        spawnBatch: options => handles.set(actors[0].spawnBatch({ ...batchOf(scene), ...options })),
        throwUp: (i, speed) => instances.setLinearVelocity(handles[i], velocity.set(0, speed, 0)),
        readPositions: () => readEach(handles, new pc.Vec3(), (id, out) => instances.getPosition(id, out)),
        readRotations: () => readEach(handles, new pc.Quat(), (id, out) => instances.getRotation(id, out)),
        readStepMs: () => sim.getStats().time.step,
        countBodies: () => sim.getStats().bodies,
        describe: () => ({ ...readCounts(sim), draws: countDraws() })
    };
}

function assetOf(app, { positions, indices }) {
    return renderAsset(app, [makeMesh(app, positions, indices)]);
}

function addBoxActor(app, size, policies) {
    return addActor(app, size, { type: 'box' }, { shape: 'box', ...policies });
}

function addHullActor(app, hull, policies) {
    const { positions, indices } = geometryOf(hull);
    const meshInstances = [new pc.MeshInstance(makeMesh(app, positions, indices), new pc.StandardMaterial())];
    return addActor(app, 1, { meshInstances }, { shape: 'convexHull', ...policies });
}

function addActor(app, scale, render, settings) {
    const entity = new pc.Entity('bodies', app);
    entity.setLocalScale(scale, scale, scale);
    entity.addComponent('render', render);
    entity.addComponent('script');
    app.root.addChild(entity);
    const properties = { mass: MASS, friction: FRICTION, ...settings };
    return entity.script.create(InstancedPhysicsActor, { properties });
}

function spawnEach(actors, { count, positions: p, rotations: q }, handles) {
    const options = { position: new pc.Vec3(), rotation: new pc.Quat() };
    for (let i = 0; i < count; i++) {
        options.position.set(p[3 * i], p[3 * i + 1], p[3 * i + 2]);
        options.rotation.set(q[4 * i], q[4 * i + 1], q[4 * i + 2], q[4 * i + 3]);
        handles[i] = actors[i % actors.length].spawn(options);
    }
}

function batchOf({ positions, rotations, velocities, angularVelocities }) {
    return { positions, rotations, ...(velocities && { linearVelocities: velocities, angularVelocities }) };
}

/** A box that no longer exists reads as NaN, which the outcome counts as under the floor. */
function readEach(handles, out, read) {
    const width = out.toArray().length, values = new Float32Array(width * handles.length).fill(NaN);
    handles.forEach((id, i) => read(id, out)?.toArray(values, width * i));
    return values;
}

function readCounts(sim) {
    const { states, bodies, awake, flying, solidBodies } = sim.getStats();
    return { ...states, bodies, awake, flying, solidBodies };
}
