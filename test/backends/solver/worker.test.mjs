import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'chai';
import { addPrepared } from '../../support/destructibles.mjs';
import { physicsClockOf } from '../../support/engine.mjs';
import { STORE_WHEN_SLOW, range, useGame, v3 } from '../../support/game.mjs';
import { runFrames } from '../../support/headless-app.mjs';
import { backendOf, countCalls } from '../../support/solver.mjs';

const column = (count, y = 1) =>
    range(count).flatMap(i => [(i % 10) * 1.1, y + Math.floor(i / 100) * 1.1, (Math.floor(i / 10) % 10) * 1.1]);

describe('instances in a worker', () => {
    const test = useGame({ simulation: 'worker' });

    test('take nothing of the game\'s Ammo until they are stored, and are solid in its world then', (game) => {
        const id = game.addActor({ autoStop: STORE_WHEN_SLOW }).spawn({ position: v3(0, 2, 0) });
        game.frames(5);
        expect([game.state(id), game.stats.heapBytes, game.stats.workers[0].bodies]).to.eql(['dynamic', 0, 1]);
        game.until(() => game.state(id) === 'stored');
        const ball = game.addBall([0, 1.5, 0], 0.3);
        const other = game.addActor({ simulation: 'shared' }, { size: 0.2 }).spawn({ position: v3(0.4, 1.3, 0.4) });
        game.seconds(1);
        expect(ball.getPosition().y).to.be.closeTo(1.3, 0.02);
        expect(game.at(other).y).to.be.closeTo(1.1, 0.02);
        const { entity, point } = game.physics.raycastFirst(v3(-3, 0.5, 0), v3(3, 0.5, 0));
        expect(game.queries.identify(entity, point)).to.equal(id);
    });

    test('an idle worker is told once of an actor that has gone, so that neither thread holds on to it', (game) => {
        const actor = game.addActor({ autoStop: STORE_WHEN_SLOW }), id = actor.spawn({ position: v3(0, 0.5, 0) });
        game.until(() => game.state(id) === 'stored');
        game.seconds(1);
        const { materials } = backendOf(game), requests = countCalls(backendOf(game).thread, 'post');
        actor.entity.destroy();
        game.frames(10);
        expect([requests.count, materials.byPool.size]).to.eql([1, 0]);
    });

    test('land on the shared world\'s rubble, and pass through those of another group', (game) => {
        game.addActor({ simulation: 'shared' }).spawn({ position: v3(0, 0.5, 0), stored: true });
        const [first, second] = [0, 3].map(workerGroup => game.addActor({ workerGroup }));
        const ids = [first.spawn({ position: v3(0, 2, 0) }), second.spawn({ position: v3(0, 4, 0) })];
        game.seconds(2);
        for (const id of ids) expect(game.at(id).y).to.be.closeTo(1.5, 0.02);
        expect(game.stats.workers.map(({ group, state }) => [group, state])).to.eql([[0, 'running'], [3, 'running']]);
    });

    test('read back what is set while a step is under way, and that step does not undo it', (game) => {
        const { instances } = game, actor = game.addActor({ gravity: false });
        const [moved, pushed, replaced] = range(3).map(i =>
            actor.spawn({ position: v3(i * 5, 9, 0), linearVelocity: v3(0, 0, 1) })
        );
        game.frames(5);
        instances.teleport(moved, v3(-20, 9, 0));
        instances.setLinearVelocity(pushed, v3(0, 3, 0));
        instances.remove(replaced);
        game.waitsForWorkers = false;
        game.frames(3);
        expect([game.at(moved).x, instances.getLinearVelocity(pushed).toArray()]).to.eql([-20, [0, 3, 0]]);
        expect(game.queries.findNearest(v3(-20, 9, 0))).to.equal(moved);
        game.waitsForWorkers = true;
        game.frames(30);
        expect([game.at(moved).x, instances.getLinearVelocity(pushed).toArray()]).to.eql([-20, [0, 3, 0]]);
        expect(game.at(pushed).y).to.be.closeTo(9 + 3 * 32 / 60, 0.11);
    });

    for (const [title, meddle] of Object.entries({
        'steered by velocity': (instances, id) =>
            instances.setLinearVelocity(id, Object.assign(instances.getLinearVelocity(id), { x: 1 })),
        'teleported': (instances, id) => instances.teleport(id, v3(0, 20, 0))
    })) {
        test(`gather speed as they fall, though ${title} on each frame`, (game) => {
            const id = game.addActor().spawn({ position: v3(0, 20, 0) });
            for (let frame = 0; frame < 60; frame++) {
                meddle(game.instances, id);
                game.frames();
            }
            expect(game.instances.getLinearVelocity(id).y).to.be.closeTo(-9.81, 0.5);
        });
    }

    test('catch up after a stall, at four steps a frame too', (game) => {
        game.addActor({ gravity: false }).spawn({ position: v3(0, 9, 0), linearVelocity: v3(1, 0, 0) });
        for (const [waitsForWorkers, frames] of [[true, 10], [false, 3], [true, 15]]) {
            Object.assign(game, { waitsForWorkers }).frames(frames, 1 / 15);
        }
        expect(game.stats.workers[0].lagMs).to.be.below(100);
    });

    for (const hz of [30, 60, 144]) {
        test(`move evenly at ${hz} Hz, and keep up with the game`, (game) => {
            const id = game.addActor({ gravity: false }).spawn({ position: v3(0, 9, 0), linearVelocity: v3(6, 0, 0) });
            game.seconds(0.5, hz);
            for (let frame = 0; frame < hz; frame++) {
                const { x } = game.at(id);
                game.frames(1, 1 / hz);
                expect((game.at(id).x - x) * hz).to.be.within(4.5, 7.5);
            }
            expect(game.at(id).x).to.be.within(9 - 6 * 3 / 60, 9);
        });
    }

    test('move evenly when replies come only every third frame', (game) => {
        const id = game.addActor({ gravity: false }).spawn({ position: v3(0, 9, 0), linearVelocity: v3(6, 0, 0) });
        const steps = range(90).map((frame) => {
            const { x } = game.at(id);
            game.waitsForWorkers = frame % 3 === 0;
            game.frames();
            return (game.at(id).x - x) * 60;
        });
        for (const speed of steps.slice(20)) expect(speed).to.be.within(4.5, 7.5);
    });

    test('pause and slow down with the game', (game) => {
        const id = game.addActor({ gravity: false }).spawn({ position: v3(0, 9, 0), linearVelocity: v3(6, 0, 0) });
        const travelIn = (seconds) => {
            const { x } = game.at(id);
            game.seconds(seconds);
            return game.at(id).x - x;
        };
        game.frames(10);
        game.app.timeScale = 0;
        expect(travelIn(1)).to.equal(0);
        game.app.timeScale = 1;
        physicsClockOf(game).timeScale = 0.25;
        expect(travelIn(2)).to.be.closeTo(3, 0.15);
    });

    test('queue no more than a command each for a worker that is slow, and the lag shows', (game) => {
        const ids = game.addActor().spawnBatch({ positions: column(50, 30) });
        game.frames(5);
        game.waitsForWorkers = false;
        for (let frame = 0; frame < 50; frame++) {
            for (const id of ids) game.instances.teleport(id, game.at(id).add(v3(0, 0.01, 0)));
            for (const id of ids) game.instances.applyImpulse(id, v3(1, 0, 0));
            game.frames();
        }
        const [{ commands, lagMs, droppedMs }] = game.stats.workers;
        expect(commands).to.equal(50);
        expect(game.stats.queues.tasks).to.be.at.most(50);
        expect(lagMs).to.be.within(250, 300);
        expect(droppedMs).to.be.within(500, 600);
        game.waitsForWorkers = true;
        game.frames(20);
        game.sim.resetStats();
        expect(game.stats.workers[0]).to.include({ droppedMs: 0 }).and.satisfy(stats => stats.lagMs < 40);
    });

    test('keep their bodies when their worker cannot keep up, and all come to rest on the floor', (game) => {
        const ids = game.addActor({ autoStop: STORE_WHEN_SLOW }).spawnBatch({ positions: column(300, 3) });
        // No machine takes a step in a microsecond.
        game.sim.configureBudgets({ workerBudgetMs: 0.001 });
        game.frames(15);
        expect(game.stats.workers[0]).to.include({ awake: 300 });
        expect(backendOf(game).group.leastSize, 'the size below which bodies are coarse').to.equal(1);
        game.until(() => game.stats.states.stored === 300);
        expect(Math.min(...[...ids].map(id => game.at(id).y))).to.be.above(0.45);
    });

    test('as debris, start their worker when the prop loads', async (game) => {
        const prop = await addPrepared(game, { workerGroup: 2 });
        game.frames(2);
        expect(game.stats.workers[1]).to.include({ group: 2, state: 'running' });
        prop.break();
        game.frames(2);
        expect(game.stats.workers[1].bodies).to.equal(30);
    });
});

describe('a physics worker that fails', () => {
    const test = useGame();

    /** Real threads, with no lockstep. */
    async function play(game, done, seconds = 60) {
        for (const end = Date.now() + seconds * 1000; !done(); await setTimeout(2)) {
            if (Date.now() > end) throw new Error(`Not done: ${JSON.stringify(game.stats.workers)}`);
            const [{ lagMs = 0 } = {}] = game.stats.workers;
            if (lagMs < 100 || Date.now() % 8 === 0) runFrames(game.app);
        }
    }

    function addRain(game) {
        const actor = game.addActor({ simulation: 'worker', autoStop: STORE_WHEN_SLOW });
        const shelf = actor.spawn({ position: v3(-5, 3, 0), simulate: false });
        return { shelf, ids: [...actor.spawnBatch({ positions: column(60, 40) })] };
    }

    async function expectToLand(game, { shelf, ids }) {
        await play(game, () => game.stats.states.stored === ids.length);
        ids.forEach((id, i) =>
            expect(game.at(id).distance(v3((i % 10) * 1.1, 0.5, Math.floor(i / 10) * 1.1))).to.be.below(3)
        );
        expect(game.state(shelf)).to.equal('disabled');
    }

    test('in mid-flight is replaced, and the second time gives way to the main thread', async (game, logs) => {
        game.sim.configureBudgets({ workerBudgetMs: 0 });
        const rain = addRain(game), [id] = rain.ids;
        for (const [height, heir] of [[38, 'a new one'], [30, 'the main thread']]) {
            await play(game, () => game.stats.workers[0]?.state === 'running' && game.at(id).y < height, 30);
            const { y } = game.at(id), speed = game.instances.getLinearVelocity(id).y;
            const backend = backendOf(game, 'worker');
            backend.thread.worker.stop();
            while (!backend.failure) await setTimeout(2);
            runFrames(game.app, 2);
            expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => line.includes(heir));
            expect(game.at(id).y).to.be.closeTo(y + speed * 2 / 60, 0.5);
            expect(game.instances.getLinearVelocity(id).y).to.be.closeTo(speed, 1);
        }
        await expectToLand(game, rain);
        expect(game.stats.workers[0]).to.include({ state: 'failed', bodies: 0 });
    });

    test('because it is refused loses nothing, and warns once', async (game, logs) => {
        globalThis.Worker = function () {
            delete globalThis.Worker;
            throw new Error('refused');
        };
        await expectToLand(game, addRain(game));
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => /refused.*on the main thread/.test(line));
        expect(game.stats.totals.bodyAdds, 'bodies of Ammo\'s').to.equal(0);
    });
});

describe('a physics worker', () => {
    it('does not keep a Node process alive', () => {
        const program = `
            import { loadWasmAmmo } from '${import.meta.resolve('../../support/ammo.mjs')}';
            import { Game } from '${import.meta.resolve('../../support/game.mjs')}';
            globalThis.Ammo = await loadWasmAmmo();
            const game = new Game();
            game.addActor({ simulation: 'worker' }).spawn();
            while (game.stats.workers[0].state === 'starting') {
                await new Promise(resolve => setTimeout(resolve, 5, game.app.update(1 / 60)));
            }
            console.log(game.stats.workers[0].state);`;
        const output = execFileSync(process.execPath, ['--input-type=module', '-e', program], { timeout: 60000 });
        expect(output.toString().trim()).to.equal('running');
    });
});
