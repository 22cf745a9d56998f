import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { build } from 'esbuild';

const resolveDir = fileURLToPath(new URL('../../dist', import.meta.url));

/** The size of what a game's bundler makes of an import of `names`. */
async function kilobytesOf(names) {
    const { outputFiles } = await build({
        stdin: { contents: `export ${names} from './instanced-physics.mjs';`, resolveDir },
        bundle: true, minify: true, format: 'esm', external: ['playcanvas'], write: false
    });
    return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000;
}

describe('the download, minified and gzipped', () => {
    // Close to the actual sizes, so that growth and a loss of tree-shaking show. bench/README.md has the target.
    const LIMITS = {
        '*': 310,
        '{ InstancedPhysicsActor }': 147,
        '{ FlockManager }': 187,
        '{ DestructibleComponent }': 252,
        '{ fractureGeometry }': 21
    };
    for (const [names, limit] of Object.entries(LIMITS)) {
        it(`is under ${limit} KB for a game that imports ${names}`, async () => {
            expect(await kilobytesOf(names)).to.be.below(limit);
        });
    }
});
