import type { Quaternion } from '../../../core/quaternion';
import { rotate } from '../../../core/quaternion';
import type { Vector } from '../../../core/vector';
import { dot, length, load, multiply, vector } from '../../../core/vector';
import type { HullFace } from '../../../geometry/hull-faces';
import { mergeFaces } from '../../../geometry/hull-faces';
import type { Shape } from '../../../geometry/shape';
import { along } from '../../../geometry/shape';
import { HullHeader, MAX_FACE_VERTICES } from '../layout';

/** A hull or a mesh as the solver takes it, with its measures. */
export interface PackedShape {
    readonly words: Int32Array;
    readonly half: Vector;
    readonly radius: number;
    readonly innerRadius: number;
}

/** Points that are within these shares of the hull's radius, and of its thickness, of one plane make one face. */
const FLAT_SHARE = 3e-3;
const THIN_SHARE = 0.1;
/** A hull that is thinner than this share of its radius is too flat for single precision. */
const LEAST_THICKNESS = 2e-4;

/**
 * Lays a hull out as `HullHeader` says, in its principal frame. Null if it is degenerate.
 * @param ratio - The scale, with 1 as its largest factor.
 */
export function packHull(shape: Shape, ratio: Vector, frame: Quaternion): PackedShape | null {
    const points = Array.from({ length: shape.points.length / 3 }, (_, i) => {
        const point = load(vector(), shape.points, i * 3);
        return rotate(point, frame, multiply(point, point, ratio), -1);
    });
    const extent = (axis: number): number => Math.max(...points.map(point => Math.abs(along(point, axis))));
    const half = vector(extent(0), extent(1), extent(2)), radius = Math.max(...points.map(length));
    const thickness = Math.min(half.x, half.y, half.z);
    if (!(thickness > radius * LEAST_THICKNESS)) return null;

    // A mirroring turns the triangles inside out.
    const triangles = ratio.x * ratio.y * ratio.z < 0 ? shape.triangles.slice().reverse() : shape.triangles;
    const faces = mergeFaces(points, triangles, Math.min(radius * FLAT_SHARE, thickness * THIN_SHARE));
    if (faces.length < 4) return null;
    const depth = Math.min(...faces.map(({ normal, corners }) => dot(normal, points[corners[0]])));
    return { words: layOut(points, faces), half, radius, innerRadius: Math.max(depth, thickness * THIN_SHARE) };
}

function layOut(allPoints: Vector[], faces: HullFace[]): Int32Array {
    // A point in the middle of a face or of an edge is left out.
    const used = [...new Set(faces.flatMap(({ corners }) => corners))], points = used.map(i => allPoints[i]);
    const outlines = faces.map(({ corners }) => thinOut(corners).map(i => used.indexOf(i)));
    const facesAround = used.map((): number[] => []);
    faces.forEach(({ corners }, face) => corners.forEach(i => facesAround[used.indexOf(i)].push(face)));

    const groupCount = Math.ceil(points.length / 4);
    const sections = [
        Float32Array.from({ length: groupCount * 12 }, (_, i) =>
            along(points[Math.floor(i / 12) * 4 + i % 4] ?? points[0], Math.floor(i / 4) % 3)),
        Float32Array.from(points.flatMap(({ x, y, z }) => [x, y, z, 0])),
        Float32Array.from(faces.flatMap(({ normal: { x, y, z } }) => [x, y, z, 0])),
        ...indexLists(outlines),
        ...indexLists(facesAround)
    ];
    const bytes = sections.reduce((sum, { byteLength }) => sum + byteLength, HullHeader.Words * 4);
    const words = new Int32Array(Math.ceil(bytes / 4));
    words[HullHeader.GroupCount] = groupCount;
    words[HullHeader.Bytes] = bytes;
    let offset = HullHeader.Words * 4;
    sections.forEach((section, i) => {
        words[HullHeader.Groups + i] = offset;
        new Uint8Array(words.buffer, offset).set(new Uint8Array(section.buffer));
        offset += section.byteLength;
    });
    return words;
}

function thinOut(corners: number[]): number[] {
    const count = Math.min(corners.length, MAX_FACE_VERTICES);
    return Array.from({ length: count }, (_, i) => corners[Math.floor(i * corners.length / count)]);
}

/** Where each list starts, and then all their members. */
function indexLists(lists: number[][]): Uint16Array<ArrayBuffer>[] {
    const starts = new Uint16Array(lists.length + 1);
    lists.forEach((list, i) => (starts[i + 1] = starts[i] + list.length));
    return [starts, Uint16Array.from(lists.flat())];
}
