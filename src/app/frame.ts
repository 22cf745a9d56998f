// The order of a frame. The plugin never steps the engine's physics world: it runs passes before and after the
// engine's step, and on two of the app's events. frame-loop.ts calls these lists, and times each phase.
//
// A pass in quotes belongs to a feature, and is skipped in a game that does not use the feature. Its function has the
// same name.
import { admitToEngine, admitToSolvers, admitWhilePaused, queueArrivals } from '../instances/passes/admit';
import { stopRestingInstances } from '../instances/passes/auto-stop';
import { commitForces, dropUnusedForces, runCommands } from '../instances/passes/commands';
import { drawChangedInstances } from '../instances/passes/draw';
import { applyFastResults, applyWorkerResults } from '../instances/passes/fates';
import { expireLifetimes, shrinkExpiring } from '../instances/passes/lifetimes';
import { applyEngineResults } from '../instances/passes/results';
import { applySafetyRules, findLostHeight } from '../instances/passes/safety';
import {
    advanceClock, countSubstep, deliverEvents, enterStep, findImpactListeners, followGravity, freeRetiredBodies,
    leaveStep, resetFrame, stepSolvers
} from '../instances/passes/step';
import { loosenUnsupported } from '../instances/passes/supports';
import { enforceTimeBudget } from '../instances/passes/time-budget';
import {
    advanceFlocks, closeFrameTimes, drawDebugLines, drawFlocks, dropEmptyPools, followColliders, hasSolvers,
    hasWorkerGroups, observeWorkerTimes, prepareExpectedHulls, readViewpoints, reviewActors, superviseSolvers,
    uploadBatches, waitForPhysics
} from './passes';
import { phase, untimed } from './stage';

/** Follows the scripts' `update`, so that what they have asked for takes effect in the same frame's step. */
export const BEFORE_STEP = [
    untimed([
        reviewActors
    ]),
    phase('commit', [
        'settleNewProps',
        'syncBreakablePools',
        'prepareSenders',
        'foreseeInstanceHits',
        'releaseUnsupported',
        'settleStructures',
        followGravity,
        findLostHeight,
        findImpactListeners,
        superviseSolvers
    ]),
    phase('solverPoses', [
        applyWorkerResults,
        observeWorkerTimes
    ], hasWorkerGroups),
    phase('commit', [
        'splitStruckPieces',
        commitForces,
        queueArrivals,
        loosenUnsupported,
        readViewpoints,
        enforceTimeBudget,
        admitToEngine,
        admitToSolvers,
        runCommands,
        enterStep, // Ammo's policies: static proxies, predicted hits and the heap guard.
        'recordFallSpeeds'
    ])
];

/** Inside the engine's step, where nothing may change the physics world. */
export const AFTER_SUBSTEP = [
    untimed([
        'detectLandings',
        'followIslands'
    ])
];

const TAKE_IN_SUBSTEP = [
    phase('poses', [
        countSubstep,
        applyEngineResults, // This ends with the tunnel guard.
        leaveStep
    ]),
    phase('commit', [
        'clearFallSpeeds',
        // Before the solvers step: the colliders of props that broke in the engine's step are still in the way.
        'runDeferredChanges',
        'applyFallDamage',
        'applyInstanceLandings',
        'advanceCollapses',
        superviseSolvers
    ]),
    phase('solver', [
        stepSolvers // The workers only start theirs, after the last substep.
    ], hasSolvers),
    phase('solverPoses', [
        applyFastResults
    ], hasSolvers)
];

/** In a frame that has several substeps. Each gets what it would get in a frame of its own, so the results agree. */
export const BETWEEN_SUBSTEPS = [
    ...TAKE_IN_SUBSTEP,
    phase('rules', [
        expireLifetimes,
        'reviewDebris'
    ]),
    phase('commit', [
        followColliders,
        'foreseeInstanceHits',
        'releaseUnsupported',
        'settleStructures',
        'splitStruckPieces',
        queueArrivals,
        loosenUnsupported,
        admitToSolvers, // Not to the engine, which gives its bodies their weight once in a frame.
        runCommands,
        enterStep,
        'recordFallSpeeds'
    ])
];

/** Comes before the scripts' `postUpdate`, which so sees fresh poses. */
export const AFTER_STEP = [
    phase('poses', [
        advanceClock
    ]),
    ...TAKE_IN_SUBSTEP
];

/** On the app's `update` event, which follows the step and fires even while physics is paused. */
export const ON_UPDATE = [
    untimed([
        reviewActors, // Only in a frame that has had no step.
        advanceFlocks,
        waitForPhysics
    ]),
    phase('rules', [
        dropUnusedForces,
        applySafetyRules,
        stopRestingInstances,
        shrinkExpiring,
        expireLifetimes,
        'settleNewProps',
        'syncBreakablePools',
        'pollPropLoads',
        'advanceFractureJobs',
        prepareExpectedHulls,
        'reviewDebris',
        'updateSenders',
        'updateEffects',
        admitWhilePaused,
        freeRetiredBodies,
        deliverEvents
    ]),
    untimed([
        closeFrameTimes,
        resetFrame,
        'resetEffectBudgets',
        dropEmptyPools
    ])
];

/** On the app's `prerender` event. */
export const ON_PRERENDER = [
    phase('draw', [
        drawChangedInstances,
        'drawIslands',
        uploadBatches
    ]),
    untimed([
        'drawStructureLines',
        drawDebugLines,
        drawFlocks
    ])
];
