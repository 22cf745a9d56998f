import type { BudgetPreset } from '../src/app/settings/config';
import { SettingsControl } from '../src/app/settings/control';
import { PluginScript } from './plugin-script';

/**
 * Sets the subsystem's budgets for as long as it is enabled, and then puts the earlier ones back,
 * so that a level can have its own.
 */
export class InstancedPhysicsSettings extends PluginScript {
    static override scriptName = 'instancedPhysicsSettings';

    /**
     * Fills in the budgets that you leave: for a desktop (6 ms a frame), for a phone (4 ms), or not at all.
     * @attribute
     * @type {BudgetPreset}
     */
    preset: BudgetPreset = 'desktop';

    /**
     * The time that instance physics steers toward, in milliseconds a frame. 0 takes the preset's, and with Custom
     * means no limit.
     * @attribute
     * @range [0, 33]
     */
    frameBudgetMs = 0;

    /**
     * The time that each physics worker may take for a step, in milliseconds; 0 means no limit.
     * @attribute
     * @range [0, 33]
     */
    workerBudgetMs = 16;

    /**
     * The count of instances that get a body in a frame; 0 means no limit.
     * @attribute
     * @range [0, 4096]
     * @precision 0
     * @step 1
     */
    maxBodyAddsPerFrame = 64;

    /**
     * The count of commands to bodies that run in a frame; 0 means no limit.
     * @attribute
     * @range [0, 65536]
     * @precision 0
     * @step 1
     */
    maxTasksPerFrame = 4096;

    /**
     * The count of lifetimes that expire in a frame; 0 means no limit.
     * @attribute
     * @range [0, 65536]
     * @precision 0
     * @step 1
     */
    maxExpirationsPerFrame = 4096;

    /**
     * The count of bodies alive at once; 0 means no limit.
     * @attribute
     * @range [0, 65536]
     * @precision 0
     * @step 1
     */
    maxBodies = 16384;

    /**
     * The count of static proxies, which stand in for stored and frozen instances; 0 means no limit.
     * @attribute
     * @range [0, 65536]
     * @precision 0
     * @step 1
     */
    maxSolidBodies = 4096;

    /**
     * The count of broken props whose fragments simulate at once; 0 means no limit.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     */
    maxActiveFractures = 24;

    /**
     * The count of breaks that are shown in a frame; 0 means no limit.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     */
    maxDestructionEventsPerFrame = 32;

    /**
     * The count of props' sounds that start in a frame; 0 means no limit.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     */
    maxSoundsPerFrame = 32;

    /**
     * The count of props' particle effects, and of decals, that start in a frame; 0 means no limit.
     * @attribute
     * @range [0, 256]
     * @precision 0
     * @step 1
     */
    maxEffectsPerFrame = 64;

    /**
     * The count of broken props whose persistent debris is kept once it has settled; 0 means no limit.
     * @attribute
     * @range [0, 1000]
     * @precision 0
     * @step 1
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

    #control: SettingsControl = new SettingsControl(this);

    /** @internal */
    initialize(): void {
        this.#control.initialize(() => this.#control.apply());
    }

    /** @internal */
    update(): void {
        this.#control.update();
    }

    /** @internal */
    swap(old: InstancedPhysicsSettings): void {
        this.#control = this.#control.takeOver(old);
    }
}
