import { MeshHeader } from '../../layout';
import { greater, lesser, most, sub, withW } from '../math/simd';
import { cross, dot, lengthSquared, normalize, reject } from '../math/vector';
import { LIST_BYTES, List } from '../store/list';
import { addressOf, allocate, create, destroy, free } from '../store/memory';
import { Tree } from '../store/tree';

export const NO_NEIGHBOUR = -1;
const UNKNOWN = -2;

/** Edge `i` runs from corner `i` to the next. */
@unmanaged
export class Triangle {
    private corner0: i32;
    private corner1: i32;
    private corner2: i32;
    /** For each edge, the far corner of the triangle on its other side. */
    neighbour0: i32;
    private neighbour1: i32;
    private neighbour2: i32;
    /** The sine of the sharpest convex edge, seen from the front and from behind. An open edge counts as 1. */
    frontBend: f32;
    backBend: f32;

    cornerAt(index: i32): i32 {
        return load<i32>(addressOf(this) + <usize>(index % 3) * 4);
    }

    neighbourAt(edge: i32): i32 {
        return load<i32>(addressOf(this) + <usize>edge * 4, 12);
    }

    setNeighbourAt(edge: i32, corner: i32): void {
        store<i32>(addressOf(this) + <usize>edge * 4, corner, 12);
    }
}

const TRIANGLE_BYTES = <i32>offsetof<Triangle>();

const around = changetype<List<usize>>(memory.data(LIST_BYTES));

/** A triangle mesh, with both sides solid. Any number of colliders share one. */
@unmanaged
export class Mesh {
    /** Three floats for each. */
    private vertices: usize;
    private triangles: usize;
    private vertexCount: i32;
    private triangleCount: i32;
    private tree: Tree;

    /** Takes a mesh out of a command: see `MeshHeader`. */
    static copyOf(from: usize): Mesh {
        const mesh = create<Mesh>(), vertices = from + MeshHeader.Words * 4;
        mesh.vertexCount = load<i32>(from, MeshHeader.VertexCount * 4);
        mesh.triangleCount = load<i32>(from, MeshHeader.TriangleCount * 4);
        mesh.vertices = allocate(mesh.vertexBytes);
        mesh.triangles = allocate(mesh.triangleCount * TRIANGLE_BYTES);
        mesh.tree = create<Tree>();
        memory.copy(mesh.vertices, vertices, mesh.vertexCount * 12);
        for (let i = 0, corners = vertices + <usize>mesh.vertexCount * 12; i < mesh.triangleCount; i++, corners += 12) {
            const triangle = mesh.triangles + <usize>(i * TRIANGLE_BYTES);
            v128.store(triangle, i32x4.replace_lane(v128.load(corners), 3, UNKNOWN));
        }
        mesh.buildTree();
        return mesh;
    }

    /** Adds to `found` the triangles whose boxes meet a box. */
    query(min: v128, max: v128, found: List<usize>): void {
        this.tree.query(min, max, found);
    }

    destroy(): void {
        this.tree.destroy();
        destroy(this.tree);
        free(this.vertices, this.vertexBytes);
        free(this.triangles, this.triangleCount * TRIANGLE_BYTES);
        destroy(this);
    }

    vertexAt(index: i32): v128 {
        return withW(v128.load(this.vertices + <usize>index * 12), 0);
    }

    cornerOf(triangle: Triangle, index: i32): v128 {
        return this.vertexAt(triangle.cornerAt(index));
    }

    /** Fills in a triangle's neighbours and bends when it is first touched. Most of a level's never are. */
    findNeighbours(triangle: Triangle): void {
        if (triangle.neighbour0 !== UNKNOWN) return;
        const a = this.cornerOf(triangle, 0);
        const normal = normalize(cross(sub(this.cornerOf(triangle, 1), a), sub(this.cornerOf(triangle, 2), a)));
        triangle.frontBend = triangle.backBend = 0;
        for (let edge = 0; edge < 3; edge++) {
            const from = this.cornerOf(triangle, edge), to = this.cornerOf(triangle, edge + 1);
            const far = this.findFarCorner(triangle, from, to, this.cornerOf(triangle, edge + 2));
            triangle.setNeighbourAt(edge, far);
            if (far === NO_NEIGHBOUR) {
                triangle.frontBend = triangle.backBend = 1;
                continue;
            }
            const along = normalize(sub(to, from)), wing = normalize(reject(sub(this.vertexAt(far), from), along));
            const rise = dot(wing, normal), foldsBack = dot(wing, cross(along, normal)) < 0;
            const sine = foldsBack ? copysign<f32>(1, rise) : rise;
            triangle.frontBend = most(triangle.frontBend, -sine);
            triangle.backBend = most(triangle.backBend, sine);
        }
    }

    /** With room for reading the last vertex as four floats. */
    private get vertexBytes(): i32 {
        return this.vertexCount * 12 + 4;
    }

    /** Triangles of no area are left out. */
    private buildTree(): void {
        this.tree.rebuild(this.triangleCount);
        for (let i = 0; i < this.triangleCount; i++) {
            const triangle = changetype<Triangle>(this.triangles + <usize>(i * TRIANGLE_BYTES));
            const a = this.cornerOf(triangle, 0), b = this.cornerOf(triangle, 1), c = this.cornerOf(triangle, 2);
            if (!(lengthSquared(cross(sub(b, a), sub(c, a))) > 1e-28)) continue;
            this.tree.add(addressOf(triangle), lesser(lesser(a, b), c), greater(greater(a, b), c));
        }
        this.tree.rebuild(0);
    }

    /** Corners are matched by place, since a mesh repeats its vertices wherever its normals or UVs have a seam. */
    private findFarCorner(triangle: Triangle, from: v128, to: v128, third: v128): i32 {
        around.size = 0;
        this.tree.query(from, from, around);
        for (let i = 0; i < around.size; i++) {
            const other = changetype<Triangle>(around.at(i));
            let shared = 0, far = NO_NEIGHBOUR;
            for (let k = 0; k < 3; k++) {
                const corner = this.cornerOf(other, k);
                if (isSamePoint(corner, from) || isSamePoint(corner, to)) shared++;
                else if (!isSamePoint(corner, third)) far = other.cornerAt(k);
            }
            if (other !== triangle && shared === 2 && far !== NO_NEIGHBOUR) return far;
        }
        return NO_NEIGHBOUR;
    }
}

/** Whether a point is on either side of a triangle's face, or beside it by no more than a tolerance. */
export function isOverTriangle(point: v128, a: v128, b: v128, c: v128, front: v128, tolerance: f32): bool {
    const beside = most(distanceOutside(point, a, b, front), distanceOutside(point, b, c, front));
    return most(beside, distanceOutside(point, c, a, front)) <= tolerance;
}

function distanceOutside(point: v128, from: v128, to: v128, front: v128): f32 {
    return dot(sub(point, from), normalize(cross(sub(to, from), front)));
}

function isSamePoint(a: v128, b: v128): bool {
    return (i32x4.bitmask(f32x4.eq(a, b)) & 7) === 7;
}
