import type { AppBase, CollisionComponent, Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { ONE, copy, vector } from '../../../core/vector';
import { ColliderMesh, giveMesh, scalesColliderMeshes } from '../../../engine/collider-mesh';
import { ShapeKind, along, radiusAbout, scaledHalfExtents, volumeOf } from '../../../geometry/shape';
import type { PropPlacement } from '../../assets/baked-transform';
import type { PropModel } from '../../assets/prop-model';

/** A static prop that fills less of its hull than this may have an opening, and collides with its triangles. */
const SOLID_FILL = 0.9;
const PRIMITIVES = ['box', 'sphere', 'capsule', 'cylinder'] as const;

/** Gives an entity the collision component that suits its model. A convex one is about the centre of mass. */
export function addFittedCollider(
    app: AppBase, entity: Entity, model: PropModel, place: PropPlacement, simulated: boolean
): void {
    const { shape, volume } = model.solid, convexHull = simulated || volume > volumeOf(shape, ONE) * SOLID_FILL;
    const toEntity = entity.getRotation().clone().invert().mul(place.rotation);
    const linearOffset = convexHull
        ? toEntity.transformVector(copy(new Vec3(), shape.center).mul(place.scale))
        : Vec3.ZERO;
    if (convexHull && shape.kind !== ShapeKind.Hull) {
        const half = scaledHalfExtents(vector(), shape, place.scale), { axis } = shape;
        const size = {
            halfExtents: copy(new Vec3(), half),
            radius: radiusAbout(half, axis),
            height: along(half, axis) * 2
        };
        const type = PRIMITIVES[shape.kind as number];
        entity.addComponent('collision', { type, axis, ...size, linearOffset, angularOffset: toEntity });
        return;
    }
    const key = convexHull || scalesColliderMeshes(app) ? `${convexHull}` : sizeOf(place);
    const collision = entity.addComponent('collision', { type: 'mesh', convexHull, linearOffset });
    giveMesh(collision as CollisionComponent, model.colliderMeshes.lease(key, () =>
        new ColliderMesh(app, model.makeColliderMesh(app.graphicsDevice, convexHull, place.bake.clone().invert()))));
}

/** The same for scales that are too close to need colliders of their own. */
export function sizeOf({ scale }: PropPlacement): string {
    return scale.toArray().map(factor => factor.toPrecision(4)).join();
}
