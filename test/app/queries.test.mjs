import { expect } from 'chai';
import * as pc from 'playcanvas';
import { range, useGame, v3 } from '../support/game.mjs';
import { pyramidMesh } from '../support/meshes.mjs';
import { rest } from '../support/scenes.mjs';

describe('queries', () => {
    const test = useGame();

    /** One instance in each state, along X. */
    function lineUp(game) {
        const actor = game.addActor({ gravity: false });
        const spawn = (x, options) => actor.spawn({ position: v3(x, 5, 0), ...options });
        const ids = {
            dynamic: spawn(0),
            disabled: spawn(3, { simulate: false }),
            frozen: spawn(6),
            stored: spawn(9, { stored: true })
        };
        game.instances.freeze(ids.frozen);
        game.frames();
        return { ...ids, pending: spawn(12) };
    }

    test('find instances in every state, and filter by state', (game) => {
        const { queries } = game, start = v3(-5, 5, 0), end = v3(15, 5, 0);
        for (const [state, id] of Object.entries(lineUp(game))) {
            const { x } = game.at(id), options = { states: [state] };
            expect(game.state(id)).to.equal(state);
            expect(queries.raycastFirst(v3(x, 9, 0), v3(x, 0, 0)).id).to.equal(id);
            expect(queries.raycastFirst(start, end, options).id).to.equal(id);
            expect(queries.sweepSphere(start, end, 0.2, options).id).to.equal(id);
            expect(queries.overlapSphere(start, 50, options)).to.deep.equal([id]);
            expect(queries.findNearest(start, options)).to.equal(id);
        }
    });

    test('filter by actor and by handles to ignore', (game) => {
        const { queries } = game,
            ids = lineUp(game),
            actor = game.addActor(),
            far = actor.spawn({ position: v3(40, 5, 0) });
        expect(queries.raycastFirst(v3(-5, 5, 0), v3(50, 5, 0), { actor }).id).to.equal(far);
        expect(queries.findNearest(v3(), { ignore: [ids.dynamic, ids.disabled] })).to.equal(ids.frozen);
        expect(queries.findNearest(v3(), { actor, maxDistance: 30 })).to.equal(0);
        actor.enabled = false;
        expect(queries.overlapSphere(v3(), 100, { actor })).to.deep.equal([]);
    });

    test('report the point, the normal and the fraction', (game) => {
        game.addActor().spawn({
            position: v3(0, 5, 0),
            scale: v3(4, 1, 1),
            rotation: new pc.Quat().setFromEulerAngles(0, 0, 90)
        });
        for (const [radius, fraction] of [[0, 0.3], [1, 0.2]]) {
            const { point, normal, hitFraction } = game.queries.sweepSphere(v3(0, 10, 0), v3(), radius);
            expect(point.distance(v3(0, 7, 0)) + normal.distance(pc.Vec3.UP)).to.be.below(1e-4);
            expect(hitFraction).to.be.closeTo(fraction, 1e-5);
        }
        expect(game.queries.raycastFirst(v3(0, 5, 0), v3(9, 5, 0)), 'from inside').to.equal(null);
    });

    for (const [shape, type] of [
        ['sphere', 'sphere'],
        ['capsule', 'capsule'],
        ['cylinder', 'cylinder'],
        ['convexHull'],
        ['triangleMesh']
    ]) {
        test(`test a ${shape} by its real shape, as Bullet does`, (game) => {
            const actor = game.addActor(
                { shape, simulate: false },
                type ? { type } : { meshes: [pyramidMesh(game.app)] }
            );
            actor.spawn({
                position: v3(0, 5, 0),
                scale: v3(-2, 2, 2),
                rotation: new pc.Quat().setFromEulerAngles(30, 40, 50)
            });
            game.frames();
            const outcomes = range(400).map((i) => {
                const [start, end] = [9, -9].map(z => v3((i % 20) * 0.25 - 2.4, Math.floor(i / 20) * 0.25 + 2.6, z));
                const ours = game.queries.raycastFirst(start, end),
                    bullets = game.physics.raycastFirst(start, end);
                if (ours && bullets) return ours.point.distance(bullets.point) < 0.08 ? 'hit' : 'differs';
                return ours || bullets ? 'differs' : 'miss';
            });
            const count = outcome => outcomes.filter(each => each === outcome).length;
            expect(count('hit')).to.be.above(25);
            // Bullet's rays are a centimetre thick, which decides the ones that graze.
            expect(count('differs')).to.be.below(6);
        });
    }

    test('overlap and nearest go by surfaces, not centres', (game) => {
        const actor = game.addActor(), plank = actor.spawn({ position: v3(0, 5, 0), scale: v3(20, 0.1, 0.1) });
        const cube = actor.spawn({ position: v3(9, 8, 0) });
        expect(game.queries.overlapSphere(v3(9, 5.5, 0), 0.5)).to.deep.equal([plank]);
        expect(game.queries.overlapSphere(v3(0, 5.6, 0), 0.5)).to.deep.equal([]);
        expect([6, 6.5].map(y => game.queries.findNearest(v3(9, y, 0)))).to.deep.equal([plank, cube]);
    });

    test('look at few of 50,000 instances', (game) => {
        const { positions, rotations } = rest(50000);
        game.addActor({}, { size: 0.5 }).spawnBatch({ positions, rotations, stored: true });
        const { queries } = game, { table } = game.sim.runtime.world;
        queries.findNearest(v3());
        let reads = 0;
        table.radius = new Proxy(table.radius, { get: (radii, slot) => ++reads && radii[slot] });
        expect(queries.raycastFirst(v3(0.75, 50, 0.75), v3(0.75, -1, 0.75))).to.not.equal(null);
        expect(queries.sweepSphere(v3(-900, 0.25, 0), v3(900, 0.25, 0), 1)).to.not.equal(null);
        expect(queries.overlapSphere(v3(), 3)).to.not.deep.equal([]);
        expect(queries.findNearest(v3(5000, 0, 0))).to.not.equal(0);
        expect(reads).to.be.within(10, 3000);
    });

    test('draw themselves, in more or less detail, for as long as asked', (game) => {
        game.addActor().spawn({ stored: true });
        const { app, queries } = game, start = v3(0, 5, 0), end = v3(0, -5, 0);
        let drawn = 0;
        app.scene.immediate.getBatch = () => ({ addLinesArrays: positions => (drawn += positions.length) });
        const drawnIn = (frames) => {
            game.frames(frames - 1);
            drawn = 0;
            game.frames();
            return drawn;
        };
        for (const query of [
            options => queries.raycastFirst(start, end, options),
            options => queries.sweepSphere(start, end, 1, options),
            options => queries.overlapSphere(start, 5, options),
            options => queries.findNearest(start, options)
        ]) {
            const [none, basic, detailed] = ['none', 'basic', 'detailed'].map(debug => query({ debug }) && drawnIn(1));
            expect([none, basic > 0, detailed > basic, drawnIn(1)]).to.deep.equal([0, true, true, 0]);
            query({ debug: 'basic', debugDuration: 0.5 });
            expect([drawnIn(28), drawnIn(4)]).to.deep.equal([basic, 0]);
        }
    });
});
