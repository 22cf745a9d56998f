import type { GeometryPart } from '../../geometry/geometry-part';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { FragmentPart } from './types';

/** The offset of each attribute in a vertex, after the position. Colours vary in width, and a tangent comes last. */
export const NORMAL = 3, UV = 6, UV1 = 8, COLOR = 10;

/** An array for one vertex of a part. Cut faces have no input part. */
export function blankVertex(input?: GeometryPart): number[] {
    const length = input?.colors || input?.uvs1 ? COLOR + colorWidthOf(input) : UV1;
    // A fraction makes V8 store the array as doubles from the start.
    return new Array<number>(length + (input?.tangents ? 4 : 0)).fill(0.5);
}

export function colorWidthOf({ colors, positions }: GeometryPart): number {
    return colors ? colors.length * 3 / positions.length : 0;
}

/** Whether `vertex` has the attributes of the one at `vertices[at]`. */
export function hasSameAttributes(vertex: number[], vertices: number[], at: number): boolean {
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
    /** For each vertex, the previous vertex at the same point, or -1. */
    private readonly earlier: number[] = [];
    /** For each point, the latest vertex there, or -1. */
    private readonly latest: Int32Array;

    constructor(pointCount: number, private readonly source: number, private readonly input?: GeometryPart) {
        this.vertex = blankVertex(input);
        this.latest = new Int32Array(pointCount).fill(-1);
    }

    /** Adds `vertex` at a point and returns its index. Reuses an earlier vertex there that has equal attributes. */
    add(point: number): number {
        const { vertex, vertices, earlier, latest } = this;
        for (let other = latest[point], tries = 0; other >= 0 && tries < 8; other = earlier[other], tries++) {
            if (hasSameAttributes(vertex, vertices, other * vertex.length)) return other;
        }
        for (let k = 0; k < vertex.length; k++) vertices.push(vertex[k]);
        const index = earlier.length;
        earlier.push(latest[point]);
        latest[point] = index;
        return index;
    }

    * finish(): Steps<FragmentPart> {
        const { source, input, indices } = this;
        return {
            source,
            positions: yield* this.stream(0, 3),
            normals: yield* this.stream(NORMAL, 3),
            tangents: input?.tangents ? yield* this.stream(this.vertex.length - 4, 4) : undefined,
            uvs: yield* this.stream(UV, 2),
            uvs1: input?.uvs1 ? yield* this.stream(UV1, 2) : undefined,
            colors: input?.colors ? yield* this.stream(COLOR, colorWidthOf(input)) : undefined,
            indices: this.earlier.length < 0xffff ? new Uint16Array(indices) : new Uint32Array(indices)
        };
    }

    private* stream(offset: number, width: number): Steps<Float32Array> {
        const { vertices, vertex: { length: stride } } = this;
        const values = new Float32Array(this.earlier.length * width);
        for (let to = 0, from = offset; to < values.length; from += stride) {
            for (let k = 0; k < width; k++) values[to++] = vertices[from + k];
            if (shouldYield(2)) yield;
        }
        return values;
    }
}
