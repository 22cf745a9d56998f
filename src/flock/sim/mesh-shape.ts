import type { Bounds } from '../../core/bounds';
import type { Quaternion } from '../../core/quaternion';
import { rotate } from '../../core/quaternion';
import { cross, load, normalize, save, subtract, vector } from '../../core/vector';
import type { TriangleSoup } from '../../geometry/fit-shape';
import { buildTree } from './build-tree';
import { boundsOf, buildFloorGrid } from './floor-grid';
import { Triangle } from './layout';

/** A ceiling that is flatter than this cosine cannot turn a walker aside, and would only hide the walls from it. */
const CEILING_COSINE = 0.99;

/** A mesh obstacle, as the tables that the kernel reads. Either is null if it would have no triangles. */
export interface MeshShape {
    readonly box: Bounds;
    readonly tree: Int32Array | null;
    readonly floors: Int32Array | null;
}

const a = vector(), b = vector(), c = vector();

/** Each triangle that has an area, with its corners and its normal, as `Triangle` lays them out. */
export function listTriangles({ positions, indices }: TriangleSoup, rotation: Quaternion): Float32Array {
    const triangles = new Float32Array(indices.length / 3 * Triangle.Words), corners = [a, b, c];
    let at = 0;
    for (let i = 0; i + 2 < indices.length; i += 3) {
        for (let k = 0; k < 3; k++) {
            save(triangles, at + k * 3, rotate(corners[k], rotation, load(corners[k], positions, indices[i + k] * 3)));
        }
        const normal = cross(a, subtract(b, b, a), subtract(c, c, a));
        if (normalize(normal) <= 1e-12) continue;
        save(triangles, at + Triangle.Normal, normal);
        at += Triangle.Words;
    }
    return triangles.subarray(0, at);
}

/** The shape of an `ObstacleKind.Mesh`. */
export function shapeSolid(triangles: Float32Array): MeshShape {
    return { box: boundsOf(triangles), tree: buildTree(triangles), floors: null };
}

/** The shape of an `ObstacleKind.Ground`, whose triangles must be upright. */
export function shapeGround(triangles: Float32Array, floorCosine: number): MeshShape {
    return {
        box: boundsOf(triangles),
        tree: buildTree(selectByRise(triangles, -CEILING_COSINE, floorCosine)),
        floors: buildFloorGrid(selectByRise(triangles, floorCosine, Infinity))
    };
}

/** The triangles whose normals have a Y from `least` up to `limit`. */
function selectByRise(triangles: Float32Array, least: number, limit: number): Float32Array {
    const selected = new Float32Array(triangles.length);
    let end = 0;
    for (let at = 0; at < triangles.length; at += Triangle.Words) {
        const rise = triangles[at + Triangle.Normal + 1];
        if (rise < least || rise >= limit) continue;
        for (let i = 0; i < Triangle.Words; i++) selected[end++] = triangles[at + i];
    }
    return selected.subarray(0, end);
}
