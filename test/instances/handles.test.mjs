import { expect } from 'chai';
import * as pc from 'playcanvas';
import { describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';
import { boxMesh } from '../support/meshes.mjs';

describeOnEachBackend('handles and states', () => {
    const test = useGame();

    test('survivors keep their pose and data when others come and go', (game) => {
        const { instances } = game, actor = game.addActor({ gravity: false });
        const spawn = i =>
            actor.spawn({ position: v3(i * 2, 5, 0), userValue: { i }, color: new pc.Color(i / 255, 0, 1) });
        const first = range(100).map(spawn);
        game.frames(2);
        const dead = first.filter((id, i) => i % 2 === 1 && instances.remove(id));
        const alive = [...first.filter((_, i) => i % 2 === 0), ...range(50).map(i => spawn(100 + i))];
        game.frames(2);
        for (const id of alive) {
            const { i } = instances.getUserValue(id);
            expect([game.at(id).x, Math.round(instances.getColor(id).r * 255)]).to.deep.equal([i * 2, i]);
        }
        expect(game.drawn().map(matrix => matrix.data[12])).to.have.members(alive.map(id => game.at(id).x));
        expect(actor.getHandles()).to.have.members(alive);
        expect(actor.instanceCount).to.equal(100);
        expect(dead.filter(id => instances.isValid(id))).to.deep.equal([]);
    });

    test('adding a body on each frame disturbs none of the others', (game) => {
        const actor = game.addActor(), ids = [];
        for (let frame = 0; frame < 100; frame++) {
            ids.push(actor.spawn({ position: v3(frame * 2, 100, 0) }));
            game.frames();
            expect(game.drawn()).to.have.length(frame + 1);
        }
        ids.forEach((id, i) => {
            const steps = 100 - i - game.latency;
            expect(game.instances.getLinearVelocity(id).y).to.be.closeTo(-9.81 * steps / 60, 1e-3);
            // The engine's world is drawn a step late, and a worker's as it is.
            expect(game.at(id).y).to.be.closeTo(100 - 9.81 / 3600 * steps * (steps - 1 + 2 * game.latency) / 2, 2e-3);
        });
    });

    test('a dead handle gives false or null', (game) => {
        const { instances } = game, id = game.addActor().spawn();
        instances.remove(id);
        const getters = [
            'State',
            'Owner',
            'Position',
            'Rotation',
            'Scale',
            'LinearVelocity',
            'AngularVelocity',
            'Mass',
            'Color',
            'UserValue',
            'Lifetime'
        ];
        const commands = {
            teleport: v3(), setLinearVelocity: v3(), setAngularVelocity: v3(), applyForce: v3(), applyImpulse: v3(),
            applyTorque: v3(), applyTorqueImpulse: v3(), setGravity: true, setSimulating: true, setLifetime: 1,
            setColor: pc.Color.RED, setUserValue: 1, isValid: 0, isSleeping: 0, sleep: 0, wake: 0, store: 0, freeze: 0,
            revive: 0, remove: 0
        };
        for (const dead of [id, 0, undefined, NaN]) {
            for (const name of getters) expect(instances[`get${name}`](dead), name).to.equal(null);
            for (const [name, argument] of Object.entries(commands)) {
                expect(instances[name](dead, argument), name).to.equal(false);
            }
        }
    });

    test('a handle survives every transition, and bodies follow the state', (game) => {
        const { instances } = game, actor = game.addActor(), id = actor.spawn({ position: v3(0, 30, 0) });
        const after = (change) => {
            change();
            game.frames(2);
            const before = game.at(id).y;
            game.frames();
            const isShared = game.simulation === 'shared';
            const hasBody = isShared ? !!game.physics.raycastFirst(v3(0, 40, 0), v3(0, 1, 0)) : game.stats.bodies > 0;
            return [game.state(id), hasBody, game.at(id).y < before];
        };
        expect([game.state(id), instances.getOwner(id)]).to.deep.equal(['pending', actor]);
        expect(after(() => {})).to.deep.equal(['dynamic', true, true]);
        expect(after(() => instances.setSimulating(id, false))).to.deep.equal(['disabled', true, false]);
        expect(after(() => instances.setSimulating(id, true))).to.deep.equal(['dynamic', true, true]);
        expect(after(() => instances.store(id))).to.deep.equal(['stored', false, false]);
        expect(after(() => instances.revive(id))).to.deep.equal(['dynamic', true, true]);
        expect(after(() => instances.freeze(id))).to.deep.equal(['frozen', false, false]);
        expect(after(() => instances.setSimulating(id, true))).to.deep.equal(['frozen', false, false]);
        expect(after(() => instances.revive(id))).to.deep.equal(['dynamic', true, true]);
    });

    test('an instance that does not simulate blocks others', (game) => {
        const actor = game.addActor(), shelf = actor.spawn({ position: v3(0, 3, 0), simulate: false });
        const id = actor.spawn({ position: v3(0, 5, 0) });
        game.seconds(1.5);
        expect([game.state(shelf), game.at(shelf).y]).to.deep.equal(['disabled', 3]);
        expect(game.at(id).y).to.be.closeTo(4, 0.01);
    });

    test('thin boards that lie side by side all get their bodies', (game) => {
        const actor = game.addActor({ simulate: false });
        for (const i of range(40)) actor.spawn({ position: v3(0, 2, i * 0.08), scale: v3(6, 0.05, 0.08) });
        game.frames();
        expect(game.stats.states.disabled).to.equal(40);
    });

    test('sleep stops an instance until it is woken', (game) => {
        const { instances } = game, id = game.addActor().spawn({ position: v3(0, 30, 0) });
        game.frames(10);
        instances.sleep(id);
        const { y } = game.at(id);
        game.frames(10);
        expect([instances.isSleeping(id), game.at(id).y]).to.deep.equal([true, y]);
        instances.wake(id);
        game.frames(10);
        expect(instances.isSleeping(id)).to.equal(false);
        expect(game.at(id).y).to.be.below(y - 0.1);
    });

    test('spawns share a pool by mesh, materials and settings, unless told otherwise', (game) => {
        const { instances } = game, mesh = boxMesh(game.app), materials = [new pc.StandardMaterial()];
        const actor = game.addActor(), pools = [];
        const ids = [
            { mesh, materials },
            { mesh, materials: [...materials] },
            { mesh, materials, pool: 'new' },
            { mesh, materials: [new pc.StandardMaterial()] },
            { mesh, materials, settings: { mass: 3 } },
            { pool: actor }
        ].map((options, i) => {
            const id = instances.spawn({ ...options, position: v3(i * 2, 1, 0) });
            pools.push(game.stats.pools);
            return id;
        });
        expect(pools).to.deep.equal([2, 2, 3, 4, 5, 5]);
        expect([instances.getMass(ids[4]), instances.getOwner(ids[0]), instances.getOwner(ids[5])]).to.deep.equal([
            3,
            null,
            actor
        ]);
        game.frames();
        for (const id of ids) instances.remove(id);
        game.frames();
        expect(game.stats).to.include({ pools: 1, batches: 0 });
        expect(mesh.vertexBuffer, 'the game\'s own mesh').to.not.equal(null);
    });

    test('a batch takes every column', (game) => {
        const { instances } = game;
        const [, id] = instances.spawnBatch({
            mesh: boxMesh(game.app),
            positions: new Float32Array([0, 1, 0, 5, 6, 7]),
            rotations: [0, 0, 0, 1, 0, 2, 0, 0],
            scales: [1, 1, 1, 1, -2, 3],
            linearVelocities: [0, 0, 0, 1, 2, 3],
            angularVelocities: [0, 0, 0, 4, 5, 6],
            colors: [1, 1, 1, 1, 1, 0, 0, 1],
            userValues: new Uint16Array([7, 8]),
            lifetime: 9
        });
        const read = ['Position', 'Rotation', 'Scale', 'LinearVelocity', 'AngularVelocity', 'Color'].map(name =>
            instances[`get${name}`](id).toArray()
        );
        expect(read).to.deep.equal([[5, 6, 7], [0, 1, 0, 0], [1, -2, 3], [1, 2, 3], [4, 5, 6], [1, 0, 0, 1]]);
        expect([instances.getUserValue(id), instances.getLifetime(id)]).to.deep.equal([8, 9]);
    });
});
