import { expect } from 'chai';
import { loadWasmAmmo } from '../../support/ammo.mjs';
import { addEntity, addScript } from '../../support/destructibles.mjs';
import { STORE_WHEN_SLOW, describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { addCamera, addFloor, createHeadlessApp, runFrames } from '../../support/headless-app.mjs';
import { checkInvariants } from '../../support/invariants.mjs';
import { physicsWorkers } from '../../support/lockstep.mjs';
import { field } from '../../support/scenes.mjs';
import { backendOf, groupOf } from '../../support/solver.mjs';

const { Memory, Module } = WebAssembly;

function rain(game, count, properties) {
    const actor = game.addActor({ autoStop: STORE_WHEN_SLOW, ...properties }, { size: 0.5 });
    return [...actor.spawnBatch({ positions: field(count).positions })];
}

function expectAllOnFloor(game, ids) {
    expect(ids.filter(id => !(Math.abs(game.at(id).y - 0.25) < 0.02))).to.deep.equal([]);
}

function expectWarning(logs, pattern) {
    expect(logs).to.have.length(1);
    expect(logs.pop()).to.match(pattern);
}

/** Gives the memories that are made from now on a size that they cannot grow past. Workers run it too. */
function limitMemories(pages) {
    const { Memory: Unlimited } = WebAssembly;
    WebAssembly.Memory = function (options) {
        return new Unlimited({ ...options, maximum: pages });
    };
}

describeOnSolver('a solver that is full', () => {
    const test = useGame();

    test('moves 200,000 bodies at once, or more', (game) => {
        expect(groupOf(game).capacity).to.be.at.least(200000);
    });

    for (const [resting, autoStop] of [['stored', STORE_WHEN_SLOW], ['asleep', {}]]) {
        test(`makes instances wait until others are ${resting}, warns once, and loses none`, (game, logs) => {
            groupOf(game).capacity = 30;
            const ids = rain(game, 100, { autoStop });
            game.step();
            expect(game.stats.states).to.include({ dynamic: 30, pending: 70 });
            game.until(() => {
                const { awake, states } = game.stats;
                expect(awake).to.be.at.most(30);
                return awake + states.pending === 0;
            });
            expectAllOnFloor(game, ids);
            expectWarning(logs, /30 instances can move at once/);
        });
    }
});

describe('a solver that is refused memory', () => {
    const test = useGame();
    afterEach(() => {
        WebAssembly.Memory = Memory;
        physicsWorkers.prelude = '';
    });

    for (const simulation of ['fast', 'worker', 'shared']) {
        test(`makes '${simulation}' instances wait, warns once, and loses none`, (game, logs) => {
            game.sim.configureBudgets({ workerBudgetMs: 0, maxBodies: 1 });
            limitMemories(60);
            physicsWorkers.prelude = `(${limitMemories})(60);`;
            const ids = rain(game, 4000, { simulation });
            game.until(() => logs.length > 0, 2);
            game.frames(3);
            expect(game.stats.awake + game.stats.flying).to.be.within(100, 2001);
            game.until(() => game.stats.states.stored === 4000, 60);
            expectAllOnFloor(game, ids);
            expectWarning(logs, /refused more memory/);
        });
    }

    test('from the start leaves its instances to Ammo, and warns once', (game, logs) => {
        WebAssembly.Memory = function () {
            throw new RangeError('could not allocate memory');
        };
        const ids = rain(game, 100, { simulation: 'fast' });
        game.until(() => game.stats.states.stored === 100);
        expectAllOnFloor(game, ids);
        expectWarning(logs, /Memory for the solver is refused/);
    });
});

describeOnSolver('a solver that traps with memory to spare', () => {
    const test = useGame();

    /** Sends a command to drop a material whose number is far out of bounds. */
    const corrupt = game => backendOf(game).commands.add(3, 0xe0000000, 4);

    test('is reported as a bug and replaced, and the second time gives way', (game, logs) => {
        const ids = rain(game, 100), { capacity } = groupOf(game);
        for (const heir of ['in a new one', game.simulation === 'fast' ? 'as \'shared\'' : 'on the main thread']) {
            game.frames(5);
            corrupt(game);
            game.frames(3);
            expectWarning(logs, new RegExp(`a bug in the solver \\(memory access out of bounds\\).* ${heir}`));
        }
        game.until(() => game.stats.states.stored === 100);
        expectAllOnFloor(game, ids);
        expect(groupOf(game).capacity).to.equal(capacity);
    });
});

describe('where WebAssembly SIMD is refused', () => {
    const { warn } = console;
    let app, logs, copies = 0;

    beforeEach(async () => {
        globalThis.Ammo = await loadWasmAmmo();
        app = createHeadlessApp();
        addFloor(app);
        addCamera(app);
        logs = [];
        console.warn = (...args) => logs.push(args.join(' '));
        // Ammo compiles a few bytes for each of its callbacks.
        WebAssembly.Module = function (bytes) {
            if (bytes.length > 1000) throw new WebAssembly.CompileError('Wasm SIMD unsupported');
            return new Module(bytes);
        };
    });

    afterEach(() => {
        WebAssembly.Module = Module;
        console.warn = warn;
        app.destroy();
    });

    /** Drops 100 boxes for each way to simulate, with a fresh copy of the bundle, which has compiled nothing yet. */
    async function drop(simulations) {
        const bundle = await import(`../../../dist/instanced-physics.mjs?refused=${copies++}`);
        const sim = bundle.InstancedPhysicsSubsystem.get(app), ids = simulations.flatMap((simulation, row) => {
            const actor = addScript(addEntity(app), bundle.InstancedPhysicsActor, { simulation });
            const batch = actor.spawnBatch({ positions: range(100).flatMap(i => [i * 2 - 100, 2, row * 2]) });
            runFrames(app, 3);
            return [...batch];
        });
        runFrames(app, 60);
        for (const id of ids) expect(sim.instances.getPosition(id).y).to.be.closeTo(0.5, 0.01);
        checkInvariants(sim);
        return sim;
    }

    it('\'fast\' and \'worker\' are \'shared\', with one warning', async () => {
        const sim = await drop(['fast', 'worker', 'fast']);
        expect(sim.getStats().totals.bodyAdds).to.equal(300);
        expect(app.systems.rigidbody.raycastFirst(v3(0, 9, 2), v3(0, -9, 2)).point.y).to.be.closeTo(1, 0.01);
        expectWarning(logs, /SIMD is refused/);
    });

    it('a game that has only \'shared\' instances is not warned', async () => {
        await drop(['shared']);
        expect(logs).to.deep.equal([]);
    });
});
