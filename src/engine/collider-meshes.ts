import type { CollisionComponent, Mesh, MeshInstance, Quat, Vec3 } from 'playcanvas';
import { Mat4 } from 'playcanvas';
import { load, save } from '../core/vector';
import type { TriangleSoup } from '../geometry/fit-shape';
import { readTriangles } from './meshes';

/** What a mesh collider is made from: a render's meshes, or a model's mesh instances. */
export type ColliderParts = readonly (Mesh | MeshInstance | null)[];

/** Null until they have loaded. The engine loads them with or without Ammo. */
export function partsOf({ render, model }: CollisionComponent): ColliderParts | null {
    return (render as { meshes: Mesh[] | null } | null)?.meshes ?? model?.meshInstances ?? null;
}

/** The engine scales a mesh collider with its entity, and puts any mirroring on X. It scales no other kind. */
export function readColliderScale({ entity }: CollisionComponent, out: Vec3): Vec3 {
    const matrix = entity.getWorldTransform();
    matrix.getScale(out).x *= matrix.scaleSign;
    return out;
}

export function readColliderPose(collider: CollisionComponent, position: Vec3, rotation: Quat): void {
    const { entity, linearOffset, angularOffset } = collider;
    entity.getRotation().transformVector(linearOffset, position).add(entity.getPosition());
    rotation.mul2(entity.getRotation(), angularOffset);
}

/** Each mesh, with its matrix in the collider's space. */
export function placeParts(parts: ColliderParts, { x, y, z }: Vec3): { mesh: Mesh; matrix: Mat4 }[] {
    return parts.filter(part => !!part).map((part) => {
        const matrix = new Mat4().setScale(x, y, z);
        if ('node' in part) return { mesh: part.mesh!, matrix: matrix.mul(part.node.getWorldTransform()) };
        return { mesh: part, matrix };
    });
}

/** In the collider's space, and facing outward even if mirrored. Throws if a mesh has no usable vertices. */
export function readColliderTriangles(parts: ColliderParts, scale: Vec3): TriangleSoup {
    const positions: number[] = [], indices: number[] = [], point = scale.clone();
    for (const { mesh, matrix: transform } of placeParts(parts, scale)) {
        const soup = readTriangles([mesh]), base = positions.length / 3;
        for (let at = 0; at < soup.positions.length; at += 3) {
            save(soup.positions, at, transform.transformPoint(load(point, soup.positions, at), point));
        }
        for (const value of soup.positions) positions.push(value);
        for (const index of transform.scaleSign < 0 ? soup.indices.reverse() : soup.indices) indices.push(base + index);
    }
    return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}
