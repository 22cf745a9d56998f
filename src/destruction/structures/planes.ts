// Cross-sections through structures as they were built.
import { rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { AXES, dot, multiply, vector } from '../../core/vector';
import { along } from '../../geometry/shape';
import type { Cluster } from '../assets/cluster-tree';
import { localBounds } from './spaces';
import type { Structure } from './structure';

/** The points in world space that are so high along a unit vector. */
export interface Plane {
    readonly normal: Vector;
    readonly height: number;
}

const center = vector();
const half = vector();

/** A structure has planes across each of its axes, a piece apart. Returns those that cut the box of some clusters. */
export function planesThrough(structure: Structure, clusters: readonly Cluster[]): Plane[] {
    const { standing, tree, transform } = structure, { min, max } = localBounds(structure, clusters);
    const spacing = Math.cbrt(tree.volume * transform.volumeFactor / tree.leaves.length);
    return AXES.flatMap((axis, k) => {
        const normal = rotate(vector(), standing.rotation, axis), origin = dot(normal, standing.position);
        // They lie between the multiples of the spacing, since a model often has a face at its origin.
        const [from, to] = [min, max].map(corner => Math.round(along(corner, k) / spacing));
        return Array.from({ length: to - from }, (_, i) => ({ normal, height: origin + (from + i + 0.5) * spacing }));
    });
}

/** Visits the pieces whose boxes a plane cuts, wherever they are now, each with its mean square metres that way. */
export function forEachPieceAcross(
    { standing, tree, transform }: Structure, plane: Plane, visit: (leaf: Cluster, area: number) => void
): void {
    const gradient = multiply(vector(), rotate(vector(), standing.rotation, plane.normal, -1), transform.scale);
    const slopes = vector(Math.abs(gradient.x), Math.abs(gradient.y), Math.abs(gradient.z));
    const height = plane.height - dot(plane.normal, standing.position);
    const descend = (cluster: Cluster): void => {
        const { bounds, halves, volume } = cluster, reach = dot(slopes, bounds.getHalfExtents(half));
        if (Math.abs(dot(gradient, bounds.getCenter(center)) - height) >= reach) return;
        if (halves.length > 0) halves.forEach(descend);
        else visit(cluster, volume * transform.volumeFactor / (2 * reach));
    };
    tree.roots.forEach(descend);
}
