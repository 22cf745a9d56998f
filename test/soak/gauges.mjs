import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { BroadcastChannel, Worker } from 'node:worker_threads';
import { EventHandler, NullGraphicsDevice } from 'playcanvas';
import { weighHeap } from '../support/ammo-census.mjs';
import { physicsWorkers } from '../support/lockstep.mjs';
import { weighLiveHeap } from './live-heap.mjs';

/**
 * How far each gauge may rise above its first reading, however long the soak. Arrays keep the largest size that they
 * have needed, and so does a solver's memory. The size of a heap also takes in what
 * V8 goes on compiling for many minutes, and two bounded caches; the live gauges leave those out.
 */
const SLACK = {
    heapKB: 12000, ammoObjects: 16, ammoKB: 500, gpuBuffers: 16, listeners: 24, workers: 0,
    solverObjects: 0, solverKB: 2000, workerHeapKB: 8000,
    liveObjects: 1500, liveKB: 600, workerLiveObjects: 500, workerLiveKB: 200
};

/** Throws if a gauge has risen, or if one that has no slack is above 0. */
export function checkFlat(first, reading) {
    const risen = Object.keys(reading).filter(name => reading[name] > (name in SLACK ? first[name] + SLACK[name] : 0));
    if (risen.length === 0) return;
    throw new Error(`Leak: ${risen.map(name => `${name} went from ${first[name]} to ${reading[name]}`).join(', ')}.`);
}

/** Reads what the process holds; a gauge is one such count. Needs `node --expose-gc`, and patches classes for good. */
export class Gauges {
    /** Every event emitter that has had a listener, held weakly. */
    emitters = new Set();
    threads = new Set();
    stopping = [];
    /** Apps that have been destroyed, held weakly, and the GPU buffers that they left behind. */
    buried = [];
    deadBuffers = 0;
    channel = new BroadcastChannel('gauges');

    /** @param ammo - An Ammo that has just been loaded. */
    constructor(ammo) {
        this.weighAmmo = weighHeap(ammo);
        this.folder = makeScratchFolder();
        physicsWorkers.prelude = answerGauges(this.folder);
        // The last 32 fractures, and the wrapper that Ammo keeps for each address in its heap that has been read.
        const { btVector3: Type } = ammo;
        this.caches = ['recentFractures', Object.keys(Type).find(name => Type[name] === ammo.getCache(Type))];
        this.channel.unref();
        this.watchEmitters();
        this.watchThreads();
        watchTextures();
    }

    /** @param game - Null between apps. */
    async read(game) {
        const workers = await this.askWorkers(game, 'weigh');
        await Promise.all(this.stopping.splice(0));
        await this.letGo();
        const heapKB = weighJavaScript(), { blocks, bytes } = this.weighAmmo();
        const solvers = game?.sim.runtime.world.solverGroups.flatMap(({ backend }) => backend ?? []) ?? [];
        return {
            heapKB,
            ammoObjects: blocks,
            ammoKB: Math.round(bytes / 1024),
            gpuBuffers: game ? countGpuBuffers(game.app.graphicsDevice, linesOf(game.app)) : 0,
            listeners: this.countListeners(),
            workers: this.threads.size,
            solverObjects: solvers.reduce((sum, solver) => sum + countObjects(solver), 0),
            solverKB: Math.round(sumOf(solvers, 'bytes') / 1024),
            workerHeapKB: sumOf(workers, 'heapKB'),
            deadApps: this.buried.filter(app => app.deref()).length,
            deadBuffers: this.deadBuffers
        };
    }

    /** Reads the gauges that need heap snapshots, which takes seconds. Call it straight after `read`. */
    async readLive(game) {
        const paths = await this.askWorkers(game, 'snapshot');
        const [own, ...workers] = [writeSnapshot(this.folder), ...paths].map(path => weighLiveHeap(path, this.caches));
        return {
            liveObjects: own.objects,
            liveKB: Math.round(own.bytes / 1024),
            workerLiveObjects: sumOf(workers, 'objects'),
            workerLiveKB: Math.round(sumOf(workers, 'bytes') / 1024)
        };
    }

    /** Destroys an app, and notes what it leaves on its device. */
    bury(app) {
        const device = app.graphicsDevice, lines = linesOf(app);
        app.destroy();
        this.buried.push(new WeakRef(app));
        this.deadBuffers += countGpuBuffers(device, lines);
    }

    /** Now and then something that is under way holds a destroyed app for a moment. A leak holds it for good. */
    async letGo() {
        for (let tries = 0; tries < 6; tries++) {
            // A weak reference holds on until the turn of the event loop ends.
            await setImmediate();
            globalThis.gc();
            if (!this.buried.some(app => app.deref())) return;
            await setTimeout(500);
        }
    }

    async askWorkers(game, question) {
        const { channel } = this, count = game?.stats.workers.length ?? 0, answers = [];
        if (count === 0) return answers;
        await new Promise((resolve) => {
            channel.onmessage = ({ data }) => answers.push(data) === count && resolve();
            channel.ref().postMessage(question);
        });
        channel.unref();
        return answers;
    }

    countListeners() {
        let count = 0;
        for (const reference of this.emitters) {
            const emitter = reference.deref();
            if (!emitter) this.emitters.delete(reference);
            // The engine adds one of these each time that a script's entity is switched on or off, and fires them once.
            if (emitter?._initialized) emitter.off('preInitialize');
            for (const listeners of emitter?._callbacks.values() ?? []) count += listeners.length;
        }
        return count;
    }

    watchEmitters() {
        const { emitters } = this, { _addCallback: add } = EventHandler.prototype, seen = new WeakSet();
        EventHandler.prototype._addCallback = function (...args) {
            if (!seen.has(this)) emitters.add(new WeakRef(this));
            seen.add(this);
            return add.apply(this, args);
        };
    }

    watchThreads() {
        const { threads, stopping } = this, { terminate } = Worker.prototype;
        process.on('worker', worker => threads.add(worker.once('exit', () => threads.delete(worker))));
        Worker.prototype.terminate = function () {
            stopping.push(terminate.call(this));
            return stopping.at(-1);
        };
    }
}

function sumOf(readings, name) {
    return readings.reduce((sum, reading) => sum + reading[name], 0);
}

/** The bodies, shapes and materials that a solver has. */
function countObjects({ holdings, colliders, materials, shapeCount }) {
    return holdings.records.size + colliders.mirrored.size + materials.byPool.size + shapeCount;
}

/** Kilobytes of this thread's objects and buffers, without machine code. Workers run it too. */
function weighJavaScript() {
    globalThis.gc();
    globalThis.gc();
    const spaces = process.getBuiltinModule('v8').getHeapSpaceStatistics();
    const data = spaces.filter(({ space_name: name }) => !name.startsWith('code'));
    return Math.round(data.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().external) / 1024);
}

/** Workers run this too: Node 20 crashes when one is asked for a snapshot from outside. */
function writeSnapshot(folder) {
    const { threadId } = process.getBuiltinModule('worker_threads');
    return process.getBuiltinModule('v8').writeHeapSnapshot(`${folder}/${threadId}.heapsnapshot`);
}

/** The null device keeps a list of its buffers, but not of its textures. */
function watchTextures() {
    const { createTextureImpl } = NullGraphicsDevice.prototype;
    NullGraphicsDevice.prototype.createTextureImpl = function (texture) {
        this.textures.add(texture);
        return createTextureImpl.call(this, texture);
    };
}

/** The buffers of the engine's debug lines, which it makes on first use and never frees. */
function linesOf({ scene }) {
    return [...scene.immediate.batchesMap.values()].flatMap(({ map }) => [...map.values()])
        .map(({ mesh }) => mesh.vertexBuffer);
}

function countGpuBuffers({ buffers, textures }, leftOut) {
    return [...buffers, ...textures].filter(buffer => !leftOut.includes(buffer)).length;
}

function makeScratchFolder() {
    const folder = mkdtempSync(join(tmpdir(), 'soak-'));
    process.once('exit', () => rmSync(folder, { recursive: true }));
    return folder;
}

/** Source for physics workers, which answers `askWorkers`. */
function answerGauges(folder) {
    return `{
        const channel = new BroadcastChannel('gauges');
        channel.onmessage = ({ data }) => {
            if (data === 'weigh') channel.postMessage({ heapKB: (${weighJavaScript})() });
            if (data === 'snapshot') channel.postMessage((${writeSnapshot})(${JSON.stringify(folder)}));
        };
    }`;
}
