import { expect } from 'chai';
import { fractureGeometry } from '../../../src/destruction/fracture/fracture.ts';
import { box } from '../../support/solids.mjs';

const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];

describe('bad input to a fracture', () => {
    const cases = [
        [null, {}, /parts must be an array, but is null/],
        [[{}], {}, /parts\[0\].positions must be an array of numbers, but is undefined/],
        [[null], {}, /parts\[0\] must be an object, but is null/],
        [[{ positions, normals: 'up' }], {}, /parts\[0\].normals must be an array of numbers, but is 'up'/],
        [[{ positions: [0, 0, 0] }], {}, /parts\[0\].positions.length must be a multiple of 9, but is 3/],
        [[box(), { positions: positions.with(4, NaN) }], {}, /parts\[1\].positions\[4\] must be a number .* is NaN/],
        [[{ positions, uvs: [0, 0] }], {}, /parts\[0\].uvs.length must be 6, but is 2/],
        [[{ positions, colors: [0] }], {}, /parts\[0\].colors.length must be 12 or 9, but is 1/],
        [[{ positions, indices: [0, 1] }], {}, /indices.length must be a multiple of 3, but is 2/],
        [[{ positions, indices: [0, 1, 3] }], {}, /indices\[2\] must be a whole number from 0 to 2, but is 3/],
        [[{ positions, indices: [0, 1, 1.5] }], {}, /indices\[2\] must be a whole number from 0 to 2, but is 1.5/],
        [[{ positions, indices: { length: 600003 } }], {}, /triangles must be at most 200000, but is 200001/],
        [[box()], { pieces: 1001 }, /options.pieces must be a whole number from 1 to 1000, but is 1001/],
        [[box()], { seed: NaN }, /options.seed must be a whole number/],
        [[box()], { pattern: 'glass' }, /options.pattern must be one of 'uniform', 'splinter', 'pane'/],
        [[box()], { minFragmentSize: -1 }, /options.minFragmentSize must be a number from 0/],
        [[box()], { maxHullVertices: 3 }, /options.maxHullVertices must be a whole number from 4/],
        [[box()], { peices: 3 }, /options has no option 'peices'/]
    ];

    it('is refused with its name, its value and what is allowed', () => {
        for (const [parts, options, message] of cases) {
            expect(() => fractureGeometry(parts, options)).to.throw(message);
        }
    });

    it('gets an error that says why a mesh cannot be fractured', () => {
        expect(() => fractureGeometry([])).to.throw(/it has no triangles/);
        expect(() => fractureGeometry([{ positions, indices: [] }])).to.throw(/it has no triangles/);
        for (const flat of [new Array(9).fill(1), [0, 0, 0, 1, 1, 1, 2, 2, 2]]) {
            expect(() => fractureGeometry([{ positions: flat }])).to.throw(/none of its triangles has an area/);
        }
    });
});
