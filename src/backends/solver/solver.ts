// This file and what it imports also run in a worker.
import type { Vector } from '../../core/vector';
import type { Viewpoint } from '../../core/viewpoint';
import { MAX_VIEWS, Output } from './layout';

/** What assembly/solver.ts exports. */
interface SolverExports {
    reserveCommands(words: number): number;
    execute(steps: number): void;
    configure(gravityX: number, gravityY: number, gravityZ: number, dt: number, leadSteps: number): void;
    setLostHeight(height: number): void;
    setDetail(leastSize: number, cameras: number): void;
    setView(index: number, ...view: number[]): void;
    isIdle(): number;
    collide(): void;
    collideAgain(): void;
    solve(): void;
    clearForces(): void;
    report(lag: number): void;
    reportPose(id: number): number;
    farthestMove(): number;
    isNearMotion(x: number, y: number, z: number, radius: number): number;
    hasMoverBeneath(id: number): number;
    addressOfOutput(output: Output): number;
    takeOutput(output: Output): number;
    bytesUsed(): number;
}

/** What some steps are taken under. */
export interface Conditions {
    steps: number;
    /** Seconds in each. */
    dt: number;
    gravity: Vector;
    /** Against gravity. A body that is falling below this height is reported. */
    lostHeight: number;
    /** The steps by which the answers to requests for regions are late. */
    leadSteps: number;
    /** The apparent size below which a body is simulated coarsely, and the cameras that it is judged from. */
    leastSize: number;
    viewpoints: readonly Viewpoint[];
}

/** The failure of a solver that has been refused memory. */
export const OUT_OF_MEMORY = 'it ran out of memory';

/** Pages of 64 KB to start with: enough for a few breaks, since growing is slow. */
const FIRST_PAGES = 48;
/** The gigabyte that tools/compile-wasm.mjs allows. */
const MAX_PAGES = 16384;

/** One world of the solver. A call that traps, as it does when it is refused memory, leaves it unusable. */
export class Solver {
    readonly exports: SolverExports;
    private readonly memory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: MAX_PAGES });

    constructor(module: WebAssembly.Module) {
        const instance = new WebAssembly.Instance(module, { env: { memory: this.memory } });
        this.exports = instance.exports as unknown as SolverExports;
    }

    configure({ dt, gravity, lostHeight, leadSteps, leastSize, viewpoints }: Conditions): void {
        const { exports } = this, cameras = leastSize > 0 ? Math.min(viewpoints.length, MAX_VIEWS) : 0;
        exports.configure(gravity.x, gravity.y, gravity.z, dt, leadSteps);
        exports.setLostHeight(lostHeight);
        exports.setDetail(leastSize, cameras);
        for (let i = 0; i < cameras; i++) {
            const { position: { x, y, z }, forward, cosHalfAngle } = viewpoints[i];
            exports.setView(i, x, y, z, forward.x, forward.y, forward.z, cosHalfAngle);
        }
    }

    /** @param steps - The steps that aimed colliders have for their moves. With 0, those that are moving carry on. */
    execute(commands: Int32Array, steps: number): void {
        const address = this.exports.reserveCommands(commands.length);
        new Int32Array(this.memory.buffer, address, commands.length).set(commands);
        this.exports.execute(steps);
    }

    /** Empties an output. The view is valid until the solver next runs. */
    takeFloats(output: Output): Float32Array {
        const { exports, memory } = this;
        return new Float32Array(memory.buffer, exports.addressOfOutput(output), exports.takeOutput(output));
    }

    takeFates(): Int32Array {
        const { exports, memory } = this;
        return new Int32Array(memory.buffer, exports.addressOfOutput(Output.Fates), exports.takeOutput(Output.Fates));
    }

    /** Says why a call has trapped. Any other exception is thrown on. */
    explainTrap(error: unknown): string {
        if (!(error instanceof WebAssembly.RuntimeError)) throw error;
        const wasRefused = this.exports.bytesUsed() >= this.memory.buffer.byteLength;
        return wasRefused ? OUT_OF_MEMORY : `a bug in the solver (${error.message})`;
    }
}
