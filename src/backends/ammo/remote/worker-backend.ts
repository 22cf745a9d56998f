import { describeCollider } from '../../../engine/describe-collider';
import type { Step, StepResults } from '../../../instances/data/backend';
import type { SimulationGroup } from '../../../instances/data/group';
import { AmmoBackend } from '../backend';
import type { AmmoColliders } from '../colliders';
import type { SharedBackend } from '../shared-backend';
import type { AmmoSource } from './messages';
import { RemoteBodies } from './remote-bodies';
import workerSource from './worker?worker';

/** The backend of `simulation: 'worker'`: bodies in a world of Ammo's on another thread. */
export class WorkerBackend extends AmmoBackend<RemoteBodies> {
    readonly colliders: AmmoColliders;
    horizon = 1 / 60;

    constructor(group: SimulationGroup, private readonly shared: SharedBackend, ammo: AmmoSource) {
        const { world, hits, colliders } = shared;
        super(world, group, hits, listeners => new RemoteBodies(
            workerSource,
            { ammo, heapMegabytes: shared.bodies.heap.megabytes },
            { table: world.table, colliders, describe: describeCollider, ...listeners }
        ));
        this.colliders = colliders;
    }

    get dueTime(): number {
        const { isBusy, clock } = this.bodies;
        return isBusy ? 0 : clock.steps * clock.fixedTimeStep;
    }

    get isBusy(): boolean {
        return this.dueTime === 0;
    }

    beginStep(): void {
        const { world, group } = this;
        if (this.isBusy) return;
        this.heapGuard.makeRoomForStep();
        this.bodies.send(world.gravity, this.shared.bodies.heap.megabytes, group.awake.size, group.bodyCount);
    }

    override endStep(step: Step): StepResults {
        const { bodies } = this;
        this.tunnelGuard.recordStarts();
        bodies.receive(step);
        const results = super.endStep(step);
        this.horizon = Math.max(bodies.clock.steps, 1) * step.fixedTimeStep + bodies.lag;
        return results;
    }
}
