import { expect } from 'chai';
import { Bounds } from '../../src/core/bounds.ts';
import { Octrees } from '../../src/core/octree.ts';
import { seededRandom } from '../support/scenes.mjs';

const COUNT = 1500;

/** Clumps, strays, coincident items and all sizes, moved and removed at random. */
function scramble(seed) {
    const random = seededRandom(seed);
    const spheres = { position: new Float32Array(COUNT * 3), radius: new Float32Array(COUNT) };
    const trees = new Octrees(spheres, 2), homes = new Map();
    for (let n = 0; n < COUNT * 4; n++) {
        const item = Math.floor(random() * COUNT), spread = [0, 3, 30, 30, 5000][Math.floor(random() * 5)];
        if (random() < 0.25) {
            trees.remove(item);
            homes.delete(item);
            continue;
        }
        spheres.position.set([0, 1, 2].map(() => (random() - 0.5) * spread), item * 3);
        spheres.radius[item] = 0.01 * 1000 ** (random() ** 2);
        homes.set(item, random() < 0.8 ? 0 : 1);
        trees.put(item, homes.get(item));
    }
    const point = () => ({ x: (random() - 0.5) * 40, y: (random() - 0.5) * 40, z: (random() - 0.5) * 40 });
    const offset = (item, p) => [p.x, p.y, p.z].map((value, k) => spheres.position[item * 3 + k] - value);
    const where = test => [...homes.keys()].filter(item => homes.get(item) === 0 && test(item, spheres.radius[item]));
    return { trees, point, offset, where, homes };
}

function collect(search, result) {
    const found = [];
    search(item => found.push(item) && result);
    return found.sort();
}

describe('Octrees', () => {
    for (const seed of [1, 2, 3]) {
        it(`finds what brute force finds (seed ${seed})`, () => {
            const { trees, point, offset, where } = scramble(seed);
            expect(trees.sizeOf(0)).to.equal(where(() => true).length);
            for (let n = 0; n < 40; n++) {
                const p = point(), path = point(), along = [path.x, path.y, path.z];
                expect(collect(visit => trees.searchNear(1, p, 6, visit), 6))
                    .to.deep.equal(where((item, r) => Math.hypot(...offset(item, p)) <= 6 + r).sort());
                expect(collect(visit => trees.searchBox(1, new Bounds().addSphere(p, 4), visit), true))
                    .to.deep.equal(where((item, r) => offset(item, p).every(d => Math.abs(d) <= 4 + r)).sort());
                expect(collect(visit => trees.searchPath(1, p, path, 1, visit), 1)).to.deep.equal(where((item, r) => {
                    const d = offset(item, p);
                    const t = Math.min(
                        Math.max(d.reduce((sum, x, k) => sum + x * along[k], 0) / Math.hypot(...along) ** 2, 0),
                        1
                    );
                    return Math.hypot(...d.map((x, k) => x - along[k] * t)) <= 1 + r;
                }).sort());
            }
        });
    }

    it('frees every node once it is empty', () => {
        const { trees, homes } = scramble(4);
        for (const item of homes.keys()) trees.remove(item);
        expect(trees.roots).to.deep.equal([null, null]);
    });
});
