import type { CollisionComponent, Entity, Mesh } from 'playcanvas';
import { Quat, Vec3 } from 'playcanvas';
import { IDENTITY } from '../core/quaternion';
import { AXES, ONE, ZERO, addScaled, copy, toArray, vector } from '../core/vector';
import type { ColliderDescription, ColliderPart } from '../geometry/collider-description';
import type { TriangleSoup } from '../geometry/fit-shape';
import { fitShape } from '../geometry/fit-shape';
import type { Shape } from '../geometry/shape';
import { ShapeKind, primitiveShape } from '../geometry/shape';
import {
    ColliderPrimitive, SHAPE_KINDS, meshesOf, placeMeshes, readColliderScale, readPrimitive
} from './collider-reader';
import { enabledChildren } from './entities';
import { readTriangles } from './meshes';
import { Transform, decompose } from './transforms';

const CONE_SIDES = 32;
const MAX_HULL_POINTS = 256;

/** The shapes of meshes, as triangles and as convex hulls. Colliders that share a mesh share its shape. */
const triangleShapes = new WeakMap<Mesh, Shape>();
const hullShapes = new WeakMap<Mesh, Shape>();

/** An entity's collider as plain shapes, in the space of its body. Null if it cannot be read from components. */
export function describeCollider(owner: object | null): ColliderDescription | null {
    const rigidbody = (owner as Entity | null)?.rigidbody, parts = rigidbody && readColliderParts(rigidbody.entity);
    if (!parts) return null;
    const { friction, rollingFriction, restitution } = rigidbody;
    return { parts, friction, rollingFriction, restitution };
}

/** The same shapes, of a trigger too. */
export function readColliderParts(entity: Entity): ColliderPart[] | null {
    const { collision } = entity;
    if (!collision) return null;
    const isCompound = collision.type === 'compound';
    try {
        const parts = isCompound ? compoundParts(entity) : partsOf(collision);
        return isCompound || parts.length > 0 ? parts : null;
    } catch {
        // Reading a destroyed mesh throws, and the engine's collider outlives its mesh.
        return null;
    }
}

/**
 * The engine lays a compound's children out relative to the root's entity, and the root's own offset then moves them
 * all. The children's poses come from the methods that the engine uses for that.
 */
function compoundParts(root: Entity): ColliderPart[] {
    const toRoot = root.getRotation().clone().invert();
    return compoundMembers(root).flatMap(({ collision, rigidbody }) => {
        if (!collision?.enabled || rigidbody) return [];
        const offset = collision.getShapePosition().clone().sub(root.getPosition());
        const position = toRoot.transformVector(offset);
        const rotation = toRoot.clone().mul(collision.getShapeRotation());
        return partsOf(collision).map(part => transformed(part, position, rotation));
    });
}

/** An entity's enabled descendants, leaving out each nested compound and all that is under it. */
function compoundMembers(entity: Entity): Entity[] {
    return enabledChildren(entity)
        .filter(child => child.collision?.type !== 'compound')
        .flatMap(child => [child, ...compoundMembers(child)]);
}

function partsOf(collision: CollisionComponent): ColliderPart[] {
    if (collision.type === 'mesh') return meshParts(collision);
    const primitive = readPrimitive(new ColliderPrimitive(), collision);
    const kind = SHAPE_KINDS[collision.type];
    const { halfExtents, axis } = primitive;
    const shape = kind === undefined ? coneShape(primitive) : primitiveShape(kind, halfExtents, axis);
    return [partOf(shape, Vec3.ONE)];
}

function meshParts(collision: CollisionComponent): ColliderPart[] {
    // The engine makes hulls of a render's meshes only, never of a model's.
    const isHull = collision.convexHull && !!collision.render;
    const colliderScale = readColliderScale(collision, new Vec3());
    return placeMeshes(meshesOf(collision) ?? [], colliderScale).map(({ mesh, matrix }) => {
        const { position, rotation, scale } = decompose(new Transform(), matrix);
        const part = partOf(shapeOfMesh(mesh, isHull), scale);
        return transformed(part, position, rotation);
    });
}

function shapeOfMesh(mesh: Mesh, isHull: boolean): Shape {
    const shapes = isHull ? hullShapes : triangleShapes;
    if (!shapes.has(mesh)) shapes.set(mesh, fit(readTriangles([mesh]), isHull ? ShapeKind.Hull : ShapeKind.Mesh));
    return shapes.get(mesh)!;
}

function fit(soup: TriangleSoup, kind: ShapeKind): Shape {
    return fitShape(soup, { kind, axis: null, offset: ZERO, maxHullPoints: MAX_HULL_POINTS });
}

/** A convex hull that matches Bullet's cone, whose origin is half way up, and which points along its axis. */
function coneShape({ axis, radius, halfHeight }: ColliderPrimitive): Shape {
    const apex = addScaled(vector(), ZERO, AXES[axis], halfHeight);
    const rim = Array.from({ length: CONE_SIDES }, (_, i) => {
        const angle = i / CONE_SIDES * 2 * Math.PI;
        const point = addScaled(vector(), ZERO, AXES[axis], -halfHeight);
        addScaled(point, point, AXES[(axis + 1) % 3], radius * Math.cos(angle));
        return addScaled(point, point, AXES[(axis + 2) % 3], radius * Math.sin(angle));
    });
    const positions = Float32Array.from([apex, ...rim].flatMap(toArray));
    return fit({ positions, indices: new Uint32Array(0) }, ShapeKind.Hull);
}

/** A shape's points are relative to the shape's own centre, so the part is placed at that centre. */
function partOf(shape: Shape, scale: Vec3): ColliderPart {
    const position = copy(new Vec3(), shape.center).mul(scale);
    return { shape, scale: scale === Vec3.ONE ? ONE : scale, position, rotation: IDENTITY };
}

function transformed(part: ColliderPart, position: Vec3, rotation: Quat): ColliderPart {
    const { x, y, z, w } = part.rotation;
    const offset = rotation.transformVector(copy(new Vec3(), part.position));
    return { ...part, position: offset.add(position), rotation: rotation.clone().mul(new Quat(x, y, z, w)) };
}
