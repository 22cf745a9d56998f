import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { fractureGeometry } from '../../../src/destruction/fracture/fracture.ts';
import {
    areaOf, deepestOverlap, dot, isClosed, isFilled, minus, normalOf, pointOf, sizeOf, sum, totalVolume, trianglesOf,
    windingAt
} from '../../support/fragments.mjs';
import { loadProps, PROPS_DIR } from '../../support/props.mjs';
import { expectSound } from '../../support/sound-fragments.mjs';

/** The least and the greatest corner of the box around some parts. */
function cornersOf(parts) {
    const points = trianglesOf(parts).flat();
    return [Math.min, Math.max].map(pick => [0, 1, 2].map(k => pick(...points.map(point => point[k]))));
}

/** Estimates a volume from evenly spread points. A point is inside if the mesh winds around it either way. */
function sampledVolume(parts, count) {
    const triangles = trianglesOf(parts), [min] = cornersOf(parts), size = sizeOf(parts);
    const steps = [0.8191725134, 0.6710436067, 0.5497004779];
    const pointAt = i => steps.map((step, k) => min[k] + (i + 1) * step % 1 * size[k]);
    const inside = Array.from({ length: count }, (_, i) => Math.abs(windingAt(triangles, pointAt(i))) > 0.5);
    return sum(inside, Number) / count * size[0] * size[1] * size[2];
}

/** Gives the UVs of a part at a point: one for each triangle that the point is on, since they differ along a seam. */
function uvLookUp(part) {
    const faces = trianglesOf([part]).map((corners, t) => ({
        corners, normal: normalOf(corners), uvs: [0, 1, 2].map(k => part.uvs.subarray(part.indices[t * 3 + k] * 2))
    }));
    return point => faces.flatMap(({ corners, normal, uvs }) => {
        if (Math.abs(dot(normal, minus(point, corners[0]))) > 1e-4 * Math.hypot(...normal)) return [];
        const weights = [0, 1, 2].map(k => dot(normalOf(corners.with(k, point)), normal) / dot(normal, normal));
        if (!weights.every(weight => weight > -1e-2)) return [];
        return [[0, 1].map(axis => dot(weights, uvs.map(uv => uv[axis])))];
    });
}

describe('fracturing real props', () => {
    if (!PROPS_DIR) {
        it.skip('is skipped: PROPS_DIR names no folder of props');
        return;
    }
    const props = loadProps(), facts = JSON.parse(readFileSync(join(PROPS_DIR, 'facts.json')));
    const fracture = (name, options) => fractureGeometry(props[name], options).fragments;

    for (const [name, parts] of Object.entries(props)) {
        it(`breaks ${name} into 30 closed pieces whose hulls keep clear`, () => {
            const fragments = fracture(name);
            expect(fragments).to.have.length(30);
            expectSound(fragments);
            expect(deepestOverlap(fragments) / Math.hypot(...sizeOf(parts))).to.be.below(1e-3);
        });
    }

    it('keeps the volume of watertight props, however they are stored', () => {
        for (const name of ['crate', 'fox', 'box-interleaved', 'bottle', 'bottle-quantized', 'pallet']) {
            expect(totalVolume(fracture(name)) / facts[`${name}.glb`].signedVolume, name).to.be.closeTo(1, 3e-4);
        }
        expect(totalVolume(fracture('bottle-quantized')) / totalVolume(fracture('bottle'))).to.be.closeTo(1, 1e-3);
    });

    for (const name of ['window-wall', 'cup', 'bowl']) {
        it(`keeps ${name} closed and hollow for 100 seeds`, () => {
            const [min, max] = cornersOf(props[name]);
            const hollow = min.map((x, k) => x + (max[k] - x) * [0.5, 0.7, 0.5][k]);
            for (let seed = 1; seed <= 100; seed++) {
                const fragments = fracture(name, { seed, pieces: 12 });
                expect(fragments.every(({ parts }) => isClosed(parts))).to.equal(true);
                expect(totalVolume(fragments) / facts[`${name}.glb`].signedVolume).to.be.closeTo(1, 1e-3);
                expect(isFilled(fragments, hollow)).to.equal(false);
            }
        });
    }

    it('counts overlapping shells once', () => {
        for (const name of ['brick', 'barrel', 'table', 'stone-wall', 'torch']) {
            expect(totalVolume(fracture(name)) / sampledVolume(props[name], 1000), name).to.be.closeTo(1, 0.1);
        }
        // The glass's second material lines the first from within, so the two together enclose nothing.
        const outside = props['wine-glass'].slice(0, 1);
        expect(totalVolume(fracture('wine-glass')) / sampledVolume(outside, 1000)).to.be.closeTo(1, 0.1);
    });

    it('keeps the outer area of each material', () => {
        for (const name of ['glass-table', 'crate']) {
            const made = fracture(name).flatMap(({ parts }) => parts);
            props[name].forEach((part, source) => {
                expect(areaOf(made.filter(each => each.source === source)) / areaOf([part])).to.be.closeTo(1, 0.01);
            });
        }
    });

    it('gives each outer vertex the UV that the source has there', () => {
        for (const name of ['glass-table', 'crate']) {
            const lookUps = props[name].map(uvLookUp);
            for (const { centroid, parts } of fracture(name)) {
                for (const { source, positions, uvs, indices } of parts.filter(part => part.source >= 0)) {
                    for (const v of new Set(indices)) {
                        const there = lookUps[source](pointOf(positions, v).map((x, k) => x + centroid[k]));
                        const errors = there.map(uv => Math.hypot(...minus(uv, uvs.subarray(v * 2))));
                        expect(Math.min(...errors), name).to.be.below(1e-3);
                    }
                }
            }
        }
    });
});
