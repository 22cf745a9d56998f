import { expect } from 'chai';
import fc from 'fast-check';
import { CylinderGeometry, SphereGeometry, TorusGeometry } from 'playcanvas';
import { fractureGeometry, fractureSteps } from '../../../src/destruction/fracture/fracture.ts';
import {
    areaOf, deepestOverlap, normalOf, overhangOf, pointOf, signedVolumeOf, sizeOf, sum, totalVolume, trianglesOf
} from '../../support/fragments.mjs';
import { ball, box, cup, join, mapPoints, mapTriangles, moved, ring } from '../../support/solids.mjs';
import { expectSound } from '../../support/sound-fragments.mjs';

const fracture = (part, options) => fractureGeometry([part], options).fragments;
const cutFacesOf = fragments => fragments.flatMap(({ parts }) => parts.filter(part => part.source === -1));
const median = values => values.toSorted((a, b) => a - b)[values.length >> 1];

const anyOptions = fc.record({
    pieces: fc.integer({ min: 1, max: 40 }),
    seed: fc.integer(),
    pattern: fc.constantFrom('uniform', 'splinter', 'pane'),
    maxHullVertices: fc.integer({ min: 4, max: 32 })
});
const anyFactor = fc.constantFrom(-3, -1, 0.2, 1, 2);
const anySolid = fc.tuple(
    fc.constantFrom(box(), ball(), cup(), ring()),
    fc.tuple(anyFactor, anyFactor, anyFactor),
    fc.integer({ min: -4, max: 4 })
).map(([part, factors, power]) => mapPoints(part, point => point.map((x, k) => x * factors[k] * 10 ** power)));

describe('fractureGeometry', () => {
    it('makes closed pieces that keep the volume, at any scale, mirrored or not', () => {
        fc.assert(fc.property(anySolid, anyOptions, (part, options) => {
            const fragments = fracture(part, options), volume = Math.abs(signedVolumeOf([part]));
            expectSound(fragments, options.maxHullVertices);
            expect(fragments.length).to.be.within(options.pieces * 0.7, options.pieces);
            expect(totalVolume(fragments) / volume).to.be.closeTo(1, 1e-5);
            expect(sum(fragments, ({ parts }) => signedVolumeOf(parts)) / volume).to.be.closeTo(1, 1e-5);
        }), { seed: 1, numRuns: 50 });
    });

    it('gives the same result for the same seed, even in steps between those of another job', () => {
        fc.assert(fc.property(anySolid, anyOptions, (part, options) => {
            const steps = fractureSteps([part], options), other = fractureSteps([cup()], { pieces: 50 });
            let step = steps.next();
            for (; !step.done; step = steps.next()) other.next();
            expect(step.value).to.deep.equal(fractureGeometry([part], options));
        }), { seed: 1, numRuns: 10 });
        expect(fracture(box(), { seed: 1 })).to.not.deep.equal(fracture(box(), { seed: 2 }));
    });

    it('breaks a dense mesh in many steps', () => {
        const part = ball(0.5, 50), steps = fractureSteps([part], { pieces: 3 });
        let count = 0, step;
        while (!(step = steps.next()).done) count++;
        expect(count).to.be.above(200);
        expectSound(step.value.fragments);
    });

    it('takes the engine\'s geometry as it is', () => {
        for (const geometry of [new SphereGeometry(), new CylinderGeometry(), new TorusGeometry()]) {
            const fragments = fracture(geometry, { pieces: 8 });
            expectSound(fragments);
            expect(totalVolume(fragments)).to.be.closeTo(signedVolumeOf([geometry]), 1e-5);
        }
    });

    it('puts each centroid at the centre of mass', () => {
        const fragments = fracture(moved(box(), [3, 4, 5]));
        [3, 4, 5].forEach((at, k) => expect(sum(fragments, f => f.centroid[k] * f.volume)).to.be.closeTo(at, 1e-6));
    });

    it('keeps each material\'s area, and blends its attributes', () => {
        const paint = ([x, y, z]) => ({ uvs: [x + z, y], uvs1: [z, x - y], colors: [x, y, z, 1].map(c => 9 + 9 * c) });
        const parts = [1, -1].map((side) => {
            const half = mapTriangles(box(), t => (side * sum(normalOf(t), Number) > 0 ? [t] : []));
            const painted = trianglesOf([half]).flat().map(paint);
            const stream = name => painted.flatMap(vertex => vertex[name]);
            return { ...half, uvs: stream('uvs'), uvs1: stream('uvs1'), colors: stream('colors') };
        });
        const { fragments } = fractureGeometry(parts);
        for (const source of [0, 1]) {
            expect(sum(fragments, f => areaOf(f.parts.filter(part => part.source === source)))).to.be.closeTo(3, 1e-4);
        }
        for (const { centroid, parts } of fragments) {
            for (const part of parts.filter(({ source }) => source >= 0)) {
                for (const v of part.indices) {
                    const expected = paint(pointOf(part.positions, v).map((x, k) => x + centroid[k]));
                    for (const [name, values] of Object.entries(expected)) {
                        values.forEach((x, k) => expect(part[name][v * values.length + k]).to.be.closeTo(x, 1e-4));
                    }
                }
            }
        }
    });

    it('gives back as many colour components as came', () => {
        const part = box(), [{ parts: [outer] }] = fracture({ ...part, colors: part.positions }, { pieces: 1 });
        outer.positions.forEach((x, i) => expect(outer.colors[i]).to.be.closeTo(x, 1e-6));
    });

    it('maps cut faces at the scale of the source\'s texture', () => {
        const part = box([4, 4, 4]);
        const uvs = trianglesOf([part]).flatMap((triangle) => {
            const across = normalOf(triangle).findIndex(x => x !== 0);
            return triangle.flatMap(point => point.filter((_, k) => k !== across).map(x => x / 2));
        });
        const cuts = cutFacesOf(fracture({ ...part, uvs }));
        const inTexture = cuts.map(cut => (
            { indices: cut.indices, positions: [...cut.uvs].flatMap((x, i) => (i % 2 ? [x, 0] : [x])) }
        ));
        expect(areaOf(inTexture) / areaOf(cuts)).to.be.closeTo(1 / 4, 1e-4);
    });

    it('makes hulls that cover their pieces and keep clear of each other', () => {
        const slats = join(...[0, 1, 2, 3].flatMap(i => [
            moved(box([0.15, 1, 0.05]), [i / 4 - 0.375, 0, 0]), moved(box([1, 0.15, 0.05]), [0, i / 4 - 0.375, 0.04])
        ]));
        for (const part of [box(), cup(), slats]) {
            for (const seed of [1, 2]) {
                const fragments = fracture(part, { pieces: 24, seed });
                expect(deepestOverlap(fragments)).to.be.below(1e-4);
                expect(Math.max(...fragments.map(overhangOf))).to.be.below(0.08);
            }
        }
    });

    it('keeps lumps that are far apart in pieces of their own, while the count allows', () => {
        const pebbles = join(...Array.from({ length: 8 }, (_, i) => moved(box([0.3, 0.3, 0.3]), [i, i % 2, 0])));
        for (const { parts } of fracture(pebbles, { pieces: 9 })) expect(Math.max(...sizeOf(parts))).to.be.below(0.31);
        expect(fracture(pebbles, { pieces: 3 })).to.have.length(3);
    });

    it('breaks a thin pane into a hundred with no sliver', () => {
        for (const pattern of ['uniform', 'pane']) {
            const fragments = fracture(box([2, 2, 0.005]), { pieces: 100, pattern });
            expectSound(fragments);
            expect(fragments.length).to.be.within(95, 100);
            expect(Math.min(...fragments.map(({ volume }) => volume))).to.be.above(0.02 * 0.02 / 100);
        }
    });

    it('makes splinters along the longest axis', () => {
        const aspects = pattern => fracture(box([1, 1, 4]), { pattern })
            .map(({ parts }) => sizeOf(parts)).map(([x, , z]) => z / x);
        expect(median(aspects('splinter'))).to.be.above(3);
        expect(median(aspects('uniform'))).to.be.below(1.6);
    });

    it('cuts a pane straight through, however it is turned', () => {
        const [sin, cos] = [Math.sin(0.5), Math.cos(0.5)];
        const pane = mapPoints(box([2, 1.5, 0.1]), ([x, y, z]) => [x * cos + z * sin, y, z * cos - x * sin]);
        for (const { normals } of cutFacesOf(fracture(pane, { pattern: 'pane' }))) {
            expect(normals[0] * sin + normals[2] * cos).to.be.closeTo(0, 1e-3);
        }
    });

    it('makes no fragment smaller than minFragmentSize', () => {
        for (const pattern of ['uniform', 'splinter', 'pane']) {
            const fragments = fracture(box([4, 4, 0.2]), { pieces: 100, minFragmentSize: 1, pattern });
            expect(fragments.length).to.be.above(5);
            expect(totalVolume(fragments)).to.be.closeTo(3.2, 1e-5);
            for (const { parts } of fragments) expect(Math.max(...sizeOf(parts))).to.be.at.least(1);
        }
        expect(fracture(box(), { minFragmentSize: 10 })).to.have.length(1);
    });
});
