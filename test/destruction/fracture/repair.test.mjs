import { expect } from 'chai';
import fc from 'fast-check';
import { fractureGeometry } from '../../../src/destruction/fracture/fracture.ts';
import { areaOf, dot, isFilled, normalOf, pointOf, sum, totalVolume, trianglesOf } from '../../support/fragments.mjs';
import { box, dish, fromTriangles, insideOut, join, moved, sheet, SOLIDS, twoSided } from '../../support/solids.mjs';
import { expectSound } from '../../support/sound-fragments.mjs';

const fracture = (part, options) => fractureGeometry([part], { pieces: 12, ...options }).fragments;
const areaFrom = (fragments, source) => sum(fragments, ({ parts }) => areaOf(parts.filter(p => p.source === source)));

describe('repairing a mesh for fracture', () => {
    for (const [name, [part, volume, tolerance = 1e-5]] of Object.entries(SOLIDS)) {
        it(`breaks ${name} into closed pieces`, () => {
            for (const seed of [1, 2]) {
                const fragments = fracture(part, { seed });
                expect(fragments).to.have.length(12);
                expectSound(fragments);
                if (volume) expect(totalVolume(fragments) / volume).to.be.closeTo(1, tolerance);
            }
        });
    }

    it('closes any soup of triangles', () => {
        // Corners on a small lattice share edges, planes and lines far more often than chance would have it.
        const corner = fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 3, maxLength: 3 });
        const soup = fc.array(fc.tuple(corner, corner, corner), { maxLength: 40, size: 'max' });
        fc.assert(fc.property(soup, fc.nat(), (triangles, seed) => {
            const part = fromTriangles([...triangles, [[5, 0, 0], [6, 0, 0], [5, 1, 0]]]);
            expectSound(fracture(part, { seed, pieces: 6 }));
        }), { seed: 1, numRuns: 40 });
    });

    it('leaves a cavity, a cup and a dish empty', () => {
        const cases = [
            [SOLIDS['a box with a cavity'][0], [0.1, 0.1, 0.1], [0.45, 0.1, 0.1]],
            [SOLIDS['a cup'][0], [0.1, 0.5, 0], [0.1, 0.05, 0]],
            [dish(), [0.1, -0.1, 0], [0, -0.497, 0]],
            [twoSided(dish()), [0.1, -0.1, 0], [0, -0.497, 0]]
        ];
        for (const [part, empty, full] of cases) {
            const fragments = fracture(part);
            expect([isFilled(fragments, empty), isFilled(fragments, full)]).to.deep.equal([false, true]);
        }
    });

    it('turns an inverted shell outward when it is no cavity', () => {
        const fragments = fracture(join(box(), moved(insideOut(box()), [0.75, 0, 0])), { pieces: 30 });
        expect(totalVolume(fragments)).to.be.closeTo(1.75, 0.08);
    });

    it('gives a filled hole the material beside it', () => {
        expect(areaFrom(fracture(SOLIDS['a box with no bottom'][0]), 0)).to.be.closeTo(6, 1e-4);
    });

    it('keeps each side of a two-sided sheet in view', () => {
        const { fragments } = fractureGeometry([sheet(), insideOut(sheet())], { pieces: 1 });
        const reach = source => trianglesOf(fragments[0].parts.filter(p => p.source === source)).flat().map(p => p[2]);
        expect(Math.max(...reach(0))).to.be.above(Math.max(...reach(1)));
        expect(Math.min(...reach(1))).to.be.below(Math.min(...reach(0)));
    });

    it('makes normals agree with the faces that it has turned over', () => {
        const part = insideOut(box());
        const normals = trianglesOf([part]).flatMap(triangle => triangle.flatMap(() => normalOf(triangle)));
        for (const piece of fracture({ ...part, normals }).flatMap(fragment => fragment.parts)) {
            trianglesOf([piece]).forEach((triangle, t) => {
                expect(dot(normalOf(triangle), pointOf(piece.normals, piece.indices[t * 3]))).to.be.above(-1e-9);
            });
        }
    });
});
