import { clamp } from '../../core/vector';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Aabb, TaggedMesh } from './tagged-mesh';
import { areaNormal } from './tagged-mesh';
import type { Vec } from './vec';
import { cross, dot, minus, norm, plus, pointAt, times, unit } from './vec';

/** A node of a tree of boxes over a closed surface. A leaf is a triangle. */
export type SurfaceTree = Branch | Triangle;

interface Branch extends Aabb {
    children: SurfaceTree[];
}

interface Triangle extends Aabb {
    corners: Vec[];
    normal: Vec;
}

/** Where a point is, relative to the nearest point of a surface. */
interface Sounding {
    /** The distance between the two. Negative if the point is outside. */
    depth: number;
    /** The direction in which the depth grows. */
    inward: Vec;
}

export function* buildSurfaceTree(mesh: TaggedMesh): Steps<SurfaceTree> {
    const triangles: Triangle[] = [];
    for (let t = 0; t < mesh.tags.length; t++) {
        const corners = pointAt(mesh.corners, t).map(v => pointAt(mesh.points, v));
        const [a, b, c] = corners;
        const [min, max] = [Math.min, Math.max].map(pick => a.map((value, k) => pick(value, b[k], c[k])) as Vec);
        triangles.push({ min, max, corners, normal: unit(areaNormal(mesh, t)) });
        if (shouldYield(100)) yield;
    }
    return yield* split(triangles, 0);
}

/** Splits at the mean of the boxes' centres, along each axis in turn. */
function* split(triangles: Triangle[], axis: number): Steps<Branch> {
    const centerOf = ({ min, max }: Aabb): number => min[axis] + max[axis];
    const mean = triangles.reduce((sum, each) => sum + centerOf(each), 0) / triangles.length;
    const halves: Triangle[][] = [[], []];
    for (const [i, triangle] of triangles.entries()) {
        const offset = centerOf(triangle) - mean;
        halves[Math.abs(offset) < 1e-9 ? i & 1 : Number(offset > 0)].push(triangle);
        if (shouldYield(10)) yield;
    }
    const children: SurfaceTree[] = [];
    for (const half of halves) children.push(...half.length > 2 ? [yield* split(half, (axis + 1) % 3)] : half);
    const min = [0, 1, 2].map(k => Math.min(...children.map(child => child.min[k]))) as Vec;
    const max = [0, 1, 2].map(k => Math.max(...children.map(child => child.max[k]))) as Vec;
    return { min, max, children };
}

export function soundDepth(tree: SurfaceTree, point: Vec): Sounding {
    let least = Infinity, depth = 0, inward = point;
    const visit = (node: SurfaceTree): void => {
        if (distanceToBox(node, point) > least) return;
        if ('children' in node) {
            const { children } = node;
            const first = Number(distanceToBox(children[0], point) > distanceToBox(children[1], point));
            for (let i = 0; i < children.length; i++) visit(children[(first + i) % children.length]);
            return;
        }
        const offset = offsetFrom(node, point), distance = norm(offset), height = dot(offset, node.normal);
        // Of the triangles around the nearest edge, the one that faces the point most squarely tells its side.
        const rank = distance - Math.abs(height) * 1e-6;
        if (rank >= least) return;
        least = rank;
        depth = height > 0 ? -distance : distance;
        inward = distance > 1e-9 ? times(offset, 1 / depth) : times(node.normal, -1);
    };
    visit(tree);
    return { depth, inward };
}

/** A little less than the distance, so that triangles which tie for the nearest are all visited. */
function distanceToBox({ min, max }: Aabb, point: Vec): number {
    let sum = 0;
    for (let k = 0; k < 3; k++) sum += Math.max(min[k] - point[k], point[k] - max[k], 0) ** 2;
    return Math.sqrt(sum) * 0.99999;
}

/** The vector to `point` from the nearest point of a triangle. */
function offsetFrom({ corners, normal }: Triangle, point: Vec): Vec {
    let nearest: Vec | undefined;
    for (let k = 0; k < 3; k++) {
        const edge = minus(corners[(k + 1) % 3], corners[k]), offset = minus(point, corners[k]);
        if (dot(cross(edge, offset), normal) > 0) continue;
        const fromEdge = plus(offset, edge, -clamp(dot(offset, edge) / dot(edge, edge) || 0, 0, 1));
        if (!nearest || norm(fromEdge) < norm(nearest)) nearest = fromEdge;
    }
    return nearest ?? times(normal, dot(minus(point, corners[0]), normal));
}
