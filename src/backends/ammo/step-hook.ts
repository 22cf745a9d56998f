import { overrideMethod } from '../../core/method-hooks';
import { copy, distance, load, vector } from '../../core/vector';
import { Step } from '../../instances/data/backend';
import type { AmmoWorld } from './ammo-world';
import type { Memory } from './memory';
import { onSubstep, setBeforeSolve } from './substep-hook';

export interface StepListener {
    beforeStep(step: Step): void;
    /** Inside the step. It may not change the world. */
    afterSubstep(step: Step): void;
    /** Inside the step, after each substep but the last. Bullet is at rest there, so it may change the world. */
    betweenSubsteps(step: Step): void;
    afterStep(step: Step): void;
}

export interface SubstepListener extends StepListener {
    /** Inside each substep, once Bullet has found its contacts. */
    readonly beforeSolve: () => void;
}

const gravity = vector();

/** Wraps a world's `stepSimulation`, to run code before and after each step that the engine takes. */
export class StepHook {
    stepping = false;
    /** The step's `lag` before the last step. */
    previousLag = 0;
    /** Reused for every step. */
    readonly step = new Step();
    private readonly undo: (() => void)[] = [];
    private readonly errors: unknown[] = [];

    constructor(
        private readonly memory: Memory, private readonly engine: AmmoWorld,
        private readonly listener: SubstepListener
    ) {
        const { ammo, world } = engine;
        this.readGravity();
        this.undo.push(overrideMethod(world, 'stepSimulation', run => (dt, maxSubSteps = 1, fixedTimeStep = 1 / 60) => {
            this.predict(dt, maxSubSteps, fixedTimeStep);
            listener.beforeStep(this.step);
            this.stepping = true;
            setBeforeSolve(ammo, listener.beforeSolve);
            const substeps = run(dt, maxSubSteps, fixedTimeStep);
            setBeforeSolve(ammo, null);
            // An engine with no callback for its substeps has taken them all by now.
            while (this.step.substepsLeft > 0) this.afterSubstep();
            this.stepping = false;
            this.previousLag = this.step.lag;
            this.step.lag = maxSubSteps > 0 ? fixedTimeStep - this.localTime : 0;
            listener.afterStep(this.step);
            if (this.errors.length > 0) throw this.errors.splice(0)[0];
            return substeps;
        }));
        if (engine.reportContacts) this.undo.push(onSubstep(ammo, world, () => this.afterSubstep()));
    }

    destroy(): void {
        for (const undo of this.undo) undo();
    }

    private get localTime(): number {
        const { memory } = this;
        return memory.ammo.HEAPF32[memory.wordOf(this.engine.world) + memory.layout.localTime];
    }

    /** Repeats Bullet's arithmetic, in its own precision, to know beforehand what the step will simulate. */
    private predict(dt: number, maxSubSteps: number, fixedTimeStep: number): void {
        const { step } = this, { fround } = Math;
        const fixed = fround(fixedTimeStep);
        const wanted = Math.trunc(fround(fround(this.localTime + fround(dt)) / fixed));
        const substeps = Math.min(wanted, maxSubSteps);
        step.simulated = maxSubSteps > 0 ? substeps * fixedTimeStep : dt;
        step.leftOver = maxSubSteps > 0 ? Math.max(this.localTime + dt - wanted * fixed, 0) : 0;
        // Bullet drops the time that it has no substeps for, and so do timers.
        step.dt = maxSubSteps > 0 ? dt - (wanted - substeps) * fixedTimeStep : dt;
        step.worldChanged = this.readGravity() || (maxSubSteps > 0 && fixedTimeStep !== step.substepTime);
        step.substeps = step.substepsLeft = maxSubSteps > 0 ? substeps : Number(dt > 0);
        step.substepTime = maxSubSteps === 0 && dt > 0 ? dt : fixedTimeStep;
    }

    /** Returns whether gravity has changed. */
    private readGravity(): boolean {
        load(gravity, this.memory.ammo.HEAPF32, this.memory.wordOf(this.engine.world.getGravity()));
        const changed = distance(gravity, this.step.gravity) > 0;
        copy(this.step.gravity, gravity);
        return changed;
    }

    private afterSubstep(): void {
        const hasAnother = --this.step.substepsLeft > 0;
        this.notify('afterSubstep');
        this.stepping = !hasAnother;
        if (hasAnother) this.notify('betweenSubsteps');
        this.stepping = true;
    }

    /** An exception from a game's callback is kept until Bullet has finished, rather than tear through it. */
    private notify(moment: 'afterSubstep' | 'betweenSubsteps'): void {
        try {
            this.listener[moment](this.step);
        } catch (error) {
            this.errors.push(error);
        }
    }
}
