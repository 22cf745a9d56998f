import type { Bounds } from '../core/bounds';
import type { Quaternion } from '../core/quaternion';
import { IDENTITY, quaternion, rotate, setQuaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, ONE, ZERO, addScaled, clamp, copy, dot, multiply, scale, set, subtract, vector } from '../core/vector';
import type { Shape } from './shape';
import { ShapeKind, along, primitiveShape, radiusAbout, scaledHalfExtents } from './shape';

const POINT = primitiveShape(ShapeKind.Sphere, ZERO);

const local = vector();
const supportPoint = vector();
const backward = vector();

/**
 * A shape at a pose and a scale, as the collision tests take it: a convex core, grown on all sides by `rounding`. A
 * sphere's core is a point, and a capsule's a segment. A triangle mesh acts as its current `triangle`. Callers reuse
 * one solid for many tests.
 */
export class Solid {
    shape = POINT;
    readonly position = vector();
    readonly rotation = quaternion();
    readonly scale = vector(1, 1, 1);
    /** Half extents of the core. */
    readonly half = vector();
    /** The radius of a sphere or a capsule, and 0 for any other shape. */
    rounding = 0;
    /** Where the current triangle starts in the shape's `triangles`. */
    triangle = 0;

    setShape(shape: Shape, size: Vector): this {
        const { half } = this;
        this.shape = shape;
        copy(this.scale, size);
        scaledHalfExtents(half, shape, size);
        const isRound = shape.kind === ShapeKind.Sphere || shape.kind === ShapeKind.Capsule;
        this.rounding = isRound ? radiusAbout(half, shape.axis) : 0;
        addScaled(half, half, ONE, -this.rounding);
        return this;
    }

    setPose(position: Vector, rotation: Quaternion): this {
        copy(this.position, position);
        setQuaternion(this.rotation, rotation.x, rotation.y, rotation.z, rotation.w);
        return this;
    }

    /** With a radius of 0, a point. */
    setSphere(center: Vector, radius: number): this {
        this.shape = POINT;
        copy(this.half, ZERO);
        this.rounding = radius;
        return this.setPose(center, IDENTITY);
    }

    copy(other: Solid): this {
        this.shape = other.shape;
        copy(this.scale, other.scale);
        copy(this.half, other.half);
        this.rounding = other.rounding;
        return this.setPose(other.position, other.rotation);
    }

    /** Scales the solid about its centre. */
    shrink(factor: number): this {
        scale(this.scale, this.scale, factor);
        scale(this.half, this.half, factor);
        this.rounding *= factor;
        return this;
    }

    /** The point of the core that lies farthest in `direction`. */
    support(out: Vector, direction: Vector): Vector {
        const { half, shape } = this;
        rotate(local, this.rotation, direction, -1);
        if (shape.kind === ShapeKind.Cylinder) this.cylinderSupport(out);
        else if (shape.points.length > 0) this.vertexSupport(out);
        else set(out, local.x < 0 ? -half.x : half.x, local.y < 0 ? -half.y : half.y, local.z < 0 ? -half.z : half.z);
        rotate(out, this.rotation, out);
        return addScaled(out, this.position, out, 1);
    }

    /** How far a convex solid reaches from its centre along a unit `direction`. */
    extent(direction: Vector): number {
        this.support(supportPoint, direction);
        return dot(supportPoint, direction) - dot(this.position, direction) + this.rounding;
    }

    /** The point of the core's box that is nearest to `point`. */
    nearestInBox<T extends Vector>(out: T, point: Vector): T {
        const { position, rotation, half } = this;
        subtract(local, point, position);
        const { x, y, z } = rotate(local, rotation, local, -1);
        set(local, clamp(x, -half.x, half.x), clamp(y, -half.y, half.y), clamp(z, -half.z, half.z));
        rotate(local, rotation, local);
        return addScaled(out, position, local, 1);
    }

    /** Whether this is a box whose edges are all out of a sphere's reach, so that to the sphere it is a plane. */
    isFlatWithin(center: Vector, radius: number): boolean {
        if (this.shape.kind !== ShapeKind.Box) return false;
        const { half } = this, { x, y, z } = rotate(local, this.rotation, subtract(local, center, this.position), -1);
        const overhangs = Number(Math.abs(x) + radius > half.x) + Number(Math.abs(y) + radius > half.y);
        return overhangs + Number(Math.abs(z) + radius > half.z) < 2;
    }

    /** Grows `bounds` to hold the solid. A triangle mesh counts as a sphere. */
    addTo(bounds: Bounds, margin = 0): Bounds {
        const { position, half } = this;
        if (this.shape.kind === ShapeKind.Mesh) return bounds.addSphere(position, Math.sqrt(dot(half, half)) + margin);
        for (const axis of AXES) {
            bounds.addSphere(this.support(supportPoint, axis), this.rounding + margin);
            scale(backward, axis, -1);
            bounds.addSphere(this.support(supportPoint, backward), this.rounding + margin);
        }
        return bounds;
    }

    /** As `support`, in the solid's own space and for the direction in `local`. So is `vertexSupport`. */
    private cylinderSupport(out: Vector): void {
        const { axis } = this.shape;
        const lengthwise = along(local, axis);
        addScaled(out, local, AXES[axis], -lengthwise);
        scale(out, out, radiusAbout(this.half, axis) / (Math.sqrt(dot(out, out)) || 1));
        addScaled(out, out, AXES[axis], along(this.half, axis) * (lengthwise < 0 ? -1 : 1));
    }

    private vertexSupport(out: Vector): void {
        const { points, triangles, kind } = this.shape;
        const { x, y, z } = multiply(local, local, this.scale);
        const count = kind === ShapeKind.Mesh ? 3 : points.length / 3;
        let best = 0, bestHeight = -Infinity;
        for (let i = 0; i < count; i++) {
            const at = (kind === ShapeKind.Mesh ? triangles[this.triangle + i] : i) * 3;
            const height = points[at] * x + points[at + 1] * y + points[at + 2] * z;
            if (height > bestHeight) {
                bestHeight = height;
                best = at;
            }
        }
        set(out, points[best], points[best + 1], points[best + 2]);
        multiply(out, out, this.scale);
    }
}
