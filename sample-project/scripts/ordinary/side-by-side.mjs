import { Script } from 'playcanvas';
import { InstancedPhysicsSubsystem } from '../instanced-physics.mjs';
import { currentScene, openScene } from '../navigation.mjs';
import { addElement, byId, formatCount, listen, listenToApp } from '../page.mjs';
import { visitor } from '../visitor/model-drop.mjs';
import { EntityBirds } from './entity-birds.mjs';
import { EntityDebris } from './entity-debris.mjs';
import { EntityPieces } from './entity-pieces.mjs';
import { TRIAL_TIME, Trial } from './trial.mjs';

const SIDES = ['plugin', 'entities'];
const CAVEAT = 'A slow frame also pays for the steps that it has to catch up.';
const ROWS = {
    'Objects, at most': ({ objects }) => formatCount(objects),
    'Frame time, CPU': ({ work }) => `${work.toFixed(1)} ms`,
    'Frames a second': ({ rate }) => rate.toFixed(rate < 10 ? 1 : 0),
    'Draw calls, at most': ({ drawCalls }) => formatCount(drawCalls)
};

/** What outlasts a run: the scene and model that are compared, the side that runs, and each side's trial. */
let comparison = null;

/**
 * Runs the scene on ordinary entities and then on the plugin, and shows their figures for the same seconds of it.
 * They take turns, since two that ran at once would slow each other down.
 */
export class SideBySide extends Script {
    static scriptName = 'sideBySide';

    /**
     * What differs between the sides, or why there can be no comparison.
     * @attribute
     */
    note = '';

    /**
     * Whether ordinary entities can run this scene.
     * @attribute
     */
    isPossible = true;

    standIns = [];
    trial = null;

    postInitialize() {
        const isOn = byId('compare').checked;
        listen(this, byId('compare'), 'change', () => {
            comparison = null;
            openScene(this.app);
        });
        byId('comparison').hidden = !isOn;
        byId('comparison').querySelector('table').hidden = !this.isPossible;
        byId('method').textContent = this.note;
        byId('stats').hidden = isOn && this.isPossible;
        if (isOn && this.isPossible) this.begin();
    }

    begin() {
        const scene = currentScene(this.app), { model } = visitor;
        if (comparison?.scene !== scene || comparison.model !== model) {
            comparison = { scene, model, side: 'entities', trials: {} };
        }
        this.comparison = comparison;
        this.trial = comparison.trials[comparison.side] = new Trial();
        if (comparison.side === 'entities') this.addStandIns();
        for (const side of SIDES) {
            byId(side).ariaCurrent = side === comparison.side;
            listen(this, byId(side), 'click', () => this.run(side));
        }
        this.cells = Object.keys(ROWS).map((textContent) => {
            const row = addElement(this, byId('figures'), 'tr');
            addElement(this, row, 'th', { textContent });
            return SIDES.map(() => addElement(this, row, 'td'));
        });
        this.measureFrames();
        this.show();
    }

    run(side) {
        this.comparison.side = side;
        openScene(this.app);
    }

    addStandIns() {
        const add = (type, { entity }) => entity.script.create(type);
        const { root } = this.app;
        this.standIns = [
            add(EntityPieces, this),
            ...root.findScripts('instancedPhysicsActor').map(actor => add(EntityDebris, actor)),
            ...root.findScripts('flockManager').map(flock => add(EntityBirds, flock))
        ];
    }

    /** The engine knows a frame's interval and draw calls only when the next one begins. */
    measureFrames() {
        const { app } = this;
        let start = null, work = null, dt = 0;
        listenToApp(this, 'frameupdate', (interval) => {
            if (work !== null) this.record(dt, { work, interval, drawCalls: app.stats.drawCalls.total });
            start = performance.now();
        });
        listenToApp(this, 'update', seconds => (dt = seconds));
        listenToApp(this, 'frameend', () => (work = start && performance.now() - start));
    }

    record(dt, frame) {
        const { trial } = this;
        if (trial.isDone) return;
        trial.record(dt, { ...frame, objects: this.countObjects() });
        if (trial.isDone || trial.frames.length % 5 === 1) this.show();
        if (trial.isDone && !this.comparison.trials.plugin?.isDone) this.run('plugin');
    }

    countObjects() {
        if (this.standIns.length > 0) return this.standIns.reduce((sum, { count }) => sum + count, 0);
        const { instances, flocks } = InstancedPhysicsSubsystem.get(this.app).getStats();
        return instances + flocks.agents;
    }

    show() {
        const { trials, side } = this.comparison;
        const seconds = Math.min(...Object.values(trials).map(({ time }) => time), TRIAL_TIME);
        const summaries = SIDES.map(each => trials[each]?.summarize(seconds));
        Object.values(ROWS).forEach((format, row) => summaries.forEach((summary, column) => {
            this.cells[row][column].textContent = summary ? format(summary) : '…';
        }));
        const progress = this.trial.isDone
            ? `The first ${seconds.toFixed(0)} s of the scene, on this device. ${CAVEAT} Press a heading to rerun.`
            : `Measuring the ${side}: ${Math.floor(this.trial.time)} of ${TRIAL_TIME} s.`;
        byId('method').textContent = `${progress} ${this.note}`;
    }
}
