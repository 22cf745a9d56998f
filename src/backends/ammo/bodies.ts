import type { Slot } from '../../core/handles';
import { JobQueue } from '../../core/job-queue';
import { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { load, vector } from '../../core/vector';
import { BODY_BYTES } from '../../engine/physics-heap';
import type { Solid } from '../../geometry/solid';
import type { MovedSlots, Step } from '../../instances/data/backend';
import type { Contact } from '../../instances/data/contacts';
import type { SupportKind } from '../../instances/data/removed-supports';
import { BodyMode } from '../../instances/data/states';
import type { InstanceTable } from '../../instances/data/table';
import { speedOf } from '../../instances/state/velocity';
import type { AmmoWorld } from './ammo-world';
import { BodySetup } from './body-setup';
import type { Body } from './body-store';
import { BodyStore } from './body-store';
import { AmmoColliders } from './colliders';
import type { ContactListeners } from './contacts';
import { ContactReader } from './contacts';
import type { HeapAccount } from './heap-account';
import type { Manifolds } from './manifolds';
import { Memory } from './memory';
import { PoseReader } from './pose-reader';
import type { SubstepListener } from './step-hook';
import { StepHook } from './step-hook';
import { readTransform } from './transform';
import type { NativeWorld } from './types';
import { Activation } from './types';

/** Keeps a record of each dynamic body. */
interface BodyWatcher {
    /** A dynamic body has been made, moved or changed. */
    watch(slot: Slot, word: number): void;
    forget(slot: Slot): void;
}

/** What the bodies need of their owner. */
interface BodiesClient extends ContactListeners, SubstepListener {
    readonly table: InstanceTable;
    readonly watchers: readonly BodyWatcher[];
    readonly heap: HeapAccount;
    /** Hears of each place that one of the game's colliders has left, after standing there. */
    onSupportRemoved(place: Solid, kind: SupportKind): void;
}

const scratch = vector();

/** Instances' bodies in the engine's world. They do as they are told, with no policy. */
export class AmmoBodies {
    readonly colliders: AmmoColliders;
    readonly memory: Memory;
    readonly store: BodyStore;
    private readonly table: InstanceTable;
    private readonly stepHook: StepHook;
    private readonly setup: BodySetup;
    private readonly poses: PoseReader;
    private readonly contacts: ContactReader;
    /** Bodies whose CCD has an upper speed, which Bullet knows nothing of. */
    private readonly speedLimitedCcd = new SlotSet();
    /** Commands that came during a step. */
    private readonly postponed = new JobQueue();

    constructor(private readonly engine: AmmoWorld, private readonly client: BodiesClient) {
        const memory = this.memory = new Memory(engine.ammo);
        this.table = client.table;
        this.store = new BodyStore(memory, engine.world, client.heap);
        this.colliders = new AmmoColliders(memory, engine, client.onSupportRemoved);
        this.poses = new PoseReader(memory, this.table);
        this.contacts = new ContactReader(memory, engine, this.table, this.store, this.colliders, client);
        this.stepHook = new StepHook(memory, engine, {
            beforeStep: step => this.beforeStep(step),
            beforeSolve: client.beforeSolve,
            afterSubstep: (step) => {
                client.afterSubstep(step);
                this.contacts.afterSubstep();
            },
            betweenSubsteps: step => this.betweenSubsteps(step),
            afterStep: step => this.afterStep(step)
        });
        this.setup = new BodySetup(memory, this.table, this.stepHook.step);
    }

    get world(): NativeWorld {
        return this.engine.world;
    }

    get step(): Step {
        return this.stepHook.step;
    }

    /** Seconds by which bodies may be ahead of the table's poses: the last step's lag, and a substep under way. */
    get lead(): number {
        const { step, stepping } = this.stepHook;
        return step.lag + (stepping ? step.substepTime : 0);
    }

    get dynamicCount(): number {
        return this.poses.size;
    }

    get manifolds(): Manifolds {
        return this.contacts.manifolds;
    }

    /** Seconds by which a body's pose is ahead in a step. A kinematic body takes its last pose as the step begins. */
    leadOf(mode: BodyMode): number {
        return mode === BodyMode.Kinematic ? this.step.timeLeft : 0;
    }

    setMode(slot: Slot, mode: BodyMode): void {
        if (mode !== BodyMode.Dynamic) {
            this.poses.delete(slot);
            this.speedLimitedCcd.delete(slot);
            for (const watcher of this.client.watchers) watcher.forget(slot);
        }
        if (mode === BodyMode.None) {
            const body = this.store.detach(slot);
            if (this.stepHook.stepping) this.postponed.add(() => this.store.dispose(body));
            else this.store.dispose(body);
        } else if (this.store.get(slot)) {
            this.store.get(slot)!.wanted = mode;
            this.command(slot, this.convert);
        } else {
            this.add(slot, mode);
        }
    }

    teleport(slot: Slot, lead: number): void {
        this.holdPose(slot);
        this.command(slot, this.move, lead);
    }

    holdPose(slot: Slot): void {
        if (this.stepHook.stepping) this.poses.skipOnce(slot);
    }

    refresh(slot: Slot): void {
        this.command(slot, this.reconfigure);
    }

    push(slot: Slot): void {
        const body = this.store.get(slot)!;
        this.setup.applyVelocity(slot, body);
        body.native.activate();
    }

    applyForce(slot: Slot, force: Vector, torque: Vector): void {
        const { native } = this.store.get(slot)!;
        native.applyCentralForce(this.memory.vector(force));
        native.applyTorque(this.memory.vector(torque));
        native.activate();
    }

    sleep(slot: Slot): void {
        const body = this.store.get(slot)!;
        // The body stops where it is drawn, not a step further on.
        this.move(slot, body, 0);
        // Two sleepers get no manifold, so a heap of them would weigh nothing until it woke, all in one step.
        // A drowsy body gets its manifolds, and is asleep before the solver can move it.
        body.native.forceActivationState(Activation.Drowsy);
    }

    readPoses(): MovedSlots {
        const { poses } = this;
        const moved = poses.read(this.stepHook);
        while (poses.broken.length > 0) {
            const slot = poses.broken.pop()!;
            this.table.halt(slot);
            this.teleport(slot, 0);
        }
        return moved;
    }

    /** Moves `solid` to where the slot's body is this very moment. */
    locate(slot: Slot, solid: Solid): void {
        const { ammo, layout } = this.memory;
        readTransform(ammo.HEAPF32, this.store.words[slot] + layout.transform, solid.position, solid.rotation);
    }

    /** Visits the instances in the contact that the game is being told of, if any. */
    forEachReported(visit: (slot: Slot) => void): void {
        this.contacts.forEachReported(visit);
    }

    forEachContact(slots: SlotSet, visit: (contact: Contact) => void): void {
        this.contacts.forEach(slots, visit);
    }

    /** Heap bytes that a new body for the slot would take, without its pairs. */
    bytesFor(slot: Slot): number {
        const { table } = this;
        return BODY_BYTES + this.store.shapes.bytesFor(table.shapeOf(slot), load(scratch, table.scale, slot * 3));
    }

    /** The world must still be alive. */
    destroy(): void {
        this.store.destroy();
        for (const part of [this.stepHook, this.contacts, this.colliders, this.memory]) part.destroy();
    }

    private beforeStep(step: Step): void {
        if (step.worldChanged) {
            for (const slot of this.store.slots()) this.refresh(slot);
        }
        if (step.simulated > 0) this.colliders.beforeStep(step.simulated);
        this.client.heap.expire();
        this.client.beforeStep(step);
        if (step.substeps > 1) this.colliders.noteWeight();

        const { speedLimitedCcd, table } = this;
        for (let i = 0; i < speedLimitedCcd.size; i++) {
            const slot = speedLimitedCcd.slots[i];
            const isSwept = speedOf(table, slot) <= table.pool[slot].settings.ccd.maxSpeed;
            this.setup.applyCcd(slot, this.store.get(slot)!, isSwept);
        }
    }

    private betweenSubsteps(step: Step): void {
        this.measureLoad();
        this.postponed.flush();
        this.client.heap.expire();
        this.client.betweenSubsteps(step);
        this.colliders.giveWeight();
    }

    private afterStep(step: Step): void {
        if (step.simulated > 0) this.measureLoad();
        this.client.afterStep(step);
        this.postponed.flush();
    }

    private measureLoad(): void {
        const { load: worldLoad } = this.contacts;
        worldLoad.pairs = this.engine.world.getPairCache().getNumOverlappingPairs();
        this.colliders.large.afterStep();
        this.client.heap.measure(this.poses.size, worldLoad);
    }

    /** Runs now, or after the step if the slot still has the same body then. */
    private command(slot: Slot, run: (slot: Slot, body: Body, amount: number) => void, amount = 0): void {
        const body = this.store.get(slot)!;
        if (!this.stepHook.stepping) run(slot, body, amount);
        else this.postponed.add(() => this.store.get(slot) === body && run(slot, body, amount));
    }

    /** Never called during a step: only admission and static proxies make bodies. */
    private add(slot: Slot, mode: BodyMode): void {
        const { table } = this, { entity, settings } = table.pool[slot];
        load(scratch, table.scale, slot * 3);
        const body = this.store.create(slot, table.shapeOf(slot), scratch, entity, mode);
        // Every body enters as a dynamic one, or Bullet would never move it if it became one later.
        if (mode === BodyMode.Dynamic) this.applyMode(slot, body);
        else this.setup.applyPose(slot, body, 0);
        this.colliders.ignoring = true;
        this.engine.world.addRigidBody(body.native, settings.collisionGroup, settings.collisionMask);
        this.colliders.ignoring = false;
        if (body.mode === BodyMode.None) this.applyMode(slot, body);
        else this.setup.keepWeightless(slot, body);
    }

    private applyMode(slot: Slot, body: Body): void {
        this.setup.applyMode(slot, body, body.wanted);
        this.follow(slot, body);
    }

    private follow(slot: Slot, body: Body): void {
        if (body.mode !== BodyMode.Dynamic) return;
        this.poses.add(slot, body.word);
        for (const watcher of this.client.watchers) watcher.watch(slot, body.word);
        const { mode, maxSpeed } = this.table.pool[slot].settings.ccd;
        if (mode === 'auto' && maxSpeed > 0) this.speedLimitedCcd.add(slot);
        else this.speedLimitedCcd.delete(slot);
    }

    private readonly convert = (slot: Slot, body: Body): void => {
        this.applyMode(slot, body);
        this.engine.world.updateSingleAabb(body.native);
    };

    private readonly move = (slot: Slot, body: Body, lead: number): void => {
        this.setup.applyPose(slot, body, lead);
        this.engine.world.updateSingleAabb(body.native);
        body.native.activate(body.mode === BodyMode.Kinematic);
        this.follow(slot, body);
    };

    private readonly reconfigure = (slot: Slot, body: Body): void => {
        this.setup.applyProperties(slot, body);
        this.follow(slot, body);
    };
}
