import { atLeast, atMost, check, ratio, ratioWithin } from './targets.mjs';

const [UNIFORM, CLUMPED, ONE_CELL, LARGE, THREADS] = ['uniform', 'clumped', 'one-cell', 'large', 'threads'].map(
    scene => `plugin flock-${scene}`
);

function noneAstray(id) {
    return check(id, 'agents out of bounds or inside an obstacle', o => o.outOfBounds + o.inObstacles);
}

export const FLOCK_ROWS = {
    'flock-uniform': {
        measurements: [UNIFORM, 'plain flock-uniform', 'yuka flock-uniform'],
        targets: [
            ratio('stepMs', 'plain flock-uniform', UNIFORM, atLeast(8)),
            ratio('stepMs', 'yuka flock-uniform', UNIFORM, atLeast(150)),
            noneAstray(UNIFORM)
        ]
    },
    'flock-clumped': {
        measurements: [CLUMPED, 'plain flock-clumped'],
        targets: [
            ratio('stepMs', 'plain flock-clumped', CLUMPED, atLeast(20)),
            check(CLUMPED, 'mean neighbours', o => o.neighboursAtStart, atLeast(100)),
            noneAstray(CLUMPED)
        ]
    },
    'flock-one-cell': {
        measurements: [ONE_CELL, UNIFORM],
        targets: [ratio('stepMs', ONE_CELL, UNIFORM, atMost(4)), noneAstray(ONE_CELL)]
    },
    'flock-large': {
        measurements: [LARGE, UNIFORM],
        targets: [ratio('stepMs', LARGE, UNIFORM, atMost(13)), noneAstray(LARGE)]
    },
    'flock-threads': {
        measurements: [THREADS],
        targets: [
            ratioWithin(THREADS, 'oneThreadStepMs', 'twoThreadsStepMs', atLeast(1.4)),
            ratioWithin(THREADS, 'oneWorkerFrameMs', 'noWorkerFrameMs', atMost(0.2)),
            check(THREADS, 'numbers that differ from one thread\'s', o => o.numbersThatDiffer),
            check(THREADS, 'workers or steps missing', o => o.workersMissing + o.stepsMissing),
            noneAstray(THREADS)
        ]
    }
};
