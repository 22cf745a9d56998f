import type { ContactResult, Entity, EventHandle } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { ZERO, copy } from '../core/vector';
import type { Prop } from './prop';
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

/** Turns the contacts of a rigid body into damage, while its window is open. */
export class Collisions extends Sender<CollisionConfig> {
    private listener: EventHandle | null = null;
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

    /** Listens only from now: a prop on the same entity may have yet to make its components when the window opens. */
    override beforeStep(): void {
        const { collision, rigidbody } = this.entity;
        this.props.senders.delete(this);
        this.listener?.off();
        this.listener = collision?.on('contact', this.onContact, this) ?? null;
        if (!collision || !rigidbody) this.owner.report('its entity needs a collision and a rigidbody component.');
    }

    override stop(): void {
        super.stop();
        this.listener?.off();
        this.listener = null;
        this.closesAt = -Infinity;
    }

    private onContact({ other, contacts }: ContactResult): void {
        if (!this.isOpen) this.stop();
        // Neither debris nor any other instance has a rigid body component.
        if (!this.listener || !other.rigidbody?.enabled || contacts.length === 0) return;
        const { props, entity } = this;
        const own = this.velocityOf(entity);
        const relative = own.clone().sub(this.velocityOf(other));
        const { point, normal } = contacts[0], speed = Math.abs(relative.dot(normal));
        if (speed < 0.01) return;

        const { config } = this.owner, body = entity.rigidbody!, isDynamic = body.type === 'dynamic';
        // Bullet solves nothing between a kinematic body and a static one.
        const impulse = isDynamic ? contacts.reduce((sum, each) => sum + each.impulse, 0) : speed * body.mass;
        const amount = (config.measure === 'speed' ? speed : impulse) * config.damagePerUnit;
        if (speed < config.minSpeed || amount === 0) return;

        const target = props.find(other), self = config.damageSelf ? props.find(entity) : null, where = point.clone();
        if (this.claim(target, config) && !this.isOwn(target.entity, config)) {
            // A static prop stops the sender as a wall would, even in the step in which it breaks.
            const isWall = !target.body.dynamic;
            const given = isWall && isDynamic ? body.mass * (1 - config.carryThrough) : 0;
            const push = isWall && !isDynamic ? relative : undefined;
            const blow = { amount, point: where, impulse: relative.clone().mulScalar(given), push, hasPushed: true };
            if (this.strike(target, config, blow).destroyed && isWall) this.carryOn(own, config);
        }
        if (this.claim(self, config)) this.strike(self, config, { amount, point: where, hasPushed: true });
    }

    private claim(prop: Prop | null, { interval }: CollisionConfig): prop is Prop {
        const { time } = this.props.world;
        if (!prop?.isStanding || time < (this.quietUntil.get(prop) ?? 0)) return false;
        this.quietUntil.set(prop, time + Math.max(interval, 1e-6));
        return true;
    }

    private carryOn(before: Vec3, { carryThrough }: CollisionConfig): void {
        this.props.outsideStep(() => {
            const body = this.entity.rigidbody;
            if (body?.type === 'dynamic') body.linearVelocity = before.lerp(body.linearVelocity, before, carryThrough);
        });
    }

    /** As it was before the step: by now the collision has changed it. */
    private velocityOf(entity: Entity): Vec3 {
        const mover = this.props.world.surroundings?.movers.find(each => each.entity === entity);
        return copy(new Vec3(), mover?.velocity ?? ZERO);
    }
}
