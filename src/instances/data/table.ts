import { capacityFor } from '../../core/arrays';
import type { Bounds } from '../../core/bounds';
import type { Handle, Slot } from '../../core/handles';
import { HandleAllocator, NO_HANDLE, NO_SLOT } from '../../core/handles';
import type { Quaternion } from '../../core/quaternion';
import { loadQuaternion, quaternion, rotate, saveQuaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ZERO, addScaled, clamp, isZero, load, multiply, save, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import { innerRadius, volumeOf } from '../../geometry/shape';
import type { Solid } from '../../geometry/solid';
import { moveColumns } from './columns';
import { FULL_SIZE } from './kernel/layout';
import type { PoseKernel } from './kernel/pose-kernel';
import type { Pool } from './pool';
import { Flag, STATE_NAMES, State } from './states';

export const MAX_INSTANCES = 1_000_000;
export const WHITE = 0xffffffff;
export { FULL_SIZE };

/** Kilograms. Solvers work in single precision. */
const MIN_MASS = 1e-6;
const MAX_MASS = 1e12;

/** The elements that each column has for one slot. */
const COLUMN_WIDTHS = {
    position: 3, rotation: 4, scale: 3, linearVelocity: 3, angularVelocity: 3, radius: 1, stillTime: 1, color: 1,
    shrink: 1, piece: 1, state: 1, body: 1, flags: 1, follows: 1, memberIndex: 1
};

const size = vector();
const offset = vector();
const turn = quaternion();

/**
 * Every instance of an app, as columns indexed by slot, all in one buffer. Growing replaces the arrays and the kernel,
 * so they must not be held across anything that can spawn.
 */
export class InstanceTable {
    readonly handles = new HandleAllocator();
    /** Instances in each state. */
    readonly counts = new Int32Array(STATE_NAMES.length);

    readonly pool: Pool[] = [];
    readonly userValues = new Map<Slot, unknown>();
    /** The centre of mass, as drawn: for a body, interpolated as an entity's pose is. */
    position = new Float32Array(0);
    rotation = new Float32Array(0);
    scale = new Float32Array(0);
    linearVelocity = new Float32Array(0);
    angularVelocity = new Float32Array(0);
    /** Of a sphere about `position` that holds the shape. */
    radius = new Float32Array(0);
    /** Seconds for which the instance has been slow. */
    stillTime = new Float32Array(0);
    /** RGBA in sRGB, eight bits each, red lowest. */
    color = new Uint32Array(0);
    /** How much of the size is drawn, out of FULL_SIZE. */
    shrink = new Uint8Array(0);
    /** An index into the pool's `pieces`, if the pool has them. */
    piece = new Uint16Array(0);
    state = new Uint8Array(0);
    /** The `BodyMode` of the instance in its own group. */
    body = new Uint8Array(0);
    flags = new Uint8Array(0);
    /** The source whose rows `takePoses` takes for the instance, or 0 for none. `VELOCITIES_ONLY` may be added. */
    follows = new Uint8Array(0);
    /** The instance's index in its pool's `members`. */
    memberIndex = new Int32Array(0);

    /** Null until `installPoseKernel`, and while the platform refuses the kernel a memory of the table's size. */
    kernel: PoseKernel | null = null;
    private kernelModule: WebAssembly.Module | null = null;

    /** Moves the columns into a memory of the pose kernel's. */
    useKernel(module: WebAssembly.Module): void {
        this.kernelModule = module;
        this.grow(this.state.length);
    }

    /** A row in the state Free, or NO_SLOT if the table is full. For `handle`, see `HandleAllocator.claim`. */
    allocate(pool: Pool, handle: Handle = NO_HANDLE): Slot {
        const { handles } = this;
        if (handles.alive >= MAX_INSTANCES) return NO_SLOT;
        const slot = handle ? handles.claim(handle) : handles.allocate();
        if (slot === NO_SLOT) return slot;
        this.reserve(slot);
        this.pool[slot] = pool;
        this.memberIndex[slot] = pool.members.push(slot) - 1;
        this.shrink[slot] = FULL_SIZE;
        return slot;
    }

    /** Makes the columns long enough for a slot. */
    reserve(slot: Slot): void {
        if (slot >= this.state.length) this.grow(Math.max(capacityFor(slot + 1), Math.min(slot * 4, 16384)));
    }

    release(slot: Slot): void {
        const { members } = this.pool[slot];
        const last = members.pop()!;
        if (last !== slot) {
            members[this.memberIndex[slot]] = last;
            this.memberIndex[last] = this.memberIndex[slot];
        }
        // A free row's pool is never read, and must not keep a destroyed actor alive.
        this.pool[slot] = null!;
        this.userValues.delete(slot);
        this.halt(slot);
        this.follows[slot] = 0;
        this.handles.release(slot);
    }

    has(slot: Slot, flag: Flag): boolean {
        return (this.flags[slot] & flag) !== 0;
    }

    setFlag(slot: Slot, flag: Flag, on: boolean): void {
        this.flags[slot] = on ? this.flags[slot] | flag : this.flags[slot] & ~flag;
    }

    /** Whether the instance lies still, with at most a proxy in the engine's world: stored, frozen or grounded. */
    isResting(slot: Slot): boolean {
        return this.state[slot] >= State.Frozen || this.has(slot, Flag.Grounded);
    }

    /** Whether the instance blocks what comes near it, with its body or with a proxy. */
    isSolid(slot: Slot): boolean {
        if (this.state[slot] === State.Pending) return this.has(slot, Flag.Grounded);
        return this.state[slot] < State.Frozen || this.pool[slot].settings.rubble.solid;
    }

    /** Places the mesh's pivot. The scale must be set. */
    setPose(slot: Slot, pivot: Vector, rotation: Quaternion): void {
        saveQuaternion(this.rotation, slot * 4, rotation);
        const toCenter = this.pivotToCenter(slot);
        save(this.position, slot * 3, toCenter === ZERO ? pivot : addScaled(offset, pivot, toCenter, 1));
    }

    /**
     * Takes a solver's `PoseRow`s for the instances that follow it. Does nothing without the kernel.
     * @param source - From 1 to 127, as in `follows`.
     * @param share - How much of the way to its row's pose an awake instance moves. 1 copies the pose exactly.
     * @param isNew - Whether the rows come for the first time. Only then are velocities, still times and the poses of
     * sleeping bodies taken.
     */
    takePoses(rows: Float32Array, source: number, share: number, isNew: boolean): void {
        this.kernel?.takePoses(rows, source, share, isNew);
    }

    getPivot<T extends Vector>(slot: Slot, out: T): T {
        load(out, this.position, slot * 3);
        return addScaled(out, out, this.pivotToCenter(slot), -1);
    }

    setScale(slot: Slot, scale: Vector): void {
        save(this.scale, slot * 3, scale);
        this.radius[slot] = this.pool[slot].radiusAt(this.shapeOf(slot), scale);
    }

    isMoving(slot: Slot): boolean {
        const { linearVelocity, angularVelocity } = this;
        return !isZero(load(size, linearVelocity, slot * 3)) || !isZero(load(size, angularVelocity, slot * 3));
    }

    /** Grows `bounds` to hold the instance. */
    addTo(bounds: Bounds, slot: Slot): void {
        const { position } = this;
        bounds.add(position[slot * 3], position[slot * 3 + 1], position[slot * 3 + 2], this.radius[slot]);
    }

    halt(slot: Slot): void {
        save(this.linearVelocity, slot * 3, ZERO);
        save(this.angularVelocity, slot * 3, ZERO);
    }

    shapeOf(slot: Slot): Shape {
        const { pieces, shape } = this.pool[slot];
        return pieces ? pieces[this.piece[slot]] : shape;
    }

    massOf(slot: Slot): number {
        const { settings } = this.pool[slot], shape = this.shapeOf(slot);
        const mass = settings.mass ||
            settings.density * settings.massScale * volumeOf(shape, load(size, this.scale, slot * 3));
        return clamp(mass, MIN_MASS, MAX_MASS);
    }

    innerRadiusOf(slot: Slot): number {
        return innerRadius(this.shapeOf(slot), load(size, this.scale, slot * 3));
    }

    loadSolid(slot: Slot, out: Solid): Solid {
        load(out.position, this.position, slot * 3);
        loadQuaternion(out.rotation, this.rotation, slot * 4);
        return out.setShape(this.shapeOf(slot), load(size, this.scale, slot * 3));
    }

    private pivotToCenter(slot: Slot): Vector {
        const { center } = this.shapeOf(slot);
        if (isZero(center)) return ZERO;
        load(size, this.scale, slot * 3);
        loadQuaternion(turn, this.rotation, slot * 4);
        return rotate(offset, turn, multiply(offset, center, size));
    }

    private grow(capacity: number): void {
        this.kernel = moveColumns<keyof typeof COLUMN_WIDTHS>(this, COLUMN_WIDTHS, capacity, this.kernelModule);
        this.kernel?.bind(this);
    }
}
