import { Bounds } from '../../core/bounds';
import { RefCache } from '../../core/ref-cache';
import type { Vector } from '../../core/vector';
import { ONE, ZERO, cross, dot, length, load, set, subtract, vector } from '../../core/vector';
import type { ColliderMesh } from '../../engine/collider-mesh';
import type { ModelPart } from '../../engine/model-reader';
import { readPart } from '../../engine/vertices';
import type { TriangleSoup } from '../../geometry/fit-shape';
import { fitShape, joinSoups } from '../../geometry/fit-shape';
import type { GeometryPart } from '../../geometry/geometry-part';
import { MeshLevels } from '../../geometry/mesh-levels';
import type { Shape } from '../../geometry/shape';
import { ShapeKind, primitiveShape, volumeOf } from '../../geometry/shape';
import { MAX_TRIANGLES } from '../fracture/options';
import { wallVolume } from '../fracture/walls';
import type { Profile } from '../profiles/profile';
import type { BakedTransform } from './baked-transform';
import type { ModelBox } from './chunks';
import { countPartTriangles, readBounds } from './model-parts';

/** The convex shape around a model, and estimates of the volume and the area of the model itself. */
interface FittedSolid {
    readonly shape: Shape;
    readonly volume: number;
    readonly area: number;
}

/** Half the size of the box of a model that draws nothing, in the model's units. */
const EMPTY_MODEL_HALF = 0.25;
/** The thickness of the box of a flat model, as a fraction of the box's diagonal. */
const MIN_THICKNESS = 0.005;
const MAX_COLLIDER_POINTS = 48;
/** A model's volume is taken to be at least its convex shape's divided by this. An open mesh may enclose nothing. */
const MAX_VOLUME_RATIO = 50;
/** Hollow copies share a fracture within one of this many steps to each doubling of size. Walls are then within 9%. */
const SIZE_STEPS = 4;
/** Turn a point into one number. They are irrational, so that no two points of a lattice get the same. */
const KEY_WEIGHTS = { x: 1, y: Math.PI, z: Math.E };

/** What is known of a model before it breaks, in its baked space. All the copies of the model share it. */
export class IntactModel {
    /** Empty if there is a `problem`. */
    readonly geometry: GeometryPart[] = [];
    /** Why the model cannot be fractured, or null if it can. */
    readonly problem: string | null;
    readonly box: ModelBox;
    readonly colliderMeshes = new RefCache<string, ColliderMesh>(mesh => mesh.destroy());
    private fitted: FittedSolid | null = null;
    private meshLevels: MeshLevels | null = null;

    constructor(parts: readonly ModelPart[]) {
        this.problem = checkTriangleCount(countPartTriangles(parts));
        const geometry = this.problem ? [] : parts.map(readPart);
        const isFinite = geometry.every(({ positions }) => (positions as Float32Array).every(Number.isFinite));
        if (isFinite) this.geometry = geometry;
        else this.problem = 'A mesh has a vertex that is not finite.';
        this.box = boxAround(this.problem ? [readBounds(parts)] : geometry.map(({ positions }) => positions));
    }

    /** The shape is a primitive if the model is one, and otherwise the model's hull. It is fitted on first use. */
    get solid(): FittedSolid {
        this.fitted ??= this.fitSolid();
        return this.fitted;
    }

    /** All the model's triangles, for a collider. */
    get levels(): MeshLevels {
        this.meshLevels ??= new MeshLevels(joinSoups(this.geometry), length(this.box.half) * 2);
        return this.meshLevels;
    }

    /** The thickness of a copy's walls, in baked space. It is 0 if there is no room for two, at whatever size. */
    wallThickness({ thickness }: Profile, { volumeFactor }: BakedTransform): number {
        const walls = thickness / 2 ** (Math.round(Math.log2(volumeFactor) / 3 * SIZE_STEPS) / SIZE_STEPS);
        const { x, y, z } = this.box.half;
        return walls < Math.min(x, y, z) ? walls : 0;
    }

    /** A copy's cubic metres, less its cavity. Gameplay must not wait for the fracture, so that is an estimate. */
    materialVolume(profile: Profile, transform: BakedTransform): number {
        const { volume, area } = this.solid, walls = this.wallThickness(profile, transform);
        return (walls ? wallVolume(volume, area, walls, profile.pattern) : volume) * transform.volumeFactor;
    }

    private fitSolid(): FittedSolid {
        const { half, center } = this.box, boxArea = 8 * (half.x * half.y + half.y * half.z + half.z * half.x);
        if (this.problem) {
            const shape = primitiveShape(ShapeKind.Box, half, 1, center);
            return { shape, volume: volumeOf(shape, ONE), area: boxArea };
        }
        const soup = joinSoups(this.geometry);
        const shape = fitShape(soup, { kind: null, axis: null, offset: ZERO, maxHullPoints: MAX_COLLIDER_POINTS });
        const shapeVolume = volumeOf(shape, ONE);
        const { volume, area } = measureSoup(soup, center);
        // Only shells that overlap have more volume than their hull, and then much of their area is hidden.
        if (volume > shapeVolume) return { shape, volume: shapeVolume, area: Math.min(area, boxArea) };
        return { shape, area, volume: Math.max(volume, shapeVolume / MAX_VOLUME_RATIO) };
    }
}

/** Why a model of this many triangles cannot be fractured, or null if it can. */
export function checkTriangleCount(triangles: number): string | null {
    if (triangles === 0) return 'It has no mesh that is drawn.';
    return triangles > MAX_TRIANGLES ? `It has ${triangles} triangles, and the limit is ${MAX_TRIANGLES}.` : null;
}

/** @param pointLists - Each holds points as x, y, z. */
function boxAround(pointLists: ArrayLike<number>[]): ModelBox {
    const bounds = new Bounds();
    for (const points of pointLists) {
        for (let i = 0; i < points.length; i += 3) bounds.add(points[i], points[i + 1], points[i + 2], 0);
    }
    const half = bounds.getHalfExtents(vector());
    const minHalf = length(half) * MIN_THICKNESS;
    const hasSize = minHalf > 0 && minHalf < Infinity;
    if (!hasSize) return { center: ZERO, half: vector(EMPTY_MODEL_HALF, EMPTY_MODEL_HALF, EMPTY_MODEL_HALF) };
    set(half, half.x || minHalf, half.y || minHalf, half.z || minHalf);
    return { center: bounds.getCenter(vector()), half };
}

/**
 * The volume is that of the tetrahedra between `apex` and each triangle. For a closed mesh, it is what is inside. A
 * two-sided model has each triangle twice, and the second would cancel the first.
 */
function measureSoup({ positions, indices }: TriangleSoup, apex: Vector): { volume: number; area: number } {
    const corners = [vector(), vector(), vector()];
    const normal = vector(), keys = new Float64Array(3), seen = new Set<number>();
    let volume = 0, area = 0;
    for (let i = 0; i < indices.length; i += 3) {
        for (let k = 0; k < 3; k++) {
            keys[k] = dot(load(corners[k], positions, indices[i + k] * 3), KEY_WEIGHTS);
            subtract(corners[k], corners[k], apex);
        }
        // Sorted, so that the sum rounds alike for any order of the corners.
        const key = keys.sort().reduce((sum, each) => sum + each);
        if (seen.has(key)) continue;
        seen.add(key);
        cross(normal, subtract(corners[1], corners[1], corners[0]), subtract(corners[2], corners[2], corners[0]));
        area += length(normal) / 2;
        volume += dot(corners[0], normal) / 6;
    }
    return { volume: Math.abs(volume), area };
}
