import { expect } from 'chai';
import * as pc from 'playcanvas';
import { InstancedPhysicsSubsystem } from '../../dist/instanced-physics.mjs';
import { range, useGame, v3 } from '../support/game.mjs';
import { boxMesh } from '../support/meshes.mjs';

describe('bad input', () => {
    const test = useGame();

    test('throws before anything changes, naming the argument, the value and what is allowed', (game) => {
        const { instances, queries, sim } = game, actor = game.addActor(), mesh = boxMesh(game.app);
        const id = actor.spawn({ position: v3(0, 0.5, 0), stored: true }), nan = v3(0, NaN, 0);
        const before = JSON.stringify([game.stats, sim.getBudgets(), game.at(id)]);
        for (const [call, message] of [
            [() => actor.spawn({ position: nan }), /options\.position must be a Vec3 with finite.*\(0, NaN, 0\)/],
            [() => actor.spawn({ position: [1, 2, 3] }), /options\.position must be a Vec3.*an array/],
            [() => actor.spawn({ postion: v3() }), /no option 'postion'.*position, rotation/],
            [() => actor.spawn({ scale: v3(1, 0, 1) }), /options\.scale .*\(1, 0, 1\)/],
            [() => actor.spawn({ rotation: new pc.Quat(0, 0, 0, 0) }), /options\.rotation .*non-zero/],
            [() => actor.spawn({ linearVelocity: v3(Infinity, 0, 0) }), /linearVelocity .*Infinity/],
            [() => actor.spawn({ lifetime: -1 }), /lifetime .*from 0.*-1/],
            [() => actor.spawn({ lifetimeAction: 'Store' }), /one of 'none', 'disable'.*'Store'/],
            [() => actor.spawnBatch({ positions: [0, 0, 0, 1, NaN, 1] }), /Entry 1 of options\.positions .*NaN/],
            [() => actor.spawnBatch({ positions: [0, 0, 0], scales: [1] }), /of options\.scales must be 3.*is 1/],
            [() => actor.spawnBatch({ positions: [v3(), v3()] }), /positions\[0\] must be .* 3 numbers.* is flat/],
            [() => actor.spawnBatch({}), /options\.positions must be a typed array/],
            [() => actor.register([{ position: v3() }, {}]), /transforms\[1\]\.position/],
            [() => actor.register([actor.entity]), /transforms\[0\] must be a plain object .*position.*\(Entity\)/],
            [() => instances.spawn({ position: v3() }), /options\.mesh must be a Mesh/],
            [() => instances.spawn({ mesh, pool: 'old' }), /options\.pool must be one of 'shared', 'new'/],
            [() => instances.spawn({ mesh, pool: actor }), /cannot have a mesh/],
            [() => instances.spawn({ mesh, settings: { autoStop: { action: 'x' } } }), /settings\.autoStop\.action/],
            [() => instances.spawn({ mesh, settings: { maas: 1 } }), /settings has no option 'maas'/],
            [() => instances.spawn({ mesh, settings: { shape: 'triangleMesh' }, simulate: true }), /or kinematic/],
            [() => instances.teleport(id, nan), /position must be/],
            [() => instances.applyImpulse(id, nan), /impulse must be/],
            [() => instances.applyForce(id, v3(), { point: nan }), /options\.point must be/],
            [() => instances.setLinearVelocity(id, undefined), /velocity must be .*undefined/],
            [() => instances.applyRadialImpulse(v3(), -1, 1), /radius must be a number from 0.*-1/],
            [() => instances.applyRadialImpulse(v3(), 1, 1, { falloff: 'square' }), /'linear', 'none'.*'square'/],
            [() => queries.overlapSphere(v3(), NaN), /radius must be .*NaN/],
            [() => queries.raycastFirst(v3(), v3(), { states: ['asleep'] }), /options\.states\[0\] must be one of/],
            [() => sim.configureBudgets({ maxBodies: 5, maxTasksPerFrame: 1.5 }), /maxTasksPerFrame must be a whole/],
            [() => sim.configureBudgets({ maxBodys: 5 }), /no option 'maxBodys'/],
            [() => InstancedPhysicsSubsystem.get(undefined), /app must be an initialized app.*but is undefined/],
            [() => new InstancedPhysicsSubsystem(), 'Use InstancedPhysicsSubsystem.get(app)'],
            [() => new InstancedPhysicsSubsystem(game.app), 'Use InstancedPhysicsSubsystem.get(app)']
        ]) expect(call).to.throw(message);
        expect(JSON.stringify([game.stats, sim.getBudgets(), game.at(id)])).to.equal(before);
    });

    test('absurd but finite input leaves every number finite', (game) => {
        const { instances } = game, huge = v3(1e12, -1e12, 1e12);
        const actors = [
            game.addActor({ mass: 1e-9 }),
            game.addActor({ shape: 'convexHull' }),
            game.addActor({ mass: 1e12 })
        ];
        const stack = range(5).map(i => actors[1].spawn({ position: v3(0, 0.5 + i, 0) }));
        const ids = actors.flatMap((actor, i) => [1e-6, 1, 1e3].map(
            (size, j) => actor.spawn({ position: v3(i * 3, 2 + j * 900, 2), scale: v3(size, size, size) })));
        game.frames();
        for (const id of [...ids, stack[2]]) {
            for (const push of ['applyImpulse', 'applyForce', 'applyTorque', 'applyTorqueImpulse']) {
                instances[push](id, huge);
            }
        }
        game.frames(20);
        game.frames(1, 5);
        game.frames(1, 0);
        expect(game.drawn().flatMap(({ data }) => [...data]).every(Number.isFinite)).to.equal(true);
    });

    test('past 1,000,000 instances, spawn returns 0 and warns once', (game, logs) => {
        const actor = game.addActor();
        const handles = actor.spawnBatch({ positions: new Float32Array(3 * 1_000_002), stored: true });
        expect([handles[999_999] > 0, handles[1_000_000], actor.spawn()]).to.deep.equal([true, 0, 0]);
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => line.includes('1,000,000'));
        game.instances.remove(handles[0]);
        expect(actor.spawn()).to.be.above(0);
    });
});
