// What a mirror sends to the copies of the game's colliders.
import type { ColliderDescription } from '../../geometry/collider-description';

/** A collider whose shapes are named by number. */
export interface MirroredDescription extends ColliderDescription<number> {
    readonly group: number;
    readonly mask: number;
    readonly isStatic: boolean;
}

export interface ColliderUpdate {
    readonly id: number;
    /** Null if the collider has gone. A row of moves places it. */
    readonly description: MirroredDescription | null;
}

/** A row of moves. */
export const enum Move { Id, Moving, Position = 2, Rotation = 5, Velocity = 9, Stride = 12 }
