import { expect } from 'chai';
import { InstancedPhysicsActor, InstancedPhysicsSubsystem } from '../../../dist/instanced-physics.mjs';
import { countLiveObjects, heapTop } from '../../support/ammo-census.mjs';
import { loadFixedAmmo, loadWasmAmmo } from '../../support/ammo.mjs';
import { addEntity, addScript } from '../../support/destructibles.mjs';
import { leaveFree, useFixedHeap } from '../../support/full-heap.mjs';
import { Game, range, useGame, v3 } from '../../support/game.mjs';
import { addFloor, createHeadlessApp, runFrames } from '../../support/headless-app.mjs';
import { rockMesh } from '../../support/meshes.mjs';

const NO_BUDGETS = { maxBodyAddsPerFrame: 0, maxTasksPerFrame: 0, maxBodies: 0, maxSolidBodies: 0 };
const MEGABYTES_FREE = 10;
const UNDER_TRIGGERS = lattice(1500, 39, 1.5, 0.25);

function addTriggers(app) {
    const components = { collision: { halfExtents: v3(80, 5, 80) } };
    for (let i = 0; i < 10; i++) addEntity(app, { type: null, components });
}

function lattice(count, side, spacing, bottom) {
    const offset = n => (n - (side - 1) / 2) * spacing;
    return range(count).flatMap(i => [
        offset(i % side), bottom + Math.floor(i / side / side) * spacing, offset(Math.floor(i / side) % side)
    ]);
}

for (const [build, loadAmmo] of [['WebAssembly', loadWasmAmmo], ['fixed-heap', loadFixedAmmo]]) {
    describe(`leaks on the ${build} Ammo`, () => {
        const test = useGame({ loadAmmo });

        test('40 rounds of 200 bodies leave no object behind, and the heap flat', (game) => {
            const { Ammo } = globalThis, census = countLiveObjects(Ammo), positions = lattice(200, 15, 2, 0.5);
            game.sim.configureBudgets({ maxBodyAddsPerFrame: 0 });
            const actor = game.addActor(), tops = [];
            for (let round = 0; round < 40; round++) {
                const ids = actor.spawnBatch({ positions });
                game.frames();
                expect(census.live).to.be.above(200);
                for (const id of ids) game.instances.remove(id);
                game.until(() => game.stats.retiredBodies === 0, 0.1);
                expect(census.live).to.equal(0);
                tops.push(heapTop(Ammo));
            }
            expect(Math.max(...tops) - tops[0]).to.be.below(20 * 1024);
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

// An abort throws out of the frame, so these tests fail by themselves if the heap runs out. The game has taken most of
// the heap, so that a few bodies are as dangerous as many would be in all 64 MB.
describe('a fixed heap with 10 MB free does not run out with', () => {
    const testOnFixedHeap = useFixedHeap();
    const test = (title, body) => testOnFixedHeap(title, (game) => {
        leaveFree(MEGABYTES_FREE);
        game.sim.configureBudgets(NO_BUDGETS);
        body(game);
    });
    const spawn = (game, positions, options) => game.addActor({}, { size: 0.5 }).spawnBatch({ positions, ...options });

    test('1,200 boxes dropped into one pit', (game) => {
        for (const [x, z] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
            game.addBox([x * 3.55, 20, z * 3.55], [x ? 1 : 5, 20, z ? 1 : 5]);
        }
        spawn(game, lattice(1200, 10, 0.505, 0.3));
        game.frames(30);
        const { instances, states, totals, queues } = game.stats;
        expect(instances).to.equal(1200);
        expect(states.dynamic).to.be.above(140);
        expect(totals.heapDenials).to.be.above(0);
        expect(queues.admission).to.equal(1200 - states.dynamic);
    });

    test('300 at one point, with no add budget', (game) => {
        spawn(game, range(300).flatMap(() => [0, 3, 0]));
        game.frames();
        expect(game.stats.states).to.include({ dynamic: 1, pending: 299 });
        expect(game.stats.queues.blocked).to.be.above(0);
        game.until(() => game.stats.states.dynamic > 3, 3);
    });

    test('9,000 lying apart, with no limit on bodies', (game) => {
        spawn(game, lattice(9000, 100, 1.5, 0.25));
        game.frames(4);
        expect(game.stats.bodies).to.be.within(2400, 5500);
    });

    test('600 teleported to one point, static ones too', (game) => {
        const positions = lattice(600, 50, 2, 0.25);
        const ids = [
            ...spawn(game, positions.slice(0, 900)), ...spawn(game, positions.slice(900), { simulate: false })
        ];
        game.frames();
        for (const id of ids) game.instances.teleport(id, v3(0, 5, 0));
        game.frames(5);
        expect(game.stats.bodies).to.be.within(1, 20);
    });

    test('700 that all rush at one point', (game) => {
        const ids = game.addActor({ gravity: false, ccd: { mode: 'off' } }, { size: 0.1 })
            .spawnBatch({ positions: lattice(700, 9, 1, 20) });
        game.frames(2);
        for (const id of ids) game.instances.setLinearVelocity(id, v3(0, 24, 0).sub(game.at(id)).mulScalar(20));
        game.frames(10);
        expect(game.stats.totals.bodiesShed).to.be.above(0);
    });

    test('a violent blast in a tight pile', (game) => {
        spawn(game, lattice(700, 9, 0.52, 0.25));
        game.frames(6);
        expect(game.instances.applyRadialImpulse(v3(0, 0, 0), 20, 200, { velocityChange: true })).to.equal(700);
        game.frames(6);
        expect(game.stats.instances).to.equal(700);
    });

    test('a heap of 1,300 that starts asleep, and is woken', (game) => {
        const ids = spawn(game, lattice(1300, 11, 0.505, 0.25));
        for (const id of ids) game.instances.sleep(id);
        game.frames(10);
        expect(game.stats.awake).to.equal(0);
        game.instances.wake(ids.find(id => game.state(id) === 'dynamic'));
        game.frames(4);
        expect(game.stats.awake).to.be.above(140);
    });

    for (const [how, y] of [['lies on the floor', 0.25], ['lands', 0.7]]) {
        test(`one island of 4,500 that do not touch, and that ${how}`, (game) => {
            // Rows that are 2 cm apart within themselves, joined at one end.
            spawn(game, range(22).flatMap(row => [
                ...range(204).flatMap(i => [i * 0.52 - 50, y, row * 1.04]), -50, y, row * 1.04 + 0.52
            ]));
            game.seconds(y / 2);
            expect(game.stats.bodies).to.be.above(600);
        });
    }

    test('a ball that comes near 1,000 stored in one place', (game) => {
        game.addActor().spawnBatch({ positions: range(1000).flatMap(() => [0, 0.5, 0]), stored: true });
        const ball = game.addBall([0, 1.4, 0], 0.3);
        game.seconds(0.4);
        expect(ball.getPosition().y).to.be.closeTo(1.3, 0.02);
        expect(game.stats.solidBodies).to.be.below(10);
    });

    for (const when of ['before', 'after']) {
        test(`ten large triggers that come ${when} 1,500 bodies`, (game) => {
            if (when === 'after') spawn(game, UNDER_TRIGGERS);
            game.frames(2);
            addTriggers(game.app);
            if (when === 'before') spawn(game, UNDER_TRIGGERS);
            game.frames(4);
            expect(game.stats.bodies).to.be.within(150, 1100);
        });
    }

    testOnFixedHeap.withOwnGames('ten large triggers that were there before the plugin', () => {
        const app = createHeadlessApp();
        leaveFree(MEGABYTES_FREE);
        addTriggers(app);
        const actor = addScript(addEntity(app, { scale: [0.5, 0.5, 0.5] }), InstancedPhysicsActor);
        const sim = InstancedPhysicsSubsystem.get(app);
        sim.configureBudgets(NO_BUDGETS);
        actor.spawnBatch({ positions: UNDER_TRIGGERS });
        runFrames(app, 4);
        expect(sim.getStats().bodies).to.be.within(150, 1100);
        app.destroy();
    });
});
