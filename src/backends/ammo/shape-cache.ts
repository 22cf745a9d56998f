import { RefCache } from '../../core/ref-cache';
import type { Vector } from '../../core/vector';
import { addScaled, length, load, multiply, vector } from '../../core/vector';
import type { HeapUse, PhysicsHeap } from '../../engine/physics-heap';
import { convexBytes, meshBytes } from '../../engine/physics-heap';
import type { MeshLevel } from '../../geometry/mesh-levels';
import type { Shape } from '../../geometry/shape';
import { ShapeKind, along, innerRadius, radiusAbout, scaledHalfExtents } from '../../geometry/shape';
import type { Memory } from './memory';
import { chooseMesh, makeMesh } from './mesh-shapes';
import type { Native, NativeShape } from './types';

/** One of Bullet's shapes, shared by all the bodies of one shape and scale. */
export interface SharedShape {
    readonly native: NativeShape;
    readonly key: string;
    readonly bytes: number;
    /** What `native` points to, and must outlive it. */
    readonly mesh: Native | null;
}

/** Metres. Bullet's default of 4 cm would float a hull above the floor. */
const HULL_MARGIN = 0.004;

const half = vector();
const point = vector();

/** Bullet's shapes, made on demand and freed with their last body. */
export class ShapeCache {
    private readonly shapes = new RefCache<string, SharedShape>(shape => this.free(shape));
    private readonly ids = new WeakMap<Float32Array, number>();
    private nextId = 0;
    /** The last lookup. Bodies come in runs of one shape and scale, and a key costs more than a body. */
    private lastShape: Shape | null = null;
    private readonly lastScale = vector();
    private lastKey = '';

    constructor(private readonly memory: Memory, private readonly heap: PhysicsHeap, private readonly use: HeapUse) {}

    get count(): number {
        return this.shapes.size;
    }

    /** Heap bytes that `acquire` would add. */
    bytesFor(shape: Shape, scale: Vector): number {
        const level = this.levelOf(shape, scale);
        return this.shapes.has(level?.key ?? this.keyOf(shape, scale)) ? 0 : bytesOf(shape, level);
    }

    acquire(shape: Shape, scale: Vector): SharedShape {
        const level = this.levelOf(shape, scale), key = level?.key ?? this.keyOf(shape, scale);
        return this.shapes.acquire(key, () => this.make(key, shape, scale, level));
    }

    release({ key }: SharedShape): void {
        this.shapes.release(key);
    }

    private make(key: string, shape: Shape, scale: Vector, level: MeshLevel | null): SharedShape {
        const mesh = level && makeMesh(this.memory, level, scale), bytes = bytesOf(shape, level);
        const native = mesh ? new this.memory.ammo.btBvhTriangleMeshShape(mesh, true) : this.makeConvex(shape, scale);
        this.heap.charge(this.use, bytes);
        return { native, key, mesh, bytes };
    }

    private free({ native, mesh, bytes }: SharedShape): void {
        this.memory.ammo.destroy(native);
        if (mesh) this.memory.ammo.destroy(mesh);
        this.heap.charge(this.use, -bytes);
    }

    /** Null for a convex shape. */
    private levelOf(shape: Shape, scale: Vector): MeshLevel | null {
        if (shape.kind !== ShapeKind.Mesh) return null;
        const id = `mesh ${this.idOf(shape)} `;
        const level = chooseMesh(shape, scale, this.heap.meshAllowance, key => this.shapes.has(id + key));
        return { ...level, key: id + level.key };
    }

    private idOf({ points }: Shape): number {
        if (!this.ids.has(points)) this.ids.set(points, this.nextId++);
        return this.ids.get(points)!;
    }

    private keyOf(shape: Shape, scale: Vector): string {
        const { lastScale } = this;
        if (shape === this.lastShape && scale.x === lastScale.x && scale.y === lastScale.y && scale.z === lastScale.z) {
            return this.lastKey;
        }
        const { x, y, z } = shape.points.length > 0 ? scale : scaledHalfExtents(half, shape, scale);
        this.lastShape = shape;
        Object.assign(lastScale, scale);
        this.lastKey = `${shape.kind} ${shape.axis} ${this.idOf(shape)} ${x} ${y} ${z}`;
        return this.lastKey;
    }

    private makeConvex(shape: Shape, scale: Vector): NativeShape {
        const { memory } = this, { ammo } = memory;
        const { kind, axis } = shape;
        const radius = radiusAbout(scaledHalfExtents(half, shape, scale), axis);
        if (kind === ShapeKind.Box) return new ammo.btBoxShape(memory.vector(half));
        if (kind === ShapeKind.Sphere) return new ammo.btSphereShape(radius);
        if (kind === ShapeKind.Cylinder) {
            return new [ammo.btCylinderShapeX, ammo.btCylinderShape, ammo.btCylinderShapeZ][axis](memory.vector(half));
        }
        if (kind === ShapeKind.Capsule) {
            const Capsule = [ammo.btCapsuleShapeX, ammo.btCapsuleShape, ammo.btCapsuleShapeZ][axis];
            return new Capsule(radius, 2 * (along(half, axis) - radius));
        }
        return this.makeHull(shape, scale);
    }

    /** The points are drawn in by the margin, which Bullet then adds back. */
    private makeHull(shape: Shape, scale: Vector): NativeShape {
        const { points } = shape;
        const hull = new this.memory.ammo.btConvexHullShape();
        const margin = Math.min(HULL_MARGIN, innerRadius(shape, scale) / 4);
        hull.setMargin(margin);
        for (let i = 0; i < points.length; i += 3) {
            multiply(point, load(point, points, i), scale);
            addScaled(point, point, point, -margin / length(point));
            hull.addPoint(this.memory.vector(point), i + 3 === points.length);
        }
        return hull;
    }
}

function bytesOf({ points }: Shape, level: MeshLevel | null): number {
    return level ? meshBytes(level) : convexBytes(points.length / 3);
}
