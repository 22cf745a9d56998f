// Structures in a level that the game goes on changing.
import { expect } from 'chai';
import { addProp } from '../../support/destructibles.mjs';
import { range, useGame } from '../../support/game.mjs';
import { addStructure, addWall, blockerAt, carve, islandsOf } from '../../support/structures.mjs';

const FEW = { pieces: 12 };

const addPillar = (game, properties) => addStructure(game, [[[-1, 0, -1], [1, 3, 1]]], { ...FEW, ...properties });
const addRoof = (game, properties) =>
    addStructure(game, [[[-2, 0, -2], [2, 0.3, 2]]], { ...FEW, ...properties }, { position: [0, 3, 0] });

/** A slab of 2 m that falls from a height as one island, which no landing breaks. */
async function dropSlab(game, height) {
    const post = addProp(game, { mode: 'none' }, { position: [1.2, height + 0.15, 0], scale: [0.4, 0.3, 2] });
    const properties = { ...FEW, anchors: [post.entity], multipliers: [{ type: 'fall', multiplier: 0 }] };
    const slab = await addStructure(game, [[[-1, 0, -1], [1, 0.3, 1]]], properties, { position: [0, height, 0] });
    post.break();
    game.frames();
    return slab;
}

describe('a structure in a level that changes', () => {
    const test = useGame({ simulation: 'fast' });

    test('bears what is built on it after it has been hit', async (game) => {
        const wall = await addStructure(game, [[[-1, 0, -0.15], [1, 3, 0.15]]], { pieces: 80 });
        carve(game, [-1, 1, 0], 0.05);
        const canopy = await addStructure(game, [[[-1, 0, -0.15], [1, 0.4, 4]]], FEW, { position: [0, 3, 0] });
        carve(game, [1, 2, 0], 0.05);
        expect([wall.healthFraction > 0.9, canopy.state]).to.eql([true, 'intact']);
    });

    test('is not made stronger by props that are built elsewhere', async (game) => {
        const results = [];
        for (const z of [0, 10]) {
            const wall = await addWall(game, {}, { position: [0, 0, z] });
            results.push(range(15).map((i) => {
                if (z > 0) addProp(game, { mode: 'none' }, { position: [i * 2, 0.5, 20] });
                carve(game, [i / 2 - 4, 0.5, z], 0.3);
                return wall.health;
            }));
        }
        expect(results[1]).to.eql(results[0]);
        expect(results[0].at(-1)).to.be.below(100);
    });

    test('does not fall with the props that were in its place before it', async (game) => {
        const old = await addPillar(game);
        game.frames();
        old.entity.destroy();
        const roof = await addRoof(game);
        game.frames(2);
        expect(roof.state).to.equal('intact');
    });

    test('stands on one whose script is disabled, and falls when that is enabled and broken', async (game) => {
        const pillar = await addPillar(game), roof = await addRoof(game);
        pillar.enabled = false;
        game.frames(2);
        expect(roof.state).to.equal('intact');
        pillar.enabled = true;
        pillar.break();
        expect(roof.state).to.equal('destroyed');
    });

    test('falls when the entity of a prop that is named as its anchor is destroyed', async (game) => {
        const pillar = await addPillar(game, { breakage: 'whole' });
        const roof = await addRoof(game, { anchors: [pillar.entity] });
        game.frames();
        pillar.entity.destroy();
        game.frames();
        expect(roof.state).to.equal('destroyed');
    });

    test('falls if it is reset once its support has gone, though it had broken before that', async (game) => {
        const pillar = await addPillar(game), roof = await addRoof(game);
        for (const prop of [roof, pillar]) prop.break();
        roof.reset();
        game.frames();
        expect(roof.state).to.equal('destroyed');
    });

    test('remembers a support only once if it is static, however often that is reset', async (game) => {
        const pillar = await addPillar(game), roof = await addRoof(game, { physics: 'static' });
        const { goneSupports } = game.sim.runtime.destructionSystem.props.byEntity.get(roof.entity);
        const counts = range(3).map(() => {
            pillar.break();
            game.frames();
            pillar.reset();
            return goneSupports.length;
        });
        expect([roof.state, ...counts]).to.eql(['intact', counts[0], counts[0], counts[0]]);
    });

    test('is anchored only at its foot if it is a miniature', async (game) => {
        const wall = await addWall(game, {}, { scale: [0.02, 0.02, 0.02] });
        for (const i of range(17)) carve(game, [i / 100 - 0.08, 0.014, 0], 0.006);
        expect(blockerAt(game, 0, 0.055)).to.equal(null);
        expect(wall.healthFraction).to.be.below(0.2);
    });
});

describe('what sleeps on a support that goes', () => {
    const test = useGame({ simulation: 'fast' });
    const SLEEP_TIME = 2.6;

    test('falls if that is an island', async (game) => {
        const slab = await dropSlab(game, 0.05), box = game.addBox([0, 0.46, 0], [0.1, 0.1, 0.1], { type: 'dynamic' });
        game.seconds(SLEEP_TIME);
        expect(box.rigidbody.isActive()).to.equal(false);
        slab.entity.destroy();
        game.seconds(0.5);
        expect(box.getPosition().y).to.be.closeTo(0.1, 0.02);
    });

    test('falls if it is an island', async (game) => {
        const plinth = addProp(game, { mode: 'none', maxHealth: 1e6 });
        const [island] = islandsOf(await dropSlab(game, 1.05));
        game.seconds(SLEEP_TIME);
        expect(island.body.isAsleep).to.equal(true);
        plinth.entity.destroy();
        game.seconds(0.7);
        expect(island.pivot.y).to.be.closeTo(0.15, 0.05);
    });
});

describe('an island that falls far', () => {
    const test = useGame({ simulation: 'fast' });

    test('lands on the ground, however deep that is', async (game) => {
        game.physics.gravity.y = -200;
        const slab = await dropSlab(game, 400);
        game.seconds(2.5);
        expect(islandsOf(slab).map(({ pivot }) => Math.round(pivot.y))).to.eql([0]);
    });

    test('is removed once it is out of the level, whichever way gravity points', async (game) => {
        game.physics.gravity.y = 2000;
        const slab = await dropSlab(game, 1);
        expect(islandsOf(slab)).to.have.length(1);
        game.seconds(1.5);
        expect(islandsOf(slab)).to.eql([]);
    });
});
