import { execFile } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { Entity } from 'playcanvas';
import { INERT, useFlockGame } from '../support/flock-game.mjs';
import { readAgents, workerPoolsOf, workersIdle } from '../support/flocks.mjs';
import { range, v3 } from '../support/game.mjs';
import { renderAsset, terrainMesh } from '../support/meshes.mjs';

/** A flock that is crowded enough for the neighbour cap to apply, with every kind of influence around it. */
function addBusyFlock(game, workers) {
    const ground = new Entity('ground', game.app);
    const { id } = renderAsset(game.app, [terrainMesh(game.app, 8)]);
    ground.addComponent('collision', { type: 'mesh', renderAsset: id });
    game.app.root.addChild(ground);
    const flock = game.addFlock({
        count: 3000, halfExtents: v3(6, 3, 6), swirlWeight: 0.2, obstacles: [ground], predators: [v3(1, 2, 1)], workers
    });
    flock.addObstacle({ type: 'box', position: v3(-2, 1, 0) });
    return flock;
}

/** Ends a worker as the system would, with no word to the flock. */
const kill = thread => thread.worker.stop();

/** Separate frames, between which no message gets through, as if the worker were slow. */
async function framesUnheard(game, count) {
    for (let i = 0; i < count; i++) {
        await Promise.resolve();
        game.frames();
    }
}

async function whileGlobalIs(name, value, action) {
    const before = Object.getOwnPropertyDescriptor(globalThis, name);
    globalThis[name] = value;
    try {
        return await action();
    } finally {
        if (before) Object.defineProperty(globalThis, name, before);
        else delete globalThis[name];
    }
}

describe('a flock\'s workers', () => {
    const test = useFlockGame();

    test('any count of them does what the main thread does, bit for bit, at any frame rate', async (game) => {
        const [alone, ...others] = [0, 1, 3].map(workers => addBusyFlock(game, workers));
        for (const hz of [60, 30, 144]) {
            await game.framesInStep(hz / 6, 1 / hz);
            await game.framesInStep(3);
            for (const other of others) expect(readAgents(other)).to.deep.equal(readAgents(alone));
        }
        expect(game.stats.flocks).to.include({ workers: 4, steps: 3 * 39 });
    });

    test('without shared memory there is one, however many are asked for', async (game) => {
        const [alone, helped] = [0, 4].map(workers => addBusyFlock(game, workers));
        await whileGlobalIs('SharedArrayBuffer', undefined, () => game.framesInStep(10));
        expect(game.stats.flocks.workers).to.equal(1);
        expect(readAgents(helped)).to.deep.equal(readAgents(alone));
    });

    test('the automatic count gives a small flock none, and follows it as it grows and shrinks', async (game) => {
        const flock = game.addFlock({ workers: -1 }), counts = [];
        for (const count of [1000, 5000, 4000, 1000]) {
            flock.count = count;
            await game.framesInStep(3);
            counts.push(game.stats.flocks.workers);
        }
        expect(counts).to.deep.equal([0, 1, 1, 0]);
    });

    test('their count can be changed in mid-step, and the flock\'s grown, with no step lost', async (game) => {
        const [alone, changing] = [0, 1].map(workers => addBusyFlock(game, workers));
        for (const workers of [2, 0, 1, 3]) {
            await game.framesInStep(4);
            changing.workers = workers;
            if (workers === 3) alone.count = changing.count = 9000;
        }
        await game.framesInStep(4);
        expect(readAgents(changing)).to.deep.equal(readAgents(alone));
        changing.count = 30000;
        await game.framesInStep(4);
        expect(game.stats.flocks.workers).to.equal(3);
        expect(readAgents(changing).positions.every(Number.isFinite)).to.equal(true);
    });

    test('a loop that never yields steps on the main thread, and then the workers take over', async (game) => {
        const [alone, helped] = [0, 2].map(workers => addBusyFlock(game, workers));
        for (let round = 0; round < 2; round++) {
            game.frames(12);
            expect(game.stats.flocks.workers).to.equal(0);
            await game.framesInStep(3);
            expect(game.stats.flocks.workers).to.equal(2);
        }
        expect(readAgents(helped)).to.deep.equal(readAgents(alone));
    });

    test('frames go on while a worker is late, and it then catches up', async (game) => {
        game.addFlock({ workers: 1 });
        await game.framesInStep(5);
        await framesUnheard(game, 4);
        expect(game.stats.flocks.steps).to.equal(5);
        await game.framesInStep(8);
        expect(game.stats.flocks.steps).to.equal(17);
    });

    test('a worker that cannot keep up slows the flock evenly', async (game) => {
        const flock = game.addFlock({ ...INERT, count: 1, workers: 1, halfExtents: v3(99, 99, 99) }), moves = [];
        flock.setPosition(0, v3());
        flock.setVelocity(0, v3(3.5, 0, 0));
        for (let frame = 0; frame < 60; frame++) {
            if (frame % 4 === 0) await workersIdle(game.sim);
            const { x } = flock.getPosition(0);
            await framesUnheard(game, 1);
            moves.push((flock.getPosition(0).x - x) * 60);
        }
        for (const speed of moves.slice(30)) expect(speed).to.be.closeTo(1.75, 0.01);
    });

    for (const [workers, victim] of [[1, 0], [3, 0], [3, 2]]) {
        test(`if number ${victim} of ${workers} dies, there is one warning and no loss`, async (game, logs) => {
            const [alone, struck] = [0, workers].map(count => addBusyFlock(game, count));
            await game.framesInStep(5);
            kill(workerPoolsOf(game.sim)[0].threads[victim]);
            for (const flock of [alone, struck]) flock.setPosition(flock.addAgent(), v3(0, 2, 0));
            while (logs.length === 0) await setTimeout(1);
            game.frames(10);
            expect(readAgents(struck)).to.deep.equal(readAgents(alone));
            await setTimeout(50);
            expect(logs.splice(0)).to.have.length(1).and.match(/'flock'.*worker failed.*main thread/);
        });
    }

    test('one that is refused leaves the flock on the main thread, with one warning', async (game, logs) => {
        const Refused = function () {
            throw new Error('not allowed');
        };
        const flock = game.addFlock({ workers: 3 });
        await whileGlobalIs('Worker', Refused, () => game.framesInStep(10));
        expect([flock.agentCount, game.stats.flocks.steps]).to.deep.equal([1000, 10]);
        expect(logs.splice(0)).to.have.length(1).and.match(/not allowed/);
    });

    test('one that goes silent is given up', async (game, logs) => {
        let now = 0;
        game.sim.clock = () => now;
        game.addFlock({ workers: 1 });
        await game.framesInStep(2);
        await workersIdle(game.sim);
        workerPoolsOf(game.sim)[0].threads[0].stop();
        for (const frame of range(700)) {
            now = frame * 16;
            await framesUnheard(game, 1);
        }
        expect(game.stats.flocks.steps).to.be.within(60, 100);
        expect(logs.splice(0)).to.have.length(1).and.match(/silent/);
    });

    test('none starts, and no kernel is compiled, for an empty flock, or if that is refused', async (game, logs) => {
        const asked = [], spy = name => function () {
            asked.push(name);
            throw new Error('refused');
        };
        const wasm = { Module: spy('wasm') };
        await whileGlobalIs('Worker', spy('worker'), () => whileGlobalIs('WebAssembly', wasm, async () => {
            const { FlockManager: Type } = await import('../../dist/instanced-physics.mjs?unused');
            const flock = game.addFlock({ count: 0, workers: 2 }, { Type });
            game.frames(3);
            expect(asked).to.deep.equal([]);
            flock.count = 10;
            const start = flock.getPosition(9);
            game.frames(3);
            expect([flock.getPosition(9), flock.findNearest(start)]).to.deep.equal([start, 9]);
        }));
        expect([asked, game.stats.flocks.steps]).to.deep.equal([['wasm'], 0]);
        expect(logs.splice(0)).to.have.length(1).and.match(/stand still.*WebAssembly SIMD/);
    });

    test('flocks fly as they would have when there is no room for a memory each', async (game) => {
        const alone = addBusyFlock(game, 0), sparse = game.addFlock({ count: 50 }), crowded = [];
        game.frames(5);
        const expected = [alone, sparse].map(flock => readAgents(flock)), full = Object.create(WebAssembly);
        full.Memory = function () {
            throw new RangeError('out of memory');
        };
        await whileGlobalIs('WebAssembly', full, async () => {
            crowded.push(addBusyFlock(game, 0), game.addFlock({ count: 50 }));
            game.frames(5);
        });
        expect(crowded.map(flock => readAgents(flock))).to.deep.equal(expected);
    });

    it('never keep Node alive', async () => {
        const program = `
            import { InstancedPhysicsSubsystem } from './dist/instanced-physics.mjs';
            import { addFlock, workersIdle } from './test/support/flocks.mjs';
            import { createHeadlessApp } from './test/support/headless-app.mjs';
            const app = createHeadlessApp(), sim = InstancedPhysicsSubsystem.get(app);
            addFlock(app, { workers: 3 });
            for (let i = 0; i < 5; i++) await workersIdle(sim), app.update(1 / 60);
            console.log('workers', sim.getStats().flocks.workers);`;
        const options = { cwd: new URL('../..', import.meta.url), timeout: 60000 };
        const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], options);
        expect(stdout).to.include('workers 3');
    });
});
