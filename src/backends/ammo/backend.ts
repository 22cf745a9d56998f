import type { Slot } from '../../core/handles';
import { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { length, load, vector } from '../../core/vector';
import type { Solid } from '../../geometry/solid';
import type { BodyBackend, Contact, ContactListeners, MovedSlots, VisibleBodies } from '../../instances/data/backend';
import type { InstanceTable } from '../../instances/data/table';
import { BodyMode } from '../../instances/data/table';
import { BodySetup } from './body-setup';
import type { Body } from './body-store';
import { BodyStore } from './body-store';
import { Contacts } from './contacts';
import type { HostWorld, OtherBodies } from './engine-world';
import { BODY_BYTES, HeapGauge } from './heap-gauge';
import { Memory } from './memory';
import { PoseReader } from './pose-reader';
import type { Step } from './stepper';
import { Stepper } from './stepper';
import { readTransform } from './transform';
import { Activation } from './types';

/** The backend's view of the rest of the plugin. */
interface BackendClient extends ContactListeners {
    readonly table: InstanceTable;
    beforeStep(step: Step): void;
    /** Inside the step. It may not change the world. */
    afterSubstep?(): void;
    afterStep(step: Step): void;
    /** False spares Ammo's heap from being surveyed. */
    hasInstances(): boolean;
}

const scratch = vector();

/** Simulates instances in a world that someone else steps: the engine's, or one in a worker. */
export class AmmoBackend<Others extends OtherBodies> implements BodyBackend, VisibleBodies {
    readonly latency = 0;
    readonly heap: HeapGauge;
    readonly colliders: Others;
    private readonly memory: Memory;
    private readonly table: InstanceTable;
    private readonly store: BodyStore;
    private readonly stepper: Stepper;
    private readonly setup: BodySetup;
    private readonly poses: PoseReader;
    private readonly contacts: Contacts;
    /** Bodies whose CCD has an upper speed, which Bullet knows nothing of. */
    private readonly capped = new SlotSet();
    /** Commands that came during a step. */
    private readonly postponed: (() => void)[] = [];

    constructor(
        private readonly engine: HostWorld, private readonly client: BackendClient,
        followOthers: (memory: Memory) => Others
    ) {
        const memory = this.memory = new Memory(engine.ammo);
        this.table = client.table;
        this.heap = new HeapGauge(engine.ammo);
        this.store = new BodyStore(memory, engine.world);
        this.colliders = followOthers(memory);
        this.poses = new PoseReader(memory, this.table);
        this.contacts = new Contacts(memory, engine, this.table, this.store, this.colliders, client);
        this.stepper = new Stepper(memory, engine, {
            beforeStep: step => this.beforeStep(step),
            afterSubstep: () => {
                client.afterSubstep?.();
                this.contacts.afterSubstep();
            },
            afterStep: step => this.afterStep(step)
        });
        this.setup = new BodySetup(memory, this.table, this.stepper.step);
    }

    get step(): Step {
        return this.stepper.step;
    }

    get steppedLast(): boolean {
        return this.stepper.step.simulated > 0;
    }

    get lag(): number {
        return this.stepper.lag;
    }

    get lead(): number {
        return this.stepper.lag + (this.stepper.stepping ? this.stepper.step.simulated : 0);
    }

    get retired(): number {
        return this.store.retiredCount;
    }

    get shapeCount(): number {
        return this.store.shapes.count;
    }

    setMode(slot: Slot, mode: BodyMode): void {
        if (mode !== BodyMode.Dynamic) {
            this.poses.delete(slot);
            this.capped.delete(slot);
        }
        if (mode === BodyMode.None) {
            const body = this.store.detach(slot);
            if (this.stepper.stepping) this.postponed.push(() => this.store.dispose(body));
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
        if (this.stepper.stepping) this.poses.skipOnce(slot);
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
    }

    sleep(slot: Slot): void {
        const body = this.store.get(slot)!;
        // It stops where it is seen, not a step further on.
        this.move(slot, body, 0);
        // Two sleepers get no manifold, so a heap of them would weigh nothing until it woke, all in one step.
        // A drowsy body gets its manifolds, and is asleep before the solver can move it.
        body.native.forceActivationState(Activation.Drowsy);
    }

    readPoses(): MovedSlots {
        const { poses } = this;
        const moved = poses.read(this.stepper);
        while (poses.broken.length > 0) {
            const slot = poses.broken.pop()!;
            this.table.halt(slot);
            this.teleport(slot, 0);
        }
        return moved;
    }

    locate(slot: Slot, solid: Solid): void {
        const { ammo, layout } = this.memory;
        readTransform(ammo.HEAPF32, this.store.words[slot] + layout.transform, solid.position, solid.rotation);
    }

    forEachReported(visit: (slot: Slot) => void): void {
        this.contacts.forEachReported(visit);
    }

    forEachContact(slots: SlotSet, visit: (contact: Contact) => void): void {
        this.contacts.forEach(slots, visit);
    }

    knowsContacts(): boolean {
        return true;
    }

    bytesFor(slot: Slot): number {
        const { table } = this;
        return BODY_BYTES + this.store.shapes.bytesFor(table.shapeOf(slot), load(scratch, table.scale, slot * 3));
    }

    reap(all: boolean): void {
        this.store.reap(all);
    }

    /** The world must still be alive. */
    destroy(): void {
        this.store.destroy();
        for (const part of [this.stepper, this.contacts, this.colliders, this.heap, this.memory]) part.destroy();
    }

    private beforeStep(step: Step): void {
        if (step.worldChanged) {
            for (const slot of this.store.slots()) this.refresh(slot);
        }
        if (step.simulated > 0) this.colliders.beforeStep(step.simulated);
        if (this.client.hasInstances()) this.heap.surveyOthers();
        this.client.beforeStep(step);

        const { capped, table } = this;
        for (let i = 0; i < capped.size; i++) {
            const slot = capped.slots[i];
            const speed = length(load(scratch, table.linearVelocity, slot * 3));
            this.setup.applyCcd(slot, this.store.get(slot)!, speed <= table.pool[slot].settings.ccd.maxSpeed);
        }
    }

    private afterStep(step: Step): void {
        const { load: worldLoad } = this.contacts;
        if (step.simulated > 0) {
            worldLoad.pairs = this.engine.world.getPairCache().getNumOverlappingPairs();
            this.colliders.afterStep();
            this.heap.measure(this.poses.size, this.store.bytes, worldLoad);
        }
        this.client.afterStep(step);
        for (let i = 0; i < this.postponed.length; i++) this.postponed[i]();
        if (this.postponed.length > 0) this.postponed.length = 0;
    }

    /** Runs now, or after the step if the slot still has the same body then. */
    private command(slot: Slot, run: (slot: Slot, body: Body, amount: number) => void, amount = 0): void {
        const body = this.store.get(slot)!;
        if (!this.stepper.stepping) run(slot, body, amount);
        else this.postponed.push(() => this.store.get(slot) === body && run(slot, body, amount));
    }

    /** Never called during a step: only admission and loans make bodies. */
    private add(slot: Slot, mode: BodyMode): void {
        const { pool: { [slot]: { host, settings } }, scale } = this.table;
        const body = this.store.create(slot, this.table.shapeOf(slot), load(scratch, scale, slot * 3), host, mode);
        // Every body enters as a dynamic one, or Bullet would never move it if it became one later.
        if (mode === BodyMode.Dynamic) this.applyMode(slot, body);
        else this.setup.applyPose(slot, body, 0);
        this.colliders.ignoring = true;
        this.engine.world.addRigidBody(body.native, settings.collisionGroup, settings.collisionMask);
        this.colliders.ignoring = false;
        if (body.mode === BodyMode.None) this.applyMode(slot, body);
    }

    private applyMode(slot: Slot, body: Body): void {
        this.setup.applyMode(slot, body, body.wanted);
        this.follow(slot, body);
    }

    private follow(slot: Slot, body: Body): void {
        if (body.mode !== BodyMode.Dynamic) return;
        this.poses.add(slot, body.word);
        const { mode, maxSpeed } = this.table.pool[slot].settings.ccd;
        if (mode === 'auto' && maxSpeed > 0) this.capped.add(slot);
        else this.capped.delete(slot);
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
