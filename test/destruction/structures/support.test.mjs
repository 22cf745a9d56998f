import { expect } from 'chai';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { addEntity, addProp } from '../../support/destructibles.mjs';
import { range, useGame, v3 } from '../../support/game.mjs';
import { GROUNDS, boxMesh } from '../../support/meshes.mjs';
import {
    addStructure, addWall, blockerAt, carve, heightAt, islandsOf, standingPieces, structureOf, volumeOf
} from '../../support/structures.mjs';

let ammo;
const loadAmmo = () => (ammo ??= loadFixedAmmo());
const CORNERS = [[-1, -1], [1, -1], [-1, 1], [1, 1]];
const SLAB = [[[-2, 0, -2], [2, 0.3, 2]]];
const PILLAR = [[[-0.25, 0, -0.25], [0.25, 3, 0.25]]];
const TOWER = [
    [[-1.5, 3, -1.5], [1.5, 4.5, 1.5]],
    ...CORNERS.map(([x, z]) => [[x * 1.2 - 0.3, 0, z * 1.2 - 0.3], [x * 1.2 + 0.3, 3, z * 1.2 + 0.3]])
];

/** Cuts the default wall through from end to end. */
const cutAcross = (game, y, z = 0) => range(17).forEach(i => carve(game, [i / 2 - 4, y, z], 0.3));
const scratch = (prop, ...point) => prop.applyDamage(4, { point: v3(...point) });

describe('the bonds of a structure', () => {
    const test = useGame({ loadAmmo });

    test('have the area that two pieces share', async (game) => {
        const bar = await addStructure(game, [[[0, 0, 0], [0.2, 12, 0.1]]], { pieces: 6 });
        scratch(bar, 0, 12, 0);
        const bonds = new Set(structureOf(bar).tree.leaves.flatMap(leaf => leaf.rim));
        expect(bonds.size).to.equal(5);
        for (const { area, normal } of bonds) expect(area * Math.abs(normal[1])).to.be.closeTo(0.02, 1e-4);
    });

    test('join the pieces of a fracturedModel that are near each other', async (game) => {
        const fracturedModel = addEntity(game.app, { type: null, position: [0, 0, 0] }), mesh = boxMesh(game.app);
        for (const i of range(24)) {
            const position = [i % 4 - 1.5 + (i >> 2) % 2 * 0.25, (i >> 2) * 0.5 + 0.25, 0];
            addEntity(game.app, { parent: fracturedModel, meshes: [mesh], position, scale: [0.98, 0.48, 0.4] });
        }
        fracturedModel.remove();
        const wall = await addStructure(game, [[[-2, 0, -0.2], [2.25, 3, 0.2]]], { fracturedModel });
        wall.applyDamage(300 / 24, { point: v3(-0.25, 0.75, 0.2) });
        expect(standingPieces(wall)).to.have.length(23);
        for (const x of [-1.25, 0.75, 1.75]) carve(game, [x, 0.75, 0], 0.1);
        expect(standingPieces(wall)).to.eql([0, 1, 2, 3]);
        expect(islandsOf(wall)).to.have.length(1);
    });
});

describe('the anchors of a structure', () => {
    const test = useGame({ loadAmmo, floor: false, simulation: 'fast' });

    for (const [name, ground] of Object.entries(GROUNDS)) {
        test(`are the pieces that touch ${name}, and what is cut off from them falls`, async (game) => {
            ground.add(game);
            const wall = await addWall(game, { strength: 5 }, { position: [0, -0.4, 0] });
            cutAcross(game, 1.2);
            expect(wall.state).to.equal('damaged');
            expect(islandsOf(wall)).to.not.eql([]);
            const { tree } = structureOf(wall);
            for (const piece of standingPieces(wall)) expect(tree.leaves[piece].center.y).to.be.below(1.6);
            game.seconds(4);
            expect(blockerAt(game, 0, 2.5)).to.equal(null);
            for (const island of islandsOf(wall)) expect(island.pivot.y).to.be.within(-0.5, 2);
        });
    }

    test('are the pieces that touch the named entities, and no others', async (game) => {
        game.addBox([0, -0.5, 0], [20, 0.5, 20]);
        const beam = addEntity(game.app, { type: null, position: [0, 3.1, 0], scale: [9, 0.2, 1] });
        const wall = await addWall(game, { anchors: [beam] });
        cutAcross(game, 1.5);
        const { tree } = structureOf(wall);
        expect(standingPieces(wall).length).to.be.above(20);
        for (const piece of standingPieces(wall)) expect(tree.leaves[piece].center.y).to.be.above(1.5);
    });

    test('are its lowest pieces if it was placed in the air', async (game) => {
        const wall = await addWall(game, {}, { position: [0, 10, 0] });
        scratch(wall, 0, 12, 0.15);
        expect(wall.health).to.be.closeTo(296, 1e-6);
        cutAcross(game, 11.5);
        expect(wall.healthFraction).to.be.below(0.5);
        expect(blockerAt(game, 0, 10.1)).to.equal(wall.entity);
    });
});

describe('support across props', () => {
    const test = useGame({ loadAmmo, simulation: 'fast' });
    const addPillars = (game, properties) => Promise.all(CORNERS.map(([x, z]) =>
        addStructure(game, PILLAR, { pieces: 20, ...properties }, { position: [x * 1.7, 0, z * 1.7] })));

    for (const breakage of ['partial', 'whole']) {
        test(`holds a roof on three ${breakage} pillars, and not on one`, async (game) => {
            const pillars = await addPillars(game, { breakage });
            const roof = await addStructure(game, SLAB, {}, { position: [0, 3, 0] });
            const hits = game.record('damage', roof);
            pillars[0].break();
            game.frames(2);
            expect([roof.state, heightAt(game, 0, 0)]).to.eql(['intact', heightAt(game, 1, 1)]);
            pillars[1].break();
            pillars[2].break();
            game.seconds(4);
            expect(hits[0][0].type).to.equal('collapse');
            expect(roof.healthFraction).to.be.below(0.3);
            expect(heightAt(game, 0, 0)).to.be.below(2.5);
        });
    }

    test('drops a floor with the top of the pillar under it, and what stood on the floor', async (game) => {
        const pillar = await addStructure(game, [[[-0.6, 0, -0.6], [0.6, 3, 0.6]]], { pieces: 60 });
        const floor = await addStructure(game, SLAB, {}, { position: [0, 3, 0] });
        const parapet = await addStructure(game, [[[-2, 0, -0.1], [2, 1, 0.1]]], { pieces: 30 },
            { position: [0, 3.3, 0] });
        const crate = addProp(game, { mode: 'none', maxHealth: 1e6 }, { position: [0, 3.8, 0.6] });
        game.frames(2);
        carve(game, [0, 1, 0], 0.9);
        expect([floor.state, parapet.state]).to.eql(['destroyed', 'destroyed']);
        expect(heightAt(game, 5, 0)).to.be.closeTo(0, 0.05);
        const { leaves } = structureOf(pillar).tree;
        for (const piece of standingPieces(pillar)) expect(leaves[piece].center.y).to.be.below(1);
        game.seconds(3);
        expect(crate.entity.getPosition().y).to.be.below(3);
    });

    test('does not let two walls hold each other in the air', async (game) => {
        const walls = await Promise.all([0, 8].map(x => addWall(game, { strength: 50 }, { position: [x, 0, 0] })));
        cutAcross(game, 0.2);
        expect(walls.map(wall => islandsOf(wall).length)).to.eql([0, 0]);
        range(17).forEach(i => carve(game, [i / 2 + 4, 0.2, 0], 0.3));
        expect(walls.map(wall => wall.state)).to.eql(['destroyed', 'destroyed']);
    });

    test('lets a reset roof fall again while its pillars are missing, and a static one stay', async (game) => {
        const pillars = await addPillars(game, { breakage: 'whole' });
        const roof = await addStructure(game, SLAB, {}, { position: [0, 3, 0] });
        for (const pillar of pillars) pillar.break();
        game.frames();
        roof.reset();
        game.frames();
        expect(roof.state).to.equal('destroyed');
        roof.physics = 'static';
        for (const prop of [roof, ...pillars]) prop.reset();
        game.frames();
        for (const pillar of pillars) pillar.break();
        game.frames();
        scratch(roof, 0, 3.3, 0);
        expect(roof.health).to.be.closeTo(296, 1e-6);
    });
});

describe('the weight of a structure', () => {
    const test = useGame({ loadAmmo, simulation: 'fast' });

    /** A slab that sticks out of a cliff, cut through from one side but for 40 cm. */
    async function hangBySliver(game, strength) {
        game.addBox([-1, 2, 0], [1, 2, 3]);
        const slab = await addStructure(game, [[[0, 3, -2], [1.5, 3.4, 2]]], { pieces: 200, strength });
        for (const i of range(15)) carve(game, [0.3, 3.2, 2 - i * 0.22], 0.2);
        return slab;
    }

    test('tears off a slab that hangs by a sliver', async (game) => {
        expect((await hangBySliver(game)).healthFraction).to.be.below(0.3);
    });

    test('leaves that slab if it is strong enough', async (game) => {
        const slab = await hangBySliver(game, 100);
        expect(slab.healthFraction).to.be.above(0.45);
        expect(heightAt(game, 1.2, 0)).to.be.closeTo(3.4, 0.02);
    });

    for (const profile of ['stone', 'wood', 'glass', 'ceramic', 'inspector']) {
        test(`topples a tower of ${profile} that has lost three of its four legs, and not for one`, async (game) => {
            const tower = await addStructure(game, TOWER, { profile, pieces: 200 });
            const cutLeg = ([x, z]) => carve(game, [x * 1.2, 1, z * 1.2], 0.5);
            cutLeg(CORNERS[0]);
            expect(heightAt(game, 0, 0)).to.be.closeTo(4.5, 0.02);
            expect(tower.healthFraction).to.be.above(0.85);
            CORNERS.slice(1, 3).forEach(cutLeg);
            expect(tower.healthFraction).to.be.below(0.2);
            game.seconds(3);
            expect(Math.max(...CORNERS.map(([x, z]) => heightAt(game, x, z)))).to.be.below(4.2);
        });
    }

    test('never brings down what stands as it was built, however weak', async (game) => {
        const boxes = [[[-0.2, 0, -0.2], [0.2, 3, 0.2]], [[-0.2, 3, -0.5], [9, 3.4, 0.5]]];
        const crane = await addStructure(game, boxes, { strength: 0.001 });
        game.seconds(1);
        for (const x of [8.5, 6, 4]) crane.applyDamage(4, { point: v3(x, 3.4, 0.5) });
        expect(crane.health).to.be.above(280);
        carve(game, [0, 1.5, 0], 0.3);
        expect(crane.healthFraction).to.be.below(0.1);
        expect(volumeOf(crane, islandsOf(crane).at(-1))).to.be.above(0);
    });
});
