import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { JSDocParser } from '@playcanvas/attribute-parser';

const ENGINE_TYPES = new URL('../../node_modules/playcanvas/build/playcanvas.d.ts', import.meta.url);

function attributesOf(parser, name) {
    const [parsed, fileErrors] = parser.parseAttributes(name);
    const scripts = {}, errors = fileErrors.map(({ message }) => message);
    for (const [scriptName, { attributes, errors: own }] of Object.entries(parsed)) {
        scripts[scriptName] = { attributesOrder: Object.keys(attributes), attributes };
        errors.push(...own.map(({ message }) => `${scriptName}: ${message}`));
    }
    return { scripts, errors };
}

/**
 * Reads the attributes of script files as the Editor does, and returns `{ scripts, errors }` for each file. `scripts`
 * is what a script asset holds as `data.scripts`: `{ attributesOrder, attributes }` for each script name. `errors` are
 * messages. Each call compiles the engine's types, which takes seconds, so give it all the files at once.
 */
export async function parseAttributes(paths) {
    const files = await Promise.all(paths.map(async path => [`/${basename(path)}`, await readFile(path, 'utf8')]));
    const parser = await new JSDocParser().init();
    parser.updateProgram([['/playcanvas.d.ts', await readFile(ENGINE_TYPES, 'utf8')], ...files]);
    return files.map(([name]) => attributesOf(parser, name));
}
