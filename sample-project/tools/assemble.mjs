import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeModels } from '../../assets/models.mjs';
import { parseAttributes } from './parse-attributes.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Where each part of the export comes from, by its path in the export. */
function sources(debug) {
    const own = ['index.html', 'styles.css', 'start.mjs', 'boot.mjs', 'scenes', 'scripts'];
    return {
        ...Object.fromEntries(own.map(name => [name, `sample-project/${name}`])),
        'scripts/instanced-physics.mjs': 'dist/instanced-physics.mjs',
        ...Object.fromEntries(Object.keys(makeModels()).map(name => [`models/${name}`, `assets/${name}`])),
        'lib/playcanvas.mjs': `node_modules/playcanvas/build/playcanvas.${debug ? 'dbg' : 'min'}.mjs`,
        'lib/ammo.wasm.js': 'node_modules/ammo.js/ammo/ammo.wasm.js',
        'lib/ammo.wasm.wasm': 'node_modules/ammo.js/ammo/ammo.wasm.wasm'
    };
}

/** Fills a folder, which it empties first, with the sample, unbundled. `debug` takes the engine that warns. */
export async function assemble(folder, { debug = false } = {}) {
    await rm(folder, { recursive: true, force: true });
    for (const [target, source] of Object.entries(sources(debug))) {
        await cp(join(ROOT, source), join(folder, target), { recursive: true });
    }
    const config = JSON.parse(await readFile(join(ROOT, 'sample-project/config.json'), 'utf8'));
    await addSchemas(folder, Object.values(config.assets).filter(({ type }) => type === 'script'));
    await writeFile(join(folder, 'config.json'), JSON.stringify(config, null, 2));
}

async function addSchemas(folder, scriptAssets) {
    const parsed = await parseAttributes(scriptAssets.map(({ file }) => join(folder, file.url)));
    scriptAssets.forEach(({ file, data }, i) => {
        const { scripts, errors } = parsed[i];
        if (errors.length > 0) throw new Error(`The Editor would reject ${file.url}:\n${errors.join('\n')}`);
        data.scripts = scripts;
    });
}
