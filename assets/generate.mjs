// Writes the sample's models into this folder: node assets/generate.mjs
import { writeFileSync } from 'node:fs';
import { makeModels } from './models.mjs';

for (const [name, bytes] of Object.entries(makeModels())) {
    writeFileSync(new URL(name, import.meta.url), bytes);
    console.log(`${name}: ${bytes.length} bytes`);
}
