import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { assemble } from './assemble.mjs';

/** A script asset's `loadingType` that tells the engine that the page has loaded it. */
const LOADED_BY_THE_PAGE = 1;

/**
 * Fills a folder, which it empties first, with the sample as publishing leaves it: the scripts and the plugin
 * bundled again, tree-shaken and minified. Modules become `.js` files, since some hosts have no type for `.mjs`.
 */
export async function publish(folder) {
    await assemble(folder);
    const read = name => readFile(join(folder, name), 'utf8');
    const write = (name, text) => writeFile(join(folder, name), text);
    const config = JSON.parse(await read('config.json'));
    const scripts = Object.values(config.assets).filter(({ type }) => type === 'script');

    await write('start.js', await bundle(folder, scripts));
    for (const { data } of scripts) data.loadingType = LOADED_BY_THE_PAGE;
    await write('config.json', JSON.stringify(config));
    await write('index.html', (await read('index.html')).replaceAll('.mjs', '.js'));
    await rename(join(folder, 'lib/playcanvas.mjs'), join(folder, 'lib/playcanvas.js'));
    for (const name of ['scripts', 'start.mjs', 'boot.mjs']) await rm(join(folder, name), { recursive: true });
}

async function bundle(resolveDir, scripts) {
    const contents = [
        'import { boot } from "./boot.mjs";',
        ...scripts.map(({ id, file }) => `import * as asset${id} from "./${file.url}";`),
        `boot({ ${scripts.map(({ id }) => `${id}: asset${id}`)} });`
    ].join('\n');
    const { outputFiles } = await build({
        stdin: { contents, resolveDir },
        bundle: true, minify: true, format: 'esm', target: 'es2022', external: ['playcanvas'], write: false
    });
    return outputFiles[0].text;
}
