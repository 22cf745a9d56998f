/** What the plugin keeps in Ammo's heap. */
export const enum HeapUse { InstanceBodies, InstanceShapes, PropColliders }

/**
 * The account of Ammo's heap, which aborts for good if it runs out. Whatever puts something there calls `makeRoom`
 * before and `charge` after, and neither during a physics step.
 */
export interface PhysicsHeap {
    /** Bytes that one more triangle mesh should keep within, so that many more can follow it. */
    readonly meshAllowance: number;

    /** Whether there is room. Instances give up their bodies for it, since they can move without them. */
    makeRoom(bytes: number): boolean;
    /** Enters bytes that have been allocated, or if negative, freed. */
    charge(use: HeapUse, bytes: number): void;
    /** Keeps bytes free for what may come in any step, or if negative, no longer. */
    keepFree(bytes: number): void;
    /** Call when something is not as solid as it should be, for lack of room. Says once what has filled the heap. */
    reportFull(): void;
    /** Calls `retry` at the end of the first frame that has more room than there is now. */
    whenRoom(retry: () => void): void;
}

/** Bytes of heap for a rigid body, with what the broadphase keeps for it. */
export const BODY_BYTES = 1000;
/** For the pairs and the solver's rows that a dynamic body has in a tight stack. */
export const STACKED_BYTES = 14000;
/** For a triangle, in the tree of each shape that is made from its mesh. */
export const TREE_BYTES = 32;

/** For a hull of so many points, or a primitive. Bullet's arrays grow by doubling, which these figures allow for. */
export function convexBytes(points: number): number {
    return 200 + points * 32;
}

/** For a triangle mesh and one shape of it. */
export function meshBytes({ positions, indices }: { positions: Float32Array; indices: Uint32Array }): number {
    return convexBytes(positions.length / 3) + indices.length / 3 * (24 + TREE_BYTES);
}
