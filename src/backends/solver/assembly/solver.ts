// The solver's exports, and its step. docs/architecture.md describes the method.
import { Output } from '../layout';
import { updatePairs } from './broad/broad-phase';
import { reviewDetail } from './broad/detail';
import { dropUnneededStandIns, freeRemovedBodies } from './broad/lifecycle';
import { touchesLiveRegion } from './broad/regions';
import { resumeDueBodies } from './broad/stride';
import { applyForces } from './commands/bodies';
import { firstPairOf } from './data/pair';
import { bodyWithId, environment, fateRows, impactRows, poseRows, regionRows } from './data/world';
import { negate, splat } from './math/simd';
import { UNIT_Y, dot, lengthSquared, normalize } from './math/vector';
import { collidePairs } from './narrow/narrow-phase';
import { writeChanges, writePoses } from './report';
import { stopRestingBodies } from './rules/auto-stop';
import { findLostBodies } from './rules/limits';
import { finishContacts } from './solve/aftermath';
import { makeBatches } from './solve/coloring';
import { moveBodies } from './solve/integrate';
import { solveSubsteps } from './solve/substeps';
import { List } from './store/list';

export { setDetail, setView } from './broad/detail';
export { clearForces } from './commands/bodies';
export { execute, reserveCommands } from './commands/execute';
export { isIdle } from './data/world';
export { farthestMove, reportPose } from './report';
export { setLostHeight } from './rules/limits';
export { bytesUsed } from './store/memory';

/** @param leadSteps - How far ahead bodies ask for regions, which is how late the answers come. */
export function configure(gravityX: f32, gravityY: f32, gravityZ: f32, dt: f32, leadSteps: f32): void {
    const gravity = f32x4(gravityX, gravityY, gravityZ, 0);
    environment.gravity = gravity;
    environment.hasGravity = lengthSquared(gravity) > 0;
    environment.up = environment.hasGravity ? normalize(negate(gravity)) : UNIT_Y;
    environment.dt = dt;
    environment.leadSteps = leadSteps;
}

/** The first half of a step. If it asks for regions, and bodies are put in answer, call `collideAgain`. */
export function collide(): void {
    resumeDueBodies();
    applyForces();
    reviewDetail();
    updatePairs();
    collidePairs(false);
}

export function collideAgain(): void {
    updatePairs();
    collidePairs(true);
}

/** The second half of a step. */
export function solve(): void {
    makeBatches();
    solveSubsteps();
    finishContacts();
    moveBodies();
    stopRestingBodies();
    findLostBodies();
    environment.step++;
    dropUnneededStandIns();
}

/**
 * Writes the poses and the fates, after any number of steps.
 * @param lag - How far each moving pose is taken back toward the one before, as a share of a step.
 */
export function report(lag: f32): void {
    writePoses(lag);
    writeChanges();
    freeRemovedBodies();
}

/** Whether an awake body is near the sphere. */
export function isNearMotion(x: f32, y: f32, z: f32, radius: f32): bool {
    return touchesLiveRegion(f32x4(x, y, z, 0), splat(radius));
}

/** Whether a lower dynamic body that is awake is near the body with this id. */
export function hasMoverBeneath(id: i32): bool {
    const body = bodyWithId(id);
    if (!body) return false;
    for (let pair = firstPairOf(body); pair; pair = pair.nextOf(body)) {
        const other = pair.otherThan(body);
        if (other.isFree && dot(other.offsetTo(body), environment.up) > body.innerRadius) return true;
    }
    return false;
}

export function addressOfOutput(output: Output): usize {
    return listOf(output).data;
}

/** Empties an output, and returns the words that it had. They stay in place until the solver next runs. */
export function takeOutput(output: Output): i32 {
    const list = listOf(output), words = list.size;
    list.size = 0;
    return words;
}

function listOf(output: Output): List<u32> {
    if (output === Output.Poses) return poseRows;
    return output === Output.Fates ? fateRows : output === Output.Impacts ? impactRows : regionRows;
}
