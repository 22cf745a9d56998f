import { clamp } from '../../core/vector';
import type { Island } from './cells';
import type { CutPaint, PaintedPart, PartMarks } from './cut-paint';
import { INNER_FACE } from './hollow';
import { COLOR, NORMAL, PartBuilder, UV, UV1, blankVertex, colorWidthOf, hasSameAttributes } from './part-builder';
import type { Sites } from './sites';
import type { SourceMesh } from './source-mesh';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { areaNormal } from './tagged-mesh';
import type { Vec } from './vec';
import { cross, dot, dotAt, minus, pointAt, tangents, times, unit } from './vec';

/** Writes the attributes of point `at` of `points` to `vertex`. */
type AttributeWriter = (vertex: number[], points: number[], at: number) => void;

/**
 * Makes the drawable parts of a fragment from its islands. The outer faces take their materials and vertex attributes
 * from the source mesh, and the cut faces get a planar mapping.
 */
export class AttributeTransfer {
    /** By face of the solid: 1 if the face was merged with another, and so reaches beyond its source triangle. */
    private readonly isMerged: Uint8Array;

    constructor(
        private readonly source: SourceMesh, private readonly solid: TaggedMesh, private readonly sites: Sites
    ) {
        this.isMerged = new Uint8Array(solid.tags.length);
    }

    /** Lets `face` cover the coplanar face `other` too, if extrapolating its attributes gives those of `other`. */
    tryMerge(face: number, other: number): boolean {
        const { points, corners, tags } = this.solid;
        const part = this.partOf(face);
        if (part !== this.partOf(other) || (tags[face] < 0) !== (tags[other] < 0)) return false;
        if (part < 0) return true;
        const own = blankVertex(this.source.parts[part]);
        const extrapolated = own.slice();
        const writeOwn = this.surfaceWriter(other, false);
        const writeExtrapolated = this.surfaceWriter(face, true);
        const isAlike = pointAt(corners, other).every((v) => {
            writeOwn(own, points, v);
            writeExtrapolated(extrapolated, points, v);
            return hasSameAttributes(own, extrapolated, 0);
        });
        this.isMerged[face] = Number(isAlike);
        return isAlike;
    }

    /**
     * One part for each input part that the islands use, in the input's units and relative to `centroid`.
     * @param paints - One for each island. With them, faces whose marks differ make separate parts.
     */
    * buildParts(islands: Island[], centroid: Vec, paints?: CutPaint[]): Steps<PaintedPart[]> {
        const { source } = this;
        const builders = new Map<string, { builder: PartBuilder; marks?: PartMarks }>();
        const pointCount = islands.reduce((count, { points }) => count + points.length / 3, 0);
        /** Two numbers for each point: the face that last used the point, and the vertex that the face made there. */
        const lastUse = new Int32Array(pointCount * 2);
        let base = 0, face = 0;
        for (const [i, { points, corners, tags, cell }] of islands.entries()) {
            // The triangles of a face are next to each other.
            for (let h = 0; h < corners.length;) {
                const tag = tags[h / 3];
                const part = this.partOf(tag);
                const marks = paints && this.marksOf(tag, paints[i]);
                const key = `${part} ${marks?.paint?.part} ${marks?.isEdge}`;
                if (!builders.has(key)) {
                    builders.set(key, { builder: new PartBuilder(pointCount, part, source.parts[part]), marks });
                }
                const { builder } = builders.get(key)!;
                const { vertex } = builder;
                const write = part < 0 ? this.cutWriter(cell, tag) : this.surfaceWriter(tag, this.isMerged[tag] > 0);
                face++;
                for (; h < corners.length && tags[h / 3 | 0] === tag; h++) {
                    const v = corners[h];
                    const at = (base + v) * 2;
                    if (lastUse[at] !== face) {
                        for (let k = 0; k < 3; k++) vertex[k] = (points[v * 3 + k] - centroid[k]) * source.scale;
                        write(vertex, points, v);
                        lastUse[at] = face;
                        lastUse[at + 1] = builder.add(base + v);
                    }
                    builder.indices.push(lastUse[at + 1]);
                    if (shouldYield(30)) yield;
                }
            }
            base += points.length / 3;
        }
        const parts: PaintedPart[] = [];
        for (const { builder, marks } of builders.values()) parts.push({ ...yield* builder.finish(), ...marks });
        // As an unsigned number, the -1 of the cut faces sorts last.
        return parts.sort((a, b) => (a.source >>> 0) - (b.source >>> 0));
    }

    private marksOf(tag: number, paint: CutPaint): PartMarks {
        if (this.partOf(tag) < 0) return { paint, isEdge: paint.isSheet };
        return { isEdge: paint.isSheet && this.solid.tags[tag] < 0 };
    }

    private sourceTriangleOf(face: number): number {
        const tag = this.solid.tags[face];
        return tag < 0 ? ~tag : tag;
    }

    /** The input part of an island's face, or -1 for a cut or the inside of a wall. */
    private partOf(face: number): number {
        return face < 0 || this.solid.tags[face] === INNER_FACE ? -1 : this.source.tags[this.sourceTriangleOf(face)];
    }

    /** The UVs depend on the plane alone, so the coplanar caps of overlapping components draw the same pixels. */
    private cutWriter(cell: number, face: number): AttributeWriter {
        const normal = face < 0 ? this.sites.bisector(cell, ~face)[0] : unit(areaNormal(this.solid, face));
        const [u, v] = tangents(normal);
        const { uvScale } = this.source;
        return (vertex, points, at) => {
            for (let k = 0; k < 3; k++) vertex[NORMAL + k] = normal[k];
            vertex[UV] = dotAt(u, points, at) * uvScale;
            vertex[UV + 1] = dotAt(v, points, at) * uvScale;
        };
    }

    /**
     * Interpolates the attributes of a face's source triangle, by the barycentric coordinates of a point.
     * @param extrapolates - Whether the coordinates may lie outside the triangle. If not, they are clamped.
     */
    private surfaceWriter(face: number, extrapolates: boolean): AttributeWriter {
        const { source, solid } = this;
        const triangle = this.sourceTriangleOf(face);
        const part = source.tags[triangle];
        const input = source.parts[part];
        // A face that repair added is shaded flat.
        const normals = solid.tags[face] < 0 ? undefined : input.normals;
        const corners = pointAt(source.corners, triangle);
        const start = source.firstVertices[part];
        const i = corners[0] - start, j = corners[1] - start, k = corners[2] - start;

        // `toB` and `toC` are the gradients of the barycentric coordinates of the second and the third corner.
        const a = pointAt(source.points, corners[0]);
        const scaledNormal = areaNormal(source, triangle);
        const dual = times(scaledNormal, 1 / (dot(scaledNormal, scaledNormal) || 1));
        const toB = cross(minus(pointAt(source.points, corners[2]), a), dual);
        const toC = cross(dual, minus(pointAt(source.points, corners[1]), a));

        const faceNormal = unit(areaNormal(solid, face));
        if (!dot(faceNormal, faceNormal)) faceNormal[1] = 1;
        // A face whose winding repair has flipped needs its normals flipped too.
        const isFlipped = normals &&
            dotAt(faceNormal, normals, i) + dotAt(faceNormal, normals, j) + dotAt(faceNormal, normals, k) < 0;

        let b = 0, c = 0;
        const interpolate = (vertex: number[], to: number, width: number, values?: ArrayLike<number>): void => {
            for (let n = 0; n < width; n++) {
                const first = values ? values[i * width + n] : 0;
                vertex[to + n] = values
                    ? first + (values[j * width + n] - first) * b + (values[k * width + n] - first) * c
                    : 0;
            }
        };
        return (vertex, points, at) => {
            b = dotAt(toB, points, at) - dot(toB, a);
            c = dotAt(toC, points, at) - dot(toC, a);
            if (!extrapolates) {
                b = clamp(b, 0, 1);
                c = clamp(c, 0, 1 - b);
            }
            interpolate(vertex, NORMAL, 3, normals);
            const length = Math.sqrt(vertex[NORMAL] ** 2 + vertex[NORMAL + 1] ** 2 + vertex[NORMAL + 2] ** 2);
            for (let n = 0; n < 3; n++) {
                vertex[NORMAL + n] = length ? vertex[NORMAL + n] / (isFlipped ? -length : length) : faceNormal[n];
            }
            interpolate(vertex, UV, 2, input.uvs);
            if (input.uvs1) interpolate(vertex, UV1, 2, input.uvs1);
            if (input.colors) interpolate(vertex, COLOR, colorWidthOf(input), input.colors);
            if (!input.tangents) return;
            interpolate(vertex, vertex.length - 4, 4, input.tangents);
            // The handedness flips with the normal, so that the bitangent stays.
            if (isFlipped) vertex[vertex.length - 1] *= -1;
        };
    }
}
