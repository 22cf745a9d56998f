import { expect } from 'chai';
import { InstancedPhysicsActor, InstancedPhysicsSubsystem } from '../../../dist/instanced-physics.mjs';
import { countLiveObjects, heapTop } from '../../support/ammo-census.mjs';
import { loadFixedAmmo, loadWasmAmmo } from '../../support/ammo.mjs';
import { addEntity, addScript } from '../../support/destructibles.mjs';
import { Game, range, useGame, v3 } from '../../support/game.mjs';
import { addFloor, createHeadlessApp, runFrames } from '../../support/headless-app.mjs';
import { rockMesh } from '../../support/meshes.mjs';
import { slow } from '../../support/slow.mjs';

const NO_BUDGETS = { maxBodyAddsPerFrame: 0, maxTasksPerFrame: 0, maxBodies: 0, maxSolidBodies: 0 };

function lattice(count, side, spacing, bottom) {
    const offset = n => (n - (side - 1) / 2) * spacing;
    return range(count).flatMap(i => [
        offset(i % side), bottom + Math.floor(i / side / side) * spacing, offset(Math.floor(i / side) % side)
    ]);
}

for (const [build, loadAmmo] of [['WebAssembly', loadWasmAmmo], ['fixed-heap', loadFixedAmmo]]) {
    describe(`leaks on the ${build} Ammo`, () => {
        const test = useGame({ loadAmmo });

        const title = '200 rounds of 500 bodies leave no object behind, and the heap flat';
        test(slow(title, build === 'fixed-heap'), (game) => {
            const { Ammo } = globalThis, census = countLiveObjects(Ammo), positions = lattice(500, 25, 2, 0.5);
            game.sim.configureBudgets({ maxBodyAddsPerFrame: 0 });
            const actor = game.addActor(), tops = [];
            for (let round = 0; round < 200; round++) {
                const ids = actor.spawnBatch({ positions });
                game.frames();
                expect(census.live).to.be.above(500);
                for (const id of ids) game.instances.remove(id);
                game.until(() => game.stats.retiredBodies === 0, 0.1);
                expect(census.live).to.equal(0);
                tops.push(heapTop(Ammo));
            }
            expect(Math.max(...tops) - tops[0]).to.be.below(256 * 1024);
        });

        test.withOwnGames('an app that is destroyed leaves no object behind', () => {
            const census = countLiveObjects(globalThis.Ammo), plain = createHeadlessApp();
            addFloor(plain);
            plain.destroy();
            const enginesOwn = census.live, other = new Game();
            other.addActor({}, { meshes: [rockMesh(other.app)] }).spawnBatch({ positions: lattice(50, 5, 2, 1) });
            other.addActor({ shape: 'triangleMesh', simulate: false }).spawn({ position: v3(20, 0, 0) });
            other.seconds(0.5);
            expect(census.live).to.be.above(50);
            other.destroy();
            expect(census.live).to.equal(enginesOwn * 2);
        });
    });
}

// An abort throws out of the frame, so these tests fail by themselves if the heap runs out.
describe('a 64 MB Ammo does not run out of heap with', () => {
    const test = useGame({ loadAmmo: loadFixedAmmo });

    test(slow('5,000 boxes dropped into one pit'), (game) => {
        game.sim.configureBudgets(NO_BUDGETS);
        for (const [x, z] of [
            [1, 0],
            [-1, 0],
            [0, 1],
            [0, -1]
        ]) { game.addBox([x * 5.3, 20, z * 5.3], [x ? 1 : 7, 20, z ? 1 : 7]); }
        game.addActor({}, { size: 0.5 }).spawnBatch({ positions: lattice(5000, 17, 0.505, 0.3) });
        game.frames(45);
        const { instances, states, totals, queues } = game.stats;
        expect(instances).to.equal(5000);
        expect(states.dynamic).to.be.above(1000);
        expect(totals.heapDenials).to.be.above(0);
        expect(queues.admission).to.equal(5000 - states.dynamic);
    });

    test('1,000 at one point, with no add budget', (game) => {
        game.sim.configureBudgets(NO_BUDGETS);
        game.addActor({}, { size: 0.5 }).spawnBatch({ positions: range(1000).flatMap(() => [0, 3, 0]) });
        game.frames();
        expect(game.stats.states).to.include({ dynamic: 1, pending: 999 });
        expect(game.stats.queues.blocked).to.be.above(0);
        game.seconds(3);
        expect(game.stats.states.dynamic).to.be.above(3);
    });

    test(slow('60,000 lying apart, with no limit on bodies'), (game) => {
        game.sim.configureBudgets(NO_BUDGETS);
        game.addActor({}, { size: 0.5 }).spawnBatch({ positions: lattice(60000, 250, 1.5, 0.25) });
        game.frames(4);
        expect(game.stats.bodies).to.be.within(16384, 37000);
    });

    test(slow('2,000 teleported to one point, static ones too'), (game) => {
        game.sim.configureBudgets(NO_BUDGETS);
        const actor = game.addActor({}, { size: 0.5 }), positions = lattice(2000, 50, 2, 0.25);
        const ids = [
            ...actor.spawnBatch({ positions: positions.slice(0, 3000) }),
            ...actor.spawnBatch({ positions: positions.slice(3000), simulate: false })
        ];
        game.frames();
        for (const id of ids) game.instances.teleport(id, v3(0, 5, 0));
        game.frames(5);
        expect(game.stats.bodies).to.be.within(1, 20);
    });

    test(slow('3,000 that all rush at one point'), (game) => {
        game.sim.configureBudgets(NO_BUDGETS);
        const ids = game.addActor({ gravity: false, ccd: { mode: 'off' } }, { size: 0.1 })
            .spawnBatch({ positions: lattice(3000, 15, 1, 20) });
        game.frames(2);
        for (const id of ids) game.instances.setLinearVelocity(id, v3(0, 26, 0).sub(game.at(id)).mulScalar(20));
        game.frames(10);
        expect(game.stats.totals.bodiesShed).to.be.above(0);
    });

    test(slow('a violent blast in a tight pile'), (game) => {
        game.sim.configureBudgets(NO_BUDGETS);
        game.addActor({}, { size: 0.5 }).spawnBatch({ positions: lattice(2000, 14, 0.52, 0.25) });
        game.frames(10);
        expect(game.instances.applyRadialImpulse(v3(0, 0, 0), 20, 200, { velocityChange: true })).to.equal(2000);
        game.frames(10);
        expect(game.stats.instances).to.equal(2000);
    });

    test(slow('a heap of 8,000 that starts asleep, and is woken'), (game) => {
        game.sim.configureBudgets(NO_BUDGETS);
        const ids = game.addActor({}, { size: 0.5 }).spawnBatch({ positions: lattice(8000, 20, 0.505, 0.25) });
        for (const id of ids) game.instances.sleep(id);
        game.frames(10);
        expect(game.stats.awake).to.equal(0);
        game.instances.wake(ids.find(id => game.state(id) === 'dynamic'));
        game.frames(4);
        expect(game.stats.awake).to.be.above(1000);
    });

    for (const [how, y] of [['lies on the floor', 0.25], ['lands', 1.5]]) {
        test(slow(`one island of 30,000 that do not touch, and that ${how}`), (game) => {
            game.sim.configureBudgets(NO_BUDGETS);
            // Rows that are 2 cm apart within themselves, joined at one end.
            const positions = range(60).flatMap(row => [
                ...range(500).flatMap(i => [i * 0.52 - 130, y, row * 1.04]), -130, y, row * 1.04 + 0.52
            ]);
            game.addActor({}, { size: 0.5 }).spawnBatch({ positions });
            game.seconds(y / 2);
            expect(game.stats.bodies).to.be.above(5000);
        });
    }

    test(slow('a ball that comes near 3,000 stored in one place'), (game) => {
        game.sim.configureBudgets(NO_BUDGETS);
        game.addActor().spawnBatch({ positions: range(3000).flatMap(() => [0, 0.5, 0]), stored: true });
        const ball = game.addBall([0, 1.6, 0], 0.3);
        game.seconds(1);
        expect(ball.getPosition().y).to.be.closeTo(1.3, 0.02);
        expect(game.stats.solidBodies).to.be.below(10);
    });

    test(slow('a game that has taken most of the heap itself'), (game) => {
        globalThis.Ammo._malloc(48 << 20);
        game.sim.configureBudgets(NO_BUDGETS);
        game.addActor({}, { size: 0.5 }).spawnBatch({ positions: lattice(16000, 130, 1.5, 0.25) });
        game.frames(4);
        expect(game.stats.bodies).to.be.within(1000, 10000);
    });

    for (const when of ['before', 'after']) {
        test(slow(`ten large triggers that come ${when} 8,000 bodies`), (game) => {
            game.sim.configureBudgets(NO_BUDGETS);
            const spawn = () =>
                game.addActor({}, { size: 0.5 }).spawnBatch({ positions: lattice(8000, 90, 1.5, 0.25) });
            if (when === 'after') spawn();
            game.frames(2);
            for (let i = 0; i < 10; i++) {
                addEntity(game.app, { type: null, components: { collision: { halfExtents: v3(80, 5, 80) } } });
            }
            if (when === 'before') spawn();
            game.frames(4);
            expect(game.stats.bodies).to.be.within(1000, 7000);
        });
    }

    test.withOwnGames(slow('ten large triggers that were there before the plugin'), () => {
        const app = createHeadlessApp(), collision = { type: 'box', halfExtents: v3(80, 5, 80) };
        for (let i = 0; i < 10; i++) addEntity(app, { type: null, components: { collision } });
        const actor = addScript(addEntity(app, { scale: [0.5, 0.5, 0.5] }), InstancedPhysicsActor);
        const sim = InstancedPhysicsSubsystem.get(app);
        sim.configureBudgets(NO_BUDGETS);
        actor.spawnBatch({ positions: lattice(8000, 90, 1.5, 0.25) });
        runFrames(app, 4);
        expect(sim.getStats().bodies).to.be.within(1000, 7000);
        app.destroy();
    });
});
