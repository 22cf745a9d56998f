import { BODYSTATE_ISLAND_SLEEPING, Color, Quat, Script, Vec3 } from 'playcanvas';
import { meshOf, partOf, release } from '../geometry.mjs';
import { InstancedPhysicsSubsystem } from '../instanced-physics.mjs';
import { makeBatch } from '../spawning.mjs';
import { Bodies, makeDrawn } from './bodies.mjs';

/** Toward the faces, edges and corners of a cube. */
const DIRECTIONS = Array.from({ length: 27 }, (_, i) => new Vec3(i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)))
    .map(corner => corner.subScalar(1)).filter(direction => direction.length() > 0);

/** Stands in for this entity's actor, with an entity, a collider and a rigid body for each instance. */
export class EntityDebris extends Script {
    static scriptName = 'entityDebris';

    get count() {
        return this.bodies.entities.length;
    }

    initialize() {
        const { render, script } = this.entity;
        this.actor = script.instancedPhysicsActor;
        this.parts = render.meshInstances;
        this.bodies = new Bodies(this);
        if (render.type !== 'box') {
            this.hull = meshOf(this.app.graphicsDevice, hullOf(this.parts));
            this.once('destroy', () => release(this.hull));
        }
    }

    /** Takes over what the actor builds by itself, such as a grid. */
    update() {
        if (this.actor.instanceCount === 0) return;
        const { instances } = InstancedPhysicsSubsystem.get(this.app), ids = this.actor.getHandles();
        const batch = makeBatch(ids.length, i => ({ positions: instances.getPosition(ids[i]).toArray() }));
        this.actor.clear();
        this.spawnBatch(batch);
    }

    spawnBatch({ positions, rotations, scales, linearVelocities, angularVelocities, colors, stored }) {
        const { density, friction, restitution, angularDamping } = this.actor;
        for (let i = 0; i < positions.length / 3; i++) {
            const vector = array => new Vec3().fromArray(array, i * 3), entity = makeDrawn('Debris', this.parts);
            const scale = this.entity.getLocalScale().clone().mul(scales ? vector(scales) : Vec3.ONE);
            entity.setLocalScale(scale);
            entity.setPosition(vector(positions));
            if (rotations) entity.setRotation(new Quat().fromArray(rotations, i * 4));
            if (colors) tint(entity, new Color().fromArray(colors, i * 4));

            const mass = scale.x * scale.y * scale.z * density, collider = this.colliderOf(scale);
            const body = this.bodies.add(entity, collider, { mass, friction, restitution, angularDamping });
            if (linearVelocities) body.linearVelocity = vector(linearVelocities);
            if (angularVelocities) body.angularVelocity = vector(angularVelocities);
            // Asleep is as near to stored as a rigid body gets.
            if (stored) body.body.setActivationState(BODYSTATE_ISLAND_SLEEPING);
        }
    }

    colliderOf(scale) {
        return this.hull
            ? { type: 'mesh', convexHull: true, render: { meshes: [this.hull] } }
            : { type: 'box', halfExtents: scale.clone().mulScalar(0.5) };
    }
}

function tint({ render }, { r, g, b }) {
    for (const meshInstance of render.meshInstances) {
        const { diffuse } = meshInstance.material, color = new Color(diffuse.r * r, diffuse.g * g, diffuse.b * b);
        meshInstance.setParameter('material_diffuse', color.linear().toArray([], 0, false));
    }
}

/** A model's outermost points, which are about as many as the plugin gives a hull. */
function hullOf(parts) {
    const points = parts.map(({ mesh }) => partOf(mesh).positions).flatMap(positions =>
        Array.from({ length: positions.length / 3 }, (_, i) => new Vec3().fromArray(positions, i * 3)));
    const corners = new Set(DIRECTIONS.map(direction =>
        points.reduce((best, point) => (point.dot(direction) > best.dot(direction) + 1e-6 ? point : best))));
    const indices = [...corners].flatMap((_, i) => [i, i, i]);
    return { positions: [...corners].flatMap(corner => corner.toArray()), indices };
}
