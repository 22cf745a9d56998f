import type { AppBase, CollisionComponent, Entity, GraphicsDevice, Mat4 } from 'playcanvas';
import { Mesh, Vec3 } from 'playcanvas';
import type { Lease } from '../../../core/ref-cache';
import { ONE, copy, load, vector } from '../../../core/vector';
import { ColliderMesh, giveMesh, onColliderFreed, scalesColliderMeshes } from '../../../engine/collider-mesh';
import type { PhysicsHeap } from '../../../engine/physics-heap';
import { BODY_BYTES, HeapUse, STACKED_BYTES, TREE_BYTES, convexBytes, meshBytes } from '../../../engine/physics-heap';
import type { TriangleSoup } from '../../../geometry/fit-shape';
import type { MeshLevel } from '../../../geometry/mesh-levels';
import type { Shape } from '../../../geometry/shape';
import { ShapeKind, along, radiusAbout, scaledHalfExtents, volumeOf } from '../../../geometry/shape';
import type { BakedTransform } from '../../assets/baked-transform';
import type { IntactModel } from '../../assets/intact-model';

/** A static prop that fills less of its hull than this may have an opening, so it collides with its triangles. */
const MIN_CONVEX_FILL = 0.9;
/** The engine's collider types, by `ShapeKind`. */
const PRIMITIVE_TYPES = ['box', 'sphere', 'capsule', 'cylinder'] as const;
/** Bytes of Ammo's heap for a prop's body, with its motion state and its pair with the ground. */
const PROP_BYTES = BODY_BYTES + 500;
/** A mesh's coarsest level may take this many times the allowance, since a hull would close its openings. */
const LAST_RESORT = 16;

/** What a collider is fitted to. */
export interface ColliderFit {
    readonly app: AppBase;
    readonly heap: PhysicsHeap;
    readonly model: IntactModel;
    readonly transform: BakedTransform;
}

/**
 * Gives an entity the collision component that suits its model. Returns false if Ammo's heap is too full for that,
 * and then the entity has a convex one, or none.
 */
export function addFittedCollider(entity: Entity, fit: ColliderFit, isSimulated: boolean): boolean {
    const { shape, volume } = fit.model.solid;
    const isConvex = isSimulated || volume > volumeOf(shape, ONE) * MIN_CONVEX_FILL;
    if (!isConvex && addTriangles(entity, fit)) return true;
    const isRight = addConvex(entity, fit, isSimulated ? STACKED_BYTES : 0) && isConvex;
    if (!isRight) fit.heap.reportFull();
    return isRight;
}

/** Centred on the centre of mass. @param spare - Bytes to keep free for its contacts. */
function addConvex(entity: Entity, fit: ColliderFit, spare: number): boolean {
    const { heap, transform, model: { solid: { shape } } } = fit;
    const bytes = PROP_BYTES + convexBytes(shape.points.length / 3);
    if (!heap.makeRoom(bytes + spare)) return false;
    const angularOffset = entity.getRotation().clone().invert().mul(transform.rotation);
    const linearOffset = angularOffset.transformVector(copy(new Vec3(), shape.center).mul(transform.scale));
    if (shape.kind === ShapeKind.Hull) {
        const collision = addCollision(entity, { type: 'mesh', convexHull: true, linearOffset }, heap, bytes);
        giveMesh(collision, leaseMesh(fit, 'hull', { positions: shape.points, indices: shape.triangles }, 0));
    } else {
        addCollision(entity, { ...primitiveData(shape, transform), linearOffset, angularOffset }, heap, bytes);
    }
    heap.keepFree(spare);
    onColliderFreed(entity.collision!, () => heap.keepFree(-spare));
    return true;
}

/** The model's triangles, simplified as far as nobody would notice, and further if the heap is short. */
function addTriangles(entity: Entity, fit: ColliderFit): boolean {
    const { app, heap, model, transform } = fit, allowance = heap.meshAllowance;
    // Copies share a mesh and its tree, unless this Ammo build cannot scale one. Then each scale needs its own mesh,
    // and the engine builds a tree for each copy.
    const canScale = scalesColliderMeshes(app), scaleKey = canScale ? '' : scaleKeyOf(transform);
    const keyOf = ({ key }: MeshLevel): string => `${key} ${scaleKey}`;
    const ownBytes = ({ indices }: MeshLevel): number => (canScale ? 0 : indices.length / 3 * TREE_BYTES);
    const costOf = (level: MeshLevel): number => (model.colliderMeshes.has(keyOf(level)) ? ownBytes : meshBytes)(level);

    const level = model.levels.choose(transform.scale, each => costOf(each) <= allowance);
    if (costOf(level) > allowance * LAST_RESORT || !heap.makeRoom(PROP_BYTES + costOf(level))) return false;
    const collision = addCollision(entity, { type: 'mesh' }, heap, PROP_BYTES + ownBytes(level));
    giveMesh(collision, leaseMesh(fit, keyOf(level), level, meshBytes(level) - ownBytes(level)));
    return true;
}

function addCollision(entity: Entity, data: object, heap: PhysicsHeap, bytes: number): CollisionComponent {
    const collision = entity.addComponent('collision', data) as CollisionComponent;
    heap.charge(HeapUse.PropColliders, bytes);
    onColliderFreed(collision, () => heap.charge(HeapUse.PropColliders, -bytes));
    return collision;
}

function leaseMesh(fit: ColliderFit, key: string, soup: TriangleSoup, bytes: number): Lease<ColliderMesh> {
    const { app, heap, model, transform } = fit;
    return model.colliderMeshes.lease(key, () =>
        new ColliderMesh(app, createMesh(app.graphicsDevice, soup, transform.bake.clone().invert()), heap, bytes));
}

/** @param unbake - From the model's baked space to the entity's. */
function createMesh(device: GraphicsDevice, { positions, indices }: TriangleSoup, unbake: Mat4): Mesh {
    const transformed = new Float32Array(positions.length);
    const point = new Vec3();
    for (let i = 0; i < transformed.length; i += 3) {
        load(point, positions, i);
        unbake.transformPoint(point, point).toArray(transformed, i);
    }
    const mesh = new Mesh(device);
    mesh.setPositions(transformed);
    mesh.setIndices(indices);
    mesh.update();
    return mesh;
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
