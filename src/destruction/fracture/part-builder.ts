import type { Steps } from './steps';
import { due } from './steps';
import type { FragmentPart, GeometryPart } from './types';

/** Where each stream lies among the numbers of a vertex. Colours come last, since their width varies. */
export const NORMAL = 3, UV = 6, UV1 = 8, COLOR = 10;

/** Room for one vertex of a part. Cut faces have no input part. */
export function blankVertex(input?: GeometryPart): number[] {
    const colors = input?.colors ? input.colors.length * 3 / input.positions.length : 0;
    return new Array<number>(colors || input?.uvs1 ? COLOR + colors : UV1).fill(0.5);
}

/** Whether `vertex` has the attributes of the one at `vertices[at]`. */
export function looksSame(vertex: number[], vertices: number[], at: number): boolean {
    for (let k = NORMAL; k < vertex.length; k++) {
        if (Math.abs(vertices[at + k] - vertex[k]) > 1e-5) return false;
    }
    return true;
}

/** The vertices and triangles of one material in one fragment. */
export class PartBuilder {
    readonly indices: number[] = [];
    /** The vertex that `add` reads. */
    readonly vertex: number[];
    private readonly vertices: number[] = [];
    /** For each vertex, the one before it at the same point. */
    private readonly earlier: number[] = [];
    private readonly latest: Int32Array;

    constructor(pointCount: number, private readonly source: number, private readonly input?: GeometryPart) {
        this.vertex = blankVertex(input);
        this.latest = new Int32Array(pointCount).fill(-1);
    }

    /** Returns the index of the vertex, which it shares with an earlier one at that point if they look the same. */
    add(point: number): number {
        const { vertex, vertices, earlier, latest } = this;
        for (let other = latest[point], tries = 0; other >= 0 && tries < 8; other = earlier[other], tries++) {
            if (looksSame(vertex, vertices, other * vertex.length)) return other;
        }
        for (let k = 0; k < vertex.length; k++) vertices.push(vertex[k]);
        return (latest[point] = earlier.push(latest[point]) - 1);
    }

    * finish(): Steps<FragmentPart> {
        const { source, input, indices } = this;
        return {
            source,
            positions: yield* this.stream(0, 3),
            normals: yield* this.stream(NORMAL, 3),
            uvs: yield* this.stream(UV, 2),
            uvs1: input?.uvs1 ? yield* this.stream(UV1, 2) : undefined,
            colors: input?.colors ? yield* this.stream(COLOR, this.vertex.length - COLOR) : undefined,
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
