// What passes between the main thread and a physics worker: one request, then one reply, never two at a time.
import type { Conditions } from '../solver';

export interface StepRequest {
    /** In the first request only. */
    readonly module: WebAssembly.Module | null;
    readonly conditions: Conditions;
    readonly commands: Int32Array;
    /** The buffer of an earlier reply, to fill again. */
    readonly spare: ArrayBuffer | null;
}

/** Its arrays share one buffer. */
export interface StepReply {
    readonly poses: Float32Array;
    readonly fates: Int32Array;
    readonly impacts: Float32Array;
    readonly regions: Float32Array;
    /** Whether further steps would change nothing. */
    readonly isIdle: boolean;
    /** The time that the steps took. */
    readonly milliseconds: number;
    readonly bytes: number;
}
