import { expect } from 'chai';
import { SAMPLE_RATE, synthesize } from '../../src/destruction/view/synth.ts';
import { addEntity, addProp, drawsOf } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';
import { verticesOf } from '../support/meshes.mjs';

describe('decals', () => {
    const test = useGame();

    function decalVertices(game) {
        game.frames();
        return drawsOf(game, 'prop').filter(({ material }) => material.name === 'Crack')
            .flatMap(({ mesh, node }) => verticesOf(mesh, node.getWorldTransform()));
    }

    test('follow a curved surface, even from a point that is off it', (game) => {
        addProp(game, { decalSize: 0.5 }, { type: 'sphere', position: [0, 2, 0], scale: [2, 2, 2] }).applyDamage(1, {
            point: v3(1.3, 2, 0)
        });
        const vertices = decalVertices(game);
        expect(vertices.length).to.be.above(12);
        for (const vertex of vertices) {
            expect(vertex.distance(v3(0, 2, 0))).to.be.within(0.97, 1.01);
            expect(vertex.distance(v3(1, 2, 0))).to.be.below(0.5);
        }
    });

    test('keep their size on a stretched and mirrored prop, end at its edge, and move with it', (game) => {
        const prop = addProp(game, { decalSize: 0.4 }, { position: [0, 1, 0], scale: [-7, 2, 0.3] });
        prop.applyDamage(1, { point: v3(3.45, 1, 0.15) });
        prop.entity.translate(0, 10, 0);
        const vertices = decalVertices(game), reach = vertices.map(vertex => vertex.distance(v3(3.45, 11, 0.15)));
        expect(Math.max(...reach)).to.be.closeTo(0.2 * Math.SQRT2, 0.01);
        expect(vertices.every(({ x, z }) => x < 3.501 && z > 0.15 && z < 0.155)).to.equal(true);
    });

    test('are kept up to maxDecals, oldest first out, until the prop breaks', (game) => {
        const prop = addProp(game, { maxDecals: 3, decalSize: 0.1, damagedBelow: 0 }, { scale: [20, 1, 1] });
        for (const x of range(5)) prop.applyDamage(1, { point: v3(x, 0.5, 0.5) });
        expect([...new Set(decalVertices(game).map(({ x }) => Math.round(x)))]).to.eql([2, 3, 4]);
        prop.entity.enabled = false;
        expect(decalVertices(game)).to.eql([]);
        prop.entity.enabled = true;
        expect(decalVertices(game)).to.not.eql([]);
        prop.break();
        expect(decalVertices(game)).to.eql([]);
    });
});

describe('a game\'s own effect', () => {
    const test = useGame();

    test('is instantiated once, switched off when it is over, and used again', (game) => {
        const hitEffect = Object.assign(addEntity(game.app, { name: 'sparks', type: null }), { enabled: false });
        const prop = addProp(game, { hitEffect });
        const copies = () => game.app.root.find('name', 'sparks').filter(entity => entity !== hitEffect);
        for (const x of [1, 2]) {
            prop.applyDamage(1, { point: v3(x, 0, 0) });
            expect(copies().map(entity => [entity.enabled, entity.getPosition().x])).to.eql([[true, x]]);
            game.seconds(1.1);
            expect(copies()[0].enabled).to.equal(false);
        }
        range(40).forEach(() => prop.applyDamage(1));
        expect(copies()).to.have.length(16);
    });
});

describe('the built-in sounds', () => {
    const crossings = samples =>
        (samples.filter((value, i) => value * samples[i - 1] < 0).length / samples.length) * SAMPLE_RATE;

    it('do not clip, die away, and ring higher for glass than for stone', () => {
        for (const samples of ['wood', 'stone', 'glass', 'ceramic'].flatMap(kind => [
            synthesize(kind, false),
            synthesize(kind, true)
        ])) {
            expect(Math.max(...samples.map(Math.abs))).to.be.within(0.4, 0.9);
            expect(Math.max(...samples.subarray(-50).map(Math.abs))).to.be.below(0.01);
        }
        expect(crossings(synthesize('glass', false))).to.be.above(crossings(synthesize('stone', false)) * 3);
    });
});
