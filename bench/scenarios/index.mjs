import { AUTO_STOP, field, pile } from '../../test/support/scenes.mjs';
import { RUNNERS } from '../runners/index.mjs';
import { measureBurst } from './burst.mjs';
import { DESTRUCTION_SCENARIOS } from './destruction.mjs';
import { measureFall } from './fall.mjs';
import { FLOCK_SCENARIOS } from './flock.mjs';
import { FRACTURE_SCENARIOS } from './fracture.mjs';
import { measureRest } from './rest.mjs';
import { measureSpawn } from './spawn.mjs';
import { measureWorkerFall } from './worker-fall.mjs';

/**
 * @typedef {object} Result
 * @property {Record<string, number>} figures - Costs, each with its unit in its name.
 * @property {Record<string, number>} outcome - Counts that show whether the work was done right.
 * @property {object} settings - Whatever was not a default.
 */

const PILE = { scene: pile, viewRadius: 30 };
const FIELD = { scene: field, viewRadius: 110 };

/**
 * `measure(runner, options)` resolves to a Result. `runner` is what the scenario's `loadRunner(name)` gives,
 * which is by default a `createWorld` of ../runners. Only the plugin has auto-stop.
 */
export const SCENARIOS = {
    'pile': { runners: RUNNERS, measure: measureFall, options: { ...PILE, autoStop: AUTO_STOP } },
    'field': { runners: RUNNERS, measure: measureFall, options: { ...FIELD, autoStop: AUTO_STOP } },
    'worker-pile': { runners: ['plugin'], measure: measureWorkerFall, options: { ...PILE, autoStop: AUTO_STOP } },
    'worker-field': { runners: ['plugin'], measure: measureWorkerFall, options: { ...FIELD, autoStop: AUTO_STOP } },
    'overhead': { runners: ['plugin'], measure: measureFall, options: PILE },
    'spawn': { runners: ['plugin', 'stock'], measure: measureSpawn, options: FIELD },
    'rest': { runners: ['plugin'], measure: measureRest },
    'burst': { runners: ['plugin'], measure: measureBurst },
    ...FRACTURE_SCENARIOS,
    ...DESTRUCTION_SCENARIOS,
    ...FLOCK_SCENARIOS
};
