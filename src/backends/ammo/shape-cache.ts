import { RefCache } from '../../core/ref-cache';
import type { Vector } from '../../core/vector';
import { addScaled, length, load, multiply, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import { ShapeKind, along, innerRadius, radiusAbout, scaledHalfExtents } from '../../geometry/shape';
import type { Memory } from './memory';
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
    bytes = 0;
    private readonly shapes = new RefCache<string, SharedShape>(shape => this.free(shape));
    private readonly ids = new WeakMap<Float32Array, number>();
    private nextId = 0;
    /** The last lookup. Bodies come in runs of one shape and scale, and a key costs more than a body. */
    private lastShape: Shape | null = null;
    private readonly lastScale = vector();
    private lastKey = '';

    constructor(private readonly memory: Memory) {}

    get count(): number {
        return this.shapes.size;
    }

    /** Heap bytes that `acquire` would add. */
    bytesFor(shape: Shape, scale: Vector): number {
        return this.shapes.has(this.keyOf(shape, scale)) ? 0 : bytesOfShape(shape);
    }

    acquire(shape: Shape, scale: Vector): SharedShape {
        const key = this.keyOf(shape, scale);
        return this.shapes.acquire(key, () => this.make(key, shape, scale));
    }

    release({ key }: SharedShape): void {
        this.shapes.release(key);
    }

    private make(key: string, shape: Shape, scale: Vector): SharedShape {
        const mesh = shape.kind === ShapeKind.Mesh ? this.makeMesh(shape, scale) : null;
        const native = mesh ? new this.memory.ammo.btBvhTriangleMeshShape(mesh, true) : this.makeConvex(shape, scale);
        const bytes = bytesOfShape(shape);
        this.bytes += bytes;
        return { native, key, mesh, bytes };
    }

    private free({ native, mesh, bytes }: SharedShape): void {
        this.bytes -= bytes;
        this.memory.ammo.destroy(native);
        if (mesh) this.memory.ammo.destroy(mesh);
    }

    private keyOf(shape: Shape, scale: Vector): string {
        const { lastScale } = this;
        if (shape === this.lastShape && scale.x === lastScale.x && scale.y === lastScale.y && scale.z === lastScale.z) {
            return this.lastKey;
        }
        if (!this.ids.has(shape.points)) this.ids.set(shape.points, this.nextId++);
        const { x, y, z } = shape.points.length > 0 ? scale : scaledHalfExtents(half, shape, scale);
        this.lastShape = shape;
        Object.assign(lastScale, scale);
        this.lastKey = `${shape.kind} ${shape.axis} ${this.ids.get(shape.points)} ${x} ${y} ${z}`;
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

    /** Scaled here, since the Ammo that PlayCanvas ships cannot share a mesh between scales. */
    private makeMesh({ points, triangles }: Shape, scale: Vector): Native {
        const { memory } = this;
        const mesh = new memory.ammo.btTriangleMesh();
        const [a, b, c] = memory.vectors;
        for (let i = 0; i < triangles.length; i += 3) {
            for (let k = 0; k < 3; k++) {
                load(point, points, triangles[i + k] * 3);
                memory.vector(multiply(point, point, scale), k);
            }
            mesh.addTriangle(a, b, c, false);
        }
        return mesh;
    }
}

/** Bullet's arrays grow by doubling, which these figures allow for. */
export function bytesOfShape({ kind, points, triangles }: Shape): number {
    return 200 + (kind === ShapeKind.Mesh ? triangles.length / 3 * 300 : points.length / 3 * 32);
}
