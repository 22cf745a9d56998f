// The form of the lists in frame.ts. A stage is all that runs at one moment of a frame, as a list of phases.
import type { World } from '../instances/data/world';
import type { FeaturePass } from './features';
import type { TimedPhase } from './frame-timer';
import type { Runtime } from './runtime';

type Pass = (world: World, runtime: Runtime) => void;

/** Passes whose time counts toward one figure of the statistics. */
interface Phase {
    readonly name: TimedPhase | null;
    readonly passes: readonly (Pass | FeaturePass)[];
    /** If there is one, the phase is skipped while it is false. */
    readonly condition: ((world: World) => boolean) | null;
}

export function phase(name: TimedPhase, passes: Phase['passes'], condition: Phase['condition'] = null): Phase {
    return { name, passes, condition };
}

export function untimed(passes: Phase['passes']): Phase {
    return { name: null, passes, condition: null };
}

/**
 * Reads the clock only where the phase's name changes.
 * @param hasJustLapped - Whether the timer has just been read, so that the first phase starts from that reading.
 */
export function runStage(runtime: Runtime, stage: readonly Phase[], hasJustLapped = false): void {
    const { world, timer } = runtime;
    let timed = hasJustLapped ? stage[0].name : null;
    for (let p = 0; p < stage.length; p++) {
        const { name, passes, condition } = stage[p];
        if (condition && !condition(world)) continue;
        if (name !== timed) timer.charge(timed);
        timed = name;
        runPasses(runtime, passes);
    }
    if (timed) timer.charge(timed);
}

function runPasses(runtime: Runtime, passes: Phase['passes']): void {
    for (let i = 0; i < passes.length; i++) {
        const pass = passes[i];
        if (typeof pass === 'string') runtime.features[pass]?.();
        else pass(runtime.world, runtime);
    }
}
