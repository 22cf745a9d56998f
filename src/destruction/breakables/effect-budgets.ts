import type { Budgets } from '../../instances/data/budgets';
import { remaining } from '../../instances/data/budgets';

/** What the destruction budgets let through, and what they turned away. */
export class DestructionCounts {
    /** Breaks that were shown, and those past `maxDestructionEventsPerFrame`. */
    eventsAdmitted = 0;
    eventsDenied = 0;
    fracturesAdmitted = 0;
    /** Breaks that could not fracture because `maxActiveFractures` was spent, and those of them that scattered. */
    fracturesDenied = 0;
    budgetFallbacks = 0;
    /** Breaks that scattered because their fracture was not ready, or had failed. */
    unpreparedFallbacks = 0;
    soundsAdmitted = 0;
    soundsDenied = 0;
    effectsAdmitted = 0;
    effectsDenied = 0;
    decalsAdmitted = 0;
    decalsDenied = 0;
}

/** The budget that limits each kind of thing in a frame, and its two counts. */
const KINDS = {
    events: { limit: 'maxDestructionEventsPerFrame', admitted: 'eventsAdmitted', denied: 'eventsDenied' },
    sounds: { limit: 'maxSoundsPerFrame', admitted: 'soundsAdmitted', denied: 'soundsDenied' },
    effects: { limit: 'maxEffectsPerFrame', admitted: 'effectsAdmitted', denied: 'effectsDenied' },
    decals: { limit: 'maxEffectsPerFrame', admitted: 'decalsAdmitted', denied: 'decalsDenied' }
} as const;

const NOTHING_COUNTED = new DestructionCounts();

/** Spends the budgets that start afresh in each frame, and counts what they admit and deny. */
export class EffectBudgets {
    /** The counts of this frame and of all frames, for statistics. `resetStats()` clears both. */
    readonly frame = new DestructionCounts();
    readonly totals = new DestructionCounts();
    /** This frame's counts again, for the budgets. Clearing the statistics must not give any budget back. */
    private readonly spent = new DestructionCounts();
    private hasCounted = false;

    constructor(private readonly limits: Budgets) {}

    /** Spends one unit of a budget, and returns false if none was left. */
    admit(kind: keyof typeof KINDS): boolean {
        const { limit, admitted, denied } = KINDS[kind];
        const isAdmitted = remaining(this.limits[limit], this.spent[admitted]) > 0;
        this.count(isAdmitted ? admitted : denied);
        return isAdmitted;
    }

    count(name: keyof DestructionCounts): void {
        this.hasCounted = true;
        this.frame[name]++;
        this.totals[name]++;
        this.spent[name]++;
    }

    startFrame(): void {
        if (!this.hasCounted) return;
        this.hasCounted = false;
        Object.assign(this.frame, NOTHING_COUNTED);
        Object.assign(this.spent, NOTHING_COUNTED);
    }

    resetStats(): void {
        Object.assign(this.frame, NOTHING_COUNTED);
        Object.assign(this.totals, NOTHING_COUNTED);
    }
}

/** A pass. Gives the next frame its budgets. */
export function resetEffectBudgets(budgets: EffectBudgets): void {
    budgets.startFrame();
}
