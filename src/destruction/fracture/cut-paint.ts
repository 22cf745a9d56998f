// A model has no colour inside, so a cut face borrows the colour of one spot on the outside.
import type { Island } from './cells';
import type { SourceMesh } from './source-mesh';
import type { Steps } from './steps';
import { shouldYield } from './steps';
import type { TaggedMesh } from './tagged-mesh';
import { areaNormal } from './tagged-mesh';
import type { FragmentPart } from './types';
import { norm, pointAt } from './vec';

/** The spot that cut faces take their colour from. */
export interface CutPaint {
    /** The index of the input part. */
    readonly part: number;
    readonly uv: number[];
    readonly color: number[];
    /** Whether the island that gets this paint is a sheet. */
    readonly isSheet: boolean;
}

/** What a fracture that is asked to paint its cut faces says of a part. */
export interface PartMarks {
    /** Only cut faces have one. */
    readonly paint?: CutPaint;
    /** Whether the faces are the edges of a sheet: its cuts, or the rim that repair gave it. */
    readonly isEdge?: boolean;
    /** In a structure, for each vertex of the cut faces: the piece that it lies against, or -1. */
    neighbours?: Int16Array;
}

export type PaintedPart = FragmentPart & PartMarks;

/** Tiles across a texture. There are half as many down it, since palettes mostly shade a colour vertically. */
const UV_TILES = 8;
/** An island that is thinner than this on average is a sheet. */
const MAX_SHEET_THICKNESS = 0.012;

export class CutPainter {
    /** The source triangle for islands from deep inside. */
    private modelSpot: number | undefined;

    constructor(private readonly source: SourceMesh, private readonly solid: TaggedMesh) {}

    /**
     * A paint for each island of a piece. The bulkiest decides, so that a hoop does not colour a barrel's wood, and the
     * coplanar faces of islands that overlap draw the same pixels. A sheet in another material keeps to that.
     */
    * paint(islands: Island[]): Steps<CutPaint[]> {
        const bulkiest = islands.reduce((a, b) => (b.volume > a.volume ? b : a));
        const main = yield* this.spotOf(bulkiest);
        const paints: CutPaint[] = [];
        for (const island of islands) {
            // A cavity's volume is negative.
            const isSheet = island.volume > 0 && island.volume * 2 < island.area * MAX_SHEET_THICKNESS;
            const own = isSheet && island !== bulkiest ? yield* this.spotOf(island) : main;
            const spot = this.source.tags[own] === this.source.tags[main] ? main : own;
            paints.push(this.paintAt(spot, isSheet));
        }
        return paints;
    }

    private* spotOf(island: Island): Steps<number> {
        const { solid } = this;
        const own = yield* this.mainTriangle(island, face => (face < 0 ? face : solid.tags[face]));
        return own ?? (this.modelSpot ??= (yield* this.mainTriangle(solid, tag => tag)) ?? 0);
    }

    /**
     * A source triangle from the tile of the texture that covers most of a mesh. In an atlas, that is its main colour.
     * @param sourceOf - A tag's source triangle. It is negative for a cut face, and for one that repair added.
     */
    private* mainTriangle(mesh: TaggedMesh, sourceOf: (tag: number) => number): Steps<number | undefined> {
        const { parts, tags, corners, firstVertices } = this.source;
        const tileAreas = new Map<number, number>();
        let main: number | undefined, most = 0;
        for (let t = 0; t < mesh.tags.length; t++) {
            const triangle = sourceOf(mesh.tags[t]);
            if (shouldYield(20)) yield;
            if (triangle < 0) continue;
            const part = tags[triangle], { uvs } = parts[part], at = (corners[triangle * 3] - firstVertices[part]) * 2;
            const tile = uvs ? Math.floor(uvs[at] * UV_TILES) * 1024 + Math.floor(uvs[at + 1] * UV_TILES / 2) : 0;
            const key = tile * parts.length + part;
            const covered = (tileAreas.get(key) ?? 0) + norm(areaNormal(mesh, t));
            tileAreas.set(key, covered);
            if (covered > most) [main, most] = [triangle, covered];
        }
        return main;
    }

    private paintAt(triangle: number, isSheet: boolean): CutPaint {
        const { parts, tags, corners, firstVertices } = this.source;
        const part = tags[triangle], { positions, uvs, colors } = parts[part];
        const vertices = pointAt(corners, triangle).map(vertex => vertex - firstVertices[part]);
        const meanOf = (stream: ArrayLike<number> = []): number[] => {
            const size = stream.length * 3 / positions.length;
            const sumOf = (k: number): number => vertices.reduce((sum, vertex) => sum + stream[vertex * size + k], 0);
            return Array.from({ length: size }, (_, k) => sumOf(k) / 3);
        };
        return { part, uv: meanOf(uvs), color: meanOf(colors).slice(0, 3), isSheet };
    }
}
