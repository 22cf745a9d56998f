import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const pathOf = fromRoot => fileURLToPath(new URL(`../../${fromRoot}`, import.meta.url));
const read = path => readFileSync(path, 'utf8');
const hashOf = value => createHash('sha256').update(JSON.stringify(value)).digest('hex');

const CACHE = pathOf('node_modules/.cache/instanced-physics');
/** What else decides a result. The lockfile has the versions of the parser and of the engine's types. */
const OTHER_INPUTS = [pathOf('package-lock.json'), fileURLToPath(import.meta.url)];

function attributesOf(parser, name) {
    const [parsed, fileErrors] = parser.parseAttributes(name);
    const scripts = {}, errors = fileErrors.map(({ message }) => message);
    for (const [scriptName, { attributes, errors: own }] of Object.entries(parsed)) {
        scripts[scriptName] = { attributesOrder: Object.keys(attributes), attributes };
        errors.push(...own.map(({ message }) => `${scriptName}: ${message}`));
    }
    return { scripts, errors };
}

async function parse(files) {
    // Loading the parser loads TypeScript, which a cached result does not need.
    const { JSDocParser } = await import('@playcanvas/attribute-parser');
    const parser = await new JSDocParser().init();
    const engineTypes = read(pathOf('node_modules/playcanvas/build/playcanvas.d.ts'));
    parser.updateProgram([['/playcanvas.d.ts', engineTypes], ...files]);
    return files.map(([name]) => attributesOf(parser, name));
}

/** Writes by a rename, so that another process never reads half of the file. */
function writeCache(path, entry) {
    const draft = `${path}.${process.pid}`;
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(draft, JSON.stringify(entry));
    renameSync(draft, path);
}

/**
 * Reads the attributes of script files as the Editor does, and returns `{ scripts, errors }` for each file. `scripts`
 * is what a script asset holds as `data.scripts`: `{ attributesOrder, attributes }` for each script name. `errors` are
 * messages. A parse takes over ten seconds, so the last result for each list of names is kept on disk.
 */
export async function parseAttributes(paths) {
    const files = paths.map(path => [`/${basename(path)}`, read(path)]);
    const key = hashOf([files, OTHER_INPUTS.map(read)]);
    const cachePath = join(CACHE, `${hashOf(files.map(([name]) => name))}.json`);
    const cached = existsSync(cachePath) ? JSON.parse(read(cachePath)) : null;
    if (cached?.key === key) return cached.parsed;

    const parsed = await parse(files);
    writeCache(cachePath, { key, parsed });
    return parsed;
}
