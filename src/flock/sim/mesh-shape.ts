import { Bounds } from '../../core/bounds';
import type { Quaternion } from '../../core/quaternion';
import { rotate } from '../../core/quaternion';
import { cross, load, normalize, save, subtract, vector } from '../../core/vector';
import type { TriangleSoup } from '../../geometry/fit-shape';
import { buildTree } from './build-tree';
import { buildFloorGrid } from './floor-grid';
import { Triangle } from './layout';
import type { Sliced } from './sliced';
import { inSlices } from './sliced';

/** A ceiling that is flatter than this cosine cannot turn a walker aside, and would only hide the walls from it. */
const CEILING_COSINE = 0.99;

/** A mesh obstacle, as the tables that the kernel reads. Either is null if it would have no triangles. */
export interface MeshShape {
    readonly box: Bounds;
    readonly tree: Int32Array | null;
    readonly floors: Int32Array | null;
}

const a = vector(), b = vector(), c = vector(), ab = vector(), ac = vector(), normal = vector();

/**
 * The shape of an `ObstacleKind.Mesh`, or of an `ObstacleKind.Ground`, whose triangles must be upright once turned.
 * @param floorCosine - For ground, the least Y of a floor's normal. 0 for a solid.
 */
export function* shapeMesh(soup: TriangleSoup, rotation: Quaternion, floorCosine: number): Sliced<MeshShape> {
    const count = Math.floor(soup.indices.length / 3), box = new Bounds();
    const walls = new TriangleList(count), floors = new TriangleList(floorCosine ? count : 0);
    // The cost of having read the soup.
    yield count * 2;
    yield* inSlices(count, (index) => {
        if (!loadTriangle(soup, index, rotation)) return;
        box.addSphere(a).addSphere(b).addSphere(c);
        if (floorCosine && normal.y >= floorCosine) floors.addLoaded();
        else if (!floorCosine || normal.y >= -CEILING_COSINE) walls.addLoaded();
    });
    return { box, tree: yield* buildTree(walls.triangles), floors: yield* buildFloorGrid(floors.triangles) };
}

/** Sets `a`, `b`, `c` and `normal`. Returns whether the triangle has an area. */
function loadTriangle({ positions, indices }: TriangleSoup, index: number, rotation: Quaternion): boolean {
    rotate(a, rotation, load(a, positions, indices[index * 3] * 3));
    rotate(b, rotation, load(b, positions, indices[index * 3 + 1] * 3));
    rotate(c, rotation, load(c, positions, indices[index * 3 + 2] * 3));
    return normalize(cross(normal, subtract(ab, b, a), subtract(ac, c, a))) > 1e-12;
}

/** Triangles as `Triangle` lays them out. */
class TriangleList {
    private readonly floats: Float32Array;
    private end = 0;

    constructor(capacity: number) {
        this.floats = new Float32Array(capacity * Triangle.Words);
    }

    get triangles(): Float32Array {
        return this.floats.subarray(0, this.end);
    }

    addLoaded(): void {
        const { floats, end } = this;
        save(floats, end, a);
        save(floats, end + 3, b);
        save(floats, end + 6, c);
        save(floats, end + Triangle.Normal, normal);
        this.end += Triangle.Words;
    }
}
