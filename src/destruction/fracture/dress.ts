import { clamp } from '../../core/vector';
import type { Island } from './cells';
import type { Mesh } from './mesh';
import { areaNormal } from './mesh';
import { blankVertex, COLOR, looksSame, NORMAL, PartBuilder, UV, UV1 } from './part-builder';
import type { Sites } from './sites';
import type { Source } from './source';
import type { Steps } from './steps';
import { due } from './steps';
import type { FragmentPart } from './types';
import type { Vec } from './vec';
import { along, cross, dot, minus, pointAt, tangents, times, unit } from './vec';

/** Writes the attributes of one of `points` to `vertex`. */
type Painter = (vertex: number[], points: number[], at: number) => void;

/** Gives islands their materials and attributes, and moves them to the input's units, about a centroid. */
export class Dresser {
    /** For each of the solid's faces, whether it reaches beyond its source triangle. */
    private readonly extended: Uint8Array;

    constructor(private readonly source: Source, private readonly solid: Mesh, private readonly sites: Sites) {
        this.extended = new Uint8Array(solid.tags.length);
    }

    /** Lets a face stand for another in its plane too, if that would look no different. */
    extend(face: number, over: number): boolean {
        const { points, corners, tags } = this.solid, part = this.partOf(face);
        if (part !== this.partOf(over) || (tags[face] < 0) !== (tags[over] < 0)) return false;
        const own = blankVertex(this.source.parts[part]), borrowed = own.slice();
        const paintOwn = this.surfacePainter(over, false), paintBorrowed = this.surfacePainter(face, true);
        const isAlike = pointAt(corners, over).every((v) => {
            paintOwn(own, points, v);
            paintBorrowed(borrowed, points, v);
            return looksSame(own, borrowed, 0);
        });
        this.extended[face] = Number(isAlike);
        return isAlike;
    }

    * dress(islands: Island[], centroid: Vec): Steps<FragmentPart[]> {
        const { source } = this, builders = new Map<number, PartBuilder>(), parts: FragmentPart[] = [];
        const pointCount = islands.reduce((count, { points }) => count + points.length / 3, 0);
        /** Two numbers for each point: the face that last used it, and the vertex that it made there. */
        const made = new Int32Array(pointCount * 2);
        let base = 0, face = 0;
        for (const { points, corners, tags, cell } of islands) {
            // The triangles of a face are next to each other.
            for (let h = 0; h < corners.length;) {
                const tag = tags[h / 3], part = tag < 0 ? -1 : this.partOf(tag);
                if (!builders.has(part)) builders.set(part, new PartBuilder(pointCount, part, source.parts[part]));
                const builder = builders.get(part)!, { vertex } = builder;
                const paint = tag < 0 ? this.cutPainter(cell, ~tag) : this.surfacePainter(tag, this.extended[tag] > 0);
                for (face++; h < corners.length && tags[h / 3 | 0] === tag; h++) {
                    const v = corners[h], at = (base + v) * 2;
                    if (made[at] !== face) {
                        for (let k = 0; k < 3; k++) vertex[k] = (points[v * 3 + k] - centroid[k]) * source.scale;
                        paint(vertex, points, v);
                        made[at] = face;
                        made[at + 1] = builder.add(base + v);
                    }
                    builder.indices.push(made[at + 1]);
                    if (due(30)) yield;
                }
            }
            base += points.length / 3;
        }
        for (const builder of builders.values()) parts.push(yield* builder.finish());
        // Cut faces come last.
        return parts.sort((a, b) => (a.source >>> 0) - (b.source >>> 0));
    }

    private originOf(face: number): number {
        const tag = this.solid.tags[face];
        return tag < 0 ? ~tag : tag;
    }

    private partOf(face: number): number {
        return this.source.tags[this.originOf(face)];
    }

    /** The texture depends on the plane alone, so the caps of overlapping bodies draw the same pixels. */
    private cutPainter(cell: number, other: number): Painter {
        const [normal] = this.sites.wall(cell, other), [u, v] = tangents(normal), { uvScale } = this.source;
        return (vertex, points, at) => {
            for (let k = 0; k < 3; k++) vertex[NORMAL + k] = normal[k];
            vertex[UV] = along(u, points, at) * uvScale;
            vertex[UV + 1] = along(v, points, at) * uvScale;
        };
    }

    /** Blends the corners of the source triangle, by where a point lies over it. */
    private surfacePainter(face: number, extrapolates: boolean): Painter {
        const { source, solid } = this, origin = this.originOf(face), part = source.tags[origin];
        const input = source.parts[part], normals = solid.tags[face] < 0 ? undefined : input.normals;
        const ids = pointAt(source.corners, origin), start = source.starts[part];
        const i = ids[0] - start, j = ids[1] - start, k = ids[2] - start, a = pointAt(source.points, ids[0]);
        const across = areaNormal(source, origin), dual = times(across, 1 / (dot(across, across) || 1));
        const toB = cross(minus(pointAt(source.points, ids[2]), a), dual);
        const toC = cross(dual, minus(pointAt(source.points, ids[1]), a));
        const flat = unit(areaNormal(solid, face));
        if (!dot(flat, flat)) flat[1] = 1;
        // A face that repair has turned over turns its normals too.
        const isTurned = normals && along(flat, normals, i) + along(flat, normals, j) + along(flat, normals, k) < 0;

        let b = 0, c = 0;
        const blend = (vertex: number[], to: number, width: number, values: ArrayLike<number> | undefined): void => {
            for (let n = 0; n < width; n++) {
                const first = values ? values[i * width + n] : 0;
                vertex[to + n] = values
                    ? first + (values[j * width + n] - first) * b + (values[k * width + n] - first) * c
                    : 0;
            }
        };
        return (vertex, points, at) => {
            b = along(toB, points, at) - dot(toB, a);
            c = along(toC, points, at) - dot(toC, a);
            if (!extrapolates) c = clamp(c, 0, 1 - (b = clamp(b, 0, 1)));
            blend(vertex, NORMAL, 3, normals);
            const length = Math.sqrt(vertex[NORMAL] ** 2 + vertex[NORMAL + 1] ** 2 + vertex[NORMAL + 2] ** 2);
            for (let n = 0; n < 3; n++) {
                vertex[NORMAL + n] = length ? vertex[NORMAL + n] / (isTurned ? -length : length) : flat[n];
            }
            blend(vertex, UV, 2, input.uvs);
            if (input.uvs1) blend(vertex, UV1, 2, input.uvs1);
            if (input.colors) blend(vertex, COLOR, vertex.length - COLOR, input.colors);
        };
    }
}
