import { AUTO_STOP, countCloseBoxes, countFloating, countMoved, countUnderFloor } from '../../test/support/scenes.mjs';
import { DT } from './constants.mjs';

/** Metres from its start beyond which a box has been simulated. */
const MOVED = 0.01;

/** How many boxes have left their starting place. */
export function countSimulated(world, scene) {
    return countMoved(scene.positions, world.readPositions(), MOVED);
}

/** How a scene ended. It goes by positions alone, so every runner is judged alike. Runs more frames. */
export function readOutcome(world, scene) {
    const simulated = countSimulated(world, scene);
    const positions = world.readPositions();
    world.frame();
    return {
        boxes: scene.count,
        simulated,
        atRest: scene.count - countMoved(positions, world.readPositions(), AUTO_STOP.linearSpeed * DT),
        sunk: countCloseBoxes(positions, 0.8 * scene.size),
        underFloor: countUnderFloor(positions),
        floating: countFloating(positions, scene.size),
        ...world.describe?.()
    };
}
