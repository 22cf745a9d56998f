import { expect } from 'chai';
import * as pc from 'playcanvas';
import { STORE_WHEN_SLOW, range, useGame, v3 } from '../support/game.mjs';
import { duringStep } from '../support/engine.mjs';
import { addBody } from '../support/headless-app.mjs';
import { GROUNDS, boxMesh, renderAsset, rockMesh, verticesOf } from '../support/meshes.mjs';
import { burst, countCloseBoxes, rest } from '../support/scenes.mjs';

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

describe('an instance that waits for an Ammo body', () => {
    const test = useGame();

    for (const hz of [30, 60, 144]) {
        const thrown = z => ({ position: v3(0, 50, z), linearVelocity: v3(20, 5, 0), angularVelocity: v3(0, 3, 0) });

        /** Runs a second, in which a guest must keep level with an instance that has had a body all along. */
        function flyBeside(game, body, guest, onFrame) {
            for (let frame = 1; frame <= hz; frame++) {
                onFrame(frame);
                game.frames(1, 1 / hz);
                const [ours, theirs] = [guest, body].map(id => game.at(id));
                expect(ours.x).to.be.closeTo(theirs.x, 2e-3);
                expect(ours.y).to.be.closeTo(theirs.y, 4e-3);
                expect(game.instances.getRotation(guest).y).to.be.closeTo(game.instances.getRotation(body).y, 2e-3);
            }
            expect(game.at(guest).x).to.be.closeTo(20, 0.4);
        }

        test(`starts at once, and flies as a body does at ${hz} Hz`, (game) => {
            game.sim.configureBudgets({ maxBodies: 1 });
            const actor = game.addActor(), ids = [0, 5].map(z => actor.spawn(thrown(z)));
            flyBeside(game, ...ids, () => {});
            expect([...ids.map(id => game.state(id)), game.stats.flying]).to.deep.equal(['dynamic', 'pending', 1]);
        });

        test(`is handed over without a jump at ${hz} Hz`, (game) => {
            game.sim.configureBudgets({ maxBodies: 1 });
            const actor = game.addActor(), ids = [0, 5].map(z => actor.spawn(thrown(z)));
            flyBeside(game, ...ids, (frame) => {
                if (frame === hz / 3) game.sim.configureBudgets({ maxBodies: 0 });
            });
            expect([game.state(ids[1]), game.stats.flying]).to.deep.equal(['dynamic', 0]);
        });

        test(`loses its body to the time budget, and gets it back, without a jump at ${hz} Hz`, (game) => {
            let now = 0, stepMs = 50;
            game.sim.clock = () => now;
            duringStep(game, () => (now += stepMs));
            const actor = game.addActor({ gravity: false }), ids = range(40).map(i => actor.spawn(thrown(i * 2)));
            game.frames(5, 1 / hz);
            game.sim.configureBudgets({ frameBudgetMs: 5 });
            const flying = range(hz).map((frame) => {
                if (frame === hz / 2) game.sim.configureBudgets({ frameBudgetMs: stepMs = 0 });
                const before = ids.map(id => game.at(id).x);
                game.frames(1, 1 / hz);
                ids.forEach((id, i) => expect(game.at(id).x - before[i]).to.be.closeTo(20 / hz, 2e-3));
                return game.stats.flying;
            });
            expect([Math.max(...flying), flying.at(-1)]).to.deep.equal([24, 0]);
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
        expect(removed.map(([, reason]) => reason)).to.deep.equal(['expired']);
        // Like a body, it is drawn a step late.
        expect(removed[0][2].distance(v3(2, 6 - 2 / 60, 0))).to.be.below(1e-3);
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

    for (const [name, columns, rows] of [['wall', 40, 8], ['row of stacks', 30, 10]]) {
        test(`a ${name} that gets its bodies over several frames stays standing`, (game) => {
            const isWall = name === 'wall', places = range(columns * rows).map((i) => {
                const row = Math.floor(i / columns), x = i % columns * (isWall ? 1.02 : 2);
                return v3(isWall ? x + row % 2 * 0.25 : x, 0.25 + row * 0.5, 0);
            }).reverse();
            const actor = game.addActor({ mass: 2 }), ids = places.map(position =>
                actor.spawn({ position, scale: v3(1, 0.5, 1) }));
            game.frames();
            expect(game.stats.states).to.include({ dynamic: 64 });
            game.seconds(2);
            expect(game.stats.states).to.include({ dynamic: ids.length });
            // Bullet lets such stacks lean by 14 cm even when they get all their bodies at once.
            expect(Math.max(...ids.map((id, i) => game.at(id).distance(places[i])))).to.be.below(isWall ? 0.05 : 0.15);
        });
    }

    test('does not hang in the air while sleepers keep every body', (game) => {
        game.sim.configureBudgets({ maxBodies: 164 });
        const actor = game.addActor({}, { size: 0.5 }), { positions } = rest(180);
        for (let i = 164; i < 180; i++) positions[i * 3 + 1] = 5;
        const ids = actor.spawnBatch({ positions });
        game.seconds(3);
        expect(game.stats.states).to.include({ dynamic: 164, pending: 16 });
        for (const id of ids) expect(game.at(id).y).to.be.closeTo(0.25, 0.01);
    });

    test('lands on an instance that has a body, and falls when that is pushed away', (game) => {
        game.sim.configureBudgets({ maxBodies: 1 });
        const actor = game.addActor({ friction: 1 });
        const [lower, upper] = [0.5, 3].map(y => actor.spawn({ position: v3(0, y, 0) }));
        game.seconds(1.5);
        expect([game.state(lower), game.state(upper)]).to.deep.equal(['dynamic', 'pending']);
        expect(game.at(upper).y).to.be.closeTo(1.5, 0.02);
        game.instances.setLinearVelocity(lower, v3(30, 0, 0));
        game.seconds(1);
        expect(game.at(upper).y).to.be.below(0.8);
    });
});

for (const [name, ground] of Object.entries(GROUNDS)) {
    describe(`an instance that waits for an Ammo body over ${name}`, () => {
        const test = useGame({ floor: false });

        for (const shape of ['box', 'cylinder', 'convexHull']) {
            test(`a ${shape} that never gets a body lands, lies flat and takes its stop action`, (game) => {
                ground.add(game);
                takeEveryBody(game);
                const mesh = {
                    box: boxMesh,
                    convexHull: rockMesh,
                    cylinder: app => pc.Mesh.fromGeometry(app.graphicsDevice, new pc.CylinderGeometry())
                }[shape](game.app);
                // A cylinder would roll on for ever.
                const rollingFriction = shape === 'cylinder' ? 0.3 : 0;
                const actor = game.addActor(
                    { shape, rollingFriction, autoStop: STORE_WHEN_SLOW }, { meshes: [mesh], size: 0.2 });
                const ids = range(24).map(i =>
                    actor.spawn({
                        position: v3((i % 6) * 6 - 15, 8, Math.floor(i / 6) * 6 - 9),
                        linearVelocity: v3(1, -5, 0.5),
                        angularVelocity: v3(i, 3, 5)
                    })
                );
                const heightOf = point => point.y - ground.heightAt(point.x, point.z);
                game.until(() => {
                    for (const id of ids) expect(heightOf(game.at(id))).to.be.above(0);
                    return game.stats.states.stored === 24;
                }, 5);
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
