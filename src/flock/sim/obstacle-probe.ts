import { FastVector } from './fast-vector';
import type { KernelMemory } from './kernel-memory';
import { Obstacle, ObstacleKind, ObstacleRole, Param, Register } from './layout';
import { FLOOR_COSINE, TreeSearch, Triangle } from './triangle-tree';

/** The length of the upward ray of `isUnder`, in metres: further than any mesh reaches. */
const UP_RAY_LENGTH = 4e6;
/** The most steps along a line toward a convex obstacle. Only a line that grazes a round one needs more than three. */
const MAX_STEPS = 8;

const local = new FastVector(), along = new FastVector(), reached = new FastVector();

/**
 * Measures the distance from a point to an obstacle, where the obstacle will be at the end of the step. The results are
 * fields, since V8 would allocate a returned number. `obstacle` arguments are addresses.
 */
export class ObstacleProbe {
    /** After `measure`, the distance from the point to the surface; negative inside. */
    distance = 0.5;
    /** After `measure`, the unit vector that points away from the obstacle. */
    readonly normal = new FastVector();
    private readonly search = new TreeSearch();
    /** The address of the mesh obstacle that was last searched, or 0, and that search's results in the mesh's space. */
    private knownMesh = 0;
    private readonly knownPoint = new FastVector();
    private readonly knownNormal = new FastVector();
    private knownDistance = 0.5;

    constructor(private readonly memory: KernelMemory) {}

    /** Call before each chunk, so that results do not depend on which chunks a thread took before. */
    reset(): void {
        this.knownMesh = 0;
        this.search.use(this.memory.floats, this.memory.ints);
    }

    measure(obstacle: number, point: FastVector): void {
        const f = this.memory.floats;
        const kind = f[obstacle + Obstacle.Kind];
        this.toLocal(obstacle, point);
        if (kind === ObstacleKind.RoundedBox) this.measureBox(f, obstacle);
        else if (kind === ObstacleKind.Mesh) this.measureMesh(f, obstacle);
        else if (kind === ObstacleKind.Cylinder) this.measureCylinder(f, obstacle);
        else this.measurePlane();
        this.normal.outOfAxes(f, obstacle + Obstacle.Axes);
        if (this.ignoresFloors(f, obstacle)) this.clearFloor(f);
    }

    /** Whether a move passes through a mesh's surface. The other kinds are convex, so sliding keeps agents out. */
    blocks(obstacle: number, from: FastVector, to: FastVector): boolean {
        if (this.memory.floats[obstacle + Obstacle.Kind] !== ObstacleKind.Mesh) return false;
        this.countCrossings(obstacle, from, to);
        return this.search.entries + this.search.exits > 0;
    }

    /** Whether a line goes into an obstacle from outside. */
    isEntered(obstacle: number, from: FastVector, to: FastVector): boolean {
        if (this.memory.floats[obstacle + Obstacle.Kind] !== ObstacleKind.Mesh) return this.trace(obstacle, from, to);
        this.countCrossings(obstacle, from, to);
        return this.search.entries > 0;
    }

    /** A convex obstacle is wholly behind the plane at its nearest point, so a line can skip ahead to that plane. */
    private trace(obstacle: number, from: FastVector, to: FastVector): boolean {
        const tolerance = this.memory.floats[Param.Clearance] / 16;
        let left = along.copy(to).add(from, -1).normalize().magnitude;
        reached.copy(from);
        for (let i = 0; i < MAX_STEPS; i++) {
            this.measure(obstacle, reached);
            const closing = -this.normal.dot(along), step = this.distance / closing;
            if (closing <= 0 || step > left || this.distance < -tolerance) return false;
            if (this.distance < tolerance) break;
            reached.add(along, step);
            left -= step;
        }
        return true;
    }

    private countCrossings(obstacle: number, from: FastVector, to: FastVector): void {
        const { search, memory: { floats: f } } = this;
        search.origin.copy(this.toLocal(obstacle, from));
        search.span.copy(this.toLocal(obstacle, to)).add(search.origin, -1);
        if (this.ignoresFloors(f, obstacle)) search.up.load(f, Param.Up).intoAxes(f, obstacle + Obstacle.Axes);
        else search.up.set(0, 0, 0);
        search.countCrossings(this.rootOf(obstacle));
    }

    private ignoresFloors(f: Float32Array, obstacle: number): boolean {
        return f[Param.Planar] > 0 && f[obstacle + Obstacle.Role] !== ObstacleRole.Chosen;
    }

    /** A planar flock cannot rise off the scenery that it moves on, so a floor counts as level, and as just clear. */
    private clearFloor(f: Float32Array): void {
        if (Math.abs(this.normal.dotAt(f, Param.Up)) < FLOOR_COSINE) return;
        this.normal.load(f, Param.Up);
        this.distance = f[Param.Clearance];
    }

    private toLocal(obstacle: number, point: FastVector): FastVector {
        const f = this.memory.floats;
        const center = obstacle + Obstacle.Center;
        const velocity = obstacle + Obstacle.Velocity;
        local.x = point.x - f[center] - f[velocity] * f[Param.Elapsed];
        local.y = point.y - f[center + 1] - f[velocity + 1] * f[Param.Elapsed];
        local.z = point.z - f[center + 2] - f[velocity + 2] * f[Param.Elapsed];
        return local.intoAxes(f, obstacle + Obstacle.Axes);
    }

    private measurePlane(): void {
        this.normal.set(0, 1, 0);
        this.distance = local.y;
    }

    private measureBox(f: Float32Array, obstacle: number): void {
        this.normal.copy(local).beyondBox(f, obstacle + Obstacle.Half);
        const outside = this.normal.normalize().magnitude;
        if (outside > 1e-9) this.distance = outside - f[obstacle + Obstacle.CornerRadius];
        else this.measureInsideBox(f, obstacle);
    }

    /** For a point inside the box, whose way out is through the nearest face. */
    private measureInsideBox(f: Float32Array, obstacle: number): void {
        const half = obstacle + Obstacle.Half;
        const x = Math.abs(local.x) - f[half];
        const y = Math.abs(local.y) - f[half + 1];
        const z = Math.abs(local.z) - f[half + 2];
        if (x >= y && x >= z) this.normal.set(local.x < 0 ? -1 : 1, 0, 0);
        else if (y >= z) this.normal.set(0, local.y < 0 ? -1 : 1, 0);
        else this.normal.set(0, 0, local.z < 0 ? -1 : 1);
        this.distance = Math.max(x, y, z) - f[obstacle + Obstacle.CornerRadius];
    }

    private measureCylinder(f: Float32Array, obstacle: number): void {
        const { normal } = this;
        const x = local.x || 1e-9;
        const across = Math.sqrt(x * x + local.z * local.z);
        const side = across - f[obstacle + Obstacle.Half];
        const cap = Math.abs(local.y) - f[obstacle + Obstacle.Half + 1];
        const atRim = side > 0 && cap > 0;
        this.distance = atRim ? Math.sqrt(side * side + cap * cap) : Math.max(side, cap);
        const outward = atRim ? side / this.distance : side > cap ? 1 : 0;
        normal.x = x * outward / across;
        normal.y = Math.sqrt(Math.max(1 - outward * outward, 0)) * (local.y < 0 ? -1 : 1);
        normal.z = local.z * outward / across;
    }

    /**
     * Agents come in the order of their cells, so the last search's result is reused for each agent that is near that
     * search's point, and too far from the mesh to touch it in this step.
     */
    private measureMesh(f: Float32Array, obstacle: number): void {
        const { knownPoint: point, knownNormal: normal } = this;
        const x = local.x - point.x, y = local.y - point.y, z = local.z - point.z;
        const least = this.knownDistance - Math.sqrt(x * x + y * y + z * z);
        if (obstacle === this.knownMesh && least >= f[Param.Clearance] + f[Param.MaxSpeed] * f[Param.StepTime]) {
            this.distance = this.knownDistance + x * normal.x + y * normal.y + z * normal.z;
        } else {
            this.searchMesh(f, obstacle);
        }
        this.normal.copy(normal);
    }

    private searchMesh(f: Float32Array, obstacle: number): void {
        const { search, knownNormal: normal } = this;
        this.knownPoint.copy(local);
        search.origin.copy(local);
        search.findNearest(this.rootOf(obstacle), obstacle === this.knownMesh);
        const { x, y, z, magnitude } = normal.copy(search.away).normalize();
        const face = search.triangle + Triangle.Normal;
        const isInFront = x * f[face] + y * f[face + 1] + z * f[face + 2] > 0.5;
        const sign = !isInFront && this.isUnder(f, obstacle) ? -1 : 1;
        this.knownMesh = obstacle;
        this.distance = this.knownDistance = magnitude * sign;
        if (magnitude > 1e-9) normal.scale(sign);
        else normal.load(f, face);
    }

    /** Whether a ray straight up leaves more surfaces than it enters. That suits closed meshes and terrain alike. */
    private isUnder(f: Float32Array, obstacle: number): boolean {
        const { search } = this;
        // The offset keeps the ray off the edges of a regular terrain.
        search.origin.x += 1.3e-5;
        search.origin.z += 2.9e-5;
        search.up.set(0, 0, 0);
        search.span.set(0, UP_RAY_LENGTH, 0).intoAxes(f, obstacle + Obstacle.Axes);
        search.countCrossings(this.rootOf(obstacle));
        return search.exits > search.entries;
    }

    private rootOf(obstacle: number): number {
        const { floats, ints } = this.memory;
        const table = ints[Register.Meshes];
        return table + ints[table + floats[obstacle + Obstacle.Tree]];
    }
}
