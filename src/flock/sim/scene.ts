import { resized } from '../../core/arrays';
import type { Quaternion } from '../../core/quaternion';
import { quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { vector } from '../../core/vector';
import { isInBounds } from './fence';
import { FIXED_WORDS, Lure, Param, Solid, SolidKind } from './layout';
import { isNear } from './nearby';
import { writePose } from './rules';
import { Node } from './triangle-tree';
import { Triple } from './triple';

/** Times the flock's top speed. An obstacle that seems to be faster has been teleported. */
const FASTEST_OBSTACLE = 10;
/** Seconds: longer than any job of a flock at the usual step rates. */
const LONGEST_JOB = 0.15;
const BOUNDLESS = 1e30;

const center = new Triple(), half = new Triple(), velocity = new Triple();

/** Something to fly around. Its owner keeps its shape and pose up to date. */
export class Obstacle {
    kind = SolidKind.RoundedBox;
    readonly position = vector();
    readonly rotation = quaternion();
    /** A cylinder's radius is its `x`. */
    readonly half = vector();
    round = 0.5;
    /** A mesh's triangles, from `buildTree`. */
    tree: Int32Array | null = null;
    /** Where it was when it was last added to a scene, and the scene's time then. */
    readonly lastPosition = new Triple();
    lastSeen = NaN;
}

/** What a job needs to know of the game. After `begin`, add the targets, then the threats, then the obstacles. */
export class Scene {
    floats = new Float32Array(FIXED_WORDS);
    private end = FIXED_WORDS;
    private time = 0.5;
    /** The trees in the order of their first use, and how many of them this scene has used so far. */
    private readonly trees: Int32Array[] = [];
    private treesUsed = 0;
    private meshes: Int32Array | null = null;

    /** @param time - The game's, in seconds. */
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
        this.addLure(Param.Targets, position, weight);
    }

    /** @param duration - Seconds from now. */
    addThreat(position: Vector, radius: number, weight: number, duration = BOUNDLESS): void {
        const at = this.addLure(Param.Threats, position, weight);
        this.floats[at + Lure.Radius] = radius;
        this.floats[at + Lure.Until] = duration;
    }

    addObstacle(obstacle: Obstacle): void {
        const at = this.append(Param.Obstacles, Solid.Size), f = this.floats, { x, y, z } = obstacle.half;
        f[at + Solid.Kind] = obstacle.kind;
        f[at + Solid.Round] = obstacle.round;
        f[at + Solid.Tree] = obstacle.tree ? this.indexOf(obstacle.tree) : 0;
        if (obstacle.kind === SolidKind.Plane) half.set(BOUNDLESS, 0, BOUNDLESS).save(f, at + Solid.Half);
        else half.set(x, y, z).save(f, at + Solid.Half);
        writePose(f, at + Solid.Center, obstacle.position, obstacle.rotation);
        this.writeVelocity(at, obstacle);
        this.writeBox(at, obstacle);
    }

    /** Whether a point is in bounds, and too far from every obstacle to take notice of it. */
    isClear({ x, y, z }: Vector): boolean {
        const { floats: f, end } = this, point = center.set(x, y, z);
        for (let at = end - f[Param.Obstacles] * Solid.Size; at < end; at += Solid.Size) {
            if (isNear(f, at, point)) return false;
        }
        return isInBounds(f, point);
    }

    /** A table of offsets, and the trees. It is the same array for as long as the same trees are used. */
    getMeshes(): Int32Array {
        const { trees } = this;
        if (this.meshes && trees.length === this.treesUsed) return this.meshes;
        trees.length = this.treesUsed;
        return (this.meshes = join(trees));
    }

    private addLure(kind: Param, { x, y, z }: Vector, weight: number): number {
        const at = this.append(kind, Lure.Size);
        center.set(x, y, z).save(this.floats, at);
        this.floats[at + Lure.Weight] = weight;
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

    private writeVelocity(at: number, obstacle: Obstacle): void {
        const f = this.floats;
        velocity.load(f, at + Solid.Center).add(obstacle.lastPosition, -1).scale(1 / (this.time - obstacle.lastSeen));
        if (!(velocity.length() <= f[Param.MaxSpeed] * FASTEST_OBSTACLE)) velocity.set(0, 0, 0);
        velocity.save(f, at + Solid.Velocity);
        obstacle.lastPosition.load(f, at + Solid.Center);
        obstacle.lastSeen = this.time;
    }

    /** Around everywhere that an agent has to take notice of it. */
    private writeBox(at: number, { kind, round, tree }: Obstacle): void {
        const f = this.floats, axes = at + Solid.Axes;
        center.set(0, 0, 0);
        if (kind === SolidKind.Plane) half.y = BOUNDLESS;
        if (tree) readRootBox(tree);
        center.outOfAxes(f, axes).addAt(f, at + Solid.Center, 1).save(f, at + Solid.Min);

        const time = f[Param.LookAhead] + f[Param.StepTime], speed = velocity.length();
        const reach = round + f[Param.Clearance] + f[Param.Margin] + (f[Param.MaxSpeed] + speed) * time;
        for (let i = 0; i < 3; i++) {
            const extent = Math.abs(f[axes + i]) * half.x + Math.abs(f[axes + 3 + i]) * half.y +
                Math.abs(f[axes + 6 + i]) * half.z + reach + speed * LONGEST_JOB;
            f[at + Solid.Max + i] = f[at + Solid.Min + i] + extent;
            f[at + Solid.Min + i] -= extent;
        }
        // All that is under a terrain is solid.
        if (tree) f[at + Solid.Min + 1] = -BOUNDLESS;
    }
}

const rootWords = new Int32Array(Node.Size), rootFloats = new Float32Array(rootWords.buffer);

function readRootBox(tree: Int32Array): void {
    for (let i = 0; i < Node.Size; i++) rootWords[i] = tree[i];
    center.load(rootFloats, Node.Center);
    half.load(rootFloats, Node.Half);
}

function join(trees: readonly Int32Array[]): Int32Array {
    const words = new Int32Array(trees.reduce((sum, tree) => sum + tree.length + 1, 0));
    let at = trees.length;
    trees.forEach((tree, i) => {
        words.set(tree, words[i] = at);
        at += tree.length;
    });
    return words;
}
