import { expect } from 'chai';
import * as pc from 'playcanvas';
import { STORE_WHEN_SLOW, describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';
import { addBody } from '../support/headless-app.mjs';
import { GROUNDS, boxMesh, renderAsset, rockMesh, verticesOf } from '../support/meshes.mjs';
import { burst, countCloseBoxes } from '../support/scenes.mjs';

/** Spends the whole budget of bodies, and returns a function that frees it. */
function takeEveryBody(game) {
    game.sim.configureBudgets({ maxBodies: 1 });
    game.addActor({ gravity: false }, { type: 'cone' }).spawn({ position: v3(0, 500, 0) });
    game.frames();
    return () => game.sim.configureBudgets({ maxBodies: 0 });
}

function throwPieces(actor, count, { speed = 1, height = 1 } = {}) {
    const { positions, rotations, velocities, angularVelocities } = burst(count);
    return [...actor.spawnBatch({
        positions: positions.map(value => value * height), rotations, angularVelocities,
        linearVelocities: velocities.map(value => value * speed)
    })];
}

describeOnEachBackend('ballistic flight', () => {
    const test = useGame();

    for (const hz of [30, 60, 144]) {
        test(`starts at once, and follows the same parabola at ${hz} Hz`, (game) => {
            takeEveryBody(game);
            const id = game
                .addActor()
                .spawn({ position: v3(0, 1, 0), linearVelocity: v3(3, 10, 0), angularVelocity: v3(0, 2, 0) });
            game.frames(1, 1 / hz);
            expect(game.at(id).x).to.be.closeTo(3 / hz, 1e-6);
            game.frames(hz - 1, 1 / hz);
            expect(game.at(id).distance(v3(3, 11 - 9.81 / 2, 0))).to.be.below(1e-3);
            expect(game.instances.getRotation(id).y).to.be.closeTo(Math.sin(1), 1e-3);
            expect([game.state(id), game.stats.flying]).to.deep.equal(['pending', 1]);
        });

        test(`hands over to a body without a jump at ${hz} Hz`, (game) => {
            const free = takeEveryBody(game);
            const id = game
                .addActor()
                .spawn({ position: v3(0, 50, 0), linearVelocity: v3(20, 0, 0), angularVelocity: v3(0, 3, 0) });
            for (let frame = 1; frame <= hz; frame++) {
                if (frame === Math.round(hz / 3)) free();
                game.frames(1, 1 / hz);
                expect(game.at(id).x).to.be.closeTo(20 * frame / hz, 1e-3);
                expect(game.at(id).y).to.be.closeTo(50 - 9.81 / 2 * (frame / hz) ** 2, 0.07);
                expect(game.instances.getRotation(id).y).to.be.closeTo(Math.sin(1.5 * frame / hz), 2e-3);
            }
            expect(game.state(id)).to.equal('dynamic');
        });
    }

    test('is damped as a body is', (game) => {
        const options = { position: v3(0, 100, 0), linearVelocity: v3(20, 0, 0) };
        const actor = game.addActor({ linearDamping: 0.6 }), body = actor.spawn(options);
        game.sim.configureBudgets({ maxBodies: 1 });
        const flyer = actor.spawn({ ...options, position: v3(0, 100, 5) });
        game.seconds(2);
        expect(game.at(flyer).distance(game.at(body).add(v3(0, 0, 5)))).to.be.below(0.4);
    });

    test('answers handles, pushes, lifetimes, events and queries as a body does', (game) => {
        takeEveryBody(game);
        const removed = game.record('instance:postremove'), actor = game.addActor({ mass: 2, gravity: false });
        const id = actor.spawn({ position: v3(0, 5, 0), linearVelocity: v3(4, 0, 0), lifetime: 1 });
        game.seconds(0.5);
        expect(game.queries.raycastFirst(v3(2, 9, 0), v3(2, 0, 0)).id).to.equal(id);
        game.instances.applyImpulse(id, v3(-8, 4, 0));
        game.seconds(0.5);
        expect(removed.map(([, reason, position]) => [reason, position.distance(v3(2, 6, 0)) < 1e-3])).to.deep.equal([
            ['expired', true]
        ]);
    });

    test('reports its impacts as a body does', (game) => {
        takeEveryBody(game);
        const impacts = game.record('instance:impact');
        const id = game.addActor({ mass: 2 }).spawn({ position: v3(3, 2, 0), linearVelocity: v3(0, -10, 0) });
        game.seconds(0.2);
        expect(impacts.map(([each, { entity, otherId }]) => [each, entity === game.floor, otherId])).to.deep.equal([
            [id, true, 0]
        ]);
        expect(impacts[0][1].point.distance(v3(3, 0, 0))).to.be.below(0.01);
        expect(impacts[0][1].impulse).to.be.within(20, 30);
    });

    test('casts rays for arcs, not for frames', (game) => {
        takeEveryBody(game);
        const { colliders } = game.sim.runtime.sharedBackend, { raycast } = colliders;
        let rays = 0;
        colliders.raycast = (...args) => ++rays && raycast.apply(colliders, args);
        throwPieces(game.addActor({}, { size: 0.2 }), 100, { height: 200 });
        game.seconds(2);
        expect(rays / 100).to.be.within(8, 10);
    });

    for (const type of ['box', 'mesh']) {
        test(`never gets out of a room with thin ${type} walls`, (game) => {
            takeEveryBody(game);
            for (const [position, half] of [
                [[3, 1.5, 0], [0.02, 2, 4]], [[-3, 1.5, 0], [0.02, 2, 4]], [[0, 1.5, 3], [4, 2, 0.02]],
                [[0, 1.5, -3], [4, 2, 0.02]], [[0, 3, 0], [4, 0.02, 4]]
            ]) {
                const mesh = boxMesh(game.app, half.map(value => -value), half);
                if (type === 'box') game.addBox(position, half);
                else {
                    addBody(game.app, { position, collision: { type, renderAsset: renderAsset(game.app, [mesh]).id } });
                }
            }
            const ids = throwPieces(game.addActor({ autoStop: STORE_WHEN_SLOW }, { size: 0.1 }), 600, { speed: 3 });
            const isOutside = ({ x, y, z }) => Math.max(Math.abs(x), Math.abs(z)) > 3 || y < 0 || y > 3;
            game.until(() => {
                expect(ids.filter(id => isOutside(game.at(id)))).to.deep.equal([]);
                return game.stats.flying === 0 && game.stats.states.stored > 0;
            });
            expect(game.stats.states.stored).to.equal(600);
        });
    }

    test('pieces that come down in one place make a heap', (game) => {
        takeEveryBody(game);
        const ids = throwPieces(game.addActor({ autoStop: STORE_WHEN_SLOW }, { size: 0.2 }), 500, { speed: 0.05 });
        game.until(() => game.stats.states.stored === 500);
        const points = ids.map(id => game.at(id));
        expect(countCloseBoxes(Float32Array.from(points.flatMap(point => point.toArray())), 0.17)).to.equal(0);
        expect(Math.max(...points.map(({ y }) => y))).to.be.within(0.3, 1.6);
    });

    test('pieces that fill a pit never jump, and keep out of its walls', (game) => {
        takeEveryBody(game);
        for (const [x, z] of [
            [1, 0],
            [-1, 0],
            [0, 1],
            [0, -1]
        ]) { game.addBox([x, 20, z], [x ? 0.1 : 1, 20, z ? 0.1 : 1]); }
        const actor = game.addActor({ autoStop: STORE_WHEN_SLOW }, { size: 0.3 });
        const ids = range(200).map(i =>
            actor.spawn({ position: v3(0, 2 + i * 0.02, 0), linearVelocity: v3(0, -1, 0) })
        );
        let points = ids.map(id => game.at(id));
        game.until(() => {
            const before = points;
            points = ids.map(id => game.at(id));
            expect(Math.max(...points.map((point, i) => point.distance(before[i])))).to.be.below(0.25);
            return game.stats.states.stored === 200;
        }, 40);
        expect(Math.max(...points.map(({ x, z }) => Math.max(Math.abs(x), Math.abs(z))))).to.be.below(0.85);
        expect(Math.max(...points.map(({ y }) => y))).to.be.below(4.5);
    });

    test('nothing is stored on a surface that goes while it settles', (game) => {
        takeEveryBody(game);
        const shelf = game.addBox([0, 3, 0], [40, 0.1, 5]),
            actor = game.addActor({ autoStop: STORE_WHEN_SLOW }, { size: 0.3 });
        const ids = range(30).map(i =>
            actor.spawn({ position: v3(i * 2 - 30, 3.3 + i * 0.02, 0), linearVelocity: v3(0, -1, 0) })
        );
        game.seconds(0.25);
        shelf.destroy();
        game.until(() => game.stats.states.stored === 30);
        expect(ids.filter(id => game.at(id).y > 0.2)).to.deep.equal([]);
    });

    test('with auto-stop off, what has landed waits for its body', (game) => {
        const free = takeEveryBody(game),
            id = game.addActor().spawn({ position: v3(0, 2, 0), linearVelocity: v3(1, 0, 0) });
        game.seconds(3);
        expect([game.state(id), game.stats.flying]).to.deep.equal(['pending', 0]);
        free();
        game.seconds(0.5);
        expect(game.state(id)).to.equal('dynamic');
        expect(game.at(id).y).to.be.closeTo(0.5, 0.005);
    });

    test('what is placed at rest holds still, and gets its body lowest first', (game) => {
        game.sim.configureBudgets({ maxBodyAddsPerFrame: 1 });
        const heights = [3, 0, 4, 1, 2],
            actor = game.addActor(),
            ids = heights.map(y => actor.spawn({ position: v3(0, y + 0.5, 0) }));
        for (let admitted = 1; admitted <= 5; admitted++) {
            game.frames();
            expect(ids.map(id => game.state(id) === 'dynamic')).to.deep.equal(heights.map(y => y < admitted));
            ids.forEach((id, i) => expect(game.at(id).y).to.be.closeTo(heights[i] + 0.5, 0.01));
        }
    });
});

for (const [name, ground] of Object.entries(GROUNDS)) {
    describeOnEachBackend(`ballistic flight over ${name}`, () => {
        const test = useGame({ floor: false });

        for (const shape of ['box', 'cylinder', 'convexHull']) {
            test(`a ${shape} that never gets a body bounces, lies flat and takes its stop action`, (game) => {
                ground.add(game);
                takeEveryBody(game);
                const mesh = {
                    box: boxMesh,
                    convexHull: rockMesh,
                    cylinder: app => pc.Mesh.fromGeometry(app.graphicsDevice, new pc.CylinderGeometry())
                }[shape](game.app);
                const actor = game.addActor({ shape, autoStop: STORE_WHEN_SLOW }, { meshes: [mesh], size: 0.2 });
                const ids = range(24).map(i =>
                    actor.spawn({
                        position: v3((i % 6) * 6 - 15, 8, Math.floor(i / 6) * 6 - 9),
                        linearVelocity: v3(1, -5, 0.5),
                        angularVelocity: v3(i, 3, 5)
                    })
                );
                const heightOf = point => point.y - ground.heightAt(point.x, point.z), bounced = new Set();
                game.until(() => {
                    for (const id of ids) {
                        expect(heightOf(game.at(id))).to.be.above(0);
                        if (game.instances.getLinearVelocity(id).y > 1) bounced.add(id);
                    }
                    return game.stats.states.stored === 24;
                }, 5);
                expect(bounced.size).to.equal(24);
                for (const matrix of game.drawn(game.batches().filter(batch => batch.mesh === mesh))) {
                    const vertices = verticesOf(mesh, matrix),
                        touching = vertices.filter(vertex => heightOf(vertex) < 0.02);
                    expect(Math.min(...vertices.map(heightOf))).to.be.closeTo(0, 0.015);
                    expect(
                        Math.max(...touching.map(vertex => vertex.distance(touching[0]))),
                        'a face, not a corner'
                    ).to.be.above(0.05);
                }
            });
        }
    });
}
