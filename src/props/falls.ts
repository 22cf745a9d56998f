import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { addScaled, dot, scale, vector } from '../core/vector';
import { damage } from './dealing';
import type { Prop } from './prop';
import type { Props } from './props';

/** A step that leaves a falling prop less than this share of its speed was a landing. */
const KEPT_IN_FLIGHT = 0.8;
/** Seconds after a landing in which the rest of it, on a second corner, does not count again. */
const RECOVERY = 0.25;
/** How much of the speed that the ground took away the pieces keep, to scatter with. */
const CARRIED_ON = 0.5;

const down = vector();

/**
 * Fall damage. It looks only at armed props that Bullet has awake, and only across a step, where no script can
 * interfere.
 */
export class Falls {
    /** Each with the time until which it is recovering. */
    private readonly armed = new Map<Entity, { prop: Prop; safeUntil: number }>();
    /** Those that entered this step fast enough to be hurt, with their speeds. */
    private readonly falling = new Map<Prop, number>();
    private readonly landed = new Map<Prop, number>();

    constructor(private readonly props: Props) {}

    setArmed(prop: Prop, armed: boolean): void {
        if (armed === this.armed.has(prop.entity)) return;
        if (armed) this.armed.set(prop.entity, { prop, safeUntil: 0 });
        else this.armed.delete(prop.entity);
        this.falling.delete(prop);
        this.landed.delete(prop);
    }

    beforeStep(): void {
        if (this.armed.size === 0) return;
        const { surroundings, up, time } = this.props.world, { movers } = surroundings!;
        for (let i = 0; i < movers.length; i++) {
            const entry = movers[i].moving ? this.armed.get(movers[i].entity as Entity) : undefined;
            const body = entry && time >= entry.safeUntil ? entry.prop.body.dynamic : null;
            const speed = body ? -dot(body.linearVelocity, up) : 0;
            if (body && speed > entry!.prop.config.fallDamage.minSpeed) this.falling.set(entry!.prop, speed);
        }
    }

    afterStep(): void {
        if (this.falling.size === 0) return;
        const { up, time } = this.props.world;
        for (const [prop, speed] of this.falling) {
            const body = prop.body.dynamic;
            if (!body || -dot(body.linearVelocity, up) > speed * KEPT_IN_FLIGHT) continue;
            this.landed.set(prop, speed);
            this.armed.get(prop.entity)!.safeUntil = time + RECOVERY;
        }
        this.falling.clear();
    }

    /** Once the engine has moved the entities to where they landed. */
    dealDamage(): void {
        if (this.landed.size === 0) return;
        for (const [prop, speed] of this.landed) {
            this.landed.delete(prop);
            const { minSpeed, damagePerSpeed } = prop.config.fallDamage, { box } = prop;
            if (prop.follow()) this.props.refile(prop);
            scale(down, this.props.world.up, -1);
            damage(prop, {
                amount: Math.max(speed - minSpeed, 0) * damagePerSpeed,
                type: 'fall',
                point: addScaled(new Vec3(), box.position, down, box.extent(down)),
                push: addScaled(new Vec3(), Vec3.ZERO, down, speed * CARRIED_ON),
                hasPushed: true,
                leavesNoMark: true
            });
        }
    }
}
