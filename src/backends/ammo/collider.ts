import type { Entity } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import type { Quaternion } from '../../core/quaternion';
import { IDENTITY, quaternion, rotate, spinBetween } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ONE, ZERO, addScaled, distance, length, load, scale, set, subtract, vector } from '../../core/vector';
import { describeCollider } from '../../engine/describe-collider';
import type { BodyDescription } from '../../geometry/collider-description';
import { ShapeKind, primitiveShape } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import { STILL_SPEED } from '../../instances/data/colliders';
import { BodyMode } from '../../instances/data/states';
import type { SourceCollider } from '../collider-source';
import type { RayTarget } from './body-rays';
import type { Memory } from './memory';
import { readBounds, readFilter, readMode } from './native-body';
import { TRANSFORM_WORDS, readTransform, writeTransform } from './transform';
import type { NativeBody } from './types';

/** Metres. An endless plane's box is cut down to this. */
const LARGEST_HALF = 1e6;

const position = vector();
const scratch = vector();
const rotation = quaternion();
const saved = new Float32Array(TRANSFORM_WORDS);
const box = new Bounds();
const previous = new Solid();

/** One of the game's bodies, as a convex solid. */
export class AmmoCollider implements SourceCollider, RayTarget {
    readonly word: number;
    readonly mode: BodyMode;
    readonly group: number;
    readonly mask: number;
    readonly ploughs: number;
    readonly solid = new Solid();
    readonly velocity = vector();
    readonly spin = vector();
    moving = false;
    /** Metres that it has gone between the last two calls of `refresh`. */
    travel = 0;
    /** Whether Bullet has applied gravity to it in this step. */
    hasWeight = false;
    /** False if `solid` is only a box around the real shape. */
    readonly isExact: boolean;
    /** Where it last stood, and for how many steps it has stayed near there. */
    readonly restPose = new Solid();
    stepsAtRestPose = Infinity;
    readonly bounds = new Bounds();
    readonly lastPose = { position: vector(), rotation: this.solid.rotation };
    /** From the body's origin to the middle of its shape. */
    private readonly center = vector();
    /** Null until a moving instance comes near. */
    private shapes: Solid[] | null = null;
    private isConvex: boolean | null = null;

    constructor(
        private readonly memory: Memory, readonly native: NativeBody, private readonly describe: () => BodyDescription
    ) {
        ({ group: this.group, mask: this.mask } = readFilter(memory, native));
        this.word = memory.wordOf(native);
        this.mode = readMode(native);
        const { kind, ploughs } = describe();
        this.ploughs = ploughs & ~this.mask;
        this.isExact = kind !== null;
        this.measure();
        this.restPose.copy(this.solid);
    }

    get entity(): object | null {
        return this.native.entity ?? null;
    }

    get mass(): number {
        return this.describe().mass;
    }

    get radius(): number {
        return length(this.solid.half) + this.solid.rounding;
    }

    /** All its shapes, in its body's space. None if only Bullet knows them. */
    get solids(): readonly Solid[] {
        return this.shapes ??= (this.native.description ?? describeCollider(this.entity))?.parts.map(part =>
            new Solid().setShape(part.shape, part.scale).setPose(part.position, part.rotation)) ?? [];
    }

    get parts(): readonly Solid[] | null {
        const { solids } = this;
        this.isConvex ??= solids.length > 0 && solids.every(({ shape }) => shape.kind !== ShapeKind.Mesh);
        return this.isConvex ? solids : null;
    }

    /** Whether it cannot tip over, as a character cannot. */
    get isUpright(): boolean {
        const factor = (this.entity as Entity | null)?.rigidbody?.angularFactor;
        return factor?.x === 0 && factor.z === 0;
    }

    get isAsleep(): boolean {
        return this.memory.isAsleep(this.word);
    }

    /** Reads the body's pose and velocities. `dt` is the time since the last call. */
    refresh(dt: number): void {
        const { memory, solid, word } = this, { layout } = memory;
        previous.copy(solid);
        this.readPose();
        this.travel = distance(previous.position, solid.position);
        if (this.mode === BodyMode.Kinematic) {
            subtract(this.velocity, solid.position, previous.position);
            scale(this.velocity, this.velocity, 1 / dt);
            spinBetween(this.spin, previous.rotation, solid.rotation, dt);
            this.moving = this.movedFrom(previous) > 1e-5;
            return;
        }
        const spinning = length(load(this.spin, memory.ammo.HEAPF32, word + layout.angularVelocity)) * this.radius;
        const speed = length(load(this.velocity, memory.ammo.HEAPF32, word + layout.linearVelocity));
        this.moving = this.mode === BodyMode.Dynamic && Math.max(speed, spinning) > STILL_SPEED;
    }

    readBodyPose(outPosition: Vector, outRotation: Quaternion): void {
        const at = this.findPose();
        readTransform(this.memory.ammo.HEAPF32, at, outPosition, outRotation);
    }

    /** Roughly the farthest that any of its points is from where it was in `before`. */
    movedFrom(before: Solid): number {
        const a = before.rotation, b = this.solid.rotation;
        const sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
        const halfTurn = Math.hypot(a.x - b.x * sign, a.y - b.y * sign, a.z - b.z * sign, a.w - b.w * sign);
        return distance(before.position, this.solid.position) + 2 * halfTurn * this.radius;
    }

    /** Finds the shape's own box, by asking for the body's while it stands at the origin. A compound's can change. */
    measure(): void {
        const { memory, native } = this, { HEAPF32: heap } = memory.ammo;
        const at = this.word + memory.layout.transform;
        saved.set(heap.subarray(at, at + TRANSFORM_WORDS));
        writeTransform(heap, at, ZERO, IDENTITY);
        readBounds(memory, native, box);
        heap.set(saved, at);

        const { x, y, z } = box.getHalfExtents(scratch);
        const half = set(vector(), Math.min(x, LARGEST_HALF), Math.min(y, LARGEST_HALF), Math.min(z, LARGEST_HALF));
        if (Math.max(x, y, z) < LARGEST_HALF) box.getCenter(this.center);
        const { kind, axis, half: exact } = this.describe();
        this.solid.setShape(primitiveShape(kind ?? ShapeKind.Box, exact ?? half, axis), ONE);
        this.shapes = exact ? [new Solid().copy(this.solid).setPose(ZERO, IDENTITY)] : null;
        this.isConvex = null;
        this.readPose();
    }

    /** The word of its transform. The engine gives a kinematic body its next pose through its motion state. */
    private findPose(): number {
        const { memory } = this, state = this.mode === BodyMode.Kinematic && this.native.getMotionState();
        if (!state || memory.wordOf(state) === 0) return this.word + memory.layout.transform;
        state.getWorldTransform(memory.transform);
        return memory.wordOf(memory.transform);
    }

    private readPose(): void {
        this.readBodyPose(this.lastPose.position, rotation);
        rotate(scratch, rotation, this.center);
        addScaled(position, this.lastPose.position, scratch, 1);
        this.solid.setPose(position, rotation);
        this.bounds.clear().addSphere(position, this.radius);
    }
}
