import type { Heap } from './heap';
import { Param, Register, Solid, SolidKind } from './layout';
import { TreeSearch, Triangle } from './triangle-tree';
import { Triple } from './triple';

/** Metres: further than any mesh reaches. */
const SKY = 4e6;

const local = new Triple(), moved = new Triple();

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
        else this.distance = local.dot(this.normal.set(0, 1, 0));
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
        const f = this.heap.floats;
        local.copy(point).addAt(f, solid + Solid.Center, -1).addAt(f, solid + Solid.Velocity, -f[Param.Elapsed]);
        return local.intoAxes(f, solid + Solid.Axes);
    }

    private measureBox(f: Float32Array, solid: number): void {
        const outside = this.normal.copy(local).beyondBox(f, solid + Solid.Half).length();
        if (outside > 1e-9) {
            this.normal.scale(1 / outside);
            this.distance = outside - f[solid + Solid.Round];
        } else {
            this.leaveBox(f, solid);
        }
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
        const { normal } = this, across = normal.set(local.x || 1e-9, 0, local.z).length();
        const side = across - f[solid + Solid.Half], cap = Math.abs(local.y) - f[solid + Solid.Half + 1];
        const atRim = side > 0 && cap > 0;
        this.distance = atRim ? Math.sqrt(side * side + cap * cap) : Math.max(side, cap);
        const outward = atRim ? side / this.distance : side > cap ? 1 : 0;
        normal.scale(outward / across).y = Math.sqrt(1 - outward * outward) * (local.y < 0 ? -1 : 1);
    }

    /** Agents come in the order of their cells, so one search serves all that are near it and cannot touch the mesh. */
    private measureMesh(f: Float32Array, solid: number): void {
        const shift = moved.copy(local).add(this.knownPoint, -1).length(), step = f[Param.MaxSpeed] * f[Param.StepTime];
        if (solid !== this.knownMesh || this.knownDistance - shift < f[Param.Clearance] + step) {
            this.searchMesh(f, solid);
            moved.set(0, 0, 0);
        }
        this.distance = this.knownDistance + moved.dot(this.normal.copy(this.knownNormal));
    }

    private searchMesh(f: Float32Array, solid: number): void {
        const { search, knownNormal: normal } = this;
        search.origin.copy(this.knownPoint.copy(local));
        search.findNearest(this.rootOf(solid), solid === this.knownMesh);
        this.knownMesh = solid;
        const distance = normal.copy(local).add(search.nearest, -1).length(), face = search.triangle + Triangle.Normal;
        const sign = normal.dotAt(f, face) < distance / 2 && this.isUnder(f, solid) ? -1 : 1;
        this.knownDistance = distance * sign;
        if (distance > 1e-9) normal.scale(sign / distance);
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
