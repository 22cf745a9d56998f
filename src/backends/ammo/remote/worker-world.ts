import { NO_SLOT } from '../../../core/handles';
import { RowBuffer } from '../../../core/row-buffer';
import { SlotRecords } from '../../../core/slot-records';
import { SlotSet } from '../../../core/slot-set';
import { save } from '../../../core/vector';
import type { Contact } from '../../../instances/data/contacts';
import { ContactKind, ContactRow, Pose } from '../../worker/protocol';
import { LocalBodies } from '../local-bodies';
import type { AmmoModule, NativeVector, NativeWorld } from '../types';
import type { AmmoReply, AmmoRequest } from './messages';
import type { MirrorBody } from './mirror-bodies';
import { MirrorBodies } from './mirror-bodies';
import { Replica } from './replica';

const no = (): boolean => false;

/** A physics world of a worker's own, with the same kind of bodies as the main thread puts in the engine's. */
export class WorkerWorld {
    private readonly world: NativeWorld;
    private readonly gravity: NativeVector;
    private readonly replica = new Replica();
    private readonly bodies: LocalBodies<MirrorBodies>;
    /** What has moved in the steps of this request, each with whether it is still awake. */
    private readonly moved = new SlotRecords(1);
    private readonly asked = new SlotSet();
    private readonly contacts = new RowBuffer(ContactRow.Stride);
    private readonly impacts = { listening: false, onContact: (contact: Contact) => this.noteImpact(contact) };
    private readonly hits = { listening: false, onContact: (contact: Contact) => this.note(ContactKind.Hit, contact) };

    constructor(ammo: AmmoModule, heapMegabytes: number) {
        const configuration = new ammo.btDefaultCollisionConfiguration();
        const dispatcher = new ammo.btCollisionDispatcher(configuration);
        const [broadphase, solver] = [new ammo.btDbvtBroadphase(), new ammo.btSequentialImpulseConstraintSolver()];
        const world = this.world = new ammo.btDiscreteDynamicsWorld(dispatcher, broadphase, solver, configuration);
        const engine = {
            ammo, world, dispatchers: [], reportContacts: null, hearsAllContacts: no, hearsContactsOf: no
        };
        this.gravity = new ammo.btVector3();
        this.bodies = new LocalBodies(engine, {
            table: this.replica.table,
            impacts: this.impacts,
            hits: this.hits,
            hasInstances: () => true,
            beforeStep: () => {},
            afterSubstep: () => {},
            afterStep: () => this.gatherMoved()
        }, memory => new MirrorBodies(memory, world));
        this.bodies.heap.megabytes = heapMegabytes;
    }

    run(request: AmmoRequest): AmmoReply {
        const { bodies, replica, asked } = this, { steps, fixedTimeStep, commands } = request;
        this.prepare(request);
        const start = performance.now();
        for (let n = 0; n < steps; n++) {
            replica.applyForces(commands, bodies);
            // One step of exactly this length. The main thread does the interpolating.
            this.world.stepSimulation(fixedTimeStep, 0, fixedTimeStep);
        }
        for (const slot of request.asked) asked.add(slot);
        if (asked.size > 0) bodies.forEachContact(asked, contact => this.note(ContactKind.Asked, contact));
        asked.clear();
        bodies.freeRetired(false);
        return this.reply(performance.now() - start, request.spare);
    }

    reply(milliseconds: number, spare: ArrayBuffer | null): AmmoReply {
        const { heap: { used, forBodies, forPairs }, retiredCount, shapeCount } = this.bodies;
        const poses = this.takePoses(spare), contacts = this.contacts.take();
        return { poses, contacts, heap: { used, forBodies, forPairs }, retiredCount, shapeCount, milliseconds };
    }

    private prepare(request: AmmoRequest): void {
        const { bodies, replica, gravity } = this, { x, y, z } = request.gravity;
        gravity.setValue(x, y, z);
        this.world.setGravity(gravity);
        bodies.heap.megabytes = request.heapMegabytes;
        this.impacts.listening = request.impactPools.length > 0;
        this.hits.listening = request.wantsHits;

        replica.takeDefinitions(request);
        for (const update of request.colliders) bodies.colliders.update(update, replica.shapeOf);
        bodies.colliders.aim(request.moves, request.steps, request.fixedTimeStep);
        replica.runCommands(request.commands, bodies);
        // The main thread may have taken bodies away for the sake of the heap.
        if (bodies.heap.forBodies < 0) bodies.freeRetired(true);
    }

    private gatherMoved(): void {
        const { count, slots, awake } = this.bodies.readPoses();
        for (let i = 0; i < count; i++) {
            const at = this.moved.obtain(slots[i]);
            this.moved.data[at] = awake[i];
        }
    }

    private takePoses(spare: ArrayBuffer | null): Float32Array {
        const { moved } = this, { position, rotation, linearVelocity, angularVelocity } = this.replica.table;
        const length = moved.size * Pose.Stride;
        const buffer = spare && spare.byteLength >= length * 4 ? spare : new ArrayBuffer(length * 8);
        const poses = new Float32Array(buffer, 0, length);
        for (let i = 0, at = 0; i < moved.size; i++, at += Pose.Stride) {
            const slot = poses[at] = moved.slots[i];
            poses[at + Pose.Awake] = moved.data[i];
            for (let k = 0; k < 3; k++) {
                poses[at + Pose.Position + k] = position[slot * 3 + k];
                poses[at + Pose.Linear + k] = linearVelocity[slot * 3 + k];
                poses[at + Pose.Angular + k] = angularVelocity[slot * 3 + k];
            }
            for (let k = 0; k < 4; k++) poses[at + Pose.Rotation + k] = rotation[slot * 4 + k];
        }
        moved.clear();
        return poses;
    }

    private noteImpact(contact: Contact): void {
        const { impactThreshold } = this.replica.table.pool[contact.slot].settings.events;
        if (contact.impulse >= impactThreshold) this.note(ContactKind.Impact, contact);
    }

    private note(kind: ContactKind, { slot, other, collider, impulse, point, normal }: Contact): void {
        const at = this.contacts.add(), { data } = this.contacts;
        data[at + ContactRow.Kind] = kind;
        data[at + ContactRow.Slot] = slot;
        data[at + ContactRow.Other] = other;
        data[at + ContactRow.Collider] = other === NO_SLOT ? (collider as unknown as MirrorBody).id : 0;
        data[at + ContactRow.Impulse] = impulse;
        save(data, at + ContactRow.Point, point);
        save(data, at + ContactRow.Normal, normal);
    }
}
