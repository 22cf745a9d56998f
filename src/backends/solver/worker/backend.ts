import type { SolverResults, Step } from '../../../instances/data/backend';
import type { SolverGroup } from '../../../instances/data/group';
import { Zone } from '../../../instances/data/spatial-index';
import { State } from '../../../instances/data/states';
import type { World } from '../../../instances/data/world';
import { Thread } from '../../../threads/thread';
import { Watchdog } from '../../../threads/watchdog';
import type { ColliderSource } from '../../collider-source';
import { SimdBackend } from '../backend';
import { WorkerClock } from './clock';
import type { StepReply, StepRequest } from './protocol';
import workerSource from './worker?worker';

const TIMEOUT_MS = 20_000;
const NO_POSES = new Float32Array(0);

/**
 * The backend of `simulation: 'worker'`: the solver on another thread. To the frame a request is one long step.
 * Commands that come meanwhile take effect after it, and overrule what it says of their bodies.
 */
export class WorkerBackend extends SimdBackend {
    readonly clock = new WorkerClock();
    /** Whether the worker has answered yet. */
    hasStarted = false;
    /** Milliseconds that its last request took for each 1/60 s. Null unless that has come back in this frame. */
    newStepMs: number | null = null;
    stepMs = 0;
    bytes = 0;
    /** Seconds until the table's poses have reached those of the last reply. */
    lag = 0;
    private readonly thread: Thread<StepRequest, StepReply>;
    private readonly watchdog = new Watchdog(TIMEOUT_MS);
    private isAwaited = false;
    private isIdle = false;
    private reply: StepReply | null = null;
    private poses: Float32Array = NO_POSES;
    private spare: ArrayBuffer | null = null;

    constructor(
        world: World, group: SolverGroup, colliders: ColliderSource, private readonly module: WebAssembly.Module
    ) {
        super(world, group, colliders, Zone.Resting);
        // The reply is kept for the next frame, since nothing may change between frames.
        this.thread = new Thread(workerSource, reply => (this.reply = reply), why => (this.failure = why));
    }

    get dueTime(): number {
        return this.isAwaited ? 0 : this.clock.steps * this.clock.stepTime;
    }

    /** Bodies that have commands waiting. */
    get queued(): number {
        return this.bodies.changed.size;
    }

    /** Starts the steps that are due, unless nothing could come of them. */
    beginStep({ substepsLeft }: Step): void {
        const { clock, dueTime, spare } = this;
        if (substepsLeft > 0 || dueTime === 0 || this.failure) return;
        // The answer to a request for a region misses the steps of two requests.
        const leadSteps = clock.steps * 2 + 1;
        this.surroundLaunched(leadSteps * clock.stepTime);
        if (!this.writeCommands(dueTime, Math.max(clock.owed - dueTime, 0)) && this.isIdle) {
            clock.skip();
            return;
        }
        const commands = this.commands.take().slice(), module = this.hasStarted ? null : this.module;
        const conditions = this.describeConditions(clock.begin(), clock.stepTime, leadSteps);
        this.thread.post({ module, conditions, commands, spare }, spare ? [commands.buffer, spare] : [commands.buffer]);
        this.isAwaited = true;
        this.spare = null;
        this.watchdog.reset();
    }

    /** Called as each of the engine's steps begins. Takes in the reply, if it has come. */
    endStep(step: Step): SolverResults {
        const { reply, clock } = this;
        clock.pass(step);
        this.reply = this.newStepMs = null;
        if (reply) this.takeReply(reply, step.dt);
        else if (this.lag > 0) this.interpolate(this.poses, this.advance(step.dt));
        if (this.isAwaited && this.watchdog.hasTimedOut(performance.now())) this.failure ??= 'it stopped answering';
        return this.results;
    }

    override destroy(): void {
        this.thread.stop();
        super.destroy();
    }

    private takeReply(reply: StepReply, dt: number): void {
        const { clock } = this;
        this.spare = this.poses === NO_POSES ? null : this.poses.buffer as ArrayBuffer;
        ({ poses: this.poses, isIdle: this.isIdle, bytes: this.bytes } = reply);
        this.stepMs = this.newStepMs = reply.milliseconds / clock.span / 60;
        // Over the time that the next reply is likely to take. A step more may be kept, to ride out a frame with none.
        this.lag = Math.min(this.lag, clock.stepTime) + Math.max(clock.span, this.hasStarted ? clock.waited : 0);
        clock.span = 0;
        this.isAwaited = false;
        this.hasStarted = true;
        this.receive(reply, this.advance(dt));
        this.standIns.answer(reply.regions);
    }

    /** Returns the share of the way to the last reply's poses that some seconds cover. */
    private advance(dt: number): number {
        const share = dt >= this.lag - 1e-6 ? 1 : dt / this.lag;
        this.lag = share === 1 ? 0 : this.lag - dt;
        return share;
    }

    /** A body that is new or has been pushed cannot have asked for the regions on its way. */
    private surroundLaunched(seconds: number): void {
        const { world: { table, index }, group, bodies: { changed } } = this;
        if (changed.size === 0 || !index.hasAny(Zone.Resting)) return;
        for (let i = changed.size - 1; i >= 0; i--) {
            const slot = changed.slots[i];
            if (table.state[slot] === State.Dynamic && group.awake.has(slot)) this.standIns.surround(slot, seconds);
        }
    }
}
