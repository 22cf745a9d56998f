import { resized } from '../../core/arrays';
import type { Quaternion } from '../../core/quaternion';
import { quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import { FastVector } from './fast-vector';
import { isInBounds } from './flock-bounds';
import { Attractor, FIXED_WORDS, Obstacle, ObstacleKind, Param } from './layout';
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
    readonly position = vector();
    readonly rotation = quaternion();
    /** The half extents, without the corner radius. A cylinder's radius is `half.x`. */
    readonly half = vector();
    cornerRadius = 0.5;
    /** A mesh's triangles, from `buildTree`. */
    tree: Int32Array | null = null;
    /** The obstacle's position and the game's time when it was last added to an environment. They give its velocity. */
    readonly lastPosition = new FastVector();
    lastSeen = NaN;
}

/**
 * All that a job needs besides the agents: the parameters, at the indices that they have in a kernel's memory, and from
 * `FIXED_WORDS` the attractors and obstacles. After `begin`, add the targets, then the threats, then the obstacles.
 */
export class Environment {
    floats = new Float32Array(FIXED_WORDS);
    private end = FIXED_WORDS;
    private time = 0.5;
    /** The meshes' trees in the order of their first use, and how many have been used since `begin`. */
    private readonly trees: Int32Array[] = [];
    private treesUsed = 0;
    private meshes: Int32Array | null = null;

    /** @param time - The game's time, in seconds. */
    begin(time: number): void {
        this.time = time;
        this.end = FIXED_WORDS;
        this.treesUsed = 0;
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
        f[at + Obstacle.CornerRadius] = obstacle.cornerRadius;
        f[at + Obstacle.Tree] = obstacle.tree ? this.indexOf(obstacle.tree) : 0;
        if (obstacle.kind === ObstacleKind.Plane) half.set(BOUNDLESS, 0, BOUNDLESS);
        else half.set(x, y, z);
        half.save(f, at + Obstacle.Half);
        writePose(f, at + Obstacle.Center, obstacle.position, obstacle.rotation);
        this.writeVelocity(at, obstacle);
        this.writeBox(at, obstacle);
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
        const { trees } = this;
        if (this.meshes && trees.length === this.treesUsed) return this.meshes;
        trees.length = this.treesUsed;
        this.meshes = join(trees);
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
        const index = trees[this.treesUsed] === tree ? this.treesUsed : trees.indexOf(tree);
        if (index >= 0 && index < this.treesUsed) return index;
        if (index !== this.treesUsed) {
            trees.length = this.treesUsed;
            trees.push(tree);
            this.meshes = null;
        }
        return this.treesUsed++;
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
    private writeBox(at: number, { kind, cornerRadius, tree }: ObstacleShape): void {
        const f = this.floats;
        const axes = at + Obstacle.Axes;
        center.set(0, 0, 0);
        if (kind === ObstacleKind.Plane) half.y = BOUNDLESS;
        if (tree) readRootBox(tree);
        center.outOfAxes(f, axes).addAt(f, at + Obstacle.Center, 1);
        center.save(f, at + Obstacle.Min);

        const time = f[Param.LookAhead] + f[Param.StepTime];
        const speed = velocity.length();
        const reach = cornerRadius + f[Param.Clearance] + f[Param.Margin] + (f[Param.MaxSpeed] + speed) * time;
        for (let i = 0; i < 3; i++) {
            const extent = Math.abs(f[axes + i]) * half.x + Math.abs(f[axes + 3 + i]) * half.y +
                Math.abs(f[axes + 6 + i]) * half.z + reach + speed * LONGEST_JOB;
            f[at + Obstacle.Max + i] = f[at + Obstacle.Min + i] + extent;
            f[at + Obstacle.Min + i] -= extent;
        }
        // All that is under a terrain is solid.
        if (tree) f[at + Obstacle.Min + 1] = -BOUNDLESS;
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
