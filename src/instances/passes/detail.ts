// Steers a solver's time toward its budget. It gives up no bodies: those that look small are simulated coarsely.
import { clamp } from '../../core/vector';
import type { SolverGroup } from '../data/group';
import type { World } from '../data/world';
import { countMoving } from '../state/bodies';
import { budgetMsOf, hasTimeBudget } from '../state/predicates';

/** The threshold of size rises above one share of the budget, and falls below another. */
const RISE_SHARE = 0.85;
const FALL_SHARE = 0.6;
/** Its factors for a frame. It rises fast, since a blast comes at once, and falls slowly, so that it does not hunt. */
const RISE = 2;
const FALL = 0.95;
/** Where it starts: a 20 cm box at 50 m. */
const FIRST_SIZE = 0.003;
/** With fewer moving bodies, a slow frame is not theirs. */
const LEAST_BODIES = 64;

/** Takes in the milliseconds that a step has cost. */
export function steerDetail(world: World, group: SolverGroup, ms: number): void {
    const share = ms / budgetMsOf(world, group);
    if (!hasTimeBudget(world, group) || countMoving(world, group) < LEAST_BODIES) group.leastSize = 0;
    else if (share > RISE_SHARE) group.leastSize = clamp(group.leastSize * Math.max(share, RISE), FIRST_SIZE, 1);
    else if (share < FALL_SHARE) group.leastSize = group.leastSize > FIRST_SIZE ? group.leastSize * FALL : 0;
}
