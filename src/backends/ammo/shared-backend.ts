import type { EngineWorld } from '../../engine/physics-world';
import type { Step } from '../../instances/data/backend';
import type { World } from '../../instances/data/world';
import { removeColliderSupport } from '../../instances/state/supports';
import { AmmoBackend } from './backend';
import { AmmoColliders } from './colliders';
import { gameWorldOf } from './ammo-world';
import { LocalBodies } from './local-bodies';
import { HitPrediction } from './policy/hit-prediction';
import type { StepListener } from './step-hook';

/** The backend of `simulation: 'shared'`: bodies in the engine's own world, which the engine steps. */
export class SharedBackend extends AmmoBackend<LocalBodies<AmmoColliders>> {
    readonly isBusy = false;

    /** @param listener - Hears of each of the engine's steps, and runs the frame's passes around it. */
    constructor(world: World, engine: EngineWorld, listener: StepListener) {
        const game = gameWorldOf(engine), { table } = world;
        super(world, world.sharedGroup, new HitPrediction(world), contactListeners => new LocalBodies(
            game,
            { table, hasInstances: () => table.handles.alive > 0, ...contactListeners, ...listener },
            memory => new AmmoColliders(memory, game, (place, kind) => removeColliderSupport(world, place, kind))
        ));
    }

    get colliders(): AmmoColliders {
        return this.bodies.colliders;
    }

    get dueTime(): number {
        return this.bodies.step.simulated;
    }

    get horizon(): number {
        const { simulated, fixedTimeStep } = this.bodies.step;
        return Math.max(simulated, fixedTimeStep);
    }

    beginStep(step: Step): void {
        if (step.simulated === 0) return;
        // For the workers' groups too, whose turn comes after this one's.
        this.hits.reviveStruck();
        this.heapGuard.makeRoomForStep();
        this.tunnelGuard.recordStarts();
    }
}
