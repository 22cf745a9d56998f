import { expect } from 'chai';
import { expectAlike } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

/** Flies a flock for 30 frames that find its workers on time, with an edit while they are busy. */
async function fly({ pc, sim, kept, addFlock, step }, workers) {
    kept.flock?.entity.destroy();
    const flock = kept.flock = addFlock({ count: 3000, halfExtents: new pc.Vec3(4, 2, 4), workers });
    flock.addObstacle({ type: 'sphere', position: new pc.Vec3(1, 0, 0), radius: 1 });
    const { scheduler } = sim.runtime.flocks.members[0];
    for (let frame = 0; frame < 30; frame++) {
        step();
        while (scheduler.pool && !(scheduler.pool.busy ? scheduler.pool.result : scheduler.pool.ready)) {
            await new Promise(resolve => setTimeout(resolve));
        }
    }
    const state = flock.getAgents().flatMap(id => [flock.getPosition(id), flock.getVelocity(id)]);
    flock.setPosition(5, new pc.Vec3(0, 1.5, 0));
    const edited = [flock.getPosition(5).y, flock.findNearest(new pc.Vec3(0, 1.5, 0))];
    return { state: state.join(), edited, isolated: crossOriginIsolated, ...sim.getStats().flocks };
}

describeOnEachDevice('a flock\'s workers', (test) => {
    for (const [query, isolated, workers] of [['', false, 1], ['?isolated', true, 3]]) {
        test(`do what the main thread does, ${isolated ? 'with' : 'without'} cross-origin isolation`, async (tab) => {
            await tab.openStage(query);
            const alone = await tab.run(fly, 0), expected = await tab.look();
            // The engine's Draco worker may be left from an earlier test.
            const others = tab.page.workers();
            const helped = await tab.run(fly, 3);
            expect(helped).to.deep.include({ isolated, workers, steps: 30, edited: [1.5, 5] });
            expect(helped.state === alone.state, 'bit for bit').to.equal(true);
            expectAlike(await tab.look(), expected, 0);

            const ended = tab.page.workers().filter(worker => !others.includes(worker))
                .map(worker => new Promise(resolve => worker.once('close', resolve)));
            await tab.run(({ kept }) => kept.flock.entity.destroy());
            expect((await Promise.all(ended)).length).to.be.at.least(workers);
        });
    }

    test('fall back to the main thread, with one warning, if the page\'s policy forbids them', async (tab) => {
        await tab.openStage('?policy=worker-src%20%27none%27');
        const alone = await tab.run(fly, 0), refused = await tab.run(fly, 2);
        expect(refused).to.deep.include({ workers: 0, steps: 30 });
        expect(refused.state === alone.state, 'bit for bit').to.equal(true);
        const others = tab.problems.splice(0).filter(problem => !problem.includes('Content Security Policy'));
        expect(others).to.have.length(1).and.match(/worker failed.*main thread/);
    });
}, { devices: ['webgl2'] });
