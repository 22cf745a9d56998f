import type { AppBase, CollisionComponent, Entity, RigidBodyComponent } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import { ONE, copy, vector } from '../core/vector';
import { DEBRIS_GROUP } from '../destruction/profile';
import { Hidden } from '../engine/hidden';
import { ShapeKind, along, radiusAbout, scaledHalfExtents, volumeOf } from '../geometry/shape';
import type { PropConfig } from './config';
import type { PropPlacement } from './placement';
import type { PropModel } from './prop-model';

/** A static prop that fills less of its hull than this may have an opening, and collides with its triangles. */
const SOLID_FILL = 0.9;
const PRIMITIVES = ['box', 'sphere', 'capsule', 'cylinder'] as const;

/** A prop's collision and rigidbody components: its own, or fitting ones that are made for it. */
export class IntactBody {
    readonly hidden = new Hidden();
    private readonly made = { collision: false, rigidbody: false };
    /** What a collider that was made here was fitted to. */
    private fittedTo = '';
    /** Where a simulated prop started, and where it broke. */
    private readonly home = { position: new Vec3(), rotation: new Quat() };
    private brokenAt: Vec3 | null = null;

    constructor(private readonly app: AppBase, private readonly entity: Entity) {}

    /** Null unless the prop is simulated. */
    get dynamic(): RigidBodyComponent | null {
        const { rigidbody } = this.entity;
        return rigidbody?.type === 'dynamic' ? rigidbody : null;
    }

    /** The point of the world that the body turns about. */
    get center(): Vec3 {
        return (this.entity.collision?.getShapePosition() ?? this.entity.getPosition()).clone();
    }

    /** Not during a step. `parts` are the entities of the prop. */
    equip(config: PropConfig, model: PropModel, place: PropPlacement, parts: readonly Entity[]): void {
        const { entity, app: { systems } } = this, { physics, friction, restitution } = config;
        if (physics === 'none' || !systems.rigidbody || !systems.collision) return;
        const simulated = physics === 'simulated' || (physics === 'auto' && !!this.dynamic);
        if (!simulated && !entity.collision && parts.slice(1).some(part => part.rigidbody && part.collision)) return;
        const size = place.scale.x * place.scale.y * place.scale.z;
        const mass = (): number => config.mass || Math.max(config.density * model.solid.volume * Math.abs(size), 1e-3);

        // Before the collider, which would otherwise start as a trigger.
        if (!entity.rigidbody) {
            entity.addComponent('rigidbody', { friction, restitution });
            this.made.rigidbody = true;
        }
        const body = entity.rigidbody!;
        if (simulated && (this.made.rigidbody || config.mass > 0 || !this.dynamic)) body.mass = mass();
        if (simulated !== !!this.dynamic) body.type = simulated ? 'dynamic' : 'static';
        // Debris that pushed a prop, or broke its fall, would let the budgets change what damages it.
        if (simulated) body.mask &= ~DEBRIS_GROUP;
        if (!entity.collision || this.made.collision) this.fitCollider(model, place, simulated);
    }

    /** A game often places a prop just after making it, and knows nothing of a body that was made here. */
    settleIn(hasMoved: boolean): void {
        const { entity, made } = this;
        if (hasMoved && (made.collision || made.rigidbody)) entity.rigidbody?.teleport(entity.getPosition());
        this.noteHome();
    }

    /** Takes the entity's pose as the one that a reset returns to. */
    noteHome(): void {
        this.home.position.copy(this.entity.getLocalPosition());
        this.home.rotation.copy(this.entity.getLocalRotation());
    }

    noteBreak(): void {
        this.brokenAt = this.entity.getLocalPosition().clone();
    }

    /** Puts a simulated prop's entity back, unless the game has moved it since it broke. */
    goHome(): void {
        const { entity, home, brokenAt } = this;
        this.brokenAt = null;
        if (!this.dynamic || (brokenAt && brokenAt.distance(entity.getLocalPosition()) > 1e-4)) return;
        entity.setLocalPosition(home.position);
        entity.setLocalRotation(home.rotation);
    }

    /** Not during a step. */
    stopAt(position: Vec3, rotation: Quat): void {
        const { dynamic } = this;
        if (!dynamic) return;
        dynamic.teleport(position, rotation);
        dynamic.linearVelocity = dynamic.angularVelocity = Vec3.ZERO;
    }

    /** Leaves the entity as it was found. */
    remove(): void {
        this.hidden.restore();
        for (const type of ['rigidbody', 'collision'] as const) {
            if (this.made[type] && this.entity[type]) this.entity.removeComponent(type);
        }
    }

    private fitCollider(model: PropModel, place: PropPlacement, simulated: boolean): void {
        const { entity } = this, { volume } = model.solid;
        const size = place.scale.toArray().map(factor => factor.toPrecision(4));
        const fittedTo = `${size} ${simulated} ${volume}`;
        if (this.fittedTo === fittedTo && entity.collision) return;
        this.fittedTo = fittedTo;
        this.made.collision = true;
        // The engine would put the old body back into the world, with a shape that it has freed.
        const body = entity.rigidbody!, { enabled } = body, velocity = body.linearVelocity.clone();
        body.enabled = false;
        if (entity.collision) entity.removeComponent('collision');
        this.addCollider(model, place, simulated);
        Object.assign(body, { enabled, linearVelocity: velocity });
    }

    private addCollider(model: PropModel, place: PropPlacement, simulated: boolean): void {
        const { entity } = this, { shape, volume } = model.solid;
        const convex = simulated || volume > volumeOf(shape, ONE) * SOLID_FILL;
        const toEntity = entity.getRotation().clone().invert().mul(place.rotation);
        const linearOffset = convex
            ? toEntity.transformVector(copy(new Vec3(), shape.center).mul(place.scale))
            : undefined;
        if (convex && shape.kind !== ShapeKind.Hull) {
            const half = scaledHalfExtents(vector(), shape, place.scale), { axis } = shape;
            entity.addComponent('collision', {
                type: PRIMITIVES[shape.kind as number],
                halfExtents: copy(new Vec3(), half),
                axis,
                radius: radiusAbout(half, axis),
                height: along(half, axis) * 2,
                linearOffset,
                angularOffset: toEntity
            });
            return;
        }
        const mesh = model.colliderMesh(this.app.graphicsDevice, convex, place.bake.clone().invert());
        const data = { type: 'mesh', convexHull: convex, linearOffset: linearOffset ?? Vec3.ZERO } as const;
        (entity.addComponent('collision', data) as CollisionComponent).render = { meshes: [mesh] } as never;
    }
}
