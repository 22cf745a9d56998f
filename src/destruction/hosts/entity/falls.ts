import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { addScaled, dot, scale, vector } from '../../../core/vector';
import { damage } from '../../breakables/apply-damage';
import type { Props } from '../../breakables/props';
import type { Prop } from './prop';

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
    /** Those that are awake in this step, with their downward speeds. */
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
        const { movers } = this.props.world.colliders!;
        for (let i = 0; i < movers.length; i++) {
            const prop = this.armed.get(movers[i].entity as Entity)?.prop;
            if (prop?.body.dynamic) this.falling.set(prop, this.fallSpeedOf(prop));
        }
    }

    /** Each substep, so that the damage is the same at any frame rate. */
    afterSubstep(): void {
        if (this.falling.size === 0) return;
        const { time } = this.props.world;
        for (const [prop, before] of this.falling) {
            const speed = this.fallSpeedOf(prop), entry = this.armed.get(prop.entity)!;
            this.falling.set(prop, speed);
            const isHard = before > prop.config.fallDamage.minSpeed && speed < before * KEPT_IN_FLIGHT;
            if (!isHard || time < entry.safeUntil) continue;
            this.landed.set(prop, before);
            entry.safeUntil = time + RECOVERY;
        }
    }

    afterStep(): void {
        if (this.falling.size > 0) this.falling.clear();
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

    private fallSpeedOf({ body: { dynamic } }: Prop): number {
        return dynamic ? -dot(dynamic.linearVelocity, this.props.world.up) : 0;
    }
}
