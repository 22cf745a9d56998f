import { expect } from 'chai';
import { prefracturedSteps } from '../../../src/destruction/fracture/prefractured.ts';
import { runToEnd } from '../../../src/destruction/fracture/steps.ts';
import { ball, box, dish, insideOut, moved, sheet } from '../../support/solids.mjs';
import { expectSoundBody } from '../../support/sound-fragments.mjs';

const adopt = (pieces, options = {}) => runToEnd(prefracturedSteps(pieces, options)).fragments;

describe('adopting a model that is broken already', () => {
    it('keeps the triangles, and numbers the parts of all pieces in turn', () => {
        const whole = moved(box([1, 2, 3]), [5, 0, 0]);
        const halves = [whole.positions.slice(0, 54), whole.positions.slice(54)].map(positions => ({ positions }));
        const [first, second] = adopt([[ball()], halves]);
        expect([first, second].map(({ parts }) => parts.map(part => part.source))).to.deep.equal([[0], [1, 2]]);
        expect(second.volume).to.be.closeTo(6, 1e-6);
        second.centroid.forEach((x, k) => expect(x).to.be.closeTo([5, 0, 0][k], 1e-6));
        second.parts[1].positions.forEach((x, i) => {
            expect(x + second.centroid[i % 3]).to.be.closeTo(halves[1].positions[i], 1e-6);
        });
        expect([...second.parts[0].normals.subarray(0, 3)]).to.deep.equal([1, 0, 0]);
    });

    it('gives open, flat and inverted pieces a mass and a hull', () => {
        const fragments = adopt([[sheet()], [dish()], [insideOut(ball())]], { maxHullVertices: 8 });
        expect(fragments).to.have.length(3);
        for (const fragment of fragments) expectSoundBody(fragment, 8);
    });

    it('refuses too many pieces, and none', () => {
        expect(() => adopt(new Array(1001).fill([box()]))).to.throw(/from 1 to 1000, but is 1001/);
        expect(() => adopt([])).to.throw(/from 1 to 1000, but is 0/);
    });
});
