import { Script } from 'playcanvas';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { addElement } from './page.mjs';

/** Seconds. Numbers that change on every frame cannot be read. */
const REFRESH_TIME = 0.25;

/** The menu of scenes, the line that says what to press, and the stats line. */
export class Hud extends Script {
    static scriptName = 'hud';

    /**
     * This scene's name, which the menu highlights.
     * @attribute
     */
    sceneName = '';

    /**
     * What the player can do here.
     * @attribute
     */
    hint = '';

    untilRefresh = 0;

    initialize() {
        document.getElementById('hint').textContent = this.hint;
        for (const { name } of this.app.scenes.list()) {
            addElement(this, document.getElementById('menu'), 'button', {
                textContent: name[0].toUpperCase() + name.slice(1),
                onclick: () => this.open(name)
            }).setAttribute('aria-current', name === this.sceneName);
        }
    }

    update(dt) {
        if ((this.untilRefresh -= dt) > 0) return;
        this.untilRefresh = REFRESH_TIME;
        const stats = InstancedPhysicsSubsystem.get(this.app).getStats();
        document.getElementById('stats').textContent = describe(stats, this.app.graphicsDevice);
    }

    open(name) {
        const url = new URL(location.href);
        url.searchParams.set('scene', name);
        history.replaceState(null, '', url);
        this.app.scenes.changeScene(name);
    }
}

const count = number => number.toLocaleString('en');

function describe(stats, device) {
    const parts = stats.flocks.count > 0 ? describeFlocks(stats) : describeInstances(stats);
    return [...parts, `${stats.time.total.toFixed(1)} ms`, device.isWebGPU ? 'WebGPU' : 'WebGL2'].join(' · ');
}

function describeInstances({ instances, bodies, flying, states }) {
    return [
        `${count(instances)} instances`,
        `${count(bodies)} with bodies`,
        `${count(flying)} in ballistic flight`,
        `${count(states.stored)} stored`
    ];
}

function describeFlocks({ instances, flocks: { agents, workers, stepMs } }) {
    const where = workers === 0 ? 'on the main thread' : `in ${workers} worker${workers > 1 ? 's' : ''}`;
    return [`${count(agents)} birds`, `${count(instances)} fallen`, `a step takes ${stepMs.toFixed(1)} ms ${where}`];
}
