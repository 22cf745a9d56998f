import { resized } from '../../core/arrays';
import type { Bounds } from '../../core/bounds';
import type { Quaternion } from '../../core/quaternion';
import { quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import { FastVector } from './fast-vector';
import { isInBounds } from './flock-bounds';
import { Attractor, FIXED_WORDS, Obstacle, ObstacleKind, ObstacleRole, Param } from './layout';
import { isNear } from './nearby-obstacles';
import { writePose } from './parameters';
import { TreeNode } from './triangle-tree';

/** A multiple of the flock's top speed. An obstacle that seems to move faster is taken to have been teleported. */
const FASTEST_OBSTACLE = 10;
/** In seconds: longer than any job at the usual step rates. A moving obstacle's box has to cover a whole job. */
const LONGEST_JOB = 0.15;
const BOUNDLESS = 1e30;

const center = new FastVector(), half = new FastVector(), velocity = new FastVector();

/** An obstacle's shape and pose, which its owner keeps up to date. */
export class ObstacleShape {
    kind = ObstacleKind.RoundedBox;
    role = ObstacleRole.Chosen;
    readonly position = vector();
    readonly rotation = quaternion();
    /** The half extents, without the corner radius. A cylinder's radius is `half.x`. */
    readonly half = vector();
    cornerRadius = 0.5;
    /** A mesh's triangles, from `buildTree`. */
    tree: Int32Array | null = null;
    /** The obstacle's position and the game's time when it was last added to an environment. They give its velocity. */
    readonly lastPosition = new FastVector();
    lastSeen = -Infinity;
}

/**
 * All that a job needs besides the agents: the parameters, at the indices that they have in a kernel's memory, and from
 * `FIXED_WORDS` the attractors and obstacles. After `begin`, add the targets, then the threats, then the obstacles.
 */
export class Environment {
    floats = new Float32Array(FIXED_WORDS);
    private end = FIXED_WORDS;
    /** The game's time, now and at the job before. */
    private time = NaN;
    private lastTime = NaN;
    /** The meshes' trees, each with its index, and how many obstacles have used one since `begin`. */
    private readonly trees = new Map<Int32Array, number>();
    private treeUses = 0;
    private meshes: Int32Array | null = null;

    /** @param time - The game's time, in seconds. */
    begin(time: number): void {
        this.lastTime = this.time;
        this.time = time;
        this.end = FIXED_WORDS;
        // Any change to the trees copies them all, so those of meshes that are left behind go only when they are many.
        if (this.trees.size > this.treeUses * 2) {
            this.trees.clear();
            this.meshes = null;
        }
        this.treeUses = 0;
        this.floats[Param.Targets] = this.floats[Param.Threats] = this.floats[Param.Obstacles] = 0;
    }

    placeBounds(position: Vector, rotation: Quaternion): void {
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
        const at = this.append(Param.Obstacles, Obstacle.Words);
        const f = this.floats;
        const { x, y, z } = obstacle.half;
        f[at + Obstacle.Kind] = obstacle.kind;
        const isNew = obstacle.role === ObstacleRole.Scenery && this.lastTime > obstacle.lastSeen;
        f[at + Obstacle.Role] = isNew ? ObstacleRole.NewScenery : obstacle.role;
        f[at + Obstacle.CornerRadius] = obstacle.cornerRadius;
        f[at + Obstacle.Tree] = obstacle.tree ? this.indexOf(obstacle.tree) : 0;
        if (obstacle.kind === ObstacleKind.Plane) half.set(BOUNDLESS, 0, BOUNDLESS);
        else half.set(x, y, z);
        half.save(f, at + Obstacle.Half);
        writePose(f, at + Obstacle.Center, obstacle.position, obstacle.rotation);
        this.writeVelocity(at, obstacle);
        this.writeBox(at, obstacle);
    }

    /** Sets `out` to the box in which an obstacle can affect agents that are in the bounds, or in the box `agents`. */
    findReach(out: Bounds, agents: Bounds): Bounds {
        const f = this.floats, axes = Param.Axes, extent = Param.InverseExtent;
        half.set(1 / f[extent], (1 - f[Param.Planar]) / f[extent + 1], 1 / f[extent + 2]);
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
        const point = center.set(x, y, z);
        for (let at = end - f[Param.Obstacles] * Obstacle.Words; at < end; at += Obstacle.Words) {
            if (isNear(f, at, point)) return false;
        }
        return isInBounds(f, point);
    }

    /**
     * A table of the trees' offsets, and then the trees. It is the same array for as long as the trees are the same.
     */
    getMeshes(): Int32Array {
        this.meshes ??= join([...this.trees.keys()]);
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
        if (this.end > this.floats.length) this.floats = resized(this.floats, Math.ceil(this.end * 1.25));
        this.floats[counter]++;
        return this.end - size;
    }

    private indexOf(tree: Int32Array): number {
        const { trees } = this;
        this.treeUses++;
        if (!trees.has(tree)) {
            trees.set(tree, trees.size);
            this.meshes = null;
        }
        return trees.get(tree)!;
    }

    private writeVelocity(at: number, obstacle: ObstacleShape): void {
        const f = this.floats;
        velocity.load(f, at + Obstacle.Center).add(obstacle.lastPosition, -1);
        velocity.scale(1 / (this.time - obstacle.lastSeen));
        if (!(velocity.length() <= f[Param.MaxSpeed] * FASTEST_OBSTACLE)) velocity.set(0, 0, 0);
        velocity.save(f, at + Obstacle.Velocity);
        obstacle.lastPosition.load(f, at + Obstacle.Center);
        obstacle.lastSeen = this.time;
    }

    /** Writes the world-space box in which agents have to test an obstacle. */
    private writeBox(at: number, { kind, role, cornerRadius, tree }: ObstacleShape): void {
        const f = this.floats;
        const axes = at + Obstacle.Axes;
        center.set(0, 0, 0);
        if (kind === ObstacleKind.Plane) half.y = BOUNDLESS;
        if (tree) readRootBox(tree);
        center.outOfAxes(f, axes).addAt(f, at + Obstacle.Center, 1);
        center.save(f, at + Obstacle.Min);

        // A forest would put fifty trunks within an agent's look-ahead, so scenery is seen only in time to dodge it.
        const { x, y, z } = half, middleHalf = Math.max(Math.min(x, y), Math.min(Math.max(x, y), z));
        const dodgeTime = Math.sqrt(2 * (middleHalf + cornerRadius + f[Param.Clearance]) / f[Param.MaxAcceleration]);
        const isSeenLate = role !== ObstacleRole.Chosen && dodgeTime < f[Param.LookAhead];
        const time = (isSeenLate ? dodgeTime : f[Param.LookAhead]) + f[Param.StepTime];
        const speed = velocity.length();
        const reach = cornerRadius + f[Param.Clearance] + f[Param.Margin] + (f[Param.MaxSpeed] + speed) * time;
        let surrounds = f[at + Obstacle.Role] === ObstacleRole.NewScenery;
        for (let i = 0; i < 3; i++) {
            const own = Math.abs(f[axes + i]) * half.x + Math.abs(f[axes + 3 + i]) * half.y +
                Math.abs(f[axes + 6 + i]) * half.z;
            const middle = f[at + Obstacle.Min + i], extent = own + reach + speed * LONGEST_JOB;
            surrounds &&= i === 1 || Math.abs(middle - f[Param.Center + i]) <= own + f[Param.Clearance];
            f[at + Obstacle.Max + i] = middle + extent;
            f[at + Obstacle.Min + i] = middle - extent;
        }
        // All that is under a terrain is solid, and new scenery may have buried agents.
        if (tree || f[at + Obstacle.Role] === ObstacleRole.NewScenery) f[at + Obstacle.Min + 1] = -BOUNDLESS;
        if (surrounds) this.markAsSurroundings(at);
    }

    /** New surroundings may have shut out an agent anywhere. */
    private markAsSurroundings(at: number): void {
        const f = this.floats;
        f[at + Obstacle.Role] = ObstacleRole.NewSurroundings;
        half.set(BOUNDLESS, BOUNDLESS, BOUNDLESS).save(f, at + Obstacle.Max);
        half.scale(-1).save(f, at + Obstacle.Min);
    }
}

const rootWords = new Int32Array(TreeNode.Words);
const rootFloats = new Float32Array(rootWords.buffer);

function readRootBox(tree: Int32Array): void {
    for (let i = 0; i < TreeNode.Words; i++) rootWords[i] = tree[i];
    center.load(rootFloats, TreeNode.Center);
    half.load(rootFloats, TreeNode.Half);
}

function join(trees: readonly Int32Array[]): Int32Array {
    const words = new Int32Array(trees.reduce((sum, tree) => sum + tree.length + 1, 0));
    let at = trees.length;
    trees.forEach((tree, i) => {
        words[i] = at;
        words.set(tree, at);
        at += tree.length;
    });
    return words;
}
