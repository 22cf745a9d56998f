/** One interface to a browser's worker and to Node's. */
interface WorkerAdapter {
    post(message: unknown, transfer: Transferable[]): void;
    stop(): void;
}

type ThreadListener = (replyOrError: unknown) => void;

interface NodeWorker {
    on(event: string, listener: (value: never) => void): void;
    postMessage(message: unknown, transfer: Transferable[]): void;
    unref(): void;
    terminate(): void;
}

interface NodeThreads {
    Worker: new (source: string, options: object) => NodeWorker;
    parentPort: Pick<NodeWorker, 'on' | 'postMessage'>;
}

/** Undefined in a browser. It is not imported, since a game's bundler would try to resolve that. */
export function nodeThreads(): NodeThreads | undefined {
    const { process } = globalThis as { process?: { getBuiltinModule?(name: string): NodeThreads } };
    return process?.getBuiltinModule?.('worker_threads');
}

/** A worker that runs inlined source, in a browser or in Node, where it never keeps the process alive. */
export class Thread<Request, Reply> {
    private worker: WorkerAdapter | null = null;
    private stopped = false;

    /**
     * Never throws. If the worker is refused or dies, `onFailure` is called once, never from inside a
     * call to this class, and no reply follows it.
     */
    constructor(source: string, onReply: (reply: Reply) => void, private readonly onFailure: (reason: string) => void) {
        const receive = (reply: unknown): void => {
            if (!this.stopped) onReply(reply as Reply);
        };
        try {
            const start = typeof Worker === 'function' ? startInBrowser : startInNode;
            this.worker = start(source, receive, this.fail);
        } catch (error) {
            queueMicrotask(() => this.fail(error));
        }
    }

    post(request: Request, transfer: Transferable[] = []): void {
        try {
            this.worker?.post(request, transfer);
        } catch (error) {
            queueMicrotask(() => this.fail(error));
        }
    }

    stop(): void {
        this.stopped = true;
        this.worker?.stop();
        this.worker = null;
    }

    private readonly fail = (error: unknown): void => {
        if (this.stopped) return;
        this.stop();
        this.onFailure((error as Error | null)?.message || 'it stopped');
    };
}

function startInBrowser(source: string, receive: ThreadListener, fail: ThreadListener): WorkerAdapter {
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    // Some versions of Safari read the URL after the constructor has returned, so it is kept until the worker answers.
    const revoke = (): void => URL.revokeObjectURL(url);
    let worker: Worker;
    try {
        worker = new Worker(url);
    } catch (error) {
        revoke();
        throw error;
    }
    worker.addEventListener('message', revoke, { once: true });
    worker.onmessage = ({ data }) => receive(data);
    worker.onmessageerror = fail;
    worker.onerror = (event) => {
        // `onFailure` reports the error, so the browser need not log it too.
        event.preventDefault();
        fail(event);
    };
    return {
        post: (message, transfer) => worker.postMessage(message, transfer),
        stop: () => {
            worker.terminate();
            revoke();
        }
    };
}

function startInNode(source: string, receive: ThreadListener, fail: ThreadListener): WorkerAdapter {
    const threads = nodeThreads();
    if (!threads) throw new Error('this platform has no workers');
    // The parent's flags, such as a loader or --input-type, do not suit a plain script.
    const worker = new threads.Worker(source, { eval: true, execArgv: [] });
    worker.on('message', receive);
    for (const event of ['error', 'messageerror', 'exit']) worker.on(event, fail);
    worker.unref();
    return {
        post: (message, transfer) => worker.postMessage(message, transfer),
        stop: () => worker.terminate()
    };
}
