import { Bounds } from '../../core/bounds';
import type { Vector } from '../../core/vector';
import { addScaled, cross, length, multiply, set, subtract, vector } from '../../core/vector';
import type { Cluster } from '../assets/cluster-tree';
import { volumeOfClusters } from './parts';
import { localBounds } from './spaces';
import type { RigidPart, Structure } from './structure';

const box = new Bounds();
const offset = vector();
const half = vector();

/** Kilograms. */
export function massOfClusters({ transform, material }: Structure, clusters: Iterable<Cluster>): number {
    return volumeOfClusters(clusters) * transform.volumeFactor * material.density;
}

/** A part's moments of inertia about its `center`, for each kilogram. Each cluster counts as its box. */
export function unitInertiaOf(structure: Structure, { clusters, center }: RigidPart): Vector {
    const squares = vector(), volume = volumeOfClusters(clusters);
    for (const cluster of clusters) {
        subtract(offset, multiply(offset, cluster.center, structure.transform.scale), center);
        localBounds(structure, [cluster], box).getHalfExtents(half);
        addScaled(squares, squares, multiply(offset, offset, offset), cluster.volume / volume);
        addScaled(squares, squares, multiply(half, half, half), cluster.volume / volume / 3);
    }
    return set(squares, squares.y + squares.z, squares.z + squares.x, squares.x + squares.y);
}

/** The velocity of a part at a point in world space. */
export function velocityAt(out: Vector, { pivot, velocity, spin }: RigidPart, point: Vector): Vector {
    return addScaled(out, velocity, cross(offset, spin, subtract(offset, point, pivot)), 1);
}

/** The most that any of an island's points can be moving at. */
export function topSpeedOf({ velocity, spin, radius }: RigidPart): number {
    return length(velocity) + length(spin) * radius;
}
