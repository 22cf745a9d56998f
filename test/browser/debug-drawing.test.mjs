import { expect } from 'chai';
import { expectAlike, isGreen, isRed, isYellow } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

async function openWithBox(tab) {
    await tab.openStage();
    return tab.look(({ addActor }) => addActor().spawn({ stored: true }));
}

function castRay({ pc, sim }, { height = 0, ...options }) {
    sim.queries.raycastFirst(new pc.Vec3(-4, height, 0), new pc.Vec3(4, height, 0), options);
}

const wait = ({ step }, frames) => step(frames);

describeOnEachDevice('query debug drawing', (test) => {
    test('shows a hit in green for its duration', async (tab) => {
        const bare = await openWithBox(tab);
        const fresh = await tab.look(castRay, { debug: 'basic', debugDuration: 1 });
        const later = await tab.look(wait, 50);
        await tab.look(wait, 20);
        const expired = await tab.look(wait, 1);
        expect(fresh.count(isGreen)).to.be.above(50);
        expectAlike(later, fresh, 0);
        expectAlike(expired, bare, 0);
    });

    test('shows a miss in red for one frame, and nothing unless asked', async (tab) => {
        const bare = await openWithBox(tab);
        expect((await tab.look(castRay, { height: 2, debug: 'basic' })).count(isRed)).to.be.above(100);
        expectAlike(await tab.look(wait, 1), bare, 0);
        expectAlike(await tab.look(castRay, {}), bare, 0);
    });

    test('outlines what each kind of query found, when detailed', async (tab) => {
        await openWithBox(tab);
        const query = ({ pc, sim }, [name, debug]) => {
            const start = new pc.Vec3(-3, 0, 0), end = new pc.Vec3(3, 0, 0);
            const args = { sweepSphere: [start, end, 0.5], overlapSphere: [start, 3], findNearest: [start] };
            sim.queries[name](...args[name], { debug });
        };
        for (const name of ['sweepSphere', 'overlapSphere', 'findNearest']) {
            const basic = await tab.look(query, [name, 'basic']), detailed = await tab.look(query, [name, 'detailed']);
            expect(basic.count(isGreen), name).to.be.above(50);
            expect(basic.count(isYellow), name).to.equal(0);
            expect(detailed.count(isYellow), name).to.be.above(100);
        }
    });
});
