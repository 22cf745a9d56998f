import threads from 'node:worker_threads';

const { MessageChannel, Worker, receiveMessageOnPort } = threads;

/** Runs before the worker's own source. It counts each reply, or an exception, where the test can wait for it. */
const PRELUDE = `{
    const threads = require('node:worker_threads'), { port, counter } = threads.workerData;
    const signal = (message, transfer) => {
        port.postMessage(message, transfer);
        Atomics.add(counter, 0, 1);
        Atomics.notify(counter, 0);
    };
    threads.parentPort.postMessage = (reply, transfer) => signal({ reply }, transfer);
    process.on('uncaughtException', error => signal({ error: { message: String(error?.message ?? error) } }));
}`;

/** What a test adds to the physics workers that start from now on: source to run first. */
export const physicsWorkers = { prelude: '' };

/** A real worker thread, whose replies are fetched by blocking rather than through the event loop. */
class LockstepWorker extends Worker {
    sent = 0;
    fetched = 0;

    constructor(source, options) {
        const { port1, port2 } = new MessageChannel(), counter = new Int32Array(new SharedArrayBuffer(4));
        super(PRELUDE + physicsWorkers.prelude + source, {
            ...options, workerData: { port: port2, counter }, transferList: [port2]
        });
        Object.assign(this, { port: port1, counter });
        running.add(this);
    }

    postMessage(...args) {
        this.sent++;
        super.postMessage(...args);
    }

    terminate() {
        running.delete(this);
        this.port.close();
        return super.terminate();
    }

    fetchReplies() {
        for (; this.fetched < this.sent && running.has(this); this.fetched++) {
            // The notice of the reply before may come late, and end this wait too soon.
            while (Atomics.load(this.counter, 0) === this.fetched) {
                if (Atomics.wait(this.counter, 0, this.fetched, 60000) === 'timed-out') throw new Error('It hung.');
            }
            const { reply, error } = receiveMessageOnPort(this.port).message;
            this.emit(error ? 'error' : 'message', error ?? reply);
        }
    }
}

const running = new Set();

/** Runs a frame, and then waits for the physics workers, as if each took less than a frame. */
export function inLockstep(runFrame, waits = true) {
    threads.Worker = function (source, options) {
        return new (source.includes('reserveCommands') ? LockstepWorker : Worker)(source, options);
    };
    try {
        runFrame();
    } finally {
        threads.Worker = Worker;
    }
    for (const worker of waits ? running : []) worker.fetchReplies();
}
