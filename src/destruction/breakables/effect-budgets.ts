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

const LIMITS = {
    events: 'maxDestructionEventsPerFrame',
    sounds: 'maxSoundsPerFrame',
    effects: 'maxEffectsPerFrame',
    decals: 'maxEffectsPerFrame'
} as const;

const NOTHING_COUNTED = new DestructionCounts();

/** Spends the budgets that start afresh in each frame, and counts. */
export class Ledger {
    /** What `resetStats()` clears. */
    readonly frame = new DestructionCounts();
    readonly totals = new DestructionCounts();
    /** What it must not: clearing the counters gives no budget back. */
    private readonly spent = new DestructionCounts();
    private touched = false;

    constructor(private readonly budgets: Budgets) {}

    admit(kind: keyof typeof LIMITS): boolean {
        const admitted = remaining(this.budgets[LIMITS[kind]], this.spent[`${kind}Admitted`]) > 0;
        this.count(admitted ? `${kind}Admitted` : `${kind}Denied`);
        return admitted;
    }

    count(name: keyof DestructionCounts): void {
        this.touched = true;
        for (const counts of [this.frame, this.totals, this.spent]) counts[name]++;
    }

    rollFrame(): void {
        if (!this.touched) return;
        this.touched = false;
        for (const counts of [this.frame, this.spent]) Object.assign(counts, NOTHING_COUNTED);
    }

    reset(): void {
        for (const counts of [this.frame, this.totals]) Object.assign(counts, NOTHING_COUNTED);
    }
}
