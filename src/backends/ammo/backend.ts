import type { Slot } from '../../core/handles';
import { afterCall } from '../../core/method-hooks';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import type { EngineWorld } from '../../engine/physics-world';
import type { EngineBackend, EngineResults } from '../../instances/data/backend';
import { Displacement, MovedSlots } from '../../instances/data/backend';
import type { Collider } from '../../instances/data/colliders';
import type { Contact } from '../../instances/data/contacts';
import { ContactList, ImpactList } from '../../instances/data/contacts';
import type { SharedGroup } from '../../instances/data/group';
import { BodyMode, Flag } from '../../instances/data/states';
import type { World } from '../../instances/data/world';
import { recordImpact } from '../../instances/state/impacts';
import { removeColliderSupport } from '../../instances/state/supports';
import { ammoWorldOf } from './ammo-world';
import { AmmoBodies } from './bodies';
import type { AmmoColliders } from './colliders';
import type { HeapAccount } from './heap-account';
import { ContactOrder } from './policy/contact-order';
import { ContactPatches } from './policy/contact-patches';
import type { PolicyContext } from './policy/context';
import { Crowds } from './policy/crowds';
import { HeapGuard } from './policy/heap-guard';
import { HitPrediction } from './policy/hit-prediction';
import { Obstacles } from './policy/obstacles';
import { PairMemory, Purpose, Reservation } from './policy/pair-memory';
import { Plough } from './policy/plough';
import { SleepTimers } from './policy/sleep-timers';
import { StaticProxies } from './policy/static-proxies';
import { TunnelGuard } from './policy/tunnel-guard';
import type { StepListener } from './step-hook';

/**
 * The backend of `simulation: 'shared'`: bodies in the engine's own world, which the engine steps, and around them the
 * policies that make up for Bullet's weaknesses.
 */
export class AmmoBackend implements EngineBackend, PolicyContext {
    readonly idleBodyCost = 0.1;
    readonly group: SharedGroup;
    readonly bodies: AmmoBodies;

    private readonly hits: HitPrediction;
    private readonly heapGuard: HeapGuard;
    private readonly crowds: Crowds;
    private readonly obstacles: Obstacles;
    private readonly tunnelGuard: TunnelGuard;
    private readonly patches = new ContactPatches(this);
    private readonly sleepTimers: SleepTimers;
    private readonly order = new ContactOrder(this);
    private readonly pairMemory = new PairMemory(this);
    private readonly plough: Plough;
    private readonly proxies: StaticProxies;
    private readonly results = { moved: new MovedSlots(), impacts: new ImpactList() };
    private readonly contacts = new ContactList();
    private readonly unhook: () => void;

    /** @param listener - Hears of each of the engine's steps, and runs the frame's passes around it. */
    constructor(readonly world: World, readonly heap: HeapAccount, engine: EngineWorld, listener: StepListener) {
        const { table } = world;
        this.group = world.sharedGroup;
        this.obstacles = new Obstacles(this);
        this.tunnelGuard = new TunnelGuard(this, this.obstacles);
        this.sleepTimers = new SleepTimers(this);
        this.hits = new HitPrediction(world);
        this.plough = new Plough(this, this.hits);
        this.proxies = new StaticProxies(this, this.pairMemory, this.hits);
        this.heapGuard = new HeapGuard(this, this.proxies, this.obstacles);
        const impacts = {
            get listening(): boolean {
                return world.impacts.listeningPools.size > 0;
            },
            onContact: (contact: Contact) => recordImpact(world, this.results.impacts, contact)
        };
        const ammoWorld = ammoWorldOf(engine);
        this.bodies = new AmmoBodies(ammoWorld, {
            ...listener,
            beforeSolve: () => {
                this.patches.beforeSolve();
                this.plough.beforeSolve();
                this.order.beforeSolve();
            },
            afterSubstep: (step) => {
                this.crowds.afterSubstep();
                this.tunnelGuard.afterSubstep();
                listener.afterSubstep(step);
            },
            watchers: [this.tunnelGuard, this.patches, this.sleepTimers],
            table,
            heap,
            impacts,
            hits: this.hits,
            onSupportRemoved: (place, kind) => removeColliderSupport(world, place, kind)
        });
        this.crowds = new Crowds(this);
        heap.evict = bytes => this.heapGuard.makeRoom(bytes);
        this.unhook = afterCall(ammoWorld.world, 'addRigidBody', () => {
            if (this.colliders.ignoring) return;
            this.crowds.holdPairs();
            this.heapGuard.followGame();
        });
    }

    get colliders(): AmmoColliders {
        return this.bodies.colliders;
    }

    get dueTime(): number {
        return this.bodies.step.timeLeft;
    }

    get horizon(): number {
        return this.bodies.step.substepTime;
    }

    get proxyCount(): number {
        return this.proxies.count;
    }

    get retiredCount(): number {
        return this.bodies.store.retiredCount;
    }

    get shapeCount(): number {
        return this.bodies.store.shapes.count;
    }

    hasBody(slot: Slot): boolean {
        const { table } = this.world;
        return table.pool[slot].group === this.group ? table.body[slot] !== BodyMode.None : this.proxies.has(slot);
    }

    horizonOf({ mode }: Collider): number {
        return mode === BodyMode.Kinematic ? this.bodies.step.simulated : this.horizon;
    }

    reserve(slot: Slot): boolean {
        const purpose = this.world.table.has(slot, Flag.Simulates) ? Purpose.Moving : Purpose.Needed;
        return this.pairMemory.reserve(slot, purpose) === Reservation.Granted;
    }

    solidifyAround(slot: Slot): boolean {
        return this.proxies.surroundInstance(slot);
    }

    addResting(slot: Slot): void {
        this.proxies.addResting(slot);
    }

    forget(slot: Slot): void {
        this.proxies.forget(slot);
    }

    displace(slot: Slot, how: Displacement): void {
        const { table } = this.world;
        if (how === Displacement.Gone) return;
        if (table.body[slot] === BodyMode.Kinematic) this.hits.noteKinematicMove(slot);
        if (table.pool[slot].group === this.group || !table.isResting(slot)) return;
        this.proxies.forget(slot);
        this.proxies.addResting(slot);
    }

    setMode(slot: Slot, mode: BodyMode): void {
        this.bodies.setMode(slot, mode);
        this.obstacles.follow(slot);
    }

    teleport(slot: Slot, lead: number): void {
        this.proxies.searchAgain(slot);
        this.bodies.teleport(slot, lead);
        this.obstacles.follow(slot);
        if (lead > 0) this.tunnelGuard.checkFromTable(slot);
    }

    refresh(slot: Slot): void {
        this.bodies.refresh(slot);
    }

    push(slot: Slot): void {
        this.proxies.searchAgain(slot);
        this.sleepTimers.push(slot);
    }

    applyForce(slot: Slot, force: Vector, torque: Vector): void {
        this.bodies.applyForce(slot, force, torque);
    }

    sleep(slot: Slot): void {
        this.bodies.sleep(slot);
    }

    holdPose(slot: Slot): void {
        this.bodies.holdPose(slot);
    }

    prepareStep(): void {
        this.proxies.update();
        this.plough.update();
        this.hits.reviveStruck();
        this.obstacles.readAhead();
        this.colliders.findTeleported(this.horizon);
        this.crowds.beforeStep();
        this.heapGuard.makeRoomForStep();
        if (this.colliders.arrivals.size > 0) this.colliders.arrivals.clear();
        this.tunnelGuard.beforeStep();
        this.sleepTimers.beforeStep();
    }

    endStep(): EngineResults {
        const { count, slots, awake } = this.results.moved = this.bodies.readPoses();
        for (let i = 0; i < count; i++) {
            if (awake[i] === 0) this.proxies.searchAgain(slots[i]);
        }
        return this.results;
    }

    contactsOf(slots: SlotSet): ContactList {
        this.bodies.forEachContact(slots, this.addContact);
        return this.contacts;
    }

    freeRetired(): void {
        this.bodies.store.freeRetired(false);
        this.heap.closeFrame();
    }

    /** The engine's world must still be alive. */
    destroy(): void {
        this.unhook();
        this.crowds.destroy();
        this.proxies.removeAll();
        this.bodies.destroy();
    }

    private readonly addContact = (contact: Contact): void => this.contacts.add(contact);
}
