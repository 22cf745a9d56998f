import { Script } from 'playcanvas';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { addElement, byId } from './page.mjs';

/** Frames that the readout is the mean of. */
const WINDOW = 20;

/** Starts this entity's shower again in a worker, or in the shared world, and shows what the main thread pays. */
export class WorkerSwitch extends Script {
    static scriptName = 'workerSwitch';

    frames = 0;
    milliseconds = 0;

    initialize() {
        const label = addElement(this, byId('controls'), 'label', { textContent: 'Physics in a worker' });
        const box = addElement(this, label, 'input', { type: 'checkbox', disabled: byId('compare').checked });
        box.onchange = () => this.restart(box.checked ? 'worker' : 'shared');
        this.readout = addElement(this, label, 'output');
    }

    update() {
        this.milliseconds += InstancedPhysicsSubsystem.get(this.app).getStats().time.total;
        if (++this.frames < WINDOW) return;
        this.readout.textContent = `main thread ${(this.milliseconds / WINDOW).toFixed(1)} ms`;
        this.frames = this.milliseconds = 0;
    }

    restart(simulation) {
        const { instancedPhysicsActor: actor, shower } = this.entity.script;
        actor.clear();
        actor.simulation = simulation;
        shower.restart();
    }
}
