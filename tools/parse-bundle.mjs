import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

const pathOf = fromRoot => fileURLToPath(new URL(`../${fromRoot}`, import.meta.url));

const BUNDLE = pathOf('dist/instanced-physics.mjs');
const CACHE = pathOf('node_modules/.cache/instanced-physics/attributes.json');
/** The files that decide the result. The lockfile has the versions of the parser and of the engine's types. */
const INPUTS = [BUNDLE, pathOf('package-lock.json'), pathOf('sample-project/tools/parse-attributes.mjs')];

/** Writes by a rename, so that another process never reads half of the file. */
function writeCache(entry) {
    const draft = `${CACHE}.${process.pid}`;
    mkdirSync(dirname(CACHE), { recursive: true });
    writeFileSync(draft, JSON.stringify(entry));
    renameSync(draft, CACHE);
}

/**
 * What the Editor's parser makes of the built bundle: `{ scripts, errors }`. A parse takes about ten seconds and
 * several test processes need the result, so the last one is kept on disk.
 */
export async function parseBundle() {
    const key = INPUTS.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256')).digest('hex');
    const cached = existsSync(CACHE) ? JSON.parse(readFileSync(CACHE, 'utf8')) : null;
    if (cached?.key === key) return cached.parsed;

    // Loading the parser loads TypeScript, which a cached result does not need.
    const { parseAttributes } = await import('../sample-project/tools/parse-attributes.mjs');
    const [parsed] = await parseAttributes([BUNDLE]);
    writeCache({ key, parsed });
    return parsed;
}
