import type { AppBase, Entity } from 'playcanvas';
import { Script } from 'playcanvas';
import { DEFAULT_HEAP_MEGABYTES } from '../src/backends/ammo/heap-gauge';
import type { Schema } from '../src/core/schema';
import { checkText, oneOf } from '../src/core/validate';
import { whenCloned } from '../src/engine/cloning';
import type { Budgets } from '../src/instances/data/budgets';
import { BUDGET_CHECKS, DEFAULT_BUDGETS } from '../src/instances/data/budgets';
import type { SavedSettings } from '../src/app/runtime';
import { InstancedPhysicsSubsystem, checkHeapMegabytes } from '../src/app/subsystem';
import { AttributeReader, copyAttributes } from '../src/engine/scripts/attributes';

/** @enum {string} */
const BudgetPreset = { Desktop: 'desktop', Mobile: 'mobile', Custom: 'custom' } as const;
type BudgetPreset = typeof BudgetPreset[keyof typeof BudgetPreset];

const PRESETS: Record<Exclude<BudgetPreset, 'custom'>, Budgets> = {
    desktop: { ...DEFAULT_BUDGETS, maxBodyAddsPerFrame: 128, frameBudgetMs: 6 },
    mobile: {
        maxBodyAddsPerFrame: 32,
        maxTasksPerFrame: 1024,
        maxExpirationsPerFrame: 1024,
        maxBodies: 4096,
        maxSolidBodies: 1024,
        frameBudgetMs: 4,
        workerBudgetMs: 12,
        maxActiveFractures: 8,
        maxDestructionEventsPerFrame: 12,
        maxSoundsPerFrame: 8,
        maxEffectsPerFrame: 16,
        maxSettledDebris: 20
    }
};

const SCHEMA: Schema = {
    preset: oneOf(Object.values(BudgetPreset)),
    ...BUDGET_CHECKS,
    ammoHeapMegabytes: checkHeapMegabytes,
    ammoGlueUrl: checkText,
    ammoWasmUrl: checkText
};

/**
 * Sets the subsystem's budgets for as long as it is enabled, and then puts the earlier ones back,
 * so that a level can have its own.
 */
export class InstancedPhysicsSettings extends Script {
    static override scriptName = 'instancedPhysicsSettings';

    /**
     * Budgets for a desktop (6 ms a frame), for a phone (4 ms), or of your own.
     * @attribute
     * @type {BudgetPreset}
     */
    preset: BudgetPreset = 'desktop';

    /**
     * The time that instance physics steers toward, in milliseconds a frame; 0 means no limit.
     * @attribute
     * @range [0, 33]
     * @visibleif {preset === 'custom'}
     */
    frameBudgetMs = 0;

    /**
     * The time that each physics worker may take for a step, in milliseconds; 0 means no limit.
     * @attribute
     * @range [0, 33]
     * @visibleif {preset === 'custom'}
     */
    workerBudgetMs = 16;

    /**
     * The count of instances that get a body in a frame; 0 means no limit.
     * @attribute
     * @range [0, 4096]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxBodyAddsPerFrame = 64;

    /**
     * The count of commands to bodies that run in a frame; 0 means no limit.
     * @attribute
     * @range [0, 65536]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxTasksPerFrame = 4096;

    /**
     * The count of lifetimes that expire in a frame; 0 means no limit.
     * @attribute
     * @range [0, 65536]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxExpirationsPerFrame = 4096;

    /**
     * The count of bodies alive at once; 0 means no limit.
     * @attribute
     * @range [0, 65536]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxBodies = 16384;

    /**
     * The count of temporary bodies lent to stored and frozen instances at once; 0 means no limit.
     * @attribute
     * @range [0, 65536]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxSolidBodies = 4096;

    /**
     * The count of broken props whose fragments simulate at once; 0 means no limit.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxActiveFractures = 24;

    /**
     * The count of breaks that are shown in a frame; 0 means no limit.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxDestructionEventsPerFrame = 32;

    /**
     * The count of props' sounds that start in a frame; 0 means no limit.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxSoundsPerFrame = 32;

    /**
     * The count of props' particle effects, and of decals, that start in a frame; 0 means no limit.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxEffectsPerFrame = 64;

    /**
     * The count of broken props whose persistent debris is kept once it has settled; 0 means no limit.
     * @attribute
     * @range [0, 1000]
     * @precision 0
     * @step 1
     * @visibleif {preset === 'custom'}
     */
    maxSettledDebris = 60;

    /**
     * The size of Ammo's heap in megabytes, to be raised only for an Ammo build whose heap can grow.
     * @attribute
     * @range [64, 4096]
     * @precision 0
     * @step 64
     */
    ammoHeapMegabytes = 64;

    /**
     * Ammo's script, for physics workers to load; if empty, the one that the page uses.
     * @attribute
     */
    ammoGlueUrl = '';

    /**
     * The WebAssembly file that goes with that script.
     * @attribute
     * @visibleif {ammoGlueUrl}
     */
    ammoWasmUrl = '';

    private saved: SavedSettings | null = null;
    private readonly reader = new AttributeReader(this, InstancedPhysicsSettings.scriptName, SCHEMA);

    constructor(args: { app: AppBase; entity: Entity; enabled?: boolean }) {
        super(args);
        whenCloned(this, InstancedPhysicsSettings.scriptName, original => copyAttributes(this, original, SCHEMA));
        this.on('disable', this.restore, this);
    }

    /** @internal */
    initialize(): void {
        this.on('enable', this.apply, this);
        this.apply();
    }

    /** @internal */
    update(): void {
        if (this.reader.changed()) this.apply();
    }

    /** @internal */
    swap(old: InstancedPhysicsSettings): void {
        copyAttributes(this, old, SCHEMA);
        [this.saved, old.saved] = [old.saved, null];
    }

    private apply(): void {
        const sim = InstancedPhysicsSubsystem.get(this.app), stack = sim.runtime.savedSettings;
        const { preset, ammoHeapMegabytes, ammoGlueUrl: glueUrl, ammoWasmUrl: wasmUrl, ...custom } = this.reader.read({
            preset: 'desktop' as BudgetPreset, ammoHeapMegabytes: DEFAULT_HEAP_MEGABYTES, ammoGlueUrl: '',
            ammoWasmUrl: '', ...DEFAULT_BUDGETS
        });
        if (!this.saved) {
            this.saved = {
                budgets: sim.getBudgets(),
                heapMegabytes: sim.ammoHeapMegabytes,
                ammoSource: sim.ammoSource
            };
            stack.push(this.saved);
        }
        this.hand({
            budgets: preset === 'custom' ? custom : PRESETS[preset],
            heapMegabytes: ammoHeapMegabytes,
            ammoSource: glueUrl ? { glueUrl, wasmUrl } : this.saved.ammoSource ?? sim.ammoSource
        });
    }

    private restore(): void {
        if (!this.saved) return;
        const stack = InstancedPhysicsSubsystem.get(this.app).runtime.savedSettings;
        this.hand(this.saved);
        stack.splice(stack.indexOf(this.saved), 1);
        this.saved = null;
    }

    /** Puts values into force, or, if a later settings script is running, leaves them for it to put back. */
    private hand(settings: SavedSettings): void {
        const sim = InstancedPhysicsSubsystem.get(this.app), stack = sim.runtime.savedSettings;
        const later = stack[stack.indexOf(this.saved!) + 1];
        if (later) {
            Object.assign(later, settings);
            return;
        }
        sim.configureBudgets(settings.budgets);
        sim.ammoHeapMegabytes = settings.heapMegabytes;
        sim.ammoSource = settings.ammoSource;
    }
}
