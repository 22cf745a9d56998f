import { AUTO_STOP, field, pile } from '../../test/support/scenes.mjs';
import { RUNNERS } from '../runners/index.mjs';
import { shards } from '../scenes/shards.mjs';
import { onTerrain } from '../scenes/terrain.mjs';
import { ANIMAL_SCENARIOS } from './animals.mjs';
import { measureBurst } from './burst.mjs';
import { measureChurn } from './churn.mjs';
import { DESTRUCTION_SCENARIOS } from './destruction.mjs';
import { measureFall } from './fall.mjs';
import { FLOCK_SCENARIOS } from './flock.mjs';
import { FRACTURE_SCENARIOS } from './fracture.mjs';
import { LEVEL_SCENARIOS } from './levels.mjs';
import { measureMemory } from './memory.mjs';
import { measureRest } from './rest.mjs';
import { measureSpawn } from './spawn.mjs';
import { STRUCTURE_SCENARIOS } from './structures.mjs';
import { measureWorkerFall } from './worker-fall.mjs';

/**
 * @typedef {object} Result
 * @property {Record<string, number>} figures - Costs, each with its unit in its name.
 * @property {Record<string, number>} outcome - Counts that show whether the work was done right.
 * @property {object} settings - Whatever was not a default.
 */

const PILE = { scene: pile, viewRadius: 30 };
const FIELD = { scene: field, viewRadius: 110 };
const SHARDS = { scene: shards, viewRadius: 30 };

const FAST = { simulation: 'fast' };
/** Every box has a body from the first frame, as it has in the peers. */
const SHARED = { simulation: 'shared', budgets: { maxBodyAddsPerFrame: 0 } };
/** Nothing is simulated coarsely, so the worker does what the peers do, and falls behind if it must. */
const WORKER = { simulation: 'worker', budgets: { workerBudgetMs: 0 } };
const STOPPING = { autoStop: AUTO_STOP };

const PLUGIN = ['plugin'];
const WITH_HAVOK = ['plugin', 'havok'];

function scenario(runners, measure, ...options) {
    return { runners, measure, options: Object.assign({}, ...options) };
}

/**
 * `measure(runner, options)` resolves to a Result. `runner` is what the scenario's `loadRunner(name)` gives,
 * which is by default a `createWorld` of ../runners. The peers ignore the plugin's settings.
 */
export const SCENARIOS = {
    'pile': scenario(RUNNERS, measureFall, PILE, FAST),
    'field': scenario(RUNNERS, measureFall, FIELD, FAST),
    'shards': scenario(WITH_HAVOK, measureFall, SHARDS, FAST),
    'terrain-pile': scenario(WITH_HAVOK, measureFall, PILE, FAST, { scene: onTerrain(pile) }),
    'terrain-shards': scenario(WITH_HAVOK, measureFall, SHARDS, FAST, { scene: onTerrain(shards) }),
    'churn': scenario(WITH_HAVOK, measureChurn, FAST),
    'burst': scenario(PLUGIN, measureBurst, FAST),
    'spawn': scenario(['plugin', 'stock'], measureSpawn, FIELD, FAST),
    'memory': scenario(PLUGIN, measureMemory, FAST),
    'rest': scenario(PLUGIN, measureRest),
    'worker-pile': scenario(PLUGIN, measureWorkerFall, PILE, WORKER),
    'worker-field': scenario(PLUGIN, measureWorkerFall, FIELD, WORKER),
    'shared-overhead': scenario(PLUGIN, measureFall, PILE, SHARED),
    'shared-pile': scenario(PLUGIN, measureFall, PILE, SHARED, STOPPING),
    'shared-field': scenario(PLUGIN, measureFall, FIELD, SHARED, STOPPING),
    'shared-spawn': scenario(PLUGIN, measureSpawn, FIELD),
    'shared-burst': scenario(PLUGIN, measureBurst, STOPPING),
    ...FRACTURE_SCENARIOS,
    ...DESTRUCTION_SCENARIOS,
    ...STRUCTURE_SCENARIOS,
    ...LEVEL_SCENARIOS,
    ...FLOCK_SCENARIOS,
    ...ANIMAL_SCENARIOS
};
