import { expect } from 'chai';
import { loadGlb, makeDeerFile } from '../support/animals.mjs';
import { addFlock } from '../support/flocks.mjs';
import { Game, useGame, v3 } from '../support/game.mjs';

async function addFlocks({ app }) {
    const { renders: [renderAsset], animations: [animation] } = await loadGlb(app, makeDeerFile());
    const common = { count: 20, workers: 0, halfExtents: v3(9, 3, 9) };
    return [
        addFlock(app, { ...common, saveId: 'deer', renderAsset, animation }),
        addFlock(app, { ...common, saveId: 'birds' })
    ];
}

/** The vertices of each mesh that draws fallen agents. */
const fallenMeshesOf = game => game.batches().filter(batch => !batch.getParameter('flock_model')).map(({ mesh }) => {
    const positions = [];
    mesh.getPositions(positions);
    return positions.join();
}).sort();

describe('fallen agents in a save', () => {
    const test = useGame();

    test.withOwnGames('load in a new page with their handles and poses, and save the same again', async () => {
        const first = new Game(), [deer, birds] = await addFlocks(first);
        first.frames(10);
        const settings = { simulation: 'fast', mass: 3 };
        const ids = [deer.knockDown(1), deer.knockDown(2), birds.knockDown(3, { settings })];
        first.frames(5);
        const bytes = first.sim.save(), meshes = fallenMeshesOf(first), places = ids.map(id => first.at(id));
        first.destroy();

        const second = new Game();
        await addFlocks(second);
        expect(await second.sim.load(bytes)).to.eql({ unmatched: [] });
        expect(second.sim.save()).to.eql(bytes);
        ids.forEach((id, i) => expect(second.at(id).distance(places[i])).to.be.below(1e-5));
        second.frames();
        expect([meshes.length, fallenMeshesOf(second)]).to.eql([5, meshes]);
        second.destroy();
    });

    test('those that have fallen since are back in their flock, and lie nowhere', async (game) => {
        const [deer] = await addFlocks(game), before = deer.knockDown(1), bytes = game.sim.save();
        [2, 3, 4].forEach(id => deer.knockDown(id));
        await game.sim.load(bytes);
        expect([deer.agentCount, game.stats.instances, game.instances.isValid(before)]).to.eql([19, 1, true]);
    });

    test('are listed by their flock\'s name if it has gone', async (game) => {
        const [deer] = await addFlocks(game), id = deer.knockDown(1), bytes = game.sim.save({ include: ['instances'] });
        deer.entity.destroy();
        game.instances.remove(id);
        game.frames();
        expect(await game.sim.load(bytes)).to.eql({ unmatched: [{ kind: 'actor', id: 'deer' }] });
    });
});
