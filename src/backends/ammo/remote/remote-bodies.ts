import type { Slot } from '../../../core/handles';
import type { SlotSet } from '../../../core/slot-set';
import type { Vector } from '../../../core/vector';
import type { MovedSlots, Step } from '../../../instances/data/backend';
import type { Contact } from '../../../instances/data/contacts';
import type { BodyMode } from '../../../instances/data/states';
import type { InstanceTable } from '../../../instances/data/table';
import { Thread } from '../../../threads/thread';
import { Watchdog } from '../../../threads/watchdog';
import type { DescribeCollider } from '../../mirror/collider-mirror';
import { ColliderMirror } from '../../mirror/collider-mirror';
import type { ColliderSource } from '../../mirror/collider-source';
import { CommandBuffer } from '../../worker/command-buffer';
import { PoseInterpolator } from '../../worker/pose-interpolator';
import { Change } from '../../worker/protocol';
import { ShapeRegistry } from '../../worker/shape-registry';
import { WorkerClock } from '../../worker/worker-clock';
import type { AmmoBodies, ContactListeners } from '../bodies';
import { BODY_BYTES } from '../heap-gauge';
import { bytesOfShape } from '../shape-cache';
import type { AmmoReply, AmmoRequest, AmmoStart } from './messages';
import { RemoteContacts } from './remote-contacts';
import { RemoteHeap } from './remote-heap';

const TIMEOUT_MS = 20_000;

/** What the bodies need of their owner. */
interface RemoteClient extends ContactListeners {
    readonly table: InstanceTable;
    readonly colliders: ColliderSource;
    readonly describe: DescribeCollider;
}

/**
 * Instances' bodies in a worker. To the frame a request is one long step: commands that come
 * meanwhile take effect after it, and overrule what it says of their bodies.
 */
export class RemoteBodies implements AmmoBodies {
    readonly heap = new RemoteHeap();
    readonly clock = new WorkerClock();
    steppedLast = false;
    latency = 0;
    retiredCount = 0;
    shapeCount = 0;
    /** Whether the worker cannot start a step now. It takes commands all the same. */
    isBusy = true;
    /** Whether the worker has loaded Ammo. */
    hasStarted = false;
    /** Why the worker is of no more use. */
    failure: string | null = null;
    /** Milliseconds that its last request took for each 1/60 s. */
    stepMs = 0;
    private readonly thread: Thread<AmmoStart | AmmoRequest, AmmoReply>;
    private readonly shapes = new ShapeRegistry();
    private readonly commandBuffer: CommandBuffer;
    private readonly interpolator: PoseInterpolator;
    private readonly mirror: ColliderMirror;
    private readonly contacts: RemoteContacts;
    private reply: AmmoReply | null = null;
    private spare: ArrayBuffer | null = null;
    private readonly watchdog = new Watchdog(TIMEOUT_MS);

    constructor(source: string, start: AmmoStart, private readonly client: RemoteClient) {
        this.commandBuffer = new CommandBuffer(client.table, this.shapes);
        this.interpolator = new PoseInterpolator(client.table, this.commandBuffer);
        this.mirror = new ColliderMirror(client.colliders, client.describe, this.shapes);
        this.contacts = new RemoteContacts(this.commandBuffer, this.mirror);
        // Kept for the next frame: nothing may change between frames.
        this.thread = new Thread(source, reply => (this.reply = reply), why => (this.failure = why));
        this.thread.post(start);
    }

    get lag(): number {
        return this.interpolator.left;
    }

    get queued(): number {
        return this.commandBuffer.size;
    }

    setMode(slot: Slot, mode: BodyMode): void {
        this.commandBuffer.setMode(slot, mode);
    }

    teleport(slot: Slot, lead: number): void {
        this.commandBuffer.teleport(slot, lead);
    }

    refresh(slot: Slot): void {
        this.commandBuffer.note(slot, Change.Properties);
    }

    push(slot: Slot): void {
        this.commandBuffer.note(slot, Change.Push);
    }

    applyForce(slot: Slot, force: Vector, torque: Vector): void {
        this.commandBuffer.applyForce(slot, force, torque);
    }

    sleep(slot: Slot): void {
        this.commandBuffer.note(slot, Change.Sleep);
    }

    holdPose(slot: Slot): void {
        this.commandBuffer.note(slot, Change.Pose | Change.Hold);
    }

    readPoses(): MovedSlots {
        return this.interpolator.advance(this.latency);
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

    /** The worker frees them by itself. */
    freeRetired(): void {}

    /** Call as each of the engine's steps begins. Takes in the reply, if it has come. */
    receive(step: Step): void {
        const { reply, clock, commandBuffer: { serial } } = this;
        clock.pass(step);
        this.latency = step.dt;
        this.steppedLast = !!reply && this.hasStarted;
        if (!this.hasStarted) clock.owed = step.simulated;
        if (!reply) {
            if (this.isBusy && this.watchdog.hasTimedOut(performance.now())) this.failure ??= 'it stopped answering';
            return;
        }
        const { heap, retiredCount, shapeCount, milliseconds } = reply;
        Object.assign(this, { reply: null, isBusy: false, hasStarted: true, retiredCount, shapeCount });
        this.heap.take(heap);
        if (!this.steppedLast) return;
        this.stepMs = milliseconds / clock.span / 60;
        const duration = Math.max(clock.span, clock.waited);
        this.spare = this.interpolator.aim(reply.poses, serial, duration, clock.fixedTimeStep);
        this.contacts.receive(reply.contacts, serial, this.client);
        clock.span = 0;
    }

    /** Starts the steps that are due, unless nothing could come of them. It must not be busy. */
    send(gravity: Vector, heapMegabytes: number, awake: number, bodies: number): void {
        const { commandBuffer, mirror, contacts, clock, client, spare } = this;
        const mayMove = awake > 0 || contacts.hasQuestions || (bodies > 0 && mirror.hasUpdates);
        if (!mayMove && commandBuffer.size === 0 && this.retiredCount === 0 && !commandBuffer.hasEndedPools) {
            clock.skip();
            // Space was claimed for bodies that then did not come.
            this.heap.promise(-this.heap.unsent);
            return;
        }
        const commands = commandBuffer.takeCommands();
        const pools = commandBuffer.takePoolUpdates();
        const asked = contacts.takeQuestions();
        const steps = clock.begin();
        const { colliders, moves } = mirror.takeUpdates(clock.owed);
        this.thread.post({
            steps, gravity, heapMegabytes, pools, colliders, moves, commands, asked, spare,
            fixedTimeStep: clock.fixedTimeStep,
            shapes: this.shapes.takeUpdates(),
            impactPools: client.impacts.listening ? commandBuffer.impactPools() : [],
            wantsHits: client.hits.listening
        }, [moves.buffer, commands.buffer, asked.buffer, ...(spare ? [spare] : [])]);
        this.isBusy = true;
        this.spare = null;
        this.watchdog.reset();
        this.heap.unsent = 0;
    }

    destroy(): void {
        this.thread.stop();
        this.mirror.destroy();
    }
}
