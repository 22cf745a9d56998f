import { resolveObjectURL } from 'node:buffer';
import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker as NodeWorker } from 'node:worker_threads';
import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addProp } from '../support/destructibles.mjs';
import { addFlock } from '../support/flocks.mjs';
import { useGame, v3 } from '../support/game.mjs';

/** A browser's worker on a real thread, which reads its URL and is heard only when the test says so. */
class SlowWorker extends EventTarget {
    static last;
    requests = [];
    replies = [];

    constructor(url) {
        super();
        this.url = url;
        SlowWorker.last = this;
    }

    get hasUrl() {
        return !!resolveObjectURL(this.url);
    }

    postMessage(request) {
        this.requests.push(request);
    }

    terminate() {
        this.thread?.terminate();
    }

    /** Passes the requests on, and waits for a reply that satisfies `isLast`. */
    async work({ prelude = '', isLast = () => true } = {}) {
        this.thread ??= new NodeWorker(prelude + await resolveObjectURL(this.url).text(), { eval: true, execArgv: [] })
            .on('message', reply => this.replies.push(reply));
        for (const request of this.requests.splice(0)) this.thread.postMessage(request);
        while (!this.replies.some(isLast)) await once(this.thread, 'message');
    }

    deliver(count = Infinity) {
        for (const data of this.replies.splice(0, count)) {
            this.onmessage({ data });
            this.dispatchEvent(new Event('message'));
        }
    }
}

/** Each sets a worker to work, and returns a function that tells whether its work has arrived. */
const USERS = {
    physics(game) {
        game.addActor({ simulation: 'worker' }).spawn({ position: v3(0, 5, 0) });
        game.frames(2);
        return () => game.stats.workers[0].state === 'running';
    },
    async flock(game) {
        addFlock(game.app, { count: 20, workers: 1 });
        game.frames(2);
        // A flock steps on the main thread until its worker has started, so it is the first job that is waited for.
        await SlowWorker.last.work();
        SlowWorker.last.deliver();
        game.frames(2);
        const { steps } = game.stats.flocks;
        return () => game.stats.flocks.steps > steps && game.stats.flocks.workers === 1;
    },
    fracture(game) {
        addProp(game, { pieces: 4 });
        return () => game.stats.destruction.pendingFractures === 0;
    }
};

let fixedAmmo;

describe('workers in a browser', () => {
    const test = useGame({ loadAmmo: () => (fixedAmmo ??= loadFixedAmmo()) });
    const real = { setTimeout, clearTimeout };
    const timers = new Map();
    let now;

    beforeEach(() => {
        now = 0;
        timers.clear();
        performance.now = () => now;
        globalThis.Worker = SlowWorker;
        globalThis.setTimeout = (callback, delay) => timers.set(callback, now + delay) && callback;
        globalThis.clearTimeout = callback => timers.delete(callback);
    });

    afterEach(() => {
        delete performance.now;
        delete globalThis.Worker;
        Object.assign(globalThis, real);
    });

    /** Lets seconds pass in ticks, each with its timers and, unless the game is null, a frame. */
    async function pass(game, seconds, tick = 0.05) {
        for (let i = 0; i < seconds / tick; i++) {
            now += tick * 1000;
            for (const [callback, due] of [...timers]) {
                if (due <= now && timers.delete(callback)) callback();
            }
            game?.frames();
            await setImmediate();
        }
    }

    for (const [name, start] of Object.entries(USERS)) {
        test(`a ${name} worker is not blamed for the time that the tab was in the background`, async (game) => {
            const hasArrived = await start(game), worker = SlowWorker.last;
            await pass(game, 4);
            await pass(null, 600, 60);
            await pass(game, 1);
            await worker.work();
            worker.deliver();
            await pass(game, 0.1);
            expect([hasArrived(), SlowWorker.last === worker]).to.deep.equal([true, true]);
        });

        test(`a ${name} worker that stays silent is given up, and its URL with it`, async (game, logs) => {
            await start(game);
            const worker = SlowWorker.last;
            await pass(game, 21, 0.1);
            expect(logs.splice(0)).to.have.length(1).and.match(/silent|stopped answering/);
            expect(worker.hasUrl).to.equal(false);
        });
    }

    for (const name of ['physics', 'fracture']) {
        test(`a ${name} worker has its URL until it has answered`, async (game) => {
            USERS[name](game);
            const worker = SlowWorker.last;
            await worker.work();
            expect(worker.hasUrl).to.equal(true);
            worker.deliver();
            expect(worker.hasUrl).to.equal(false);
        });
    }

    test('a prop is prepared though its worker is silent and no frame runs', async (game, logs) => {
        const prepared = addProp(game, { pieces: 4 }).prepare();
        await pass(null, 21, 0.1);
        expect(await prepared).to.equal(true);
        expect(logs.splice(0)).to.have.length(1).and.match(/silent/);
    });

    test('a fracture worker may take minutes, as long as it is at work', async (game) => {
        const hasArrived = USERS.fracture(game), worker = SlowWorker.last;
        await worker.work({ prelude: 'let clock = 0; performance.now = () => (clock += 1000);', isLast: Boolean });
        expect(worker.replies.length).to.be.above(2);
        while (worker.replies.length > 0) {
            await pass(null, 15, 0.1);
            worker.deliver(1);
        }
        expect(hasArrived()).to.equal(true);
    });
});
