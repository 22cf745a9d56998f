import type { ContactResult, Entity, EventHandle } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { addScaled, length, vector } from '../../core/vector';
import { castAtSolids } from '../../engine/solid-ray';
import { sweep } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import type { Prop } from '../hosts/entity/prop';
import type { SenderConfig } from './sender';
import { Sender } from './sender';

export interface ProjectileConfig extends SenderConfig {
    launchOnStart: boolean;
    damage: number;
    impulse: number;
    speed: number;
    gravityScale: number;
    radius: number;
    lifetime: number;
    afterHit: 'destroy' | 'disable' | 'stop';
}

interface Obstacle {
    readonly entity: Entity;
    readonly point: Vec3;
    readonly fraction: number;
}

/** Metres. A ray of Bullet's stops short of a surface, and the next would start too near to see it, so rays overlap. */
const RUN_UP = 0.05;

const ball = new Solid();
const normal = vector();

/** Tests the whole of the way that an entity has come in each frame, so that no speed takes it through anything. */
export class Projectile extends Sender<ProjectileConfig> {
    private config!: ProjectileConfig;
    /** Null until it sets off: a game places and aims a projectile after making it. */
    private last: Vec3 | null = null;
    /** Null if physics or the game moves it. */
    private velocity: Vec3 | null = null;
    private age = 0;
    private hasFlown = false;
    private listener: EventHandle | null = null;
    /** What its rigid body ran into in this frame. */
    private touched: Obstacle | null = null;

    get isFlying(): boolean {
        return this.props.senders.has(this);
    }

    /** Launches it before the next step, from wherever it then is. */
    arm(): void {
        this.stop();
        this.config = this.owner.config;
        this.props.senders.add(this);
    }

    launch(velocity?: Vec3): void {
        this.arm();
        const { entity, config: { speed } } = this, body = entity.rigidbody;
        const start = velocity?.clone() ?? (speed > 0 ? entity.forward.clone().mulScalar(speed) : null);
        this.last = entity.getPosition().clone();
        if (body?.type !== 'dynamic') {
            this.velocity = start;
            return;
        }
        this.props.outsideStep(() => this.avoidDebris());
        // One that the game has already set moving keeps its own velocity.
        if (start && (velocity || body.linearVelocity.lengthSq() === 0)) {
            this.props.outsideStep(() => (body.linearVelocity = start));
        }
        this.listener = entity.collision?.on('collisionstart', this.onContact, this) ?? null;
    }

    override stop(): void {
        super.stop();
        this.listener?.off();
        this.listener = this.last = this.velocity = this.touched = null;
        this.age = 0;
        this.hasFlown = false;
    }

    override beforeStep(): void {
        if (!this.last) this.launch();
    }

    override tick(dt: number): void {
        this.beforeStep();
        const { entity, config, velocity, props: { world: { gravity } } } = this;
        const from = this.last!, to = entity.getPosition().clone();
        if (velocity) {
            addScaled(to, to.addScaled(velocity, dt), gravity, config.gravityScale * dt * dt / 2);
            addScaled(velocity, velocity, gravity, config.gravityScale * dt);
        }
        // A body may have gone through one thing before it bounced off another.
        const path = new Vec3().sub2(this.touched?.point ?? to, from);
        const obstacle = this.firstObstacle(from, path) ?? this.touched;
        if (velocity) entity.setPosition(this.last = path.clone().mulScalar(obstacle?.fraction ?? 1).add(from));
        else this.last = to;
        this.hasFlown ||= path.lengthSq() > 0;
        if (obstacle) this.land(obstacle, path);
        else if (config.lifetime > 0 && (this.age += dt) >= config.lifetime) this.finish();
    }

    private onContact({ other, contacts }: ContactResult): void {
        if (this.touched || !other.rigidbody?.enabled || !this.blocks(other)) return;
        this.touched = { entity: other, point: contacts[0].point.clone(), fraction: 1 };
    }

    private blocks(entity: Entity): boolean {
        const { props } = this;
        return !this.isOwn(entity, this.config) && props.find(entity)?.health.state !== 'destroyed';
    }

    /** Colliders are met by its centre. Props are also met by its radius, which is what makes aiming forgiving. */
    private firstObstacle(from: Vec3, path: Vec3): Obstacle | null {
        const { props, config: { radius } } = this, distance = length(path);
        if (distance === 0) return null;
        props.catchUp();
        let first = this.firstCollider(from, path);
        ball.setSphere(from, radius);
        for (const prop of props.index.near(from.clone().addScaled(path, 0.5), distance / 2 + radius)) {
            if (!this.blocks(prop.entity) || props.find(first?.entity) === prop) continue;
            const fraction = this.meetBox(prop, from, path);
            if (fraction > Math.min((first?.fraction ?? 1) + RUN_UP / distance, 1)) continue;
            const point = prop.nearestPoint(from.clone().addScaled(path, fraction));
            first = { entity: prop.entity, point, fraction };
        }
        return first;
    }

    private firstCollider(from: Vec3, path: Vec3): Obstacle | null {
        const { app, world: { colliders, pools } } = this.props, back = this.hasFlown ? RUN_UP / length(path) : 0;
        if (!colliders) return null;
        const start = from.clone().addScaled(path, -back), end = from.clone().add(path);
        const hit = castAtSolids(app, start, end, ({ entity }) =>
            this.blocks(entity) && !pools.some(pool => pool.host === entity));
        if (!hit) return null;
        return { entity: hit.entity, point: hit.point, fraction: Math.max(hit.hitFraction * (1 + back) - back, 0) };
    }

    /** Infinity if it misses the prop's box, or if the prop's collider is the better judge. */
    private meetBox(prop: Prop, from: Vec3, path: Vec3): number {
        const collider = this.props.world.colliders && prop.entities.find(each => each.rigidbody)?.collision;
        if (!collider || this.config.radius > 0) return sweep(ball, path, prop.box, normal);
        // No ray finds a convex collider from inside or from right beside it, where a muzzle may well be.
        const isHollow = collider.type === 'compound' || (collider.type === 'mesh' && !collider.convexHull);
        const gap = this.hasFlown || isHollow ? Infinity : prop.nearestPoint(from).distance(from);
        return gap < 1e-4 ? 0 : gap < RUN_UP ? sweep(ball, path, prop.box, normal) : Infinity;
    }

    private land({ entity, point }: Obstacle, direction: Vec3): void {
        const { config } = this, prop = this.props.find(entity);
        this.stop();
        if (prop?.isStanding) {
            this.strike(prop, config, {
                amount: config.damage,
                point,
                impulse: direction.normalize().mulScalar(config.impulse)
            });
        } else {
            this.announce(entity, point, null);
        }
        // A listener may have launched it again, as a ricochet.
        if (!this.isFlying) this.finish();
    }

    private finish(): void {
        const { entity, config: { afterHit } } = this;
        this.stop();
        if (afterHit === 'destroy' && entity.script) entity.destroy();
        else if (afterHit === 'disable') entity.enabled = false;
    }
}
