// What a worker that runs Ammo adds to the protocol of every physics worker.
import type { Reply, Request } from '../../worker/protocol';

/** Where Ammo is, as the engine's `WasmModule.setConfig` takes it. In Node these may be paths. */
export interface AmmoSource {
    glueUrl: string;
    /** Left out for a build that is all JavaScript. */
    wasmUrl?: string;
}

/** The first message. Its reply is that of a request with nothing in it. */
export interface AmmoStart {
    readonly ammo: AmmoSource;
    readonly heapMegabytes: number;
}

export interface AmmoRequest extends Request {
    readonly heapMegabytes: number;
    /** Whether to report presses on proxies. */
    readonly wantsHits: boolean;
}

export interface AmmoReply extends Reply {
    readonly heap: { readonly used: number; readonly forBodies: number; readonly forPairs: number };
    readonly retiredCount: number;
    readonly shapeCount: number;
}
