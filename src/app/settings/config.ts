import { DEFAULT_HEAP_MEGABYTES } from '../../backends/ammo/heap-account';
import type { Schema } from '../../core/schema';
import { oneOf } from '../../core/validate';
import type { PresetSource } from '../../engine/scripts/presets';
import type { Budgets } from '../../instances/data/budgets';
import { BUDGET_CHECKS, DEFAULT_BUDGETS } from '../../instances/data/budgets';
import { checkHeapMegabytes } from '../subsystem';

/** @enum {string} */
export const BudgetPreset = { Desktop: 'desktop', Mobile: 'mobile', Custom: 'custom' } as const;
export type BudgetPreset = typeof BudgetPreset[keyof typeof BudgetPreset];

const BUDGET_PRESETS: Record<BudgetPreset, Budgets> = {
    custom: DEFAULT_BUDGETS,
    desktop: {
        ...DEFAULT_BUDGETS,
        maxBodyAddsPerFrame: 128,
        frameBudgetMs: 6,
        maxActiveFractures: 64,
        maxDestructionEventsPerFrame: 64,
        maxSettledDebris: 160
    },
    mobile: {
        maxBodyAddsPerFrame: 32,
        maxTasksPerFrame: 1024,
        maxExpirationsPerFrame: 1024,
        maxBodies: 4096,
        maxSolidBodies: 1024,
        frameBudgetMs: 4,
        workerBudgetMs: 12,
        maxActiveFractures: 20,
        maxDestructionEventsPerFrame: 24,
        maxSoundsPerFrame: 8,
        maxEffectsPerFrame: 16,
        maxSettledDebris: 50
    }
};

export const SETTINGS_PRESETS: PresetSource = {
    choosers: ['preset'],
    defaults: DEFAULT_BUDGETS,
    choose: script => BUDGET_PRESETS[(script as Partial<SettingsConfig>).preset!] ?? BUDGET_PRESETS.desktop
};

/** The attributes of `InstancedPhysicsSettings`, checked. */
export interface SettingsConfig extends Budgets {
    preset: BudgetPreset;
    ammoHeapMegabytes: number;
}

export function defaultSettingsConfig(): SettingsConfig {
    return {
        preset: 'desktop',
        ammoHeapMegabytes: DEFAULT_HEAP_MEGABYTES,
        ...DEFAULT_BUDGETS
    };
}

export const SETTINGS_SCRIPT_SCHEMA: Schema = {
    preset: oneOf(Object.values(BudgetPreset)),
    ...BUDGET_CHECKS,
    ammoHeapMegabytes: checkHeapMegabytes
};
