import type { GameColliders } from '../ammo/colliders';
import { BODY_BYTES } from '../ammo/heap-gauge';
import type { Reply, Request, Start } from '../ammo/protocol';
import { Change } from '../ammo/protocol';
import { bytesOfShape } from '../ammo/shape-cache';
import type { Step } from '../ammo/stepper';
import type { Slot } from '../../core/handles';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import type { BodyBackend, Contact, ContactListeners, MovedSlots } from '../../instances/data/backend';
import type { BodyMode, InstanceTable } from '../../instances/data/table';
import { Thread } from '../../threads/thread';
import { Catalogue } from './catalogue';
import { Glide } from './glide';
import type { DescribeCollider } from '../mirror/mirror';
import { Mirror } from '../mirror/mirror';
import { Outbox } from './outbox';
import { Pace } from './pace';
import { RemoteContacts } from './remote-contacts';
import { RemoteHeap } from './remote-heap';

/** A worker has hung if it stays silent for this many milliseconds, and frames too: a debugger stops only frames. */
const PATIENCE_MS = 20_000;
const PATIENCE_FRAMES = 60;

/** The backend's view of the rest of the plugin. */
interface WorkerClient extends ContactListeners {
    readonly table: InstanceTable;
    readonly colliders: GameColliders;
    readonly describe: DescribeCollider;
}

/**
 * Simulates instances in a worker. To the pipeline a request is one long step: commands that come
 * meanwhile take effect after it, and overrule what it says of their bodies.
 */
export class WorkerBackend implements BodyBackend {
    readonly heap = new RemoteHeap();
    readonly pace = new Pace();
    steppedLast = false;
    latency = 0;
    retired = 0;
    shapeCount = 0;
    /** Whether it cannot start a step now. It takes commands all the same. */
    isBusy = true;
    /** Whether it has loaded Ammo, and why it is of no more use. */
    hasStarted = false;
    failure: string | null = null;
    /** Milliseconds that its last request took for each 1/60 s. */
    stepMs = 0;
    private readonly thread: Thread<Start | Request, Reply>;
    private readonly catalogue = new Catalogue();
    private readonly outbox: Outbox;
    private readonly glide: Glide;
    private readonly mirror: Mirror;
    private readonly contacts: RemoteContacts;
    private reply: Reply | null = null;
    private spare: ArrayBuffer | null = null;
    private silence = { since: performance.now(), frames: 0 };

    constructor(source: string, start: Start, private readonly client: WorkerClient) {
        this.outbox = new Outbox(client.table, this.catalogue);
        this.glide = new Glide(client.table, this.outbox);
        this.mirror = new Mirror(client.colliders, client.describe, this.catalogue);
        this.contacts = new RemoteContacts(this.outbox, this.mirror);
        // Kept for the next frame: nothing may change between frames.
        this.thread = new Thread(source, reply => (this.reply = reply), why => (this.failure = why));
        this.thread.post(start);
    }

    get lag(): number {
        return this.glide.left;
    }

    get queued(): number {
        return this.outbox.size;
    }

    setMode(slot: Slot, mode: BodyMode): void {
        this.outbox.setMode(slot, mode);
    }

    teleport(slot: Slot, lead: number): void {
        this.outbox.teleport(slot, lead);
    }

    refresh(slot: Slot): void {
        this.outbox.note(slot, Change.Properties);
    }

    push(slot: Slot): void {
        this.outbox.note(slot, Change.Push);
    }

    applyForce(slot: Slot, force: Vector, torque: Vector): void {
        this.outbox.applyForce(slot, force, torque);
    }

    sleep(slot: Slot): void {
        this.outbox.note(slot, Change.Sleep);
    }

    holdPose(slot: Slot): void {
        this.outbox.note(slot, Change.Pose | Change.Hold);
    }

    readPoses(): MovedSlots {
        return this.glide.advance(this.latency);
    }

    forEachContact(slots: SlotSet, visit: (contact: Contact) => void): void {
        this.contacts.forEach(slots, visit);
    }

    knowsContacts(slot: Slot): boolean {
        return this.contacts.knows(slot);
    }

    /** Whether the worker has the shape already is not known here, so a hull counts each time. */
    bytesFor(slot: Slot): number {
        const shape = this.client.table.shapeOf(slot);
        return BODY_BYTES + (shape.points.length > 0 ? Math.min(bytesOfShape(shape), 8 * BODY_BYTES) : 0);
    }

    /** The worker does that by itself. */
    reap(): void {}

    /** Call as each of the engine's steps begins. Takes in the reply, if it has come. */
    receive(step: Step): void {
        const { reply, pace, outbox: { serial } } = this;
        pace.pass(step);
        this.latency = step.dt;
        this.steppedLast = !!reply && this.hasStarted;
        if (!this.hasStarted) pace.owed = step.simulated;
        if (!reply) {
            if (this.isBusy) this.checkPatience();
            return;
        }
        const { heap, retired, shapeCount, milliseconds } = reply;
        Object.assign(this, { reply: null, isBusy: false, hasStarted: true, retired, shapeCount });
        this.heap.take(heap);
        if (!this.steppedLast) return;
        this.stepMs = milliseconds / pace.span / 60;
        this.spare = this.glide.aim(reply.poses, serial, Math.max(pace.span, pace.waited), pace.fixedTimeStep);
        this.contacts.receive(reply.contacts, serial, this.client);
        pace.span = 0;
    }

    /** Starts the steps that are due, unless nothing could come of them. It must not be busy. */
    send(gravity: Vector, heapMegabytes: number, { awake, bodies }: { awake: number; bodies: number }): void {
        const { outbox, mirror, contacts, pace, client, spare } = this;
        const isStirred = awake > 0 || contacts.hasQuestions || (bodies > 0 && mirror.hasNews);
        if (!isStirred && outbox.size === 0 && this.retired === 0 && !outbox.hasEndedPools) {
            pace.skip();
            // Space was claimed for bodies that then did not come.
            this.heap.promise(-this.heap.unsent);
            return;
        }
        const commands = outbox.takeCommands(), pools = outbox.takePoolUpdates(), asked = contacts.takeQuestions();
        const steps = pace.begin(), { colliders, moves } = mirror.takeNews(pace.owed);
        this.thread.post({
            steps, gravity, heapMegabytes, pools, colliders, moves, commands, asked, spare,
            fixedTimeStep: pace.fixedTimeStep,
            catalogue: this.catalogue.takeChanges(),
            impactPools: client.impacts.listening ? outbox.impactPools() : [],
            wantsHits: client.hits.listening
        }, [moves.buffer, commands.buffer, asked.buffer, ...(spare ? [spare] : [])]);
        Object.assign(this, { isBusy: true, spare: null, silence: { since: performance.now(), frames: 0 } });
        this.heap.unsent = 0;
    }

    destroy(): void {
        this.thread.stop();
        this.mirror.destroy();
    }

    private checkPatience(): void {
        const { silence } = this;
        // The clock starts again while frames are few, so time that was spent paused does not count.
        if (++silence.frames < PATIENCE_FRAMES) silence.since = performance.now();
        else if (performance.now() - silence.since > PATIENCE_MS) this.failure ??= 'it stopped answering';
    }
}
