import { expect } from 'chai';
import * as pc from 'playcanvas';
import { CHUNK_ROWS } from '../../src/instances/data/kernel/layout.ts';
import { Flag } from '../../src/instances/data/states.ts';
import { NO_LIMITS, addCrates, drawsOf } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';
import { boxMesh } from '../support/meshes.mjs';
import { loadInstaller } from '../support/pose-kernel.mjs';
import { seededRandom } from '../support/scenes.mjs';

const tableOf = game => game.sim.runtime.world.table;
const boxOf = ({ aabb }) => [...aabb.getMin().toArray(), ...aabb.getMax().toArray()];

/** Changes the table behind the sinks' backs, as a solver does. No scale changes its sign. */
function scramble(table, slots, seed) {
    const random = seededRandom(seed), signed = () => random() * 2 - 1;
    for (const slot of slots) {
        const { x, y, z, w } = new pc.Quat(signed(), signed(), signed(), signed()).normalize();
        table.position.set(range(3).map(() => signed() * 10), slot * 3);
        table.rotation.set([x, y, z, w], slot * 4);
        table.scale.set(range(3).map(k => Math.sign(table.scale[slot * 3 + k]) * (0.1 + random())), slot * 3);
        table.shrink[slot] = random() * 256;
        table.color[slot] = random() * 2 ** 32;
    }
}

function readBatches(game) {
    return game.batches().flatMap((batch) => {
        const buffer = batch.instancingData.vertexBuffer.lock();
        const floats = new Float32Array(buffer, 0, batch.instancingCount * 17), words = new Uint32Array(buffer);
        return [...boxOf(batch), ...Array.from(floats, (value, i) => (i % 17 === 16 ? words[i] : value))];
    });
}

function readPages(game) {
    return drawsOf(game).flatMap(draw => [...boxOf(draw), ...draw.getParameter('piecePoses').data._levels[0]]);
}

function expectClose(actual, expected) {
    expect(actual.length).to.equal(expected.length).and.be.above(0);
    expect(actual.findIndex((value, i) => !(Math.abs(value - expected[i]) < 1e-5))).to.equal(-1);
}

describe('rows that the pose kernel writes', () => {
    const test = useGame();
    let install;
    before(async () => (install = await loadInstaller()));

    /** What is drawn after `moveAll` on the pools, with the instances as a seed leaves them. */
    function drawScrambled(game, pools, seed, read) {
        for (const pool of pools) {
            scramble(tableOf(game), pool.members, seed);
            pool.sink.moveAll();
        }
        game.sim.runtime.renderer.upload();
        return read(game);
    }

    /** Draws two scenes in JavaScript, and then the same two by the kernel, with the table grown in between. */
    function expectSameByKernel(game, pools, read) {
        const expected = [1, 2].map(seed => drawScrambled(game, pools, seed, read));
        expect(expected[0]).to.not.deep.equal(expected[1]);
        expect(install(tableOf(game))).to.equal(true);
        expectClose(drawScrambled(game, pools, 1, read), expected[0]);
        tableOf(game).reserve(50000);
        expectClose(drawScrambled(game, pools, 2, read), expected[1]);
    }

    for (const showsStates of [false, true]) {
        const colours = showsStates ? 'coloured by state' : 'in their own colours';

        test(`equal JavaScript's for plain and mirrored instances ${colours}`, (game) => {
            const actor = game.addActor({}, { meshes: [boxMesh(game.app, [1, 2, 3], [2, 4, 4])] });
            for (const i of range(CHUNK_ROWS * 2 + 10)) {
                actor.spawn({ position: v3(i % 64 * 5, 50, (i >> 6) * 5), scale: v3(i < 5 ? -1 : 1, 1, 1) });
            }
            game.frames();
            game.sim.runtime.renderer.showStates(showsStates);
            expect(game.batches().map(batch => batch.instancingCount)).to.have.members([5, CHUNK_ROWS * 2 + 5]);
            expectSameByKernel(game, [tableOf(game).pool[0]], readBatches);
        });

        test(`equal JavaScript's for debris ${colours}, and leave other copies alone`, async (game) => {
            game.sim.configureBudgets(NO_LIMITS);
            for (const crate of await addCrates(game, 3)) crate.applyDamage(1e6);
            game.frames(2);
            const table = tableOf(game), pools = [...new Set(table.pool)].filter(pool => pool?.pieces);
            expect(pools).to.have.length(3);
            game.sim.runtime.renderer.showStates(showsStates);
            expectSameByKernel(game, pools.slice(1), readPages);
        });
    }

    test('hide a piece that has been removed', async (game) => {
        install(tableOf(game));
        const [crate] = await addCrates(game, 1);
        crate.applyDamage(1e6);
        game.frames(2);
        const shown = () => drawsOf(game)[0].getParameter('piecePoses').data._levels[0]
            .filter((value, i) => i % 16 === 8 && value !== 0).length;
        const before = shown();
        game.instances.remove(game.queries.overlapSphere(v3(), 10)[0]);
        game.frames();
        expect(shown()).to.equal(before - 1).and.be.above(0);
    });

    test('leave out a sleeping instance, which is drawn by region and can still move', (game) => {
        const table = tableOf(game), actor = game.addActor();
        install(table);
        for (const x of [0, 3, 6]) actor.spawn({ position: v3(x, 0.5, 0) });
        game.frames(2);
        const { sink } = table.pool[0], upload = () => game.sim.runtime.renderer.upload();
        const counts = () => game.batches().map(batch => batch.instancingCount);
        table.setFlag(0, Flag.Grounded, true);
        sink.draw(0);
        upload();
        expect(counts()).to.deep.equal([2, 1]);

        game.sim.resetStats();
        sink.moveAll();
        upload();
        expect(game.stats.uploadedBytes).to.equal(2 * 68);

        table.position[0] = 500;
        sink.move(0);
        upload();
        expect(game.drawn()[2].data[12]).to.equal(500);
        expect(game.batches()[1].aabb.containsPoint(v3(500, 0.5, 0))).to.equal(true);

        table.setFlag(0, Flag.Grounded, false);
        sink.draw(0);
        upload();
        expect(counts()).to.deep.equal([3]);
    });
});
