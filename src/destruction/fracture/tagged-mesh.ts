import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { Vec } from './vec';
import { minus, norm, times } from './vec';

/**
 * Triangles without vertex attributes. A triangle has a tag instead, by which its attributes are looked up in the input
 * once the cutting is done.
 */
export interface TaggedMesh {
    /** Three numbers for each vertex. Several meshes may share this array. */
    points: number[];
    /** Three vertex indices for each triangle, counter-clockwise from outside. */
    corners: number[];
    /** One number for each triangle, which says where the triangle came from. Each kind of mesh defines its own. */
    tags: number[];
}

export interface Aabb {
    min: Vec;
    max: Vec;
}

export interface Measures extends Aabb {
    area: number;
    /** Negative for a mesh that is inside out. */
    volume: number;
    /** The centroid times the volume. */
    moment: Vec;
}

export function emptyMesh(points: number[] = []): TaggedMesh {
    return { points, corners: [], tags: [] };
}

export function addTriangle(mesh: TaggedMesh, a: number, b: number, c: number, tag: number): void {
    mesh.corners.push(a, b, c);
    mesh.tags.push(tag);
}

/** Adds the triangles of a second mesh, which must share the points of the first. */
export function* append(mesh: TaggedMesh, { corners, tags }: TaggedMesh): Steps {
    for (let t = 0; t < tags.length; t++) {
        addTriangle(mesh, corners[t * 3], corners[t * 3 + 1], corners[t * 3 + 2], tags[t]);
        if (shouldYield(6)) yield;
    }
}

/** The corner after corner `h` in the same triangle. Half-edge `h` is the edge from the one to the other. */
export function nextCorner(h: number): number {
    return h % 3 === 2 ? h - 2 : h + 1;
}

/** The normal of triangle `t`, as long as twice its area. */
export function areaNormal({ points, corners }: TaggedMesh, t: number): Vec {
    const a = corners[t * 3] * 3, b = corners[t * 3 + 1] * 3, c = corners[t * 3 + 2] * 3;
    const ux = points[b] - points[a], uy = points[b + 1] - points[a + 1], uz = points[b + 2] - points[a + 2];
    const vx = points[c] - points[a], vy = points[c + 1] - points[a + 1], vz = points[c + 2] - points[a + 2];
    return [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
}

/** The volume and the moment are meaningful only for a closed mesh. */
export function* measure(mesh: TaggedMesh): Steps<Measures> {
    const { points, corners, tags } = mesh;
    const min: Vec = [Infinity, Infinity, Infinity], max = times(min, -1);
    const moment: Vec = [0, 0, 0];
    let area = 0, volume = 0;
    for (let t = 0; t < tags.length; t++) {
        const a = corners[t * 3] * 3, b = corners[t * 3 + 1] * 3, c = corners[t * 3 + 2] * 3;
        const normal = areaNormal(mesh, t);
        // The signed volume of the tetrahedron between the triangle and the origin.
        const tetrahedron = (normal[0] * points[a] + normal[1] * points[a + 1] + normal[2] * points[a + 2]) / 6;
        area += norm(normal) / 2;
        volume += tetrahedron;
        for (let k = 0; k < 3; k++) {
            const p = points[a + k], q = points[b + k], r = points[c + k];
            moment[k] += tetrahedron * (p + q + r) / 4;
            min[k] = Math.min(min[k], p, q, r);
            max[k] = Math.max(max[k], p, q, r);
        }
        if (shouldYield(6)) yield;
    }
    return { min, max, area, volume, moment };
}

export function* flipWinding({ corners }: TaggedMesh): Steps {
    for (let h = 0; h < corners.length; h += 3) {
        [corners[h + 1], corners[h + 2]] = [corners[h + 2], corners[h + 1]];
        if (shouldYield(2)) yield;
    }
}

export function diagonal({ min, max }: Aabb): number {
    return norm(minus(max, min));
}

/** The widest gap between two boxes along any axis. Negative if the boxes overlap. */
export function boxGap(a: Aabb, b: Aabb): number {
    let gap = -Infinity;
    for (let k = 0; k < 3; k++) gap = Math.max(gap, a.min[k] - b.max[k], b.min[k] - a.max[k]);
    return gap;
}
