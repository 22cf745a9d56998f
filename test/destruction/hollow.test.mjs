import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { NO_LIMITS, addPrepared, addProp, massOf, tableMeshes } from '../support/destructibles.mjs';
import { areaOf } from '../support/fragments.mjs';
import { range, useGame } from '../support/game.mjs';
import { makeMesh } from '../support/meshes.mjs';
import { box, lathe, mapPoints } from '../support/solids.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

const JAR = [[0, 0], [0.2, 0], [0.3, 0.3], [0.28, 0.55], [0.14, 0.7], [0.14, 0.75]];
const meshOf = (app, { positions }) => makeMesh(app, [...positions], [...Array(positions.length / 3).keys()]);
const boardsOf = (side, thickness) => 600 * (side ** 3 - (side - 2 * thickness) ** 3);

async function debrisMass(game, properties, options) {
    const prop = await addPrepared(game, properties, options);
    expect(prop.break().presentation).to.equal('fracture');
    return massOf(game, prop.debris);
}

describe('a hollow prop', () => {
    const test = useGame({ loadAmmo });

    test('of wood breaks into boards, and stone and the default are solid', async (game) => {
        expect(await debrisMass(game, { profile: 'wood' })).to.be.closeTo(boardsOf(1, 0.025), 0.1);
        expect(await debrisMass(game, { profile: 'stone' })).to.be.closeTo(2400, 0.1);
        expect(await debrisMass(game, {})).to.be.closeTo(600, 0.1);
        expect(await debrisMass(game, { profile: 'wood', thickness: 0 })).to.be.closeTo(600, 0.1);
    });

    test('of ceramic or glass has the mass of its walls, as a closed jar or a vase of one sheet', async (game) => {
        for (const part of [lathe([...JAR, [0, 0.75]]), lathe(JAR)]) {
            const meshes = [meshOf(game.app, part)];
            for (const [profile, perSquareMetre] of [['ceramic', 20], ['glass', 12.5]]) {
                const mass = await debrisMass(game, { profile }, { meshes });
                expect(mass / areaOf([part])).to.be.closeTo(perSquareMetre, 1);
            }
        }
    });

    test('has that mass as a body, before its fracture is ready', (game) => {
        const massAs = (profile, options) =>
            addProp(game, { profile, physics: 'simulated' }, options).entity.rigidbody.mass;
        const vase = lathe(JAR);
        expect(massAs('wood')).to.be.closeTo(boardsOf(1, 0.025), 0.1);
        expect(massAs('wood', { scale: [2, 0.04, 0.3] }), 'a plank').to.be.closeTo(14.4, 0.1);
        expect(massAs('ceramic', { meshes: [meshOf(game.app, vase)] }) / areaOf([vase])).to.be.closeTo(20, 1);
    });

    test('has the same mass as a body if each of its faces has a twin that looks the other way', (game) => {
        const { positions } = lathe([...JAR, [0, 0.75]]), front = range(positions.length / 3);
        for (const profile of ['ceramic', 'stone']) {
            const [plain, twoSided] = [front, [...front, ...front.toReversed()]].map((indices) => {
                const meshes = [makeMesh(game.app, [...positions], indices)];
                return addProp(game, { profile, physics: 'simulated' }, { meshes }).entity.rigidbody.mass;
            });
            expect(twoSided).to.be.closeTo(plain, 0.01);
        }
    });

    test('has that mass when it scatters', (game) => {
        const prop = addProp(game, { profile: 'wood', mode: 'scatter' });
        prop.break();
        expect(massOf(game, prop.debris)).to.be.closeTo(boardsOf(1, 0.025), 0.1);
    });

    test('keeps a table\'s top and legs solid', async (game) => {
        const mass = await debrisMass(game, { profile: 'wood' }, { meshes: tableMeshes(game.app) });
        expect(mass).to.be.closeTo(600 * (0.2 + 4 * 0.009), 0.5);
    });

    test('has walls of the same metres at any scale, and shares a fracture with copies of its size', async (game) => {
        game.sim.configureBudgets(NO_LIMITS);
        for (const side of [0.3, 1, 1.05, 5]) {
            const mass = await debrisMass(game, { thickness: 0.02 }, { scale: [side, side, side] });
            expect(mass / boardsOf(side, 0.02)).to.be.closeTo(1, 0.1);
        }
        // A copy that has a fracture before any frame has passed has been given another's.
        const copy = addProp(game, { thickness: 0.02 }, { scale: [0.95, 0.95, 0.95] });
        expect(copy.break().presentation).to.equal('fracture');
    });

    test('takes its thickness from a JSON profile, in which 0 makes a preset solid', async (game) => {
        for (const [thickness, mass] of [['0.1', boardsOf(1, 0.1)], [0, 600]]) {
            const profileAsset = { preset: 'wood', thickness };
            expect(await debrisMass(game, { profile: 'asset', profileAsset })).to.be.closeTo(mass, 0.1);
        }
    });

    test('is fractured solid if no wall can follow it, with one warning for all copies', async (game, logs) => {
        const twisted = mapPoints(box(), ([x, y, z]) => [y > 0 ? -x / 2 : x, y, z]);
        const meshes = [meshOf(game.app, twisted)], solid = await debrisMass(game, {}, { meshes });
        for (let i = 0; i < 2; i++) {
            expect(await debrisMass(game, { thickness: 0.005 }, { meshes })).to.be.closeTo(solid, 0.01);
        }
        expect(logs.splice(0)).to.have.length(1).and.match(/cannot be hollowed, so it is fractured solid. Its surface/);
    });

    test('stays solid if its thickness is bad, and says so', async (game, logs) => {
        for (const thickness of [-0.1, NaN, 'thin']) {
            expect(await debrisMass(game, { profile: 'wood', thickness })).to.be.closeTo(600, 0.1);
            expect(logs.splice(0).join()).to.contain('thickness must be');
        }
    });
});
