import { Script } from 'playcanvas';
import { addButton, addElement, byId, listenToApp } from './page.mjs';

/** Frames that the readout is the mean of. */
const WINDOW = 20;

/** What each value of the actor's `simulation` means. */
const SIMULATIONS = {
    shared: 'Ammo, in the engine’s own world',
    fast: 'The plugin’s solver, on the main thread',
    worker: 'The plugin’s solver, in a worker'
};

/** Starts this entity's shower again on another simulation, and shows what a frame costs the main thread. */
export class SimulationSwitch extends Script {
    static scriptName = 'simulationSwitch';

    /** The milliseconds of each frame since the readout was last written. */
    frames = [];

    initialize() {
        // Side by side has figures of its own, which a restart would spoil.
        if (byId('compare').checked) return;
        this.buttons = Object.entries(SIMULATIONS).map(([value, title]) => {
            const label = value[0].toUpperCase() + value.slice(1);
            return Object.assign(addButton(this, 'actions', label, () => this.restart(value)), { value, title });
        });
        this.readout = addElement(this, byId('actions'), 'span', { title: 'The main thread’s time for a frame' });
        this.showChoice();
        this.timeFrames();
    }

    restart(simulation) {
        const { instancedPhysicsActor: actor, shower } = this.entity.script;
        actor.clear();
        actor.simulation = simulation;
        shower.restart();
        this.showChoice();
    }

    showChoice() {
        const { simulation } = this.entity.script.instancedPhysicsActor;
        for (const button of this.buttons) button.ariaCurrent = button.value === simulation;
        this.frames = [];
        this.readout.textContent = '… ms/frame';
    }

    timeFrames() {
        let start = null;
        listenToApp(this, 'frameupdate', () => (start = performance.now()));
        listenToApp(this, 'frameend', () => start !== null && this.record(performance.now() - start));
    }

    record(milliseconds) {
        if (this.frames.push(milliseconds) < WINDOW) return;
        const mean = this.frames.splice(0).reduce((sum, ms) => sum + ms) / WINDOW;
        this.readout.textContent = `${mean.toFixed(1)} ms/frame`;
    }
}
