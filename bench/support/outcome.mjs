import { AUTO_STOP, countCloseBoxes, countMoved } from '../../test/support/scenes.mjs';
import { DT } from './constants.mjs';
import { judgeContacts } from './overlap.mjs';

/** Metres from its start beyond which a box has been simulated. */
const MOVED = 0.01;

/** How many boxes have left their starting place. */
export function countSimulated(world, scene) {
    return countMoved(scene.positions, world.readPositions(), MOVED);
}

/** How a scene ended. It goes by poses alone, so every runner is judged alike. Runs more frames. */
export function readOutcome(world, scene) {
    const simulated = countSimulated(world, scene);
    const positions = world.readPositions();
    const contacts = judgeContacts(scene, positions, world.readRotations());
    world.frame();
    return {
        boxes: scene.count,
        simulated,
        atRest: scene.count - countMoved(positions, world.readPositions(), AUTO_STOP.linearSpeed * DT),
        ...(!scene.hulls && { sunk: countCloseBoxes(positions, 0.8 * scene.size) }),
        ...contacts,
        ...world.describe?.()
    };
}
