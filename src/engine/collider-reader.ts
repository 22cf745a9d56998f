// Reads a collision component as plain numbers and triangles, for physics workers and for flocks. It needs no Ammo.
// Flocks read sizes and poses on every step, so those functions allocate nothing.
import type { CollisionComponent, Mesh, MeshInstance, Quat, Vec3 } from 'playcanvas';
import { BoundingBox, Mat4 } from 'playcanvas';
import type { Vector } from '../core/vector';
import { copy, load, save, vector } from '../core/vector';
import type { TriangleSoup } from '../geometry/fit-shape';
import { joinSoups } from '../geometry/fit-shape';
import { ShapeKind } from '../geometry/shape';
import { readTriangles } from './meshes';

/** The sizes of a collision component that is neither a mesh nor a compound. Those left out have its defaults. */
export interface PrimitiveSizes {
    readonly type: string;
    readonly radius?: number;
    readonly height?: number;
    readonly axis?: number;
    readonly halfExtents?: Vector;
}

/** A box, a sphere, a capsule, a cylinder or a cone, around the origin. */
export class ColliderPrimitive {
    /** 0, 1 or 2, for X, Y or Z. A box's is 1. */
    axis = 1;
    /** Across the axis, and along it from the centre to either end. They mean nothing for a box. */
    radius = 0.5;
    halfHeight = 0.5;
    /** Of the box around the primitive. */
    readonly halfExtents = vector();
}

/** What a mesh collider is made from: a render's meshes, or a model's mesh instances. */
export type MeshList = readonly (Mesh | MeshInstance | null)[];

/** The types of collision component that are one of geometry's primitives. A cone is not. */
export const SHAPE_KINDS: Partial<Record<string, ShapeKind>> = {
    box: ShapeKind.Box, sphere: ShapeKind.Sphere, capsule: ShapeKind.Capsule, cylinder: ShapeKind.Cylinder
};

const DEFAULT_HALF_EXTENTS = vector(0.5, 0.5, 0.5);

const partBox = new BoundingBox();

export function readPrimitive(out: ColliderPrimitive, sizes: PrimitiveSizes): ColliderPrimitive {
    const { type, radius = 0.5, height = 2, axis = 1, halfExtents = DEFAULT_HALF_EXTENTS } = sizes;
    if (type === 'box') {
        out.axis = 1;
        copy(out.halfExtents, halfExtents);
        return out;
    }
    out.axis = axis;
    out.radius = radius;
    out.halfHeight = type === 'sphere' ? radius : height / 2;
    out.halfExtents.x = axis === 0 ? out.halfHeight : radius;
    out.halfExtents.y = axis === 1 ? out.halfHeight : radius;
    out.halfExtents.z = axis === 2 ? out.halfHeight : radius;
    return out;
}

/** In world space, with the collider's offsets. */
export function readColliderPose(collider: CollisionComponent, position: Vec3, rotation: Quat): void {
    const { entity, linearOffset, angularOffset } = collider;
    entity.getRotation().transformVector(linearOffset, position);
    position.add(entity.getPosition());
    rotation.mul2(entity.getRotation(), angularOffset);
}

/** The engine scales a mesh collider with its entity, and puts any mirroring on X. It scales no other kind. */
export function readColliderScale({ entity }: CollisionComponent, out: Vec3): Vec3 {
    const matrix = entity.getWorldTransform();
    matrix.getScale(out);
    out.x *= matrix.scaleSign;
    return out;
}

/** Null until the meshes have loaded. The engine loads them with or without Ammo. */
export function meshesOf({ render, model }: CollisionComponent): MeshList | null {
    return (render as { meshes: Mesh[] | null } | null)?.meshes ?? model?.meshInstances ?? null;
}

/** The box around the meshes of a collider that has a scale of 1. */
export function readMeshesBox(meshes: MeshList, out: BoundingBox): BoundingBox {
    let count = 0;
    for (let i = 0; i < meshes.length; i++) {
        const each = meshes[i];
        if (!each) continue;
        if ('node' in each) partBox.setFromTransformedAabb(each.mesh!.aabb, each.node.getWorldTransform());
        else partBox.copy(each.aabb);
        if (count++ === 0) out.copy(partBox);
        else out.add(partBox);
    }
    return out;
}

/** Each mesh, with its matrix in the space of a collider that has the given scale. */
export function placeMeshes(meshes: MeshList, { x, y, z }: Vec3): { mesh: Mesh; matrix: Mat4 }[] {
    return meshes.filter(each => !!each).map((each) => {
        const matrix = new Mat4().setScale(x, y, z);
        if ('node' in each) return { mesh: each.mesh!, matrix: matrix.mul(each.node.getWorldTransform()) };
        return { mesh: each, matrix };
    });
}

/** In the collider's space, and facing outward even if mirrored. Throws if a mesh has no usable vertices. */
export function readColliderTriangles(meshes: MeshList, scale: Vec3): TriangleSoup {
    const point = scale.clone();
    return joinSoups(placeMeshes(meshes, scale).map(({ mesh, matrix }) => {
        const soup = readTriangles([mesh]);
        for (let at = 0; at < soup.positions.length; at += 3) {
            save(soup.positions, at, matrix.transformPoint(load(point, soup.positions, at), point));
        }
        if (matrix.scaleSign < 0) soup.indices.reverse();
        return soup;
    }));
}
