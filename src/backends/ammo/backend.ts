import type { Slot } from '../../core/handles';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import type { BodyBackend, Reservation, Step, StepResults } from '../../instances/data/backend';
import { MovedSlots } from '../../instances/data/backend';
import type { Contact } from '../../instances/data/contacts';
import { ContactList, ImpactList } from '../../instances/data/contacts';
import type { SimulationGroup } from '../../instances/data/group';
import { BodyMode, Flag } from '../../instances/data/states';
import type { World } from '../../instances/data/world';
import { recordImpact } from '../../instances/state/impacts';
import type { AmmoBodies, ContactListeners } from './bodies';
import { SLEEP_SPEED } from './body-setup';
import type { AmmoColliders } from './colliders';
import type { PolicyContext } from './policy/context';
import { HeapGuard } from './policy/heap-guard';
import type { HitPrediction } from './policy/hit-prediction';
import { PairMemory } from './policy/pair-memory';
import { StaticProxies } from './policy/static-proxies';
import { TunnelGuard } from './policy/tunnel-guard';

/**
 * Simulates a group on Ammo: Bullet's bodies, and around them the policies that make up for its weaknesses. A subclass
 * says where the bodies are, and who steps them.
 */
export abstract class AmmoBackend<Bodies extends AmmoBodies> implements BodyBackend, PolicyContext {
    abstract readonly dueTime: number;
    abstract readonly isBusy: boolean;
    abstract readonly horizon: number;
    abstract readonly colliders: AmmoColliders;
    readonly sleepSpeed = SLEEP_SPEED;
    readonly idleBodyCost = 0.1;
    readonly bodies: Bodies;

    protected readonly heapGuard: HeapGuard;
    protected readonly tunnelGuard = new TunnelGuard(this);
    private readonly pairMemory = new PairMemory(this);
    private readonly proxies: StaticProxies;
    private readonly results = { moved: new MovedSlots(), impacts: new ImpactList() };
    private readonly contacts = new ContactList();

    constructor(
        readonly world: World, readonly group: SimulationGroup, readonly hits: HitPrediction,
        createBodies: (listeners: ContactListeners) => Bodies
    ) {
        this.proxies = new StaticProxies(this, this.pairMemory, hits);
        this.heapGuard = new HeapGuard(this, this.proxies);
        const impacts = {
            get listening(): boolean {
                return world.impacts.listening;
            },
            onContact: (contact: Contact) => recordImpact(world, this.results.impacts, contact)
        };
        this.bodies = createBodies({ impacts, hits });
    }

    get steppedLast(): boolean {
        return this.bodies.steppedLast;
    }

    get lag(): number {
        return this.bodies.lag;
    }

    get latency(): number {
        return this.bodies.latency;
    }

    get proxyCount(): number {
        return this.proxies.count;
    }

    get retiredCount(): number {
        return this.bodies.retiredCount;
    }

    get shapeCount(): number {
        return this.bodies.shapeCount;
    }

    hasBody(slot: Slot): boolean {
        const { table } = this.world;
        return table.pool[slot].group === this.group ? table.body[slot] !== BodyMode.None : this.proxies.has(slot);
    }

    reserve(slot: Slot): Reservation {
        return this.pairMemory.reserve(slot, this.world.table.has(slot, Flag.Simulates));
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

    setMode(slot: Slot, mode: BodyMode): void {
        this.bodies.setMode(slot, mode);
    }

    teleport(slot: Slot, lead: number): void {
        this.tunnelGuard.ignore(slot);
        this.proxies.searchAgain(slot);
        if (this.world.table.body[slot] === BodyMode.Kinematic) this.hits.noteKinematicMove(slot);
        this.bodies.teleport(slot, lead);
    }

    refresh(slot: Slot): void {
        this.bodies.refresh(slot);
    }

    push(slot: Slot): void {
        this.proxies.searchAgain(slot);
        this.bodies.push(slot);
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
    }

    abstract beginStep(step: Step): void;

    endStep(_step: Step): StepResults {
        const { count, slots, awake } = this.results.moved = this.bodies.readPoses();
        for (let i = 0; i < count; i++) {
            if (awake[i] === 0) this.proxies.searchAgain(slots[i]);
        }
        return this.results;
    }

    correctStep(): void {
        this.tunnelGuard.putBack();
    }

    contactsOf(slots: SlotSet): ContactList {
        this.bodies.forEachContact(slots, this.addContact);
        return this.contacts;
    }

    knowsContacts(slot: Slot): boolean {
        return this.bodies.knowsContacts(slot);
    }

    freeRetired(): void {
        this.bodies.freeRetired(false);
    }

    /** The engine's world must still be alive. */
    destroy(): void {
        this.proxies.removeAll();
        this.bodies.destroy();
    }

    private readonly addContact = (contact: Contact): void => this.contacts.add(contact);
}
