import { atLeast, atMost, check, ratio, ratioWithin } from './targets.mjs';

const [UNIFORM, DEFAULTS, CLUMPED, ONE_CELL, LARGE, HERD, THREADS] = [
    'uniform', 'defaults', 'clumped', 'one-cell', 'large', 'herd', 'threads'
].map(scene => `plugin flock-${scene}`);

function noneAstray(id) {
    return check(id, 'agents out of bounds, in an obstacle or aloft', o => o.outOfBounds + o.inObstacles + o.offGround);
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
    'flock-defaults': {
        measurements: [DEFAULTS, 'yuka flock-defaults'],
        targets: [ratio('stepMs', 'yuka flock-defaults', DEFAULTS, atLeast(150)), noneAstray(DEFAULTS)]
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
    'flock-herd': {
        measurements: [HERD, UNIFORM],
        targets: [ratio('stepMs', HERD, UNIFORM, atMost(2.5)), noneAstray(HERD)]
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
