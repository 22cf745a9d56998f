// Shapes that are hard to bring to rest: thin, tiny, many-sided, and those whose principal axes are ambiguous.
import { expect } from 'chai';
import * as pc from 'playcanvas';
import { addPrepared } from '../../support/destructibles.mjs';
import { describeOnSolver, useGame, v3 } from '../../support/game.mjs';
import { makeMesh } from '../../support/meshes.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { Bodies, FLOORS, countAwake, countBelow, lattice, randomRotation } from '../../support/tumbling.mjs';

const meshOf = Geometry => app => pc.Mesh.fromGeometry(app.graphicsDevice, new Geometry());

describeOnSolver('settling', () => {
    const test = useGame({ floor: false });

    /** Drops 25 from half a metre, each on a corner of the mesh floor's triangles. */
    function drop(game, shape, sizeOf) {
        const bodies = new Bodies(game, typeof shape === 'string' ? shape : shape(game.app)), random = seededRandom(7);
        lattice(25, 2).forEach(([x, z], i) => {
            bodies.spawn(v3(x, 0.55, z), sizeOf(i, random), { rotation: randomRotation(random) });
        });
        game.seconds(4);
        return bodies;
    }

    for (const [name, shape, size, floor] of [
        ['cones of 5 cm', meshOf(pc.ConeGeometry), 0.05, 'a box'],
        ['lenses of 1 m by 6 mm', meshOf(pc.SphereGeometry), v3(1, 0.006, 1), 'a box'],
        ['boxes of 1 cm', 'box', 0.01, 'a mesh']
    ]) {
        test(`${name} come to rest on ${floor}`, (game) => {
            FLOORS[floor](game);
            const bodies = drop(game, shape, () => size);
            expect(countAwake(game, bodies.ids)).to.equal(0);
            expect(Math.min(...bodies.bottoms())).to.be.above(-0.003);
        });
    }

    test('a symmetrical hull lies on the floor, at scales whose proportions differ in their last digits', (game) => {
        FLOORS['a box'](game);
        const sizeOf = (i, random) => v3(0.5, i % 2 ? 0.65 : 0.5, 0.5 * (1 + (random() - 0.5) * 4e-6));
        const base = [0, 1, 2].flatMap(i => [Math.cos(i * Math.PI / 1.5 + 0.3), 0, Math.sin(i * Math.PI / 1.5 + 0.3)]);
        const pyramid = app => makeMesh(app, [...base, 0, 0.5, 0], [0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0]);
        for (const bottom of drop(game, pyramid, sizeOf).bottoms()) expect(bottom).to.be.closeTo(0, 0.003);
    });

    test('the splinters of a prop of 8 cm are all stored within 3 s', async (game) => {
        FLOORS['a box'](game);
        const props = [];
        for (const seed of [1, 2, 3, 4]) {
            const placement = { type: 'cylinder', scale: [0.05, 0.08, 0.05], position: [seed, 0.8, 0] };
            props.push(await addPrepared(game, { profile: 'wood', seed }, placement));
        }
        for (const prop of props) prop.break();
        game.seconds(3);
        expect(game.stats.states.stored).to.equal(96);
    });

    test('the pieces of a sheet that lies on a mesh stay above it', async (game) => {
        FLOORS['a mesh'](game);
        const sheet = makeMesh(game.app, [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1], [0, 2, 1, 0, 3, 2]);
        const prop = await addPrepared(game, { profile: 'glass' }, { meshes: [sheet], position: [0, 0, 0] });
        prop.break();
        game.seconds(1);
        expect([prop.debris.length, countBelow(game, [...prop.debris], 0)]).to.deep.equal([40, 0]);
    });

    test('so do those of props that are set into a mesh or a board, but not of one under a ceiling', async (game) => {
        FLOORS['a mesh'](game);
        game.addBox([0, 3, 0], [4, 0.005, 4], { angles: [0, 0, 5] });
        const props = [];
        for (const position of [[7, 0.2, 0], [7, -0.2, 4], [-2, 3, 2], [0, 2.6, -2]]) {
            props.push(await addPrepared(game, { profile: 'stone', burstSpeed: 0 }, { position }));
        }
        for (const prop of props) prop.break();
        game.seconds(1);
        const [shallow, deep, onBoard, hanging] = props.map(prop => [...prop.debris]);
        expect([countBelow(game, [...shallow, ...deep], 0), countBelow(game, onBoard, 2.6)]).to.deep.equal([0, 0]);
        expect(countBelow(game, hanging, 2.6)).to.be.above(hanging.length / 2);
    });

    test('four props of 2 m that break inside each other part without throwing a piece', async (game) => {
        FLOORS['a box'](game);
        const props = [];
        for (const x of [0, 0.2, 0.4, 0.6]) {
            const placement = { position: [x, 1, 0], scale: [2, 2, 2] };
            props.push(await addPrepared(game, { profile: 'stone', burstSpeed: 0 }, placement));
        }
        for (const prop of props) prop.break();
        for (let frame = 0; frame < 60; frame++) {
            game.frames();
            const velocities = props.flatMap(prop => [...prop.debris]).map(id => game.instances.getLinearVelocity(id));
            // Falling is no fault.
            expect(Math.max(...velocities.map(({ x, y, z }) => Math.max(Math.hypot(x, z), y)))).to.be.below(4.5);
        }
    });
});
