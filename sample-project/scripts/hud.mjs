import { Script } from 'playcanvas';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { currentScene, openScene } from './navigation.mjs';
import { addButton, byId, formatCount, keepSpaceForScene } from './page.mjs';

/** Seconds. Numbers that change on every frame cannot be read. */
const REFRESH_TIME = 0.25;

/** The scenes under each entry of the menu. */
const MENU = {
    'All three': ['together'],
    'Debris': ['rain', 'explosion', 'plough'],
    'Destruction': ['destruction', 'siege', 'warehouse'],
    'Flock': ['flock', 'herd']
};

/** The menu of scenes, the line that says what to press, and the stats line. */
export class Hud extends Script {
    static scriptName = 'hud';

    /**
     * What a player with a mouse and keys can do here.
     * @attribute
     */
    hint = '';

    /**
     * The same for a touch screen.
     * @attribute
     */
    touchHint = '';

    /**
     * What the stats line calls the agents of this scene.
     * @attribute
     */
    creatures = 'birds';

    untilRefresh = 0;
    /** They are flock agents too, but the slider does not count them. */
    hawks = 0;

    initialize() {
        byId('hint').textContent = matchMedia('(pointer: coarse)').matches
            ? `${this.touchHint} Drag to orbit, pinch to zoom.`
            : `${this.hint} Drag to orbit, scroll to zoom.`;
        keepSpaceForScene(this);
        const current = currentScene(this.app);
        for (const [label, scenes] of Object.entries(MENU)) {
            const isCurrent = scenes.includes(current);
            addButton(this, 'menu', label, () => openScene(this.app, scenes[0]), isCurrent);
            if (isCurrent && scenes.length > 1) this.addVariants(scenes, current);
        }
    }

    postInitialize() {
        this.hawks = this.app.root.findScripts('hawk').length;
    }

    update(dt) {
        if ((this.untilRefresh -= dt) > 0) return;
        this.untilRefresh = REFRESH_TIME;
        const stats = InstancedPhysicsSubsystem.get(this.app).getStats();
        const agents = `${formatCount(stats.flocks.agents - this.hawks)} ${this.creatures}`;
        byId('stats').textContent = describe(stats, agents, this.app.graphicsDevice);
    }

    addVariants(scenes, current) {
        for (const name of scenes) {
            const label = name[0].toUpperCase() + name.slice(1);
            addButton(this, 'variants', label, () => openScene(this.app, name), name === current);
        }
    }
}

function describe(stats, agents, device) {
    const { flocks, destruction } = stats, onlyFlocks = flocks.count > 0 && destruction.props === 0;
    const parts = onlyFlocks ? describeFlocks(stats, agents) : describeInstances(stats, agents);
    return [...parts, `${stats.time.total.toFixed(1)} ms`, device.isWebGPU ? 'WebGPU' : 'WebGL2'].join(' · ');
}

function describeInstances({ instances, awake, flying, states, flocks }, agents) {
    return [
        ...flocks.count > 0 ? [agents] : [],
        `${formatCount(instances)} instances`,
        `${formatCount(awake + flying)} moving`,
        `${formatCount(states.stored)} stored`
    ];
}

function describeFlocks({ instances, flocks: { workers, stepMs } }, agents) {
    const where = workers === 0 ? 'on the main thread' : `in ${workers} worker${workers > 1 ? 's' : ''}`;
    const step = `a step takes ${stepMs.toFixed(1)} ms ${where}`;
    return [agents, `${formatCount(instances)} fallen`, step];
}
