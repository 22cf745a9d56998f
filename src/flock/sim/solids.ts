import type { Heap } from './heap';
import { Param, Register, Solid, SolidKind } from './layout';
import { TreeSearch, Triangle } from './triangle-tree';
import { Triple } from './triple';

/** Metres: further than any mesh reaches. */
const SKY = 4e6;

const local = new Triple();

/** Measures from points to obstacles, as they will be at the end of the step. */
export class Probe {
    /** From the point to the surface; negative inside. */
    distance = 0.5;
    /** The way out, as a unit vector. */
    readonly normal = new Triple();
    private readonly search = new TreeSearch();
    /** The mesh that was last searched, or 0, and what was found, in its space. */
    private knownMesh = 0;
    private readonly knownPoint = new Triple();
    private readonly knownNormal = new Triple();
    private knownDistance = 0.5;

    constructor(private readonly heap: Heap) {}

    /** Call before each chunk, so that results do not depend on which chunks a thread took before. */
    reset(): void {
        this.knownMesh = 0;
        this.search.use(this.heap.floats, this.heap.ints);
    }

    measure(solid: number, point: Triple): void {
        const f = this.heap.floats, kind = f[solid + Solid.Kind];
        this.localize(solid, point);
        if (kind === SolidKind.RoundedBox) this.measureBox(f, solid);
        else if (kind === SolidKind.Mesh) this.measureMesh(f, solid);
        else if (kind === SolidKind.Cylinder) this.measureCylinder(f, solid);
        else this.measurePlane();
        this.normal.outOfAxes(f, solid + Solid.Axes);
    }

    /** Whether a move passes through a mesh's surface. Other kinds are convex, and their normals are guard enough. */
    blocks(solid: number, from: Triple, to: Triple): boolean {
        const { search, heap: { floats } } = this;
        if (floats[solid + Solid.Kind] !== SolidKind.Mesh) return false;
        search.origin.copy(this.localize(solid, from));
        search.span.copy(this.localize(solid, to)).add(search.origin, -1);
        search.countCrossings(this.rootOf(solid));
        return search.entries + search.exits > 0;
    }

    private localize(solid: number, point: Triple): Triple {
        const f = this.heap.floats, center = solid + Solid.Center, velocity = solid + Solid.Velocity;
        local.x = point.x - f[center] - f[velocity] * f[Param.Elapsed];
        local.y = point.y - f[center + 1] - f[velocity + 1] * f[Param.Elapsed];
        local.z = point.z - f[center + 2] - f[velocity + 2] * f[Param.Elapsed];
        return local.intoAxes(f, solid + Solid.Axes);
    }

    private measurePlane(): void {
        this.normal.set(0, 1, 0);
        this.distance = local.y;
    }

    private measureBox(f: Float32Array, solid: number): void {
        const outside = this.normal.copy(local).beyondBox(f, solid + Solid.Half).normalize().size;
        if (outside > 1e-9) this.distance = outside - f[solid + Solid.Round];
        else this.leaveBox(f, solid);
    }

    /** By the nearest face. */
    private leaveBox(f: Float32Array, solid: number): void {
        const half = solid + Solid.Half;
        const x = Math.abs(local.x) - f[half], y = Math.abs(local.y) - f[half + 1], z = Math.abs(local.z) - f[half + 2];
        if (x >= y && x >= z) this.normal.set(local.x < 0 ? -1 : 1, 0, 0);
        else if (y >= z) this.normal.set(0, local.y < 0 ? -1 : 1, 0);
        else this.normal.set(0, 0, local.z < 0 ? -1 : 1);
        this.distance = Math.max(x, y, z) - f[solid + Solid.Round];
    }

    private measureCylinder(f: Float32Array, solid: number): void {
        const { normal } = this, x = local.x || 1e-9, across = Math.sqrt(x * x + local.z * local.z);
        const side = across - f[solid + Solid.Half], cap = Math.abs(local.y) - f[solid + Solid.Half + 1];
        const atRim = side > 0 && cap > 0;
        this.distance = atRim ? Math.sqrt(side * side + cap * cap) : Math.max(side, cap);
        const outward = atRim ? side / this.distance : side > cap ? 1 : 0;
        normal.x = x * outward / across;
        normal.y = Math.sqrt(Math.max(1 - outward * outward, 0)) * (local.y < 0 ? -1 : 1);
        normal.z = local.z * outward / across;
    }

    /** Agents come in the order of their cells, so one search serves all that are near it and cannot touch the mesh. */
    private measureMesh(f: Float32Array, solid: number): void {
        const { knownPoint: point, knownNormal: normal } = this;
        const x = local.x - point.x, y = local.y - point.y, z = local.z - point.z;
        const least = this.knownDistance - Math.sqrt(x * x + y * y + z * z);
        if (solid === this.knownMesh && least >= f[Param.Clearance] + f[Param.MaxSpeed] * f[Param.StepTime]) {
            this.distance = this.knownDistance + x * normal.x + y * normal.y + z * normal.z;
        } else {
            this.searchMesh(f, solid);
        }
        this.normal.copy(normal);
    }

    private searchMesh(f: Float32Array, solid: number): void {
        const { search, knownNormal: normal } = this;
        search.origin.copy(this.knownPoint.copy(local));
        search.findNearest(this.rootOf(solid), solid === this.knownMesh);
        const { x, y, z, size } = normal.copy(search.away).normalize(), face = search.triangle + Triangle.Normal;
        const isInFront = x * f[face] + y * f[face + 1] + z * f[face + 2] > 0.5;
        const sign = !isInFront && this.isUnder(f, solid) ? -1 : 1;
        this.knownMesh = solid;
        this.distance = this.knownDistance = size * sign;
        if (size > 1e-9) normal.scale(sign);
        else normal.load(f, face);
    }

    /** Whether the way straight up leaves more surfaces than it enters. That suits closed meshes and terrain alike. */
    private isUnder(f: Float32Array, solid: number): boolean {
        const { search } = this;
        // The offset keeps the ray off the edges of a regular terrain.
        search.origin.x += 1.3e-5;
        search.origin.z += 2.9e-5;
        search.span.set(0, SKY, 0).intoAxes(f, solid + Solid.Axes);
        search.countCrossings(this.rootOf(solid));
        return search.exits > search.entries;
    }

    private rootOf(solid: number): number {
        const { floats, ints } = this.heap, table = ints[Register.Meshes];
        return table + ints[table + floats[solid + Solid.Tree]];
    }
}
