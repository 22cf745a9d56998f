import { expect } from 'chai';
import { fractureGeometry } from '../../../dist/instanced-physics.mjs';
import {
    areaOf, deepestOverlap, isFilled, signedVolumeOf, sizeOf, sum, totalVolume
} from '../../support/fragments.mjs';
import { PROPS_DIR, loadProps } from '../../support/props.mjs';
import { ball, box, dish, insideOut, join, lathe, mapTriangles, moved, ring, twoSided } from '../../support/solids.mjs';
import { expectSound } from '../../support/sound-fragments.mjs';

/** Fractures one part, and checks what must hold of any fragments. */
function hollowed(part, thickness, options) {
    const { fragments, warning } = fractureGeometry([part], { pieces: 12, thickness, ...options });
    expect(warning).to.equal(undefined);
    expectSound(fragments);
    expect(deepestOverlap(fragments), 'overlap of hulls').to.be.below(1e-4);
    return fragments;
}

const withoutFace = (part, isOnFace) => mapTriangles(part, triangle => (triangle.every(isOnFace) ? [] : [triangle]));

describe('fractureGeometry with a thickness', () => {
    for (const pattern of ['uniform', 'splinter', 'pane']) {
        it(`leaves a cube its walls, in the ${pattern} pattern`, () => {
            const fragments = hollowed(box([2, 2, 2]), 0.1, { pattern });
            expect(totalVolume(fragments)).to.be.closeTo(8 - 1.8 ** 3, 1e-4);
            expect(sum(fragments, ({ parts }) => signedVolumeOf(parts))).to.be.closeTo(8 - 1.8 ** 3, 1e-4);
            // The inside of the walls is drawn as the cuts are.
            const outside = fragments.flatMap(({ parts }) => parts.filter(({ source }) => source === 0));
            expect(areaOf(outside)).to.be.closeTo(24, 1e-3);
        });
    }

    it('follows curved walls, whether they bulge or not', () => {
        for (const part of [ball(), ring()]) {
            expect(totalVolume(hollowed(part, 0.01)) / areaOf([part])).to.be.closeTo(0.01, 0.0005);
        }
    });

    it('hollows a mesh that is inside out or has no base', () => {
        for (const part of [insideOut(box()), withoutFace(box(), ([, y]) => y < 0)]) {
            expect(totalVolume(hollowed(part, 0.05))).to.be.closeTo(1 - 0.9 ** 3, 1e-4);
        }
    });

    it('leaves the mouth of a vase of one sheet open', () => {
        const vase = lathe([[0, 0], [0.2, 0], [0.35, 0.3], [0.3, 0.6], [0.1, 0.8], [0.15, 1]]);
        const fragments = hollowed(vase, 0.01);
        expect(totalVolume(fragments) / areaOf([vase])).to.be.closeTo(0.01, 0.0005);
        expect([0.005, 0.4, 0.995].map(y => isFilled(fragments, [0.01, y, 0.02]))).to.deep.equal([true, false, false]);
    });

    it('gives a dish of one sheet walls of that thickness', () => {
        for (const part of [dish(), twoSided(dish())]) {
            expect(totalVolume(hollowed(part, 0.004)) / areaOf([dish()])).to.be.closeTo(0.004, 0.0004);
        }
    });

    it('hollows a cone and a pyramid as far into the tip as there is room', () => {
        for (const part of [16, 4].map(sides => lathe([[0, 0], [0.3, 0], [0, 3]], sides))) {
            expect(totalVolume(hollowed(part, 0.005)) / areaOf([part])).to.be.closeTo(0.005, 0.0005);
        }
    });

    it('keeps solid the parts of a shell that are thinner than two walls', () => {
        const dumbbell = lathe([[0, 0], [0.4, 0], [0.4, 0.8], [0.04, 0.8], [0.04, 1.2], [0.4, 1.2], [0.4, 2], [0, 2]]);
        const fragments = hollowed(dumbbell, 0.05);
        expect([0.4, 1, 1.6].map(y => isFilled(fragments, [0.001, y, 0.002]))).to.deep.equal([false, true, false]);
    });

    it('keeps solid a pebble, a plank, a leg and a pane', () => {
        const cases = [[[0.04, 0.04, 0.04]], [[2, 0.06, 0.3]], [[0.1, 0.9, 0.1]], [[3, 3, 0.2], 'pane']];
        for (const [size, pattern] of cases) {
            const fragments = hollowed(box(size), 0.025, { pattern });
            expect(totalVolume(fragments)).to.be.closeTo(size[0] * size[1] * size[2], 1e-6);
        }
    });

    it('hollows each shell of a model that has room', () => {
        const fragments = hollowed(join(box(), moved(box([0.08, 0.08, 0.08]), [2, 0, 0])), 0.05);
        expect(totalVolume(fragments)).to.be.closeTo(1 - 0.9 ** 3 + 0.08 ** 3, 1e-4);
    });

    it('keeps a cavity that was modelled', () => {
        const fragments = hollowed(join(box(), insideOut(box([0.4, 0.4, 0.4]))), 0.02);
        expect(totalVolume(fragments)).to.be.closeTo(1 - 0.4 ** 3, 1e-4);
    });

    it('rejects a thickness that is no length', () => {
        for (const thickness of [-1, NaN, Infinity, '0.1']) {
            expect(() => fractureGeometry([box()], { thickness })).to.throw('options.thickness must be');
        }
    });

    for (const [name, parts] of Object.entries(PROPS_DIR ? loadProps() : {})) {
        it(`hollows ${name}`, () => {
            const size = Math.max(...sizeOf(parts));
            const { fragments, warning } = fractureGeometry(parts, { thickness: size / 100 });
            expect(warning).to.equal(undefined);
            expectSound(fragments);
            expect(deepestOverlap(fragments)).to.be.below(size / 1000);
            expect(totalVolume(fragments)).to.be.below(areaOf(parts) * size / 50);
        });
    }
});
