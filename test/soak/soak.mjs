import { setImmediate, setTimeout } from 'node:timers/promises';
import { addEntity } from '../support/destructibles.mjs';
import { workersIdle } from '../support/flocks.mjs';
import { Game } from '../support/game.mjs';
import { addCamera, createHeadlessApp, runFrames } from '../support/headless-app.mjs';
import { checkInvariants } from '../support/invariants.mjs';
import { inLockstep } from '../support/lockstep.mjs';
import { ACTIONS, drawAction, listen } from './actions.mjs';
import { Dice } from './dice.mjs';
import { Digest } from './digest.mjs';
import { checkFlat } from './gauges.mjs';
import { Level } from './level.mjs';

const ACTIONS_PER_SECOND = 12;
/** Seconds. They range from frames that have no physics substep to frames that have six. */
const FRAME_TIMES = [1 / 144, 1 / 60, 1 / 60, 1 / 30, 1 / 30, 1 / 20, 1 / 20, 0.1];
const STEPS_BETWEEN_CHECKS = 10;
/** Enough turns to take every entry of the longest list that the dice pick from. */
const REHEARSAL_TURNS = 11;
/** Seconds. A round is this long on average, or less in a short soak. */
const ROUND = 20;
const LEAST_ROUNDS = 3;
const ROUNDS_BETWEEN_SNAPSHOTS = 15;
/** Frames of a tenth of a second in which chips and other timed effects end. */
const SETTLING_FRAMES = 15;

/**
 * Plays three stages of equal length, in rounds. Each stage ends its rounds in its own way, after which the gauges
 * must read as they did after its first, so a leak shows whether it lasts as long as the scene, the app or the page.
 */
export class Soak {
    step = 0;
    /** Simulated seconds of play so far. Rehearsing and settling are not counted. */
    seconds = 0;
    /** How often each thing has been done, or has happened. */
    counts = {};
    digest = new Digest();
    doing = 'starting';
    game = null;
    level = null;

    constructor(seed, gauges, onReading) {
        Object.assign(this, { seed, gauges, onReading, dice: new Dice(seed) });
    }

    async run(seconds) {
        const { warn, error } = console;
        console.warn = console.error = (...args) => (this.complaint ??= args);
        try {
            await this.prepare();
            await this.rehearse();
            await this.stage('one scene', seconds / 3, () => this.tidy());
            await this.stage('one app', seconds / 3, () => this.changeScene());
            await this.stage('restarts', seconds / 3, () => this.restart());
        } catch (cause) {
            const { seed, step, doing } = this;
            throw new Error(`Seed ${seed} failed at step ${step}, ${doing}: ${cause.message}`, { cause });
        } finally {
            Object.assign(console, { warn, error });
        }
    }

    async stage(name, seconds, endRound) {
        const rounds = Math.max(Math.round(seconds / ROUND), LEAST_ROUNDS), start = this.seconds;
        let first;
        for (let round = 1; round <= rounds; round++) {
            await this.prepare();
            while (this.seconds < start + seconds * round / rounds) await this.play();
            this.doing = 'ending a round';
            await endRound();
            this.doing = `after round ${round} of '${name}'`;
            const reading = await this.gauges.read(this.game);
            const weighsLive = round === 1 || round === rounds || round % ROUNDS_BETWEEN_SNAPSHOTS === 0;
            if (weighsLive) Object.assign(reading, await this.gauges.readLive(this.game));
            this.onReading(name, reading, round);
            checkFlat(first ??= reading, reading);
        }
    }

    /** Replaces the app or the level, if the last round ended it. */
    async prepare() {
        if (!this.game) this.startApp();
        this.level ??= await Level.load(this.game, this.dice);
    }

    startApp() {
        const game = this.game = new Game({ floor: false });
        game.camera.destroy();
        let time = 0;
        // A clock that ticks by calls keeps the frame budget in play, and the run repeatable.
        game.sim.clock = () => (time += 0.1);
        game.sim.configureBudgets({ workerBudgetMs: 0 });
        game.sim.destruction.on('break', (prop, { presentation }) => this.count(`broken with ${presentation}`));
        game.instances.on('instance:postremove', () => this.count('instances'));
        this.digest.listenTo(game.sim);
        listen(game, () => this.level);
    }

    /** Does everything in every way, so that what is made on first use is in the first reading. */
    async rehearse() {
        for (let turn = 0; turn < REHEARSAL_TURNS; turn++) {
            for (const name of Object.keys(ACTIONS)) {
                this.dice.turn = turn;
                this.act(name);
                this.dice.turn = null;
                if (name === 'addSettings') await this.frame(1 / 60);
            }
            await this.frame(1 / 60);
        }
        inLockstep(() => this.level.addRush(), false);
        await this.settle();
        await this.tidy();
    }

    async play() {
        const dt = this.dice.pick(FRAME_TIMES);
        for (let due = dt * ACTIONS_PER_SECOND; this.dice.chance(due); due--) this.act(drawAction(this.dice));
        this.seconds += dt;
        await this.frame(dt);
    }

    act(name) {
        this.doing = `in the action '${name}'`;
        this.count(name);
        inLockstep(() => ACTIONS[name][1](this.level), false);
    }

    /** Workers are late only when the dice say, so that a seed gives the same run on any machine. */
    async frame(dt) {
        const { game, level } = this;
        this.doing = 'in the frame';
        this.step++;
        await game.loading;
        level?.animate(dt);
        game.waitsForWorkers = !level || level.stalledFrames-- <= 0;
        game.frames(1, dt);
        // A real device clears this list after each draw. The null device would keep every buffer in it.
        game.app.graphicsDevice.clearVertexBuffer();
        await setImmediate();
        await workersIdle(game.sim);
        while (game.stats.destruction.pendingFractures > 0) await setTimeout(1);
        this.digest.addFrame(game, this.level);
        if (this.step % STEPS_BETWEEN_CHECKS === 0) checkInvariants(game.sim);
        this.checkConsole();
    }

    async tidy() {
        this.count('tidyings');
        this.level.tidy();
        await this.settle();
    }

    async changeScene() {
        const { level } = this;
        this.count('scene changes');
        this.act(drawAction(this.dice));
        this.level = null;
        level.unload();
        await this.settle();
    }

    /** Destroys the app in the middle of whatever is under way. */
    async restart() {
        const { game, level } = this;
        this.count('restarts');
        this.act(drawAction(this.dice));
        await game.loading;
        game.frames();
        level.destroyStrays();
        this.game = this.level = null;
        this.gauges.bury(game.app);
        displaceLastApp();
        this.checkConsole();
    }

    /** Lets timed effects end, and the workers hear of what has gone. */
    async settle() {
        const { game, level } = this;
        game.physics.timeScale = 1;
        game.sim.colorByState = false;
        if (level) level.stalledFrames = 0;
        for (let i = 0; i < SETTLING_FRAMES; i++) await this.frame(0.1);
        checkInvariants(game.sim);
    }

    checkConsole() {
        const { complaint } = this;
        if (!complaint) return;
        const cause = complaint.find(arg => arg instanceof Error);
        throw new Error(`Unexpected console output: ${complaint.filter(arg => arg !== '%s').join(' ')}`, { cause });
    }

    count(name) {
        this.counts[name] = (this.counts[name] ?? 0) + 1;
    }
}

/** The engine holds on to the last app that compiled a shader. This gives it an app with no plugin to hold. */
function displaceLastApp() {
    const app = createHeadlessApp();
    addCamera(app);
    addEntity(app, { components: { light: { castShadows: true } } });
    runFrames(app);
    app.destroy();
}
