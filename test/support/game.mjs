import * as pc from 'playcanvas';
import { InstancedPhysicsActor, InstancedPhysicsSubsystem } from '../../dist/instanced-physics.mjs';
import { loadWasmAmmo } from './ammo.mjs';
import { addBody, addCamera, addFloor, createHeadlessApp, runFrames } from './headless-app.mjs';
import { checkInvariants } from './invariants.mjs';
import { inLockstep } from './lockstep.mjs';
import { slow } from './slow.mjs';

export const v3 = (x = 0, y = 0, z = 0) => new pc.Vec3(x, y, z);
export const range = count => Array.from({ length: count }, (_, i) => i);

export const STORE_WHEN_SLOW = Object.freeze({
    enabled: true, condition: 'velocity', action: 'store', linearSpeed: 0.15, angularSpeedDegrees: 29,
    minStoppedTime: 0.25
});

let sharedAmmo;
/** The `simulation` of the suite that is being declared. */
let declaredSimulation = 'shared';

/** A headless app with the built bundle in it, and short ways to do what most tests do. */
export class Game {
    constructor({ floor = true, floorSize = 600, simulation = 'shared', app = createHeadlessApp() } = {}) {
        this.app = app;
        this.floor = floor ? addFloor(this.app, floorSize / 2) : null;
        this.camera = addCamera(this.app);
        this.sim = InstancedPhysicsSubsystem.get(this.app);
        this.instances = this.sim.instances;
        this.queries = this.sim.queries;
        this.physics = this.app.systems.rigidbody;
        /** Where actors and props simulate unless they say otherwise, and the frames by which that trails. */
        this.simulation = simulation;
        this.latency = simulation === 'worker' ? 1 : 0;
        /** False leaves physics workers' replies on their way, as if they were slow. */
        this.waitsForWorkers = true;
        if (simulation === 'worker') this.startWorker();
    }

    /** Starts the physics worker before the test, with no time budget, so that no result depends on speed. */
    startWorker() {
        this.sim.configureBudgets({ workerBudgetMs: 0 });
        this.addActor().entity.destroy();
        this.frames(2);
    }

    /** An actor whose entity draws a primitive, or `meshes`, at a scale. */
    addActor(properties = {}, { type = 'box', size = 1, meshes, position = v3(), name = 'actor' } = {}) {
        const entity = new pc.Entity(name, this.app);
        entity.setPosition(position);
        entity.setLocalScale(size, size, size);
        const meshInstances = meshes?.map(mesh => new pc.MeshInstance(mesh, new pc.StandardMaterial()));
        if (meshes || type) entity.addComponent('render', meshes ? { meshInstances } : { type });
        entity.addComponent('script');
        this.app.root.addChild(entity);
        return entity.script.create(InstancedPhysicsActor, {
            properties: { simulation: this.simulation, ...properties }
        });
    }

    addBody(options) {
        return addBody(this.app, options);
    }

    addBox(position, halfExtents, options = {}) {
        return addBody(this.app, { position, collision: { type: 'box', halfExtents: v3(...halfExtents) }, ...options });
    }

    addBall(position, radius, options = {}) {
        return addBody(this.app, { position, collision: { type: 'sphere', radius }, type: 'dynamic', ...options });
    }

    frames(count = 1, dt = 1 / 60) {
        for (let i = 0; i < count; i++) inLockstep(() => runFrames(this.app, 1, dt), this.waitsForWorkers);
    }

    /** Runs one frame, and then the frames that a worker takes to return that frame's result. */
    step() {
        this.frames(1 + this.latency);
    }

    seconds(seconds, hz = 60) {
        this.frames(Math.round(seconds * hz), 1 / hz);
    }

    /** Runs until `done`, and returns the seconds that took. Throws after `limit`. */
    until(done, limit = 20) {
        let frames = 0;
        for (; !done(); frames++) {
            if (frames > limit * 60) throw new Error(`Not done after ${limit} s: ${JSON.stringify(this.stats.states)}`);
            this.frames();
        }
        return frames / 60;
    }

    get stats() {
        return this.sim.getStats();
    }

    at(id) {
        return this.instances.getPosition(id);
    }

    state(id) {
        return this.instances.getState(id);
    }

    /** The instanced mesh instances of a layer. */
    batches(layer = 'World') {
        return this.app.scene.layers.getLayerByName(layer).meshInstances.filter(each => each.instancingData);
    }

    /** The matrices in the instance buffers, which is what a GPU would draw, but for a new actor's blank row. */
    drawn(batches = this.batches()) {
        return batches.flatMap(({ instancingCount, instancingData: { vertexBuffer } }) => {
            const floats = new Float32Array(vertexBuffer.lock()), stride = vertexBuffer.format.size / 4;
            return range(instancingCount).map(i =>
                new pc.Mat4().set([...floats.subarray(i * stride, i * stride + 16)])
            );
        }).filter(({ data }) => data[12] !== 1e9 || data[15] !== 0);
    }

    /** Makes the engine allocate what it does on its first draw. */
    drawOnce() {
        const entity = new pc.Entity('box', this.app);
        entity.addComponent('render', { type: 'box' });
        this.app.root.addChild(entity);
        this.frames();
        entity.destroy();
    }

    /** Collects the arguments of an event. */
    record(name, emitter = this.instances) {
        const calls = [];
        emitter.on(name, (...args) => calls.push(args));
        return calls;
    }

    destroy() {
        if (this.app.root) this.app.destroy();
    }
}

/**
 * Returns a `test` function that gives each test of a suite a new game. Afterwards the invariants must
 * hold, and the console must have had only what the test took out of `logs`.
 */
export function useGame({ loadAmmo = () => (sharedAmmo ??= loadWasmAmmo()), ...options } = {}) {
    const fixture = { game: null, logs: [] }, simulation = options.simulation ?? declaredSimulation;
    const { warn, error } = console;
    beforeEach(async () => {
        globalThis.Ammo = await loadAmmo();
        fixture.logs = [];
        console.warn = console.error = (...args) => fixture.logs.push(args.filter(arg => arg !== '%s').join(' '));
        fixture.game = new Game({ ...options, simulation });
    });
    afterEach(function () {
        try {
            if (this.currentTest.state === 'failed') return;
            checkInvariants(fixture.game.sim);
            if (fixture.logs.length > 0) throw new Error(`Unexpected console output: ${fixture.logs[0]}`);
        } catch (failure) {
            this.test.error(failure);
        } finally {
            Object.assign(console, { warn, error });
            fixture.game.destroy();
        }
    });
    /** Declares a test whose body takes the game, and the lines logged to the console. */
    const test = (title, body) => it(title, () => body(fixture.game, fixture.logs));
    // For what only the engine's own world can show: its rays and its collision events meeting moving instances.
    test.sharedOnly = simulation === 'shared' ? test : () => {};
    // The apps of the oldest engine share Ammo objects, so the fixture's has to go before another is made.
    test.withOwnGames = (title, body) => test(title, game => game.destroy() ?? body());
    test.simulation = simulation;
    return test;
}

/** Declares a suite three times: in the engine's world, on the solver, and on the solver in a worker. */
export function describeOnEachBackend(title, declare, { isSlowInWorker = false } = {}) {
    describe(title, declare);
    describeOnSolver(title, declare, { isSlowInWorker });
}

/** Each test in a worker starts a thread, so `isSlowInWorker` can leave that suite to `npm run test:slow`. */
export function describeOnSolver(title, declare, { isSlowInWorker = false } = {}) {
    declaredSimulation = 'fast';
    describe(`${title}, on the solver`, declare);
    declaredSimulation = 'worker';
    describe(slow(`${title}, in a worker`, isSlowInWorker), declare);
    declaredSimulation = 'shared';
}
