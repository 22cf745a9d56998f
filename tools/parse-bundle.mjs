import { fileURLToPath } from 'node:url';
import { parseAttributes } from '../sample-project/tools/parse-attributes.mjs';

/** What the Editor's parser makes of the built bundle: `{ scripts, errors }`. */
export async function parseBundle() {
    const [parsed] = await parseAttributes([fileURLToPath(new URL('../dist/instanced-physics.mjs', import.meta.url))]);
    return parsed;
}
