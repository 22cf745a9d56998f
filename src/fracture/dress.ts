import type { Island } from './cells';
import type { Mesh } from './mesh';
import { areaNormal } from './mesh';
import type { Sites } from './sites';
import type { Source } from './source';
import type { Steps } from './steps';
import { due } from './steps';
import type { FragmentPart, GeometryPart } from './types';
import type { Vec } from './vec';
import { along, cross, dot, minus, pointAt, tangents, times, unit } from './vec';

/** Where each stream lies among the numbers of a vertex. Colours come last, since their width varies. */
const NORMAL = 3, UV = 6, UV1 = 8, COLOR = 10;

/** The vertices and triangles of one material in one fragment. */
class PartBuilder {
    readonly indices: number[] = [];
    /** The vertex that `add` reads. */
    readonly vertex: number[];
    private readonly vertices: number[] = [];
    /** For each point of the fragment its latest vertex, and for each vertex the one before it at that point. */
    private readonly latest = new Map<number, number>();
    private readonly earlier: number[] = [];

    constructor(readonly source: number, readonly input?: GeometryPart) {
        const colors = input?.colors ? input.colors.length * 3 / input.positions.length : 0;
        this.vertex = new Array<number>(colors || input?.uvs1 ? COLOR + colors : UV1).fill(0.5);
    }

    /** Returns the index of the vertex, which it shares with an earlier one at that point if they look the same. */
    add(point: number): number {
        const { vertex, vertices, earlier } = this, stride = vertex.length, latest = this.latest.get(point) ?? -1;
        for (let other = latest, tries = 0; other >= 0 && tries < 8; other = earlier[other], tries++) {
            let k = NORMAL;
            while (k < stride && Math.abs(vertices[other * stride + k] - vertex[k]) < 1e-6) k++;
            if (k === stride) return other;
        }
        for (let k = 0; k < stride; k++) vertices.push(vertex[k]);
        this.latest.set(point, earlier.length);
        return earlier.push(latest) - 1;
    }

    * finish(): Steps<FragmentPart> {
        const { source, input, indices } = this;
        return {
            source,
            positions: yield* this.stream(0, 3),
            normals: yield* this.stream(NORMAL, 3),
            uvs: yield* this.stream(UV, 2),
            uvs1: input?.uvs1 && (yield* this.stream(UV1, 2)),
            colors: input?.colors && (yield* this.stream(COLOR, this.vertex.length - COLOR)),
            indices: this.earlier.length < 0xffff ? new Uint16Array(indices) : new Uint32Array(indices)
        };
    }

    private* stream(offset: number, width: number): Steps<Float32Array> {
        const { vertices, vertex: { length: stride } } = this, values = new Float32Array(this.earlier.length * width);
        for (let to = 0, from = offset; to < values.length; from += stride) {
            for (let k = 0; k < width; k++) values[to++] = vertices[from + k];
            if (due(2)) yield;
        }
        return values;
    }
}

/** Gives islands their materials and attributes, and moves them to the input's units, about a centroid. */
export class Dresser {
    constructor(private readonly source: Source, private readonly solid: Mesh, private readonly sites: Sites) {}

    * dress(islands: Island[], centroid: Vec): Steps<FragmentPart[]> {
        const { source, solid } = this, builders = new Map<number, PartBuilder>(), parts: FragmentPart[] = [];
        let base = 0;
        for (const island of islands) {
            const { points, corners, tags } = island, made = new Map<number, number>();
            // The triangles of a face are next to each other.
            for (let t = 0; t < tags.length;) {
                const tag = tags[t], origin = tag < 0 ? -1 : Math.max(solid.tags[tag], ~solid.tags[tag]);
                const part = tag < 0 ? -1 : source.tags[origin];
                if (!builders.has(part)) builders.set(part, new PartBuilder(part, source.parts[part]));
                const builder = builders.get(part)!, { vertex } = builder;
                const paint = tag < 0 ? this.cutPainter(island.cell, ~tag) : this.surfacePainter(tag, origin);
                for (made.clear(); tags[t] === tag; t++) {
                    for (let h = t * 3; h < t * 3 + 3; h++) {
                        const v = corners[h];
                        if (!made.has(v)) {
                            for (let k = 0; k < 3; k++) vertex[k] = (points[v * 3 + k] - centroid[k]) * source.scale;
                            paint(vertex, points, v);
                            made.set(v, builder.add(base + v));
                        }
                        builder.indices.push(made.get(v)!);
                    }
                    if (due(100)) yield;
                }
            }
            base += points.length / 3;
        }
        for (const builder of builders.values()) parts.push(yield* builder.finish());
        return parts.sort((a, b) => (a.source >>> 0) - (b.source >>> 0));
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
    private surfacePainter(face: number, origin: number): Painter {
        const { source, solid } = this, part = source.tags[origin], { normals, uvs, uvs1, colors } = source.parts[part];
        const ids = pointAt(source.corners, origin), start = source.starts[part];
        const a = pointAt(source.points, ids[0]), across = areaNormal(source, origin);
        const dual = times(across, 1 / (dot(across, across) || 1)), flat = unit(areaNormal(solid, face));
        const toB = cross(minus(pointAt(source.points, ids[2]), a), dual);
        const toC = cross(dual, minus(pointAt(source.points, ids[1]), a));
        const i = ids[0] - start, j = ids[1] - start, k = ids[2] - start;
        const isSmooth = normals && solid.tags[face] >= 0;
        // A face that repair has turned over turns its normals too.
        const side = isSmooth && along(flat, normals, i) + along(flat, normals, j) + along(flat, normals, k) < 0 ? -1 : 1;

        return (vertex, points, at) => {
            const offset = minus(pointAt(points, at), a);
            const b = Math.min(Math.max(dot(toB, offset), 0), 1), c = Math.min(Math.max(dot(toC, offset), 0), 1 - b);
            const blend = (values: ArrayLike<number> | undefined, to: number, width: number): void => {
                for (let n = 0; n < width; n++) {
                    vertex[to + n] = values
                        ? values[i * width + n] * (1 - b - c) + values[j * width + n] * b + values[k * width + n] * c
                        : 0;
                }
            };
            blend(isSmooth ? normals : undefined, NORMAL, 3);
            const length = side * Math.sqrt(vertex[NORMAL] ** 2 + vertex[NORMAL + 1] ** 2 + vertex[NORMAL + 2] ** 2);
            for (let n = 0; n < 3; n++) vertex[NORMAL + n] = length ? vertex[NORMAL + n] / length : flat[n];
            if (!length && !dot(flat, flat)) vertex[NORMAL + 1] = 1;
            blend(uvs, UV, 2);
            if (uvs1) blend(uvs1, UV1, 2);
            if (colors) blend(colors, COLOR, vertex.length - COLOR);
        };
    }
}

/** Writes the attributes of one of `points` to `vertex`. */
type Painter = (vertex: number[], points: number[], at: number) => void;
