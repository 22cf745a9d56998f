import type { SavedSettings } from '../runtime';
import type { InstancedPhysicsSubsystem } from '../subsystem';
import type { SettingsConfig } from './config';

/**
 * A settings script from when it is enabled until it is disabled. Running scripts form a stack, and the values of the
 * newest are in force. Each script saves the values that it found, and puts them back when it stops.
 */
export class RunningSettings {
    private readonly saved: SavedSettings;

    constructor(private readonly sim: InstancedPhysicsSubsystem) {
        this.saved = { budgets: sim.getBudgets(), heapMegabytes: sim.ammoHeapMegabytes };
        sim.runtime.savedSettings.push(this.saved);
    }

    apply(config: SettingsConfig): void {
        const budgets = { ...this.saved.budgets };
        for (const key of Object.keys(budgets) as (keyof typeof budgets)[]) budgets[key] = config[key];
        this.set({ budgets, heapMegabytes: config.ammoHeapMegabytes });
    }

    stop(): void {
        const stack = this.sim.runtime.savedSettings;
        this.set(this.saved);
        stack.splice(stack.indexOf(this.saved), 1);
    }

    /** Puts values into force. If a newer settings script is running, leaves them for that script to put back. */
    private set(settings: SavedSettings): void {
        const { sim } = this;
        const stack = sim.runtime.savedSettings;
        const savedByNewer = stack[stack.indexOf(this.saved) + 1];
        if (savedByNewer) {
            Object.assign(savedByNewer, settings);
            return;
        }
        sim.configureBudgets(settings.budgets);
        sim.ammoHeapMegabytes = settings.heapMegabytes;
    }
}
