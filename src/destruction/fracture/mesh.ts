import type { Steps } from './steps';
import { due } from './steps';
import type { Vec } from './vec';
import { minus, norm, times } from './vec';

/** Triangles without attributes. Those are looked up in the source at the very end. */
export interface Mesh {
    /** Three numbers for each vertex. Several meshes may share them. */
    points: number[];
    /** Three vertices for each triangle, counter-clockwise from outside. */
    corners: number[];
    /** A number for each triangle, which says where it came from. */
    tags: number[];
}

export interface Box {
    min: Vec;
    max: Vec;
}

export interface Measures extends Box {
    area: number;
    /** Negative for a mesh that is inside out. */
    volume: number;
    /** The centroid times the volume. */
    moment: Vec;
}

export function emptyMesh(points: number[] = []): Mesh {
    return { points, corners: [], tags: [] };
}

export function addTriangle(mesh: Mesh, a: number, b: number, c: number, tag: number): void {
    mesh.corners.push(a, b, c);
    mesh.tags.push(tag);
}

/** Half-edge `h` runs from corner `h` of a mesh to this one. */
export function nextCorner(h: number): number {
    return h % 3 === 2 ? h - 2 : h + 1;
}

/** The normal of triangle `t`, as long as twice its area. */
export function areaNormal({ points, corners }: Mesh, t: number): Vec {
    const a = corners[t * 3] * 3, b = corners[t * 3 + 1] * 3, c = corners[t * 3 + 2] * 3;
    const ux = points[b] - points[a], uy = points[b + 1] - points[a + 1], uz = points[b + 2] - points[a + 2];
    const vx = points[c] - points[a], vy = points[c + 1] - points[a + 1], vz = points[c + 2] - points[a + 2];
    return [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
}

/** Volume and moment have a meaning only for a closed mesh. */
export function* measure(mesh: Mesh): Steps<Measures> {
    const { points, corners, tags } = mesh;
    const min: Vec = [Infinity, Infinity, Infinity], max = times(min, -1), moment: Vec = [0, 0, 0];
    let area = 0, volume = 0;
    for (let t = 0; t < tags.length; t++) {
        const a = corners[t * 3] * 3, b = corners[t * 3 + 1] * 3, c = corners[t * 3 + 2] * 3;
        const normal = areaNormal(mesh, t);
        const cone = (normal[0] * points[a] + normal[1] * points[a + 1] + normal[2] * points[a + 2]) / 6;
        area += norm(normal) / 2;
        volume += cone;
        for (let k = 0; k < 3; k++) {
            const p = points[a + k], q = points[b + k], r = points[c + k];
            moment[k] += cone * (p + q + r) / 4;
            min[k] = Math.min(min[k], p, q, r);
            max[k] = Math.max(max[k], p, q, r);
        }
        if (due(6)) yield;
    }
    return { min, max, area, volume, moment };
}

export function* turnInsideOut({ corners }: Mesh): Steps {
    for (let h = 0; h < corners.length; h += 3) {
        [corners[h + 1], corners[h + 2]] = [corners[h + 2], corners[h + 1]];
        if (due(2)) yield;
    }
}

export function diagonal({ min, max }: Box): number {
    return norm(minus(max, min));
}

/** The widest gap between two boxes along an axis. Negative if they overlap. */
export function boxGap(a: Box, b: Box): number {
    let gap = -Infinity;
    for (let k = 0; k < 3; k++) gap = Math.max(gap, a.min[k] - b.max[k], b.min[k] - a.max[k]);
    return gap;
}
