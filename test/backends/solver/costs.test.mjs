import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { DestructibleComponent } from '../../../dist/instanced-physics.mjs';
import { addEntity, addPrepared, addScript } from '../../support/destructibles.mjs';
import { STORE_WHEN_SLOW, describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { GROUNDS, rockMesh } from '../../support/meshes.mjs';
import { field } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';
import { backendOf, countCalls, groupOf } from '../../support/solver.mjs';

describeOnSolver('the solver\'s costs', () => {
    const test = useGame();

    test('sleepers cost no step and no upload', (game) => {
        game.addActor({}, { size: 0.5 }).spawnBatch({ positions: field(300).positions });
        game.seconds(3);
        game.sim.resetStats();
        const runs = countCalls(backendOf(game).commands, 'take');
        game.frames(30);
        expect([game.stats.states.dynamic, runs.count, game.stats.uploadedBytes]).to.deep.equal([300, 0, 0]);
    });

    test('2,000 that all rush at one point do not all become pairs', (game) => {
        const positions = range(2000).flatMap(i => [i % 13 - 6, 20 + Math.floor(i / 169), Math.floor(i / 13) % 13 - 6]);
        const ids = game.addActor({ gravity: false }, { size: 0.1 }).spawnBatch({ positions });
        game.frames(2);
        for (const id of ids) game.instances.setLinearVelocity(id, v3(0, 26, 0).sub(game.at(id)).mulScalar(20));
        game.frames(6);
        expect(backendOf(game).bytes).to.be.below(150e6);
    });

    test('shapes, materials and bodies go with their pools and colliders', (game) => {
        const bytes = range(24).map((round) => {
            const { positions, rotations } = field(60), ground = Object.values(GROUNDS).at(-1).add(game);
            const actors = [STORE_WHEN_SLOW, {}].map(autoStop => game.addActor(
                { shape: 'convexHull', autoStop }, { meshes: [rockMesh(game.app)], size: 0.3 }));
            const scales = range(60).flatMap(i => [1 + i % 5 / 10, 1, 1]);
            actors[round % 2].spawnBatch({ positions, rotations, scales });
            game.seconds(round % 4 < 2 ? 0.2 : 2);
            expect(backendOf(game).shapeCount).to.be.above(0);
            for (const entity of [ground, ...actors.map(actor => actor.entity)]) entity.destroy();
            game.frames(4);
            const { holdings, materials, bytes: used } = backendOf(game);
            expect([game.stats.shapes, holdings.records.size, materials.byPool.size]).to.deep.equal([0, 0, 0]);
            return used;
        });
        expect(bytes.at(-1)).to.equal(bytes[11]);
    });
});

describe('a time budget on \'fast\'', () => {
    const test = useGame({ simulation: 'fast' });

    /** A clock by which the solver is over its budget until what looks smaller than `size` is coarse. */
    function overload(game, size) {
        let now = 0;
        game.sim.clock = () => (now += groupOf(game).leastSize < size ? 1 : 0.65);
        game.sim.configureBudgets({ frameBudgetMs: 5 });
    }

    test('lets the small and far pass through each other first, and they still land on colliders', (game) => {
        game.camera.setPosition(0, 10, 30);
        game.camera.lookAt(0, 10, 0);
        overload(game, 0.005);
        game.addBox([0, 2, -100], [60, 0.01, 140]);
        const kinds = { 'small and far': [0.2, -150], 'small and near': [0.2, 25], 'large and far': [3, -170] };
        const pairs = Object.entries(kinds).map(([name, [size, z]]) => {
            const actor = game.addActor({ autoStop: STORE_WHEN_SLOW }, { size }), start = size / 2 + 1.5;
            // Enough bodies for a slow frame to be theirs.
            if (name === 'small and far') range(70).forEach(i => actor.spawn({ position: v3(i - 35, 20, -200) }));
            return [-1, 1].map(side =>
                actor.spawn({ position: v3(side * start, 12, z), linearVelocity: v3(side * -3, 0, 0) }));
        });
        game.seconds(0.8);
        expect(pairs.map(([left, right]) => game.at(left).x > game.at(right).x)).to.deep.equal([true, false, false]);
        game.until(() => game.stats.states.stored === 76);
        for (const id of game.queries.overlapSphere(v3(), 1e4)) expect(game.at(id).y).to.be.above(2);
    });
});

describe('a destructible\'s debris', () => {
    const test = useGame();

    test('is \'fast\' by default, and takes nothing of Ammo\'s', async (game) => {
        const prop = addScript(addEntity(game.app), DestructibleComponent);
        await prop.prepare();
        const { heapBytes } = game.stats;
        prop.break();
        game.frames();
        expect([prop.simulation, game.stats.awake, game.stats.heapBytes]).to.deep.equal(['fast', 30, heapBytes]);
    });

    test('is Ammo\'s when it is \'shared\'', async (game) => {
        (await addPrepared(game, { simulation: 'shared' })).break();
        game.frames();
        expect(game.stats.totals.bodyAdds).to.equal(30);
    });
});

describe('the JavaScript of a frame', () => {
    /** The blocks that run for 2,000 flying boxes, as a multiple of those for 100. */
    function growthOn(simulation) {
        const program = fileURLToPath(new URL('../../support/count-javascript.mjs', import.meta.url));
        const [few, many] = JSON.parse(execFileSync(process.execPath, [program, simulation, 100, 2000]));
        return many / few;
    }

    for (const simulation of ['fast', 'worker']) {
        it(`does not grow with the '${simulation}' bodies that move`, () => {
            expect(growthOn(simulation)).to.be.below(1.05);
        });
    }

    it(slow('does grow with the \'shared\' ones, which shows that it is counted'), () => {
        expect(growthOn('shared')).to.be.above(10);
    });
});
