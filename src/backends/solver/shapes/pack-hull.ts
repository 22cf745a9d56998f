import type { Quaternion } from '../../../core/quaternion';
import { rotate } from '../../../core/quaternion';
import type { Vector } from '../../../core/vector';
import { dot, length, load, multiply, save, scale, vector } from '../../../core/vector';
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
    const leastDepth = thickness * THIN_SHARE;
    const depths = faces.map(({ normal, corners }) => Math.max(dot(normal, points[corners[0]]), leastDepth));
    const poles = faces.map(({ normal }, i) => scale(vector(), normal, 1 / depths[i]));
    return { words: layOut(points, faces, poles), half, radius, innerRadius: Math.min(...depths) };
}

/** A prop has dozens of hulls, and a level hundreds of props, so this keeps to plain loops. */
function layOut(allPoints: Vector[], faces: HullFace[], poles: Vector[]): Int32Array {
    // A point in the middle of a face or of an edge is left out.
    const points: Vector[] = [], numbers: number[] = [], facesAround: number[][] = [];
    const outlines = faces.map(({ corners }, face) => thinOut(corners.map((corner) => {
        const number = numbers[corner] ??= points.push(allPoints[corner]) - 1;
        (facesAround[number] ??= []).push(face);
        return number;
    })));

    const indexCount = (list: number[][]): number => list.reduce((sum, { length }) => sum + length + 1, 1);
    const groupCount = Math.ceil(points.length / 4), poleGroupCount = Math.ceil(poles.length / 4);
    const groups = HullHeader.Words, poleGroups = groups + groupCount * 12;
    const vertices = poleGroups + poleGroupCount * 12, normals = vertices + points.length * 4;
    const lists = (normals + faces.length * 4) * 2, end = lists + indexCount(outlines) + indexCount(facesAround);
    const words = new Int32Array(Math.ceil(end / 2)), floats = new Float32Array(words.buffer);
    writeGroups(floats.subarray(groups, poleGroups), points);
    writeGroups(floats.subarray(poleGroups, vertices), poles);
    points.forEach((point, i) => save(floats, vertices + i * 4, point));
    faces.forEach(({ normal }, i) => save(floats, normals + i * 4, normal));
    words.set([groupCount, poleGroupCount, groups * 4, poleGroups * 4, vertices * 4, normals * 4]);
    writeLists(words, HullHeader.FaceStarts, lists, outlines);
    writeLists(words, HullHeader.VertexStarts, lists + indexCount(outlines), facesAround);
    words[HullHeader.Bytes] = end * 2;
    return words;
}

/** The last group is filled up from the first. A search finds the earlier of two equal points in a lane. */
function writeGroups(out: Float32Array, points: Vector[]): void {
    for (let i = 0; i < out.length / 3; i++) {
        const { x, y, z } = points[i] ?? points[i % 4], at = (i >> 2) * 12 + i % 4;
        out[at] = x;
        out[at + 4] = y;
        out[at + 8] = z;
    }
}

function thinOut(corners: number[]): number[] {
    const step = corners.length / MAX_FACE_VERTICES;
    return step > 1 ? Array.from({ length: MAX_FACE_VERTICES }, (_, i) => corners[Math.floor(i * step)]) : corners;
}

/**
 * Writes where each list starts, and then all their members, and points two words of the header at those.
 * @param starts - In 16-bit numbers.
 */
function writeLists(words: Int32Array, header: HullHeader, starts: number, lists: number[][]): void {
    const indices = new Uint16Array(words.buffer), members = starts + lists.length + 1;
    words[header] = starts * 2;
    words[header + 1] = members * 2;
    lists.forEach((list, i) => {
        indices.set(list, members + indices[starts + i]);
        indices[starts + i + 1] = indices[starts + i] + list.length;
    });
}
