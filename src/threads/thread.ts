/** What a browser's worker and Node's have in common, once wrapped. */
interface Link {
    post(message: unknown, transfer: Transferable[]): void;
    hold(held: boolean): void;
    stop(): void;
}

interface NodeWorker {
    on(event: string, listener: (value: never) => void): void;
    postMessage(message: unknown, transfer: Transferable[]): void;
    ref(): void;
    unref(): void;
    terminate(): void;
}

interface NodeThreads {
    Worker: new (source: string, options: object) => NodeWorker;
    parentPort: Pick<NodeWorker, 'on' | 'postMessage'>;
}

/** Undefined in a browser. Not an `import`, which a game's bundler would try to resolve. */
export function nodeModule<T>(name: string): T | undefined {
    const { process } = globalThis as { process?: { getBuiltinModule?(name: string): T } };
    return process?.getBuiltinModule?.(name);
}

export function nodeThreads(): NodeThreads | undefined {
    return nodeModule('worker_threads');
}

/** A worker that runs inlined source, in a browser or in Node. */
export class Thread<Request, Reply> {
    private link: Link | null = null;
    private stopped = false;

    /**
     * Never throws. If the worker is refused or dies, `onFailure` is called once, never from inside a
     * call to this class, and no reply follows it.
     */
    constructor(source: string, onReply: (reply: Reply) => void, private readonly onFailure: (why: string) => void) {
        const receive = (reply: unknown): void => {
            if (!this.stopped) onReply(reply as Reply);
        };
        try {
            this.link = (typeof Worker === 'function' ? linkInBrowser : linkInNode)(source, receive, this.fail);
        } catch (error) {
            queueMicrotask(() => this.fail(error));
        }
    }

    post(request: Request, transfer: Transferable[] = []): void {
        try {
            this.link?.post(request, transfer);
        } catch (error) {
            queueMicrotask(() => this.fail(error));
        }
    }

    /** A worker keeps a Node process alive only while it is held, which is for a reply that a promise awaits. */
    hold(held: boolean): void {
        this.link?.hold(held);
    }

    stop(): void {
        this.stopped = true;
        this.link?.stop();
        this.link = null;
    }

    private readonly fail = (error: unknown): void => {
        if (this.stopped) return;
        this.stop();
        this.onFailure((error as Error | null)?.message || 'it stopped');
    };
}

function linkInBrowser(source: string, receive: (reply: unknown) => void, fail: (error: unknown) => void): Link {
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    let worker: Worker;
    try {
        worker = new Worker(url);
    } finally {
        URL.revokeObjectURL(url);
    }
    worker.onmessage = ({ data }) => receive(data);
    worker.onmessageerror = fail;
    worker.onerror = (event) => {
        // The owner reports it, so the console need not.
        event.preventDefault();
        fail(event);
    };
    return {
        post: (message, transfer) => worker.postMessage(message, transfer),
        hold: () => {},
        stop: () => worker.terminate()
    };
}

function linkInNode(source: string, receive: (reply: unknown) => void, fail: (error: unknown) => void): Link {
    const threads = nodeThreads();
    if (!threads) throw new Error('this platform has no workers');
    // The parent's flags, such as a loader or --input-type, do not suit a plain script.
    const worker = new threads.Worker(source, { eval: true, execArgv: [] });
    worker.on('message', receive);
    for (const event of ['error', 'messageerror', 'exit']) worker.on(event, fail);
    worker.unref();
    return {
        post: (message, transfer) => worker.postMessage(message, transfer),
        hold: held => (held ? worker.ref() : worker.unref()),
        stop: () => worker.terminate()
    };
}
