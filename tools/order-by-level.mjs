import { resolve } from 'node:path';
import { LEVELS } from './levels.mjs';

/** A folder's levels, lowest first, and then the folder itself. */
function foldersIn(parent) {
    return [...(LEVELS[parent] ?? []).flat().flatMap(name => foldersIn(`${parent}/${name}`)), resolve(parent)];
}

/** Inlined workers and WebAssembly come first, where they do not part code that gzips well together. */
const PREFIXES = ['\0', ...foldersIn('src'), ''];

const rankOf = id => PREFIXES.findIndex(prefix => id.startsWith(prefix));

/** Adds a module to `found`, after all that it imports. */
async function addWithImports(context, id, found) {
    if (found.has(id)) return;
    const { importedIdResolutions: imports } = await context.load({ id, resolveDependencies: true });
    for (const each of imports.filter(({ external }) => !external)) await addWithImports(context, each.id, found);
    found.add(id);
}

/**
 * A rollup plugin that lays the bundle out folder by folder, from the lowest level up. Rollup's own order mixes the
 * folders, which is harder to read and gzips worse. It wraps the entry in a module that imports the others in order.
 */
export function orderByLevel() {
    const SUFFIX = '?ordered';
    return {
        name: 'order-by-level',
        resolveId: {
            order: 'pre',
            handler(id, importer, { isEntry }) {
                if (isEntry) return resolve(id) + SUFFIX;
                return importer?.endsWith(SUFFIX) ? id : null;
            }
        },
        async load(id) {
            if (!id.endsWith(SUFFIX)) return null;
            const entry = id.slice(0, -SUFFIX.length), found = new Set();
            await addWithImports(this, entry, found);
            const imports = [...found].sort((a, b) => rankOf(a) - rankOf(b)).map(each => JSON.stringify(each));
            return `${imports.map(each => `import ${each};\n`).join('')}export * from ${JSON.stringify(entry)};`;
        }
    };
}
