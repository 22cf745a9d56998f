import type { Vector } from '../../core/vector';
import { ZERO, addScaled, copy, isZero, load, scale, vector } from '../../core/vector';
import type { Memory } from './memory';
import type { NativeDispatcher } from './types';

/** Metres. A manifold keeps points that have drifted apart; beyond this they are no longer contacts. */
const TOUCHING = 0.02;
const MARK = 12345.5;

/** Offsets in words, found on the first manifold. */
export interface Offsets {
    /** In the dispatcher: the pointer to its array of manifolds. */
    readonly array: number;
    /** In a manifold: its two bodies and its count of points, side by side. */
    readonly bodies: number;
    readonly points: number;
    readonly pointSize: number;
    /** In a point. */
    readonly local: number;
    readonly position: number;
    readonly otherPosition: number;
    readonly normal: number;
    readonly distance: number;
    readonly impulse: number;
}

const scratch = vector();

/** Bullet's contact manifolds, read from the heap. Manifolds and bodies are named by their words in it. */
export class Manifolds {
    count = 0;
    offsets: Offsets | null = null;
    /** The heap. To look it up in Ammo's module costs more than to read a manifold. */
    words: Int32Array;
    floats: Float32Array;
    private array = 0;
    private bodies = 0;

    constructor(private readonly memory: Memory, private readonly dispatcher: NativeDispatcher) {
        ({ HEAP32: this.words, HEAPF32: this.floats } = memory.ammo);
    }

    /** Call before reading, and again after any call that may change the manifolds. */
    open(): void {
        const count = this.count = this.dispatcher.getNumManifolds();
        if (count === 0) return;
        this.offsets ??= this.findOffsets();
        this.followHeap();
        this.array = this.words[this.memory.wordOf(this.dispatcher) + this.offsets.array] >> 2;
        this.bodies = this.offsets.bodies;
    }

    /** Call after any other call into Ammo, which may have grown the heap. */
    followHeap(): void {
        ({ HEAP32: this.words, HEAPF32: this.floats } = this.memory.ammo);
    }

    at(index: number): number {
        return this.words[this.array + index] >> 2;
    }

    /** Gives a manifold another index. Bullet 2 keeps that seven words after its bodies, for when it is released. */
    put(index: number, manifold: number): void {
        this.words[this.array + index] = manifold * 4;
        this.words[manifold + this.bodies + 7] = index;
    }

    /** `side` is 0 or 1. */
    bodyOf(manifold: number, side: number): number {
        return this.words[manifold + this.bodies + side] >> 2;
    }

    pointCount(manifold: number): number {
        return this.words[manifold + this.bodies + 2];
    }

    setPointCount(manifold: number, count: number): void {
        this.words[manifold + this.bodies + 2] = count;
    }

    pointAt(manifold: number, index: number): number {
        const { points, pointSize } = this.offsets!;
        return manifold + points + index * pointSize;
    }

    /**
     * Sums a manifold up as one contact, whose normal pushes body 0. Returns its impulse, or -1 if
     * the bodies are not touching.
     */
    summarize(manifold: number, point: Vector, normal: Vector): number {
        const { points, pointSize, position, distance, impulse } = this.offsets!;
        const heap = this.memory.ammo.HEAPF32;
        let total = 0, touching = 0, strongest = -1;
        copy(point, ZERO);
        for (let i = 0, at = manifold + points; i < this.pointCount(manifold); i++, at += pointSize) {
            if (heap[at + distance] > TOUCHING && heap[at + impulse] <= 0) continue;
            addScaled(point, point, load(scratch, heap, at + position), 1);
            total += heap[at + impulse];
            touching++;
            if (heap[at + impulse] <= strongest) continue;
            strongest = heap[at + impulse];
            load(normal, heap, at + this.offsets!.normal);
        }
        scale(point, point, 1 / touching);
        return touching > 0 ? total : -1;
    }

    /**
     * CCD makes a manifold of its own, ahead of a fast body. Its point is not on a surface but the body's centre, as
     * it was before the step. It lasts until the next substep, even if a body of its does not.
     */
    isSweep(manifold: number): boolean {
        const { points, local } = this.offsets!;
        return isZero(load(scratch, this.floats, manifold + points + local));
    }

    /** The centre of a sweep's sphere as it touches. */
    sweptCenter(manifold: number, out: Vector): Vector {
        const { points, otherPosition } = this.offsets!;
        return load(out, this.memory.ammo.HEAPF32, manifold + points + otherPosition);
    }

    /** A manifold has room for its points whether or not it has any. */
    private findOffsets(): Offsets {
        const { memory, dispatcher } = this, { ammo } = memory;
        const manifold = dispatcher.getManifoldByIndexInternal(0);
        const start = memory.wordOf(manifold), own = memory.wordOf(dispatcher);
        const contact = manifold.getContactPoint(0), first = memory.wordOf(contact);
        const pointSize = memory.wordOfResult(manifold.getContactPoint(1)) - first;
        const afterPoints = first + pointSize * 4;
        return {
            array: ammo.HEAP32.subarray(own, own + 16).findIndex(word => ammo.HEAP32[word >> 2] === start * 4),
            bodies: afterPoints - start + memory.find(afterPoints, ammo.getPointer(manifold.getBody0())),
            points: first - start,
            pointSize,
            local: memory.wordOfResult(contact.get_m_localPointA()) - first,
            position: memory.wordOfResult(contact.getPositionWorldOnA()) - first,
            otherPosition: memory.wordOfResult(contact.getPositionWorldOnB()) - first,
            normal: memory.wordOfResult(contact.get_m_normalWorldOnB()) - first,
            distance: this.findField(first, pointSize, () => contact.getDistance()),
            impulse: this.findField(first, pointSize, () => contact.getAppliedImpulse())
        };
    }

    /** Finds a float that has a getter but no setter, by marking each word in turn. */
    private findField(start: number, size: number, read: () => number): number {
        const { HEAP32, HEAPF32 } = this.memory.ammo;
        return Array.from(HEAP32.subarray(start, start + size)).findIndex((saved, offset) => {
            HEAPF32[start + offset] = MARK;
            const found = read() === MARK;
            HEAP32[start + offset] = saved;
            return found;
        });
    }
}
