import { BodyKind } from '../../layout';
import { Body } from '../data/body';
import {
    ZERO, absolute, add, allY, everyX, everyY, everyZ, greater, greatestOf, laneEqualTo, lesser, most, mul, negate,
    splat, sub, timesSign, withW, xOf, yOf
} from '../math/simd';
import { UNIT_X, UNIT_Y, addScaled, combine, cross, dot, length, lengthSquared, rotate, scale } from '../math/vector';
import { Hull, indexAt } from './hull';
import { Polygon } from './polygon';

export const CONVEX_BYTES = 176;
/** One triangle of a mesh. */
const TRIANGLE = BodyKind.Mesh;
const SQRT_HALF: f32 = 0.70710678;

/**
 * A convex shape as one test sees it: in the world's axes, about the centre of the pair's body B, where numbers are
 * small. Its core is the shape without its rounding, so that of a sphere is a point.
 */
@unmanaged
export class Convex {
    /** The columns of its rotation, or a triangle's corners. */
    axisX: v128;
    axisY: v128;
    axisZ: v128;
    /** The columns of the inverse rotation. A triangle has its normal in the first. */
    inverseX: v128;
    inverseY: v128;
    inverseZ: v128;
    center: v128;
    half: v128;
    /** Of shape B: its expected move against A. */
    motion: v128;
    kind: i32;
    rounding: f32;
    hull: Hull;
    scale: f32;
    /** The corner that `support` last gave, if it `hasCorners`. */
    corner: i32;
    /** The hull's face that `supportingFace` last wrote. */
    private face: i32;

    setBody(body: Body, center: v128): void {
        const x = rotate(body.rotation, UNIT_X), y = rotate(body.rotation, UNIT_Y), z = cross(x, y);
        this.axisX = x;
        this.axisY = y;
        this.axisZ = z;
        this.inverseX = everyX(x, y, z, ZERO);
        this.inverseY = everyY(x, y, z, ZERO);
        this.inverseZ = everyZ(x, y, z, ZERO);
        this.center = center;
        this.half = body.half;
        this.kind = body.kind;
        this.rounding = body.rounding;
        this.hull = changetype<Hull>(body.shape);
        this.scale = body.scale;
    }

    setTriangle(a: v128, b: v128, c: v128, normal: v128): void {
        this.axisX = a;
        this.axisY = b;
        this.axisZ = c;
        this.inverseX = normal;
        this.kind = TRIANGLE;
        this.rounding = 0;
    }

    /** Cuts a box down to its part within `reach` of the origin. A 1 km floor would leave no precision for a pebble. */
    cropBox(reach: f32): void {
        const origin = this.toLocal(negate(this.center)), half = this.half;
        // The nearest face has to stay, even for an origin that is deep inside.
        const gap = xOf(greatestOf(withW(sub(absolute(origin), half), -1e9)));
        const range = splat(reach + abs(gap));
        const low = greater(sub(negate(half), origin), negate(range)), high = lesser(sub(half, origin), range);
        this.half = scale(sub(high, low), 0.5);
        this.center = this.toWorld(scale(add(high, low), 0.5));
    }

    /** Makes it a share of its body's size, about its centre. */
    resize(body: Body, share: f32): void {
        this.half = scale(body.half, share);
        this.rounding = body.rounding * share;
        this.scale = body.scale * share;
    }

    toLocal(direction: v128): v128 {
        return combine(this.inverseX, this.inverseY, this.inverseZ, direction);
    }

    toWorld(direction: v128): v128 {
        return combine(this.axisX, this.axisY, this.axisZ, direction);
    }

    /** The point of the core that is farthest along a direction. */
    support(direction: v128): v128 {
        if (this.kind === TRIANGLE) return this.farthestCorner(direction);
        const local = this.toLocal(direction);
        if (this.kind === BodyKind.Hull) return this.hullVertexAt(this.corner = this.hull.farthestVertex(local));
        this.corner = i32x4.bitmask(local) & 7;
        if (this.kind !== BodyKind.Cylinder) return this.pointAt(timesSign(this.half, local));
        return this.pointAt(addScaled(mul(timesSign(this.half, local), UNIT_Y), outwardOf(local), xOf(this.half)));
    }

    get hasCorners(): bool {
        return this.kind !== BodyKind.Cylinder && this.kind !== TRIANGLE;
    }

    /** A hull's are its vertices. Otherwise the three bits are the signs of the coordinates. */
    cornerAt(corner: i32): v128 {
        if (this.kind === BodyKind.Hull) return this.hullVertexAt(corner);
        return this.pointAt(timesSign(this.half, i32x4.mul(i32x4.splat(corner), i32x4(1 << 31, 1 << 30, 1 << 29, 0))));
    }

    /** As `support`, of the whole shape and along a unit vector. */
    surfacePoint(direction: v128): v128 {
        return addScaled(this.support(direction), direction, this.rounding);
    }

    /** Writes the face, edge or point of the surface that would lie on a plane with this unit normal, or nearly. */
    supportingFace(direction: v128, out: Polygon): void {
        out.count = 0;
        if (this.kind === BodyKind.Box) this.boxFace(direction, out);
        else if (this.kind === BodyKind.Hull) this.hullFace(this.hull.supportingFace(this.toLocal(direction)), out);
        else if (this.kind === TRIANGLE) this.triangleFace(direction, out);
        else if (this.kind === BodyKind.Capsule) this.sideLine(scale(direction, this.rounding), direction, out);
        else this.cylinderFace(direction, out);
    }

    /**
     * A hull tips off its supporting face unless that is under its centre, and a thin one does so within a step.
     * Writes the face that is under its centre, and returns true, if that is another.
     */
    landingFace(direction: v128, out: Polygon): bool {
        if (this.kind !== BodyKind.Hull) return false;
        const face = this.hull.piercedFace(this.toLocal(direction));
        if (face === this.face) return false;
        out.count = 0;
        this.hullFace(face, out);
        return true;
    }

    private pointAt(local: v128): v128 {
        return add(this.center, this.toWorld(local));
    }

    private hullVertexAt(index: i32): v128 {
        return this.pointAt(scale(this.hull.vertexAt(index), this.scale));
    }

    private farthestCorner(direction: v128): v128 {
        const a = dot(this.axisX, direction), b = dot(this.axisY, direction), c = dot(this.axisZ, direction);
        return c > most(a, b) ? this.axisZ : b > a ? this.axisY : this.axisX;
    }

    private boxFace(direction: v128, out: Polygon): void {
        const local = this.toLocal(direction), sizes = withW(absolute(local), -1);
        const axis = laneEqualTo(sizes, greatestOf(sizes));
        const normal = this.axisAt(axis), side = splat(dot(normal, direction));
        const next = axis === 2 ? 0 : axis + 1, last = axis === 0 ? 2 : axis - 1;
        const u = timesSign(scale(this.axisAt(next), this.halfAt(next)), side);
        const v = scale(this.axisAt(last), this.halfAt(last));
        out.normal = timesSign(normal, side);
        const middle = addScaled(this.center, out.normal, this.halfAt(axis));
        out.set(0, add(add(middle, u), v));
        out.set(1, add(sub(middle, u), v));
        out.set(2, sub(sub(middle, u), v));
        out.set(3, sub(add(middle, u), v));
        out.count = 4;
    }

    axisAt(index: i32): v128 {
        return v128.load(changetype<usize>(this) + <usize>index * 16);
    }

    private halfAt(index: i32): f32 {
        return load<f32>(changetype<usize>(this) + <usize>index * 4, offsetof<Convex>('half'));
    }

    private hullFace(face: i32, out: Polygon): void {
        const hull = this.hull;
        this.face = face;
        out.normal = this.toWorld(hull.normalAt(face));
        for (let i = indexAt(hull.faceStarts, face); i < indexAt(hull.faceStarts, face + 1); i++) {
            out.push(this.hullVertexAt(indexAt(hull.faceVertices, i)));
        }
    }

    private triangleFace(direction: v128, out: Polygon): void {
        const isFront = dot(this.inverseX, direction) >= 0;
        out.normal = isFront ? this.inverseX : negate(this.inverseX);
        out.push(this.axisX);
        out.push(isFront ? this.axisY : this.axisZ);
        out.push(isFront ? this.axisZ : this.axisY);
    }

    /** The line along a capsule or a cylinder, at an offset from its axis. */
    private sideLine(offset: v128, normal: v128, out: Polygon): void {
        const middle = add(this.center, offset), height = yOf(this.half);
        out.normal = normal;
        out.push(addScaled(middle, this.axisY, height));
        if (height > 0) out.push(addScaled(middle, this.axisY, -height));
    }

    /** A cap counts as an octagon that has a corner at the lowest point of its rim. */
    private cylinderFace(direction: v128, out: Polygon): void {
        const local = this.toLocal(direction), outward = this.toWorld(outwardOf(local));
        const u = scale(outward, xOf(this.half));
        if (abs(yOf(local)) < SQRT_HALF) {
            this.sideLine(u, outward, out);
            return;
        }
        out.normal = timesSign(this.axisY, allY(local));
        const middle = addScaled(this.center, out.normal, yOf(this.half)), v = cross(out.normal, u);
        const between = scale(add(u, v), SQRT_HALF), across = scale(sub(v, u), SQRT_HALF);
        out.push(add(middle, u));
        out.push(add(middle, between));
        out.push(add(middle, v));
        out.push(add(middle, across));
        for (let i = 0; i < 4; i++) out.push(sub(add(middle, middle), out.at(i)));
    }
}

/** The unit vector at right angles to Y that is nearest to a direction. */
function outwardOf(local: v128): v128 {
    const level = mul(local, f32x4(1, 0, 1, 0)), size = length(level);
    return size * size > lengthSquared(local) * <f32>1e-10 ? scale(level, 1 / size) : UNIT_X;
}
