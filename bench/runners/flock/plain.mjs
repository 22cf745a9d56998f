import { loadPlainFlockManager } from '../../../test/support/flocks.mjs';
import { createHeadlessApp } from '../../../test/support/headless-app.mjs';
import { createFlock as createPluginFlock } from './plugin.mjs';

const Type = await loadPlainFlockManager(createHeadlessApp);

/** The plugin's own JavaScript kernel with no cap: an exact grid of typed arrays, sorted by cell, and the same rule. */
export function createFlock(scene) {
    return createPluginFlock(scene, { Type, maxCandidates: 0 });
}
