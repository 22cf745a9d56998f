import type { ContactResult, Entity, EventHandle } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Schema } from '../../core/schema';
import { checkBoolean, checkNonNegative, numberIn, oneOf } from '../../core/validate';
import { addScaled, copy, length, vector } from '../../core/vector';
import { hasSolidBody } from '../../engine/compound-bodies';
import { raycastGameBodies } from '../../engine/raycast';
import { Solid } from '../../geometry/solid';
import { isSolid } from '../breakables/breakable';
import { runOutsideStep } from '../breakables/deferred';
import { nearestPoint, sweepBreakable } from '../breakables/search';
import type { Prop } from '../hosts/entity/prop';
import { entitiesOf, findProp, isGone, propsAlong } from '../hosts/entity/prop';
import { instanceAt, nearestBreakableInstance, sweepBreakableInstances } from '../hosts/instances/search';
import type { SenderConfig, Target } from './sender';
import { SENDER_SCHEMA, Sender } from './sender';

/** @enum {string} */
export const AfterHit = { Destroy: 'destroy', Disable: 'disable', Stop: 'stop' } as const;
export type AfterHit = typeof AfterHit[keyof typeof AfterHit];

export interface ProjectileConfig extends SenderConfig {
    launchOnStart: boolean;
    damage: number;
    impulse: number;
    speed: number;
    gravityScale: number;
    radius: number;
    lifetime: number;
    afterHit: AfterHit;
}

export const PROJECTILE_SCHEMA: Schema = {
    ...SENDER_SCHEMA,
    launchOnStart: checkBoolean,
    damage: checkNonNegative,
    impulse: checkNonNegative,
    speed: numberIn(0, 1e6),
    gravityScale: numberIn(-100, 100),
    radius: numberIn(0, 1000),
    lifetime: checkNonNegative,
    afterHit: oneOf(Object.values(AfterHit))
};

interface ProjectileHit {
    readonly entity: Entity;
    readonly instance?: Target;
    readonly point: Vec3;
    /** How far along this frame's path the hit is, from 0 to 1. */
    readonly fraction: number;
}

/**
 * Metres by which each frame's ray overlaps the last. Bullet can miss a surface at the very end of a ray, and the
 * next ray would then start too near to see that surface.
 */
const RAY_OVERLAP = 0.05;
/** Metres. Unlike a ray, a sphere hits the instance that it starts in, as one does that has moved onto it. */
const LEAST_RADIUS = 1e-3;

const sphere = new Solid();
const normal = vector();

/** Tests the whole path that an entity has covered in each frame, so that no speed takes it through anything. */
export class Projectile extends Sender<ProjectileConfig> {
    /** The attributes as they were when the projectile was armed. */
    private config!: ProjectileConfig;
    /** Null between `arm` and `launch`. */
    private lastPosition: Vec3 | null = null;
    /** Null if physics or the game moves the entity, and not this class. */
    private velocity: Vec3 | null = null;
    /** Simulation seconds since the launch. */
    private age = 0;
    private hasMoved = false;
    private contactListener: EventHandle | null = null;
    /** What the entity's rigid body ran into in this frame. */
    private contact: ProjectileHit | null = null;

    get isFlying(): boolean {
        return this.registry.active.has(this);
    }

    /** Puts the launch off until the next step, since a game places and aims a projectile after making it. */
    arm(): void {
        this.stop();
        this.config = this.owner.config;
        this.registry.active.add(this);
    }

    launch(velocity?: Vec3): void {
        this.arm();
        const { entity, breakables, config: { speed } } = this;
        const body = entity.rigidbody;
        const launchVelocity = velocity?.clone() ?? (speed > 0 ? entity.forward.clone().mulScalar(speed) : null);
        this.lastPosition = entity.getPosition().clone();
        if (body?.type !== 'dynamic') {
            this.velocity = launchVelocity;
            return;
        }
        runOutsideStep(breakables, () => this.ignoreDebris());
        // The `speed` attribute does not override a velocity that the game has already given the body.
        if (launchVelocity && (velocity || body.linearVelocity.lengthSq() === 0)) {
            runOutsideStep(breakables, () => {
                body.linearVelocity = launchVelocity;
            });
        }
        this.contactListener = entity.collision?.on('collisionstart', this.onContact, this) ?? null;
    }

    override stop(): void {
        super.stop();
        this.contactListener?.off();
        this.contactListener = null;
        this.lastPosition = null;
        this.velocity = null;
        this.contact = null;
        this.age = 0;
        this.hasMoved = false;
    }

    override prepare(): void {
        if (!this.lastPosition) this.launch();
    }

    override update(dt: number): void {
        this.prepare();
        const { entity, config, velocity } = this;
        const from = this.lastPosition!;
        const to = entity.getPosition().clone();
        if (velocity) this.integrate(to, velocity, dt);

        // A body may have passed through one thing before it bounced off another, so the path to the bounce is tested.
        const path = new Vec3().sub2(this.contact?.point ?? to, from);
        const hit = this.firstHit(from, path) ?? this.contact;
        this.lastPosition = velocity ? path.clone().mulScalar(hit?.fraction ?? 1).add(from) : to;
        if (velocity) entity.setPosition(this.lastPosition);
        this.hasMoved ||= path.lengthSq() > 0;
        this.age += dt;

        if (hit) this.applyHit(hit, path);
        else if (config.lifetime > 0 && this.age >= config.lifetime) this.finish();
    }

    /** Advances a position and a velocity under gravity. */
    private integrate(position: Vec3, velocity: Vec3, dt: number): void {
        const { gravity } = this.breakables.world;
        const { gravityScale } = this.config;
        position.addScaled(velocity, dt);
        addScaled(position, position, gravity, gravityScale * dt * dt / 2);
        addScaled(velocity, velocity, gravity, gravityScale * dt);
    }

    private onContact({ other, contacts }: ContactResult): void {
        if (this.contact || !this.isBlockedBy(other)) return;
        const { point } = contacts[0], isSolidBody = hasSolidBody(other);
        const instance = isSolidBody ? undefined : nearestBreakableInstance(this.registry.pools, other, point);
        if (isSolidBody || instance) this.contact = { entity: other, instance, point: point.clone(), fraction: 1 };
    }

    private isBlockedBy(entity: Entity): boolean {
        return !this.isOwn(entity, this.config) && !isGone(findProp(this.props, entity));
    }

    /** Only the centre hits colliders. The radius also hits the boxes of props, which forgives poor aim. */
    private firstHit(from: Vec3, path: Vec3): ProjectileHit | null {
        const { props, config: { radius } } = this;
        const distance = length(path);
        if (distance === 0) return null;
        const nearby = propsAlong(props, from, path, radius);
        let first = this.firstColliderHit(from, path);
        sphere.setSphere(from, radius);
        for (const prop of nearby) {
            if (!this.isBlockedBy(prop.entity) || findProp(props, first?.entity) === prop) continue;
            const fraction = this.sweepAgainstBox(prop, from, path);
            const maxFraction = Math.min((first?.fraction ?? 1) + RAY_OVERLAP / distance, 1);
            if (fraction > maxFraction) continue;
            const point = nearestPoint(prop, from.clone().addScaled(path, fraction));
            first = { entity: prop.entity, point, fraction };
        }
        const onInstance = this.firstInstanceHit(from, path);
        return onInstance && onInstance.fraction < (first?.fraction ?? Infinity) ? onInstance : first;
    }

    private firstInstanceHit(from: Vec3, path: Vec3): ProjectileHit | null {
        const { pools } = this.registry, radius = Math.max(this.config.radius, LEAST_RADIUS);
        const hit = sweepBreakableInstances(pools, from, from.clone().add(path), radius);
        if (!hit) return null;
        const point = copy(new Vec3(), hit.point), instance = instanceAt(pools, hit.slot);
        return { entity: instance.kind.entity, instance, point, fraction: hit.fraction };
    }

    private firstColliderHit(from: Vec3, path: Vec3): ProjectileHit | null {
        const { app, world } = this.breakables;
        if (!world.colliders) return null;
        // As a fraction of the path. The first ray has no overlap, since it must not reach behind the muzzle.
        const overlap = this.hasMoved ? RAY_OVERLAP / length(path) : 0;
        const start = from.clone().addScaled(path, -overlap);
        const end = from.clone().add(path);
        const hit = raycastGameBodies(app, start, end, ({ entity }) =>
            this.isBlockedBy(entity) && !world.pools.some(pool => pool.entity === entity));
        if (!hit) return null;
        const fraction = Math.max(hit.hitFraction * (1 + overlap) - overlap, 0);
        return { entity: hit.entity, point: hit.point, fraction };
    }

    /**
     * The fraction of the path at which `sphere` meets a prop's box. Infinity if it misses, and also if the ray
     * against the prop's collider is the more exact test.
     */
    private sweepAgainstBox(prop: Prop, from: Vec3, path: Vec3): number {
        const hasPhysics = !!this.breakables.world.colliders;
        const collider = hasPhysics && entitiesOf(prop).find(each => each.rigidbody)?.collision;
        if (!collider || this.config.radius > 0) return sweepBreakable(sphere, path, prop, normal);

        // A ray misses a convex collider that it starts inside or right beside, as the first may from a muzzle.
        const isConcave = collider.type === 'compound' || (collider.type === 'mesh' && !collider.convexHull);
        if (this.hasMoved || isConcave) return Infinity;
        const gap = nearestPoint(prop, from).distance(from);
        if (gap < 1e-4) return 0;
        return gap < RAY_OVERLAP ? sweepBreakable(sphere, path, prop, normal) : Infinity;
    }

    private applyHit({ entity, instance, point }: ProjectileHit, path: Vec3): void {
        const { config } = this;
        const target = instance ?? findProp(this.props, entity);
        this.stop();
        if (target && isSolid(target)) {
            const impulse = path.normalize().mulScalar(config.impulse);
            this.damage(target, config, { amount: config.damage, point, impulse });
        } else {
            this.fireHit(entity, point, null);
        }
        // A listener may have launched the projectile again, as a ricochet.
        if (!this.isFlying) this.finish();
    }

    private finish(): void {
        const { entity, config: { afterHit } } = this;
        this.stop();
        if (afterHit === 'destroy' && entity.script) entity.destroy();
        else if (afterHit === 'disable') entity.enabled = false;
    }
}
