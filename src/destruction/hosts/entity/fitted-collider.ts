import type { AppBase, CollisionComponent, Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { ONE, copy, vector } from '../../../core/vector';
import { ColliderMesh, giveMesh, scalesColliderMeshes } from '../../../engine/collider-mesh';
import type { Shape } from '../../../geometry/shape';
import { ShapeKind, along, radiusAbout, scaledHalfExtents, volumeOf } from '../../../geometry/shape';
import type { BakedTransform } from '../../assets/baked-transform';
import type { IntactModel } from '../../assets/intact-model';

/** A static prop that fills less of its hull than this may have an opening, so it collides with its triangles. */
const MIN_CONVEX_FILL = 0.9;
/** The engine's collider types, by `ShapeKind`. */
const PRIMITIVE_TYPES = ['box', 'sphere', 'capsule', 'cylinder'] as const;

/** Gives an entity the collision component that suits its model. A convex one is centred on the centre of mass. */
export function addFittedCollider(
    app: AppBase, entity: Entity, model: IntactModel, transform: BakedTransform, isSimulated: boolean
): void {
    const { shape, volume } = model.solid;
    const isConvex = isSimulated || volume > volumeOf(shape, ONE) * MIN_CONVEX_FILL;
    const angularOffset = entity.getRotation().clone().invert().mul(transform.rotation);
    const scaledCenter = copy(new Vec3(), shape.center).mul(transform.scale);
    const linearOffset = isConvex ? angularOffset.transformVector(scaledCenter) : Vec3.ZERO;
    if (isConvex && shape.kind !== ShapeKind.Hull) {
        entity.addComponent('collision', { ...primitiveData(shape, transform), linearOffset, angularOffset });
        return;
    }

    // Copies share a collider mesh, unless this Ammo build cannot scale one: then each scale needs its own.
    const key = isConvex || scalesColliderMeshes(app) ? `${isConvex}` : scaleKeyOf(transform);
    const collision = entity.addComponent('collision', { type: 'mesh', convexHull: isConvex, linearOffset });
    const lease = model.colliderMeshes.lease(key, () => {
        const unbake = transform.bake.clone().invert();
        return new ColliderMesh(app, model.createColliderMesh(app.graphicsDevice, isConvex, unbake));
    });
    giveMesh(collision as CollisionComponent, lease);
}

/** A key that is the same for scales which are too close to need colliders of their own. */
export function scaleKeyOf({ scale }: BakedTransform): string {
    return scale.toArray().map(factor => factor.toPrecision(4)).join();
}

/** The properties of a collision component for a box, sphere, capsule or cylinder. */
function primitiveData(shape: Shape, { scale }: BakedTransform): object {
    const { axis } = shape;
    const half = scaledHalfExtents(vector(), shape, scale);
    return {
        type: PRIMITIVE_TYPES[shape.kind as number],
        axis,
        halfExtents: copy(new Vec3(), half),
        radius: radiusAbout(half, axis),
        height: along(half, axis) * 2
    };
}
