// Writes the sample to sample-project/build, a static folder that any host can serve.
import { fileURLToPath } from 'node:url';
import { publish } from './publish.mjs';

export const folder = fileURLToPath(new URL('../build', import.meta.url));

console.log('Building the sample…');
await publish(folder);
console.log(`It is in ${folder}`);
