import type { GraphicsDevice, Mat4 } from 'playcanvas';
import { Mesh, Vec3 } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import { RefCache } from '../../core/ref-cache';
import { ONE, ZERO, clamp, cross, dot, length, load, set, subtract, vector } from '../../core/vector';
import type { GeometryPart } from '../../geometry/geometry-part';
import type { Box } from './chunks';
import type { ColliderMesh } from '../../engine/collider-mesh';
import { MAX_TRIANGLES } from '../fracture/options';
import type { TriangleSoup } from '../../geometry/fit-shape';
import { fitShape } from '../../geometry/fit-shape';
import type { Shape } from '../../geometry/shape';
import { ShapeKind, primitiveShape, volumeOf } from '../../geometry/shape';
import type { Parts } from './model-parts';

/** Half the size of a prop that draws nothing, in its own units. */
const BARE_HALF = 0.25;
/** A sheet is taken to be this thick, as a share of its size. */
const LEAST_THICKNESS = 0.005;
const MAX_COLLIDER_POINTS = 48;

/** What is known of a model before it breaks, in its baked space. All its copies share it. */
export class PropModel {
    /** Empty if `refusal` says why it cannot be fractured. */
    readonly geometry: GeometryPart[] = [];
    readonly refusal: string | null = null;
    readonly materialOf: readonly number[];
    readonly box: Box;
    readonly colliderMeshes = new RefCache<string, ColliderMesh>(mesh => mesh.destroy());
    private fitted: { shape: Shape; volume: number } | null = null;

    constructor(parts: Parts) {
        this.materialOf = parts.materialOf;
        this.refusal = refusalOf(parts.triangleCount);
        const geometry = this.refusal ? [] : parts.read();
        if (geometry.every(({ positions }) => (positions as Float32Array).every(Number.isFinite))) {
            this.geometry = geometry;
        } else {
            this.refusal = 'A mesh has a vertex that is not finite.';
        }
        this.box = boxAround(this.refusal ? [parts.readBounds()] : geometry.map(({ positions }) => positions));
    }

    /** The primitive that it is, or else its hull, and an estimate of what it fills of that. */
    get solid(): { shape: Shape; volume: number } {
        return (this.fitted ??= this.fit());
    }

    /**
     * For the engine's mesh collider: its hull about the centre, or all its triangles.
     * @param unbake - From the baked space to the entity's.
     */
    makeColliderMesh(device: GraphicsDevice, convex: boolean, unbake: Mat4): Mesh {
        const { points, triangles } = this.solid.shape;
        return makeMesh(device, convex ? { positions: points, indices: triangles } : merge(this.geometry), unbake);
    }

    private fit(): { shape: Shape; volume: number } {
        if (this.refusal) {
            const shape = primitiveShape(ShapeKind.Box, this.box.half, 1, this.box.center);
            return { shape, volume: volumeOf(shape, ONE) };
        }
        const soup = merge(this.geometry);
        const shape = fitShape(soup, { kind: null, axis: null, offset: ZERO, maxHullPoints: MAX_COLLIDER_POINTS });
        const most = volumeOf(shape, ONE);
        return { shape, volume: clamp(Math.abs(enclosedBy(soup, this.box)), most / 50, most) };
    }
}

export function refusalOf(triangles: number): string | null {
    if (triangles === 0) return 'It has no mesh that is drawn.';
    return triangles > MAX_TRIANGLES ? `It has ${triangles} triangles, and the limit is ${MAX_TRIANGLES}.` : null;
}

function boxAround(lists: ArrayLike<number>[]): Box {
    const bounds = new Bounds();
    for (const list of lists) {
        for (let i = 0; i < list.length; i += 3) bounds.add(list[i], list[i + 1], list[i + 2], 0);
    }
    const half = bounds.getHalfExtents(vector()), least = length(half) * LEAST_THICKNESS;
    if (!(least > 0 && least < Infinity)) return { center: ZERO, half: vector(BARE_HALF, BARE_HALF, BARE_HALF) };
    set(half, half.x || least, half.y || least, half.z || least);
    return { center: bounds.getCenter(vector()), half };
}

function merge(parts: readonly GeometryPart[]): TriangleSoup {
    const positions: number[] = [], indices: number[] = [];
    for (const part of parts) {
        for (let i = 0; i < part.indices!.length; i++) indices.push(part.indices![i] + positions.length / 3);
        for (let i = 0; i < part.positions.length; i++) positions.push(part.positions[i]);
    }
    return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

function enclosedBy({ positions, indices }: TriangleSoup, { center }: Box): number {
    const corners = [vector(), vector(), vector()], [a, b, c] = corners;
    let volume = 0;
    for (let i = 0; i < indices.length; i += 3) {
        corners.forEach((corner, k) => subtract(corner, load(corner, positions, indices[i + k] * 3), center));
        volume += dot(a, cross(b, b, c)) / 6;
    }
    return volume;
}

function makeMesh(device: GraphicsDevice, { positions, indices }: TriangleSoup, transform: Mat4): Mesh {
    const mesh = new Mesh(device), moved = new Float32Array(positions.length), point = new Vec3();
    for (let i = 0; i < moved.length; i += 3) {
        transform.transformPoint(load(point, positions, i), point).toArray(moved, i);
    }
    mesh.setPositions(moved);
    mesh.setIndices(indices);
    mesh.update();
    return mesh;
}
