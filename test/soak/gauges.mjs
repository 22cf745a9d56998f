import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { BroadcastChannel, Worker } from 'node:worker_threads';
import { EventHandler, NullGraphicsDevice } from 'playcanvas';
import { weighHeap } from '../support/ammo-census.mjs';
import { FIXED_AMMO } from '../support/lockstep.mjs';

/**
 * How far each gauge may rise above its first reading, however long the soak. V8 goes on compiling for many
 * minutes, Ammo keeps a wrapper for each address that the engine has read, the cache of fractures fills, arrays keep
 * the largest size that they have needed, and an idle worker hears late of the colliders that have gone.
 */
const SLACK = {
    heapKB: 12000, ammoObjects: 16, ammoKB: 500, gpuBuffers: 16, listeners: 24, workers: 0,
    workerHeapKB: 8000, workerAmmoObjects: 300, workerAmmoKB: 500
};

/** Throws if a gauge has risen, or if one that has no slack is above 0. */
export function checkFlat(first, reading) {
    const risen = Object.keys(reading).filter(name => reading[name] > (name in SLACK ? first[name] + SLACK[name] : 0));
    if (risen.length === 0) return;
    throw new Error(`Leak: ${risen.map(name => `${name} went from ${first[name]} to ${reading[name]}`).join(', ')}.`);
}

/** Reads what the process holds. It needs `node --expose-gc`, and watches the engine's and Node's classes for good. */
export class Gauges {
    /** Whatever has had a listener, held weakly. */
    emitters = new Set();
    threads = new Set();
    stopping = [];
    /** Apps that have been destroyed, held weakly, and the GPU buffers that they left behind. */
    buried = [];
    deadBuffers = 0;
    channel = new BroadcastChannel('gauges');

    /** @param ammo - A new one. */
    constructor(ammo) {
        this.weighAmmo = weighHeap(ammo);
        this.ammoSource = writeReportingAmmo();
        this.channel.unref();
        this.watchEmitters();
        this.watchThreads();
        watchTextures();
    }

    /** @param game - Null between apps. */
    async read(game) {
        const workers = await this.askWorkers(game?.stats.workers.length ?? 0);
        const sum = name => workers.reduce((total, worker) => total + worker[name], 0);
        await Promise.all(this.stopping.splice(0));
        // A weak reference holds on until the turn of the event loop ends.
        await setImmediate();
        const heapKB = weighJavaScript(), { blocks, bytes } = this.weighAmmo();
        return {
            heapKB,
            ammoObjects: blocks,
            ammoKB: Math.round(bytes / 1024),
            gpuBuffers: game ? countGpuBuffers(game.app.graphicsDevice, linesOf(game.app)) : 0,
            listeners: this.countListeners(),
            workers: this.threads.size,
            workerHeapKB: sum('heapKB'),
            workerAmmoObjects: sum('blocks'),
            workerAmmoKB: Math.round(sum('bytes') / 1024),
            deadApps: this.buried.filter(app => app.deref()).length,
            deadBuffers: this.deadBuffers
        };
    }

    /** Destroys an app, and notes what it leaves on its device. */
    bury(app) {
        const device = app.graphicsDevice, lines = linesOf(app);
        app.destroy();
        this.buried.push(new WeakRef(app));
        this.deadBuffers += countGpuBuffers(device, lines);
    }

    async askWorkers(count) {
        const { channel } = this, answers = [];
        if (count === 0) return answers;
        await new Promise((resolve) => {
            channel.onmessage = ({ data }) => answers.push(data) === count && resolve();
            channel.ref().postMessage('weigh');
        });
        channel.unref();
        return answers;
    }

    countListeners() {
        let count = 0;
        for (const reference of this.emitters) {
            const emitter = reference.deref();
            if (!emitter) this.emitters.delete(reference);
            for (const [name, listeners] of emitter?._callbacks ?? []) {
                // The engine adds one of these to any script each time that its entity is switched on or off.
                if (name !== 'preInitialize') count += listeners.length;
            }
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

/** Kilobytes of this thread's objects and buffers, without machine code. Workers run it too. */
function weighJavaScript() {
    globalThis.gc();
    globalThis.gc();
    const spaces = process.getBuiltinModule('v8').getHeapSpaceStatistics();
    const data = spaces.filter(({ space_name: name }) => !name.startsWith('code'));
    return Math.round(data.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().external) / 1024);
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

/** The 64 MB Ammo for physics workers, with an answer to `askWorkers` added. */
function writeReportingAmmo() {
    const folder = mkdtempSync(join(tmpdir(), 'soak-')), glueUrl = join(folder, 'ammo.js');
    process.once('exit', () => rmSync(folder, { recursive: true }));
    writeFileSync(glueUrl, `${readFileSync(new URL(FIXED_AMMO.glueUrl), 'utf8')};
        const weigh = (${weighHeap})(module.exports), channel = new BroadcastChannel('gauges');
        channel.onmessage = ({ data }) => {
            if (data === 'weigh') channel.postMessage({ ...weigh(), heapKB: (${weighJavaScript})() });
        };`);
    return { glueUrl };
}
