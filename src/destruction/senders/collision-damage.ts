import type { ContactPoint, ContactResult, Entity, EventHandle, RigidBodyComponent } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { NO_SLOT } from '../../core/handles';
import type { Schema } from '../../core/schema';
import { MAX_COORDINATE, checkBoolean, checkNonNegative, numberIn, oneOf } from '../../core/validate';
import { ZERO, copy, cross, subtract } from '../../core/vector';
import { hasCompounds, hasSolidBody } from '../../engine/compound-bodies';
import { nativeBodyOf } from '../../engine/physics-world';
import type { Collider } from '../../instances/data/colliders';
import type { World } from '../../instances/data/world';
import { isSolid, isStanding } from '../breakables/breakable';
import { runOutsideStep } from '../breakables/deferred';
import { syncBreakable } from '../breakables/search';
import { modelMass } from '../hosts/entity/intact-body';
import type { Prop } from '../hosts/entity/prop';
import { findProp } from '../hosts/entity/prop';
import type { InstanceContact } from '../hosts/instances/foresee-contacts';
import { foreseeContacts } from '../hosts/instances/foresee-contacts';
import { instanceAt } from '../hosts/instances/search';
import type { SenderConfig, Target } from './sender';
import { SENDER_SCHEMA, Sender } from './sender';

/** @enum {string} */
export const ImpactMeasure = { Speed: 'speed', Impulse: 'impulse' } as const;
export type ImpactMeasure = typeof ImpactMeasure[keyof typeof ImpactMeasure];

export interface CollisionConfig extends SenderConfig {
    openOnStart: boolean;
    measure: ImpactMeasure;
    damagePerUnit: number;
    minSpeed: number;
    interval: number;
    carryThrough: number;
    damageSelf: boolean;
}

export const COLLISION_SCHEMA: Schema = {
    ...SENDER_SCHEMA,
    openOnStart: checkBoolean,
    measure: oneOf(Object.values(ImpactMeasure)),
    damagePerUnit: checkNonNegative,
    minSpeed: checkNonNegative,
    interval: checkNonNegative,
    carryThrough: numberIn(0, 1),
    damageSelf: checkBoolean
};

/** A contact that is hard enough to do damage. */
interface CollisionHit {
    readonly amount: number;
    readonly point: Vec3;
    /** The sender's velocities before the contact. */
    readonly velocity: Vec3;
    readonly spin: Vec3;
    /** The sender's velocity at `point` before the contact, relative to what it hit. */
    readonly relativeVelocity: Vec3;
}

/** The velocities that fixed props left a sender with in one substep, and the mass of those of them that broke. */
interface Stoppage {
    readonly time: number;
    readonly velocity: Vec3;
    readonly spin: Vec3;
    mass: number;
}

/** Metres a second. Slower contacts, such as those of a body at rest, are dropped before the config is read. */
const MIN_CLOSING_SPEED = 0.01;
/** Metres from a body's box, as it was before the step, within which a contact may be with that body. */
const CONTACT_RANGE = 0.3;
/** Seconds. Even with an `interval` of 0, the substeps of one frame hit a prop only once. */
const MIN_INTERVAL = 1e-6;

const relative = new Vec3();
const otherVelocity = new Vec3();
const scratch = new Vec3();

/** Turns the contacts of a rigid body into damage, during a window of time that the game opens. */
export class CollisionDamage extends Sender<CollisionConfig> {
    private listeners: (EventHandle | undefined)[] = [];
    /** The simulation time at which the window closes. */
    private closesAt = -Infinity;
    /** The simulation time from which each target may be hit again. */
    private cooldownEnds = new WeakMap<Target, number>();
    private stoppage: Stoppage | null = null;
    private still: { readonly native: object | null; readonly collider: Collider | undefined } | null = null;

    get isOpen(): boolean {
        return this.breakables.world.time <= this.closesAt;
    }

    open(seconds: number): void {
        this.closesAt = this.breakables.world.time + seconds;
        this.cooldownEnds = new WeakMap();
        this.registry.active.add(this);
        this.registry.colliding.add(this);
    }

    /** Starts listening for contacts. It runs again for each new collider, since a prop may add or replace one. */
    override prepare(): void {
        const { entity, registry: { active } } = this;
        const { collision, rigidbody } = entity;
        active.delete(this);
        this.stopListening();
        this.listeners = [
            collision?.on('contact', this.onContact, this),
            this.breakables.app.systems.collision?.on('add', (added: Entity) => {
                if (added === entity) active.add(this);
            })
        ];
        this.ignoreDebris();
        if ((!collision || !rigidbody) && !this.props.byEntity.has(entity)) {
            this.owner.report('its entity needs a collision and a rigidbody component.');
        }
    }

    override stop(): void {
        super.stop();
        this.registry.colliding.delete(this);
        this.stopListening();
        this.closesAt = -Infinity;
    }

    /** Damages the breakable instances that the body is about to run into. */
    hitInstances(): void {
        const { entity } = this, body = entity.rigidbody;
        if (!this.isOpen) this.stop();
        const collider = this.isOpen && body?.enabled && this.findCollider();
        if (!collider) return;
        const contacts = foreseeContacts(this.registry.pools, collider);
        for (let i = 0; i < contacts.length && entity.rigidbody === body; i++) this.damageInstance(contacts[i], body);
    }

    /** One that does not move can still be hit. It is searched for once, and kept. */
    private findCollider(): Collider | undefined {
        const { entity } = this, mover = this.moverOf(entity), native = nativeBodyOf(entity);
        if (mover || this.still?.native !== native) this.still = null;
        return mover ?? (this.still ??= { native, collider: colliderOf(this.breakables.world, entity) }).collider;
    }

    /** An instance that breaks is gone before the contact, so the body is slowed here. Physics sees to the others. */
    private damageInstance(contact: InstanceContact, body: RigidBodyComponent): void {
        const { handle, point, speed, relativeVelocity } = contact;
        const { table } = this.breakables.world, slot = table.handles.slotOf(handle), { config } = this.owner;
        const isHard = speed >= Math.max(config.minSpeed, MIN_CLOSING_SPEED);
        if (!isHard || slot === NO_SLOT || !table.pool[slot].isBreakable) return;
        const target = instanceAt(this.registry.pools, slot);
        const mass = table.massOf(slot), isDynamic = body.type === 'dynamic';
        const impulse = speed * (isDynamic ? mass * body.mass / (mass + body.mass) : mass);
        const amount = (config.measure === 'speed' ? speed : impulse) * config.damagePerUnit;
        if (amount === 0 || !this.tryStartCooldown(target, config)) return;
        const lostShare = isDynamic ? 1 - keptShare(body.mass, mass, config) : 0;
        const addedVelocity = relativeVelocity.clone().mulScalar(1 - lostShare);
        const { result } = this.damage(target, config, { amount, point, addedVelocity, isAlreadyPushed: true });
        if (result.destroyed && lostShare > 0 && this.entity.rigidbody === body) {
            body.linearVelocity = body.linearVelocity.clone().addScaled(relativeVelocity, -lostShare);
        }
        this.damageSelf(config, amount, point);
    }

    private stopListening(): void {
        for (const listener of this.listeners.splice(0)) listener?.off();
    }

    private onContact({ other, contacts }: ContactResult): void {
        if (!this.isOpen) {
            this.stop();
            return;
        }
        // This leaves out instances, which have no rigidbody component. See `hitInstances`.
        if (!hasSolidBody(other) || contacts.length === 0) return;
        const hit = this.measureHit(other, contacts);
        if (hit) this.scheduleDamage(other, hit);
    }

    /** Null if the contact does no damage. */
    private measureHit(other: Entity, contacts: ContactPoint[]): CollisionHit | null {
        const { entity } = this;
        let speed = 0, { point } = contacts[0];
        // A fast body is deep in a small mesh by now, and some of the contacts only slide along its faces.
        for (let i = 0; i < contacts.length; i++) {
            const closing = Math.abs(this.velocityAgainst(relative, other, contacts[i].point).dot(contacts[i].normal));
            if (closing > speed) ({ point } = contacts[i]);
            speed = Math.max(speed, closing);
        }
        if (speed < MIN_CLOSING_SPEED) return null;

        const { config } = this.owner;
        if (speed < config.minSpeed) return null;
        const { type, mass } = entity.rigidbody!;
        // Bullet computes no impulse between a kinematic body and a static one, so that is estimated.
        const impulse = type === 'dynamic' ? contacts.reduce((sum, each) => sum + each.impulse, 0) : speed * mass;
        const amount = (config.measure === 'speed' ? speed : impulse) * config.damagePerUnit;
        if (amount === 0) return null;
        const relativeVelocity = this.velocityAgainst(new Vec3(), other, point);
        const spin = copy(new Vec3(), this.moverOf(entity)?.spin ?? ZERO);
        return { amount, point: point.clone(), velocity: this.velocityOf(new Vec3(), entity), spin, relativeVelocity };
    }

    /** The damage waits for the end of the step, because the engine still uses entities that a listener may destroy. */
    private scheduleDamage(other: Entity, hit: CollisionHit): void {
        const { config } = this.owner;
        const target = findProp(this.props, other);
        if (target && this.tryStartCooldown(target, config) && !this.isOwn(target.entity, config)) {
            runOutsideStep(this.breakables, () => this.damageTarget(target, config, hit));
        }
        this.damageSelf(config, hit.amount, hit.point);
    }

    private damageSelf(config: CollisionConfig, amount: number, point: Vec3): void {
        const self = config.damageSelf ? findProp(this.props, this.entity) : null;
        if (!self || !this.tryStartCooldown(self, config)) return;
        runOutsideStep(this.breakables, () => {
            if (isStanding(self)) this.damage(self, config, { amount, point });
        });
    }

    /** Returns false if the prop does not stand, or was hit less than `interval` ago. */
    private tryStartCooldown(prop: Target, { interval }: CollisionConfig): boolean {
        const { time } = this.breakables.world;
        if (!isSolid(prop) || time < (this.cooldownEnds.get(prop) ?? 0)) return false;
        this.cooldownEnds.set(prop, time + Math.max(interval, MIN_INTERVAL));
        return true;
    }

    /** Physics has already pushed a simulated prop. A fixed one has stopped a dynamic sender as a wall would. */
    private damageTarget(target: Prop, config: CollisionConfig, hit: CollisionHit): void {
        if (!isSolid(target)) return;
        const { amount, point, relativeVelocity } = hit;
        const body = this.entity.rigidbody;
        const isFixed = !target.body.dynamic;
        const wasStopped = isFixed && body?.type === 'dynamic';
        syncBreakable(this.breakables, target);
        const mass = modelMass(target.config, target.assets.model.value, target.transform);
        // The pieces get the momentum that the sender loses. Nothing slows a kinematic one, so they take its velocity.
        const lostMass = wasStopped ? body.mass * (1 - keptShare(body.mass, mass, config)) : 0;
        const impulse = relativeVelocity.clone().mulScalar(lostMass);
        const addedVelocity = isFixed && !wasStopped ? relativeVelocity : undefined;
        const outcome = this.damage(target, config, { amount, point, impulse, addedVelocity, isAlreadyPushed: true });
        const brokenMass = outcome.brokenMass ?? (outcome.result.destroyed ? mass : 0);
        if (brokenMass > 0 && wasStopped && this.entity.rigidbody === body) this.carryOn(body, brokenMass, config, hit);
    }

    /** Gives the sender back the motion that a broken prop was too light to take. The props of a substep add up. */
    private carryOn(body: RigidBodyComponent, propMass: number, config: CollisionConfig, hit: CollisionHit): void {
        const { steppedTime: time } = this.breakables.world;
        if (this.stoppage?.time !== time) {
            const { linearVelocity, angularVelocity } = body;
            this.stoppage = { time, mass: 0, velocity: linearVelocity.clone(), spin: angularVelocity.clone() };
        }
        const { stoppage } = this;
        stoppage.mass += propMass;
        const share = keptShare(body.mass, stoppage.mass, config);
        body.linearVelocity = new Vec3().lerp(stoppage.velocity, hit.velocity, share);
        body.angularVelocity = new Vec3().lerp(stoppage.spin, hit.spin, share);
    }

    /** A structure has a body for each island, and the one that counts is at the point of contact. */
    private moverOf(entity: Entity, point?: Vec3): Collider | undefined {
        const { movers } = this.breakables.world.colliders!;
        for (let i = 0; i < movers.length; i++) {
            if (movers[i].entity !== entity) continue;
            if (!point || !hasCompounds(entity)) return movers[i];
            if (movers[i].solid.nearestInBox(scratch, point).distance(point) < CONTACT_RANGE) return movers[i];
        }
        return undefined;
    }

    /** The velocity of a body, or of one point of it, as it was before the step: the contact has changed it since. */
    private velocityOf(out: Vec3, entity: Entity, point?: Vec3): Vec3 {
        const mover = this.moverOf(entity, point);
        copy(out, ZERO);
        if (mover && point) cross(out, mover.spin, subtract(scratch, point, mover.solid.position));
        return mover ? out.add(mover.velocity as Vec3) : out;
    }

    private velocityAgainst(out: Vec3, other: Entity, point: Vec3): Vec3 {
        return this.velocityOf(out, this.entity, point).sub(this.velocityOf(otherVelocity, other, point));
    }
}

function colliderOf({ colliders }: World, entity: Entity): Collider | undefined {
    return colliders!.near(entity.getPosition(), MAX_COORDINATE).find(each => each.entity === entity);
}

/**
 * The share of its speed that a sender keeps in breaking a prop. `carryThrough` is that share for equal masses, so a
 * half gives an inelastic collision.
 */
function keptShare(senderMass: number, propMass: number, { carryThrough }: CollisionConfig): number {
    const carried = senderMass * carryThrough;
    return carried / (carried + propMass * (1 - carryThrough));
}
