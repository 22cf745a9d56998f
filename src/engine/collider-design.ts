import type { CollisionComponent, Entity, Mesh } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import { IDENTITY } from '../core/quaternion';
import { AXES, ONE, ZERO, addScaled, copy, vector } from '../core/vector';
import type { ColliderDescription, ColliderPart } from '../geometry/collider-description';
import { fitShape } from '../geometry/fit-shape';
import type { Shape } from '../geometry/shape';
import { ShapeKind, primitiveShape } from '../geometry/shape';
import { describeCollider } from './collider-facts';
import { meshesOf, placeMeshes, readColliderScale } from './collider-reader';
import { enabledChildren } from './entities';
import { readTriangles } from './meshes';
import { Transform, decompose } from './transforms';

const CONE_SIDES = 32;
const MAX_HULL_POINTS = 256;

/** Each mesh as triangles, and as a hull. Colliders that share a mesh share these. */
const meshShapes = new WeakMap<Mesh, Shape[]>();

/** An entity's collider as plain shapes, in the space of its body. Null if it cannot be read from components. */
export function designOf(owner: object | null): ColliderDescription | null {
    const entity = owner as Entity | null, { collision, rigidbody } = entity ?? {};
    if (!collision || !rigidbody) return null;
    const { friction, rollingFriction, restitution } = rigidbody, isCompound = collision.type === 'compound';
    try {
        const parts = isCompound ? compoundParts(entity!) : shapesOf(collision);
        return isCompound || parts.length > 0 ? { parts, friction, rollingFriction, restitution } : null;
    } catch {
        // The engine's collider outlives a mesh that has been destroyed.
        return null;
    }
}

/** The engine lays children out relative to the root's entity, and the root's own offset then moves them all. */
function compoundParts(root: Entity): ColliderPart[] {
    const toRoot = root.getRotation().clone().invert();
    const childrenOf = (entity: Entity): Entity[] => enabledChildren(entity)
        .flatMap(child => (child.collision?.type === 'compound' ? [] : [child, ...childrenOf(child)]));
    return childrenOf(root).flatMap(({ collision, rigidbody }) => {
        if (!collision?.enabled || rigidbody) return [];
        const position = toRoot.transformVector(collision.getShapePosition().clone().sub(root.getPosition()));
        const rotation = toRoot.clone().mul(collision.getShapeRotation());
        return shapesOf(collision).map(part => moved(part, position, rotation));
    });
}

function shapesOf(collision: CollisionComponent): ColliderPart[] {
    if (collision.type === 'mesh') return meshParts(collision);
    const { kind, half, axis } = describeCollider(collision.entity);
    return [centered(kind === null ? coneShape(collision) : primitiveShape(kind, half!, axis), Vec3.ONE)];
}

/** The engine makes hulls of a render's meshes only, never of a model's. */
function meshParts(collision: CollisionComponent): ColliderPart[] {
    const isHull = collision.convexHull && !!collision.render;
    return placeMeshes(meshesOf(collision) ?? [], readColliderScale(collision, new Vec3())).map(({ mesh, matrix }) => {
        const { position, rotation, scale } = decompose(new Transform(), matrix);
        return moved(centered(shapeOfMesh(mesh, isHull), scale), position, rotation);
    });
}

function shapeOfMesh(mesh: Mesh, isHull: boolean): Shape {
    const known = meshShapes.get(mesh) ?? [];
    meshShapes.set(mesh, known);
    return (known[+isHull] ??= fit(readTriangles([mesh]), isHull ? ShapeKind.Hull : ShapeKind.Mesh));
}

function fit(soup: Parameters<typeof fitShape>[0], kind: ShapeKind): Shape {
    return fitShape(soup, { kind, axis: null, offset: ZERO, maxHullPoints: MAX_HULL_POINTS });
}

/** As Bullet's: its middle is half way up, and it points along its axis. */
function coneShape({ axis, radius, height }: CollisionComponent): Shape {
    const rim = Array.from({ length: CONE_SIDES }, (_, i) => {
        const angle = i / CONE_SIDES * 2 * Math.PI, point = addScaled(vector(), ZERO, AXES[axis], -height / 2);
        addScaled(point, point, AXES[(axis + 1) % 3], radius * Math.cos(angle));
        return addScaled(point, point, AXES[(axis + 2) % 3], radius * Math.sin(angle));
    });
    const corners = [addScaled(vector(), ZERO, AXES[axis], height / 2), ...rim].flatMap(({ x, y, z }) => [x, y, z]);
    return fit({ positions: Float32Array.from(corners), indices: new Uint32Array(0) }, ShapeKind.Hull);
}

/** A shape's points are relative to its own centre. */
function centered(shape: Shape, scale: Vec3): ColliderPart {
    const position = copy(new Vec3(), shape.center).mul(scale);
    return { shape, scale: scale === Vec3.ONE ? ONE : scale, position, rotation: IDENTITY };
}

function moved(part: ColliderPart, position: Vec3, rotation: Quat): ColliderPart {
    const { x, y, z, w } = part.rotation;
    return {
        ...part,
        position: rotation.transformVector(copy(new Vec3(), part.position)).add(position),
        rotation: rotation.clone().mul(new Quat(x, y, z, w))
    };
}
