import { dirname, resolve } from 'node:path';
import { build } from 'esbuild';
import { minify } from 'terser';

/** A worker's entry with all that it imports, as the text of one minified script. */
export async function bundleWorker(path) {
    const { outputFiles } = await build({
        entryPoints: [path], bundle: true, minify: true, format: 'iife', target: 'es2022', write: false
    });
    // Terser's output gzips 5% smaller. If it inlined functions, they would become closures in hot loops.
    const compress = { inline: false, reduce_funcs: false, passes: 2 };
    return (await minify(outputFiles[0].text, { compress, ecma: 2022 })).code;
}

/**
 * A rollup plugin that turns `import text from './file?kind'` into a string, which `makers[kind]` makes
 * from `file.ts`. A published game is bundled again, so the plugin can have no sibling files.
 */
export function inline(makers) {
    const kindOf = id => Object.keys(makers).find(kind => id.endsWith(`?${kind}`));
    return {
        name: 'inline',
        resolveId: (id, importer) => (kindOf(id) ? `\0${resolve(dirname(importer), id)}` : null),
        async load(id) {
            const kind = kindOf(id);
            if (!kind) return null;
            const text = await makers[kind](`${id.slice(1, -kind.length - 1)}.ts`);
            return `export default ${JSON.stringify(text)};`;
        }
    };
}
