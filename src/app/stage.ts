// The form of the lists in frame.ts. A stage is all that runs at one moment of a frame, as a list of phases.
import type { SimulationGroup } from '../instances/data/group';
import type { World } from '../instances/data/world';
import type { FeaturePass } from './features';
import type { TimedPhase } from './frame-timer';
import type { Runtime } from './runtime';

type Pass = (world: World, runtime: Runtime) => void;
type GroupPass = (world: World, group: SimulationGroup, runtime: Runtime) => void;

/** Passes whose time counts toward one figure of the statistics. */
export interface Phase {
    readonly name: TimedPhase | null;
    readonly passes: readonly (Pass | FeaturePass)[];
}

export function phase(name: TimedPhase, passes: Phase['passes']): Phase {
    return { name, passes };
}

export function untimed(passes: Phase['passes']): Phase {
    return { name: null, passes };
}

/** Runs the passes for one group, then for the next. Groups take turns to go first, since they share budgets. */
export function inEachGroup(passes: readonly GroupPass[]): Pass {
    return (world, runtime) => {
        const { groups, frame } = world;
        for (let g = 0; g < groups.length; g++) {
            const group = groups[(frame.firstGroup + g) % groups.length];
            for (let i = 0; i < passes.length; i++) passes[i](world, group, runtime);
        }
    };
}

/** @param hasJustLapped - Whether the timer has just been read, so that the first phase starts from that reading. */
export function runStage(runtime: Runtime, stage: readonly Phase[], hasJustLapped = false): void {
    const { world, features, timer } = runtime;
    for (let p = 0; p < stage.length; p++) {
        const { name, passes } = stage[p];
        if (name && !hasJustLapped) timer.lap();
        for (let i = 0; i < passes.length; i++) {
            const pass = passes[i];
            if (typeof pass === 'string') features[pass]?.();
            else pass(world, runtime);
        }
        if (name) timer.current[name] += timer.lap();
        hasJustLapped = name !== null;
    }
}
