import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { compileWasm } from '../../tools/compile-wasm.mjs';

const pathOf = file => fileURLToPath(new URL(`../../src/instances/data/kernel/${file}`, import.meta.url));

let building, copies = 0;

async function buildInstaller() {
    const contents = await compileWasm(pathOf('assembly/kernel.ts'));
    const setup = (bundler) => {
        bundler.onResolve({ filter: /\?wasm$/ }, ({ path }) => ({ path, namespace: 'wasm' }));
        bundler.onLoad({ filter: /./, namespace: 'wasm' }, () => ({ contents, loader: 'text' }));
    };
    const { outputFiles } = await build({
        entryPoints: [pathOf('install.ts')], bundle: true, format: 'esm', write: false,
        plugins: [{ name: 'wasm', setup }]
    });
    return Buffer.from(outputFiles[0].contents).toString('base64');
}

/** A copy of `installPoseKernel` that has compiled nothing yet. The bundle does not export it. */
export async function loadInstaller() {
    const source = await (building ??= buildInstaller());
    return (await import(`data:text/javascript;base64,${source}#${copies++}`)).installPoseKernel;
}

/** Runs `body` while a constructor of WebAssembly's throws. */
export function whileRefused(name, body) {
    const original = WebAssembly[name];
    WebAssembly[name] = function () {
        throw new RangeError('refused');
    };
    try {
        return body();
    } finally {
        WebAssembly[name] = original;
    }
}
