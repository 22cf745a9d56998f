import { NO_TARGET, atMost, check, ratioWithin } from './targets.mjs';

const ANIMALS = 'plugin flock-animals';

export const ANIMAL_ROWS = {
    'flock-animals': {
        measurements: [ANIMALS],
        targets: [
            ratioWithin(ANIMALS, 'animatedFrameMs', 'stiffFrameMs', atMost(1.1)),
            ratioWithin(ANIMALS, 'levelsFrameMs', 'stiffFrameMs', NO_TARGET),
            ratioWithin(ANIMALS, 'trianglesWithLevels', 'trianglesInView', atMost(0.2)),
            ratioWithin(ANIMALS, 'shadowTrianglesWithLevels', 'shadowTriangles', atMost(0.2)),
            check(ANIMALS, 'draws that are not animated', o => o.stiffDraws)
        ]
    }
};
