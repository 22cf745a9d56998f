import type { ContactResult, Entity, EventHandle } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { cross, subtract } from '../../core/vector';
import type { Prop } from '../hosts/entity/prop';
import type { SenderConfig } from './sender';
import { Sender } from './sender';

export interface CollisionConfig extends SenderConfig {
    openOnStart: boolean;
    measure: 'speed' | 'impulse';
    damagePerUnit: number;
    minSpeed: number;
    interval: number;
    carryThrough: number;
    damageSelf: boolean;
}

interface Impact {
    readonly amount: number;
    readonly point: Vec3;
    /** The sender's velocity before it, as a whole and relative to what it hit at that point. */
    readonly before: Vec3;
    readonly relative: Vec3;
}

/** Turns the contacts of a rigid body into damage, while its window is open. */
export class Collisions extends Sender<CollisionConfig> {
    private listeners: (EventHandle | undefined)[] = [];
    private closesAt = -Infinity;
    /** When each prop may next be hit. */
    private quietUntil = new WeakMap<Prop, number>();

    get isOpen(): boolean {
        return this.props.world.time <= this.closesAt;
    }

    open(seconds: number): void {
        this.closesAt = this.props.world.time + seconds;
        this.quietUntil = new WeakMap();
        this.props.senders.add(this);
    }

    /** Starts listening. A prop on the same entity may make its collider late, and may replace it. */
    override beforeStep(): void {
        const { entity, props } = this, { collision, rigidbody } = entity;
        props.senders.delete(this);
        this.stopListening();
        this.listeners = [
            collision?.on('contact', this.onContact, this),
            props.app.systems.collision?.on('add', (added: Entity) => added === entity && props.senders.add(this))
        ];
        this.avoidDebris();
        if ((!collision || !rigidbody) && !props.all.has(entity)) {
            this.owner.report('its entity needs a collision and a rigidbody component.');
        }
    }

    override stop(): void {
        super.stop();
        this.stopListening();
        this.closesAt = -Infinity;
    }

    private stopListening(): void {
        for (const listener of this.listeners.splice(0)) listener?.off();
    }

    private onContact({ other, contacts }: ContactResult): void {
        if (!this.isOpen) this.stop();
        // Neither debris nor any other instance has a rigid body component.
        if (!this.isOpen || !other.rigidbody?.enabled || contacts.length === 0) return;
        const { props, entity } = this, [{ point, normal }] = contacts;
        const relative = this.velocityOf(entity, point).sub(this.velocityOf(other, point));
        const speed = Math.abs(relative.dot(normal));
        if (speed < 0.01) return;

        const { config } = this.owner, { type, mass } = entity.rigidbody!;
        // Bullet solves nothing between a kinematic body and a static one.
        const impulse = type === 'dynamic' ? contacts.reduce((sum, each) => sum + each.impulse, 0) : speed * mass;
        const amount = (config.measure === 'speed' ? speed : impulse) * config.damagePerUnit;
        if (speed < config.minSpeed || amount === 0) return;

        // After the step: the engine goes on to use both entities, which a listener may destroy.
        const impact = { amount, point: point.clone(), before: this.velocityOf(entity), relative };
        const target = props.find(other), self = config.damageSelf ? props.find(entity) : null;
        if (this.claim(target, config) && !this.isOwn(target.entity, config)) {
            props.outsideStep(() => this.hit(target, config, impact));
        }
        if (this.claim(self, config)) {
            props.outsideStep(() => self.isStanding && this.strike(self, config, { amount, point: impact.point }));
        }
    }

    private claim(prop: Prop | null, { interval }: CollisionConfig): prop is Prop {
        const { time } = this.props.world;
        if (!prop?.isStanding || time < (this.quietUntil.get(prop) ?? 0)) return false;
        this.quietUntil.set(prop, time + Math.max(interval, 1e-6));
        return true;
    }

    /**
     * A simulated prop has had its push. A static one has stopped the sender as a wall would, even if it now
     * breaks.
     */
    private hit(target: Prop, config: CollisionConfig, { amount, point, before, relative }: Impact): void {
        if (!target.isStanding) return;
        const body = this.entity.rigidbody, isWall = !target.body.dynamic, isDynamic = body?.type === 'dynamic';
        const impulse = relative.clone().mulScalar(isWall && isDynamic ? body.mass * (1 - config.carryThrough) : 0);
        const push = isWall && !isDynamic ? relative : undefined;
        const { destroyed } = this.strike(target, config, { amount, point, impulse, push, hasPushed: true });
        if (destroyed && isWall && isDynamic && this.entity.rigidbody === body) {
            body.linearVelocity = before.lerp(body.linearVelocity, before, config.carryThrough);
        }
    }

    /** At a point of it, as it was before the step: by now the collision has changed it. */
    private velocityOf(entity: Entity, point?: Vec3): Vec3 {
        const mover = this.props.world.colliders?.movers.find(each => each.entity === entity), out = new Vec3();
        if (mover && point) cross(out, mover.spin, subtract(out, point, mover.solid.position));
        return mover ? out.add(mover.velocity as Vec3) : out;
    }
}
