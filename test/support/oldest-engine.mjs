// `mocha --require` this file, and 'playcanvas' is the oldest engine that the package allows, in every worker.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { register } from 'node:module';

register('./oldest-engine-hook.mjs', import.meta.url);

const { peerDependencies } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const { version } = await import('playcanvas');
assert.equal(`^${version}`, peerDependencies.playcanvas);
