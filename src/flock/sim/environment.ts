import { resized } from '../../core/arrays';
import type { Bounds } from '../../core/bounds';
import type { Quaternion } from '../../core/quaternion';
import { quaternion, setQuaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import { FastVector } from './fast-vector';
import { isInBounds } from './flock-bounds';
import { Attractor, FIXED_WORDS, NO_TABLE, Obstacle, ObstacleKind, ObstacleRole, Param } from './layout';
import type { MeshShape } from './mesh-shape';
import { writePose } from './parameters';

/** A multiple of the flock's top speed. An obstacle that seems to move faster is taken to have been teleported. */
const FASTEST_OBSTACLE = 10;
/** In seconds: longer than any job at the usual step rates. A moving obstacle's box has to cover a whole job. */
const LONGEST_JOB = 0.15;
const BOUNDLESS = 1e30;

const center = new FastVector(), half = new FastVector(), velocity = new FastVector();
const upright = quaternion();

/** An obstacle's shape and pose, which its owner keeps up to date. */
export class ObstacleShape {
    kind = ObstacleKind.RoundedBox;
    role = ObstacleRole.Chosen;
    readonly position = vector();
    readonly rotation = quaternion();
    /** The half extents, without the corner radius. A cylinder's radius is `half.x`. */
    readonly half = vector();
    cornerRadius = 0.5;
    /** For the kinds that are meshes. */
    mesh: MeshShape | null = null;
    /** The obstacle's position and the game's time when it was last added to an environment. They give its velocity. */
    readonly lastPosition = new FastVector();
    lastSeen = -Infinity;
    /** The words of scenery that is old and still. Its owner clears this on any change to it, or to the settings. */
    record: Int32Array | null = null;
}

/**
 * All that a job needs besides the agents: the parameters, at the indices that they have in the kernel's memory, and
 * from `FIXED_WORDS` the attractors and obstacles. After `begin`, add the targets, the threats and the obstacles.
 */
export class Environment {
    floats = new Float32Array(FIXED_WORDS);
    private ints = new Int32Array(this.floats.buffer);
    private end = FIXED_WORDS;
    /** The game's time, now and at the job before. */
    private time = NaN;
    private lastTime = NaN;
    /** The meshes' tables, each with its index, and how often one has been used since `begin`. */
    private readonly tables = new Map<Int32Array, number>();
    private tableUses = 0;
    private meshes: Int32Array | null = null;

    /** @param time - The game's time, in seconds. */
    begin(time: number): void {
        this.lastTime = this.time;
        this.time = time;
        this.end = FIXED_WORDS;
        // Any change to the tables copies them all, so those of meshes that are left behind go only when they are many.
        if (this.tables.size > this.tableUses * 2) {
            this.tables.clear();
            this.meshes = null;
        }
        this.tableUses = 0;
        this.floats[Param.Targets] = this.floats[Param.Threats] = this.floats[Param.Obstacles] = 0;
    }

    placeBounds(position: Vector, rotation: Quaternion): void {
        // Ground is found straight down, so the bounds of a flock that walks stay upright.
        const { y, w } = rotation, angle = Math.atan2(y, w);
        if (this.floats[Param.Walks]) rotation = setQuaternion(upright, 0, Math.sin(angle), 0, Math.cos(angle));
        writePose(this.floats, Param.Center, position, rotation);
    }

    addTarget(position: Vector, weight: number): void {
        this.addAttractor(Param.Targets, position, weight);
    }

    /** @param duration - Seconds from now. */
    addThreat(position: Vector, radius: number, weight: number, duration = BOUNDLESS): void {
        const at = this.addAttractor(Param.Threats, position, weight);
        this.floats[at + Attractor.Radius] = radius;
        this.floats[at + Attractor.Until] = duration;
    }

    addObstacle(obstacle: ObstacleShape): void {
        const at = this.append(Param.Obstacles, Obstacle.Words), { ints } = this, { mesh, record } = obstacle;
        const isNew = obstacle.role === ObstacleRole.Scenery && this.lastTime > obstacle.lastSeen;
        if (record && !isNew) {
            ints.set(record, at);
        } else {
            this.writeObstacle(at, obstacle, isNew ? ObstacleRole.NewScenery : obstacle.role);
            const isStill = obstacle.role === ObstacleRole.Scenery && !isNew && velocity.dot(velocity) === 0;
            obstacle.record = isStill ? ints.slice(at, at + Obstacle.Words) : null;
        }
        obstacle.lastSeen = this.time;
        ints[at + Obstacle.Tree] = this.indexOf(mesh?.tree);
        ints[at + Obstacle.Floors] = this.indexOf(mesh?.floors);
    }

    /** Sets `out` to the box in which an obstacle can affect agents that are in the bounds, or in the box `agents`. */
    findReach(out: Bounds, agents: Bounds): Bounds {
        const f = this.floats, axes = Param.Axes, extent = Param.InverseExtent;
        half.set(1 / f[extent], (1 - f[Param.Planar] + f[Param.Walks]) / f[extent + 1], 1 / f[extent + 2]);
        const x = Math.abs(f[axes]) * half.x + Math.abs(f[axes + 3]) * half.y + Math.abs(f[axes + 6]) * half.z;
        const y = Math.abs(f[axes + 1]) * half.x + Math.abs(f[axes + 4]) * half.y + Math.abs(f[axes + 7]) * half.z;
        const z = Math.abs(f[axes + 2]) * half.x + Math.abs(f[axes + 5]) * half.y + Math.abs(f[axes + 8]) * half.z;
        center.load(f, Param.Center);
        out.clear().addBounds(agents);
        out.add(center.x - x, center.y - y, center.z - z, 0).add(center.x + x, center.y + y, center.z + z, 0);
        // Twice the agents' speed leaves as much for an obstacle that comes toward them.
        const reach = f[Param.Clearance] + f[Param.Margin] + 2 * f[Param.MaxSpeed] * (f[Param.LookAhead] + LONGEST_JOB);
        return out.addSphere(out.min, reach).addSphere(out.max, reach);
    }

    /** Whether a point is in bounds, and outside the box of every obstacle. */
    isClear({ x, y, z }: Vector): boolean {
        const { floats: f, end } = this;
        for (let at = end - f[Param.Obstacles] * Obstacle.Words; at < end; at += Obstacle.Words) {
            const min = at + Obstacle.Min, max = at + Obstacle.Max;
            const isAbove = x >= f[min] && y >= f[min + 1] && z >= f[min + 2];
            if (isAbove && x <= f[max] && y <= f[max + 1] && z <= f[max + 2]) return false;
        }
        return isInBounds(f, center.set(x, y, z));
    }

    /** The offset of each of the meshes' tables, and then the tables. It is the same array while they are the same. */
    getMeshes(): Int32Array {
        this.meshes ??= join([...this.tables.keys()]);
        return this.meshes;
    }

    private addAttractor(kind: Param, { x, y, z }: Vector, weight: number): number {
        const at = this.append(kind, Attractor.Words);
        center.set(x, y, z).save(this.floats, at);
        this.floats[at + Attractor.Weight] = weight;
        return at;
    }

    private append(counter: Param, size: number): number {
        this.end += size;
        if (this.end > this.floats.length) {
            this.ints = resized(this.ints, Math.ceil(this.end * 1.25));
            this.floats = new Float32Array(this.ints.buffer);
        }
        this.floats[counter]++;
        return this.end - size;
    }

    private indexOf(table: Int32Array | null | undefined): number {
        if (!table) return NO_TABLE;
        const { tables } = this;
        this.tableUses++;
        if (!tables.has(table)) {
            tables.set(table, tables.size);
            this.meshes = null;
        }
        return tables.get(table)!;
    }

    private writeObstacle(at: number, obstacle: ObstacleShape, role: ObstacleRole): void {
        const { floats: f, ints } = this, { x, y, z } = obstacle.half;
        ints[at + Obstacle.Kind] = obstacle.kind;
        ints[at + Obstacle.Role] = role;
        f[at + Obstacle.CornerRadius] = obstacle.cornerRadius;
        if (obstacle.kind === ObstacleKind.Plane) half.set(BOUNDLESS, 0, BOUNDLESS);
        else half.set(x, y, z);
        half.save(f, at + Obstacle.Half);
        writePose(f, at + Obstacle.Center, obstacle.position, obstacle.rotation);
        this.writeVelocity(at, obstacle);
        this.writeBox(at, obstacle);
    }

    private writeVelocity(at: number, obstacle: ObstacleShape): void {
        const f = this.floats;
        velocity.load(f, at + Obstacle.Center).add(obstacle.lastPosition, -1);
        velocity.scale(1 / (this.time - obstacle.lastSeen));
        if (!(velocity.length() <= f[Param.MaxSpeed] * FASTEST_OBSTACLE)) velocity.set(0, 0, 0);
        velocity.save(f, at + Obstacle.Velocity);
        obstacle.lastPosition.load(f, at + Obstacle.Center);
    }

    /** Writes the world-space box in which agents have to test an obstacle. */
    private writeBox(at: number, { kind, role, cornerRadius, mesh }: ObstacleShape): void {
        const { floats: f, ints } = this;
        const axes = at + Obstacle.Axes;
        center.set(0, 0, 0);
        if (kind === ObstacleKind.Plane) half.y = BOUNDLESS;
        mesh?.box.getCenter(center);
        mesh?.box.getHalfExtents(half);
        center.outOfAxes(f, axes).addAt(f, at + Obstacle.Center, 1);
        center.save(f, at + Obstacle.Min);

        // A forest would put fifty trunks within an agent's look-ahead, so scenery is seen only in time to dodge it.
        const { x, y, z } = half, middleHalf = Math.max(Math.min(x, y), Math.min(Math.max(x, y), z));
        const dodgeTime = Math.sqrt(2 * (middleHalf + cornerRadius + f[Param.Clearance]) / f[Param.MaxAcceleration]);
        const isSeenLate = role !== ObstacleRole.Chosen && dodgeTime < f[Param.LookAhead];
        const time = (isSeenLate ? dodgeTime : f[Param.LookAhead]) + f[Param.StepTime];
        const speed = velocity.length();
        const reach = f[Param.Clearance] + f[Param.Margin] + (f[Param.MaxSpeed] + speed) * time;
        const isNew = ints[at + Obstacle.Role] === ObstacleRole.NewScenery;
        let surrounds = isNew;
        for (let i = 0; i < 3; i++) {
            const own = Math.abs(f[axes + i]) * half.x + Math.abs(f[axes + 3 + i]) * half.y +
                Math.abs(f[axes + 6 + i]) * half.z;
            const middle = f[at + Obstacle.Min + i], extent = own + cornerRadius + reach + speed * LONGEST_JOB;
            surrounds &&= i === 1 || Math.abs(middle - f[Param.Center + i]) <= own + f[Param.Clearance];
            f[at + Obstacle.Max + i] = middle + extent;
            f[at + Obstacle.Min + i] = middle - extent;
        }
        // A little less than was added, so that rounding cannot put a surface outside the box less its reach.
        f[at + Obstacle.Reach] = reach * 0.99;
        // All that is under a terrain is solid, and new scenery may have buried agents.
        if (kind === ObstacleKind.Mesh || isNew) f[at + Obstacle.Min + 1] = -BOUNDLESS;
        if (surrounds) this.markAsSurroundings(at);
    }

    /** New surroundings may have shut out an agent anywhere. */
    private markAsSurroundings(at: number): void {
        const f = this.floats;
        this.ints[at + Obstacle.Role] = ObstacleRole.NewSurroundings;
        half.set(BOUNDLESS, BOUNDLESS, BOUNDLESS).save(f, at + Obstacle.Max);
        half.scale(-1).save(f, at + Obstacle.Min);
    }
}

function join(tables: readonly Int32Array[]): Int32Array {
    const words = new Int32Array(tables.reduce((sum, table) => sum + table.length + 1, 0));
    let at = tables.length;
    tables.forEach((table, i) => {
        words[i] = at;
        words.set(table, at);
        at += table.length;
    });
    return words;
}
