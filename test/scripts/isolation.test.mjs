import threads from 'node:worker_threads';
import { expect } from 'chai';
import { Vec3 } from 'playcanvas';
import { loadWasmAmmo } from '../support/ammo.mjs';
import { addEntity, addScript } from '../support/destructibles.mjs';
import { addCamera, addFloor, createHeadlessApp, runFrames } from '../support/headless-app.mjs';

const COMPILERS = ['Module', 'compile', 'compileStreaming', 'instantiate', 'instantiateStreaming', 'validate'];
/** For each kind of worker, text that only its source has. */
const WORKER_MARKS = { physics: 'reserveCommands', fracture: 'fractured', flock: 'surveyScenery' };

let copies = 0;

/** Ammo compiles a few bytes for each step callback that it is given, the engine's too. */
const isCallbackStub = () => new Error().stack.includes('addFunction');

/** Tells `listener` the arguments of each call of a function or a constructor, and returns a function to stop. */
function watch(owner, name, listener) {
    const original = owner[name];
    const trap = kind => (...args) => {
        listener(...args[kind === 'apply' ? 2 : 1]);
        return Reflect[kind](...args);
    };
    owner[name] = new Proxy(original, { apply: trap('apply'), construct: trap('construct') });
    return () => (owner[name] = original);
}

/** What a game starts from the import of the bundle on: the workers, and a count of wasm modules compiled. */
async function costOf(scriptType, properties, play = () => {}) {
    const cost = { workers: [], wasm: 0 };
    const kindsOf = source => Object.keys(WORKER_MARKS).filter(kind => source.includes(WORKER_MARKS[kind])).join();
    const undo = [
        watch(threads, 'Worker', source => cost.workers.push(kindsOf(source))),
        ...COMPILERS.map(name => watch(WebAssembly, name, () => (cost.wasm += isCallbackStub() ? 0 : 1)))
    ];
    const app = createHeadlessApp();
    try {
        // A fresh copy of the bundle, which has compiled nothing yet.
        const bundle = await import(`../../dist/instanced-physics.mjs?alone=${copies++}`);
        const sim = bundle.InstancedPhysicsSubsystem.get(app);
        // On a busy machine the frame's budget would evict bodies, and so start the solver.
        sim.clock = () => 0;
        addFloor(app);
        addCamera(app).addComponent('script').create(bundle.InstancedPhysicsSettings);
        const script = addScript(addEntity(app), bundle[scriptType], properties);
        runFrames(app, 2);
        await play(script);
        // These calls reach instances, props and flocks alike.
        sim.instances.applyRadialImpulse(Vec3.ZERO, 5, 10);
        sim.destruction.applyRadialDamage(Vec3.ZERO, 5, 1000);
        sim.getStats();
        sim.resetStats();
        runFrames(app, 10);
    } finally {
        app.destroy();
        undo.forEach(each => each());
    }
    return cost;
}

describe('a game that uses one script', () => {
    before(async () => (globalThis.Ammo = await loadWasmAmmo()));

    it('starts nothing for an actor', async () => {
        expect(await costOf('InstancedPhysicsActor', { spawnMode: 'grid' })).to.deep.equal({ workers: [], wasm: 0 });
    });

    it('compiles only the solver and the pose kernel for a fast actor', async () => {
        const cost = await costOf('InstancedPhysicsActor', { spawnMode: 'grid', simulation: 'fast' });
        expect(cost).to.deep.equal({ workers: [], wasm: 2 });
    });

    it('starts only a physics worker for an actor that asks for one', async () => {
        const cost = await costOf('InstancedPhysicsActor', { spawnMode: 'grid', simulation: 'worker' });
        expect(cost).to.deep.equal({ workers: ['physics'], wasm: 2 });
    });

    it('starts only the fracture worker, and the solver for its debris, for a prop', async () => {
        const cost = await costOf('DestructibleComponent', {}, prop => prop.prepare());
        expect(cost).to.deep.equal({ workers: ['fracture'], wasm: 2 });
    });

    it('compiles only its kernel for a small flock, even one that drops bodies', async () => {
        const cost = await costOf('FlockManager', {}, flock => flock.knockDown(0));
        expect(cost).to.deep.equal({ workers: [], wasm: 1 });
    });

    it('starts only its own worker for a flock that asks for one', async () => {
        expect((await costOf('FlockManager', { workers: 1 })).workers).to.deep.equal(['flock']);
    });
});
