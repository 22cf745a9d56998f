import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { JSDocParser } from '@playcanvas/attribute-parser';

const ENGINE_TYPES = new URL('../../node_modules/playcanvas/build/playcanvas.d.ts', import.meta.url);

/** Starting a parser means compiling the engine's types, so one serves every file. */
let starting = null;

async function startParser() {
    const parser = await new JSDocParser().init();
    parser.updateProgram([['/playcanvas.d.ts', await readFile(ENGINE_TYPES, 'utf8')]]);
    return parser;
}

/**
 * Reads a script file's attributes as the Editor does. `scripts` is what a script asset holds as
 * `data.scripts`: `{ attributesOrder, attributes }` for each script name. `errors` are messages.
 */
export async function parseAttributes(path) {
    const [parser, source] = await Promise.all([starting ??= startParser(), readFile(path, 'utf8')]);
    const name = `/${basename(path instanceof URL ? path.pathname : path)}`;
    parser.updateProgram([[name, source]]);
    const [parsed, fileErrors] = parser.parseAttributes(name);

    const scripts = {}, errors = fileErrors.map(({ message }) => message);
    for (const [scriptName, { attributes, errors: own }] of Object.entries(parsed)) {
        scripts[scriptName] = { attributesOrder: Object.keys(attributes), attributes };
        errors.push(...own.map(({ message }) => `${scriptName}: ${message}`));
    }
    return { scripts, errors };
}
