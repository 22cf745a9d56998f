import { IdPool } from '../../../core/id-pool';
import type { Quaternion } from '../../../core/quaternion';
import { rotate } from '../../../core/quaternion';
import type { Vector } from '../../../core/vector';
import { copy, length, load, multiply, scale, set, vector } from '../../../core/vector';
import type { ScaledShape } from '../../../geometry/collider-description';
import { PrincipalInertia, findPrincipalInertia, proportionsOf } from '../../../geometry/inertia';
import type { Shape } from '../../../geometry/shape';
import {
    MIN_HALF_EXTENT, ShapeKind, along, largestFactor, radiusAbout, scaledHalfExtents
} from '../../../geometry/shape';
import type { CommandWriter } from '../command-writer';
import { BodyKind, Header, Op } from '../layout';
import type { BodyShape } from './body-shape';
import type { PackedShape } from './pack-hull';
import { packHull } from './pack-hull';
import { packMesh } from './pack-mesh';

interface Registered {
    readonly id: number;
    readonly shape: Shape;
    readonly key: string;
    readonly packed: PackedShape;
    users: number;
}

const size = vector();
const ratio = vector();
/** Each hull at the proportions that it last had, which the next copy of a fracture is likely to need again. */
const packedHulls = new WeakMap<Shape, { readonly key: string; readonly packed: PackedShape | null }>();

/** Has a hull packed ahead of its first body. */
export function prepareHull({ shape, scale }: ScaledShape): void {
    pack(shape, proportionsOf(ratio, scale), findPrincipalInertia(new PrincipalInertia(), shape, scale).frame);
}

/** The hulls and meshes that one solver has. Bodies share one if their scales are in proportion. */
export class ShapeRegistry {
    private readonly ids = new IdPool();
    private readonly byId: (Registered | null)[] = [];
    private readonly byShape = new Map<Shape, Map<string, Registered>>();

    constructor(private readonly commands: CommandWriter) {}

    get size(): number {
        return this.ids.used;
    }

    /** Describes a shape at a scale. The caller has to release `out.id`. */
    acquire(out: BodyShape, shape: Shape, factors: Vector): BodyShape {
        findPrincipalInertia(out, shape, factors);
        const isSpeck = shape.kind === ShapeKind.Hull &&
            shape.outerRadius * largestFactor(factors) < MIN_HALF_EXTENT * 2;
        const entry = shape.points.length > 0 && !isSpeck ? this.obtain(shape, factors, out.frame) : null;
        if (!entry) return describePrimitive(out, shape, factors);
        const { half, radius, innerRadius } = entry.packed;
        entry.users++;
        out.id = entry.id;
        out.kind = shape.kind === ShapeKind.Hull ? BodyKind.Hull : BodyKind.Mesh;
        out.scale = largestFactor(factors);
        scale(out.half, half, out.scale);
        out.radius = radius * out.scale;
        out.innerRadius = innerRadius * out.scale;
        out.rounding = 0;
        return out;
    }

    /** Adds a user to a shape that has one. */
    retain(id: number): void {
        if (id !== 0) this.byId[id]!.users++;
    }

    /** Call once the commands have removed the body. */
    release(id: number): void {
        const entry = this.byId[id];
        if (!entry || --entry.users > 0) return;
        const { shape, key } = entry, variants = this.byShape.get(shape)!;
        variants.delete(key);
        if (variants.size === 0) this.byShape.delete(shape);
        this.byId[id] = null;
        this.ids.give(id);
        this.commands.add(shape.kind === ShapeKind.Hull ? Op.DropHull : Op.DropMesh, id, Header.Words);
    }

    private obtain(shape: Shape, factors: Vector, frame: Quaternion): Registered | null {
        const key = keyOf(proportionsOf(ratio, factors));
        const variants = this.byShape.get(shape) ?? new Map<string, Registered>();
        if (variants.has(key)) return variants.get(key)!;

        const packed = pack(shape, ratio, frame);
        if (!packed) return null;
        const entry = { id: this.ids.take(), shape, key, packed, users: 0 };
        this.byShape.set(shape, variants.set(key, entry));
        this.byId[entry.id] = entry;
        this.commands.define(shape.kind === ShapeKind.Hull ? Op.DefineHull : Op.DefineMesh, entry.id, packed.words);
        return entry;
    }
}

function keyOf({ x, y, z }: Vector): string {
    return x === 1 && y === 1 && z === 1 ? '' : `${x} ${y} ${z}`;
}

function pack(shape: Shape, proportions: Vector, frame: Quaternion): PackedShape | null {
    if (shape.kind === ShapeKind.Mesh) return packMesh(shape, proportions);
    const key = keyOf(proportions);
    if (packedHulls.get(shape)?.key !== key) {
        packedHulls.set(shape, { key, packed: packHull(shape, proportions, frame) });
    }
    return packedHulls.get(shape)!.packed;
}

/** A degenerate hull becomes a thin box in its principal frame. */
function describePrimitive(out: BodyShape, shape: Shape, factors: Vector): BodyShape {
    const { kind, axis } = shape, { half } = out;
    scaledHalfExtents(size, shape, factors);
    const radius = radiusAbout(size, axis), height = along(size, axis);
    const isRounded = kind === ShapeKind.Sphere || kind === ShapeKind.Capsule;
    out.kind = isRounded ? BodyKind.Capsule : kind === ShapeKind.Cylinder ? BodyKind.Cylinder : BodyKind.Box;
    out.id = 0;
    out.scale = 1;
    out.rounding = isRounded ? radius : 0;
    if (isRounded) set(half, 0, height - radius, 0);
    else if (kind === ShapeKind.Cylinder) set(half, radius, height, radius);
    else if (kind === ShapeKind.Hull) fitThinBox(half, shape, factors, out.frame);
    else copy(half, size);
    out.radius = kind === ShapeKind.Cylinder ? Math.hypot(radius, height) : length(half) + out.rounding;
    out.innerRadius = Math.min(half.x, half.y, half.z) + out.rounding;
    return out;
}

function fitThinBox(half: Vector, { points }: Shape, factors: Vector, frame: Quaternion): void {
    set(half, MIN_HALF_EXTENT, MIN_HALF_EXTENT, MIN_HALF_EXTENT);
    for (let at = 0; at < points.length; at += 3) {
        const { x, y, z } = rotate(size, frame, multiply(size, load(size, points, at), factors), -1);
        set(half, Math.max(half.x, Math.abs(x)), Math.max(half.y, Math.abs(y)), Math.max(half.z, Math.abs(z)));
    }
}
