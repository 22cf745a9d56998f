import type { Bounds } from '../core/bounds';
import type { Quaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import type { ColliderDescription } from '../geometry/collider-description';
import type { Collider } from '../instances/data/colliders';

/** One of the game's colliders, with what a copy of it needs. */
export interface SourceCollider extends Collider {
    /** Its body's pose after the engine's last step. Its `solid` is about the middle of its shape, and older. */
    readBodyPose(position: Vector, rotation: Quaternion): void;
}

/** Hears of the changes that polling the moving colliders would miss. */
export interface ColliderWatcher {
    /** A collider is new, or has other parts or another surface. */
    onReshaped(collider: SourceCollider): void;
    /** A static collider has been moved. */
    onDisplaced(collider: SourceCollider): void;
    onRemoved(collider: SourceCollider): void;
}

/** Where a solver learns of the game's colliders. */
export interface ColliderSource {
    /** Dynamic bodies that are awake, and all kinematic ones. */
    readonly movers: readonly SourceCollider[];
    /** Null if its shape cannot be read. */
    describe(collider: SourceCollider): ColliderDescription | null;
    /** The watcher first hears of every collider that there is. */
    watch(watcher: ColliderWatcher): void;
    unwatch(watcher: ColliderWatcher): void;
    /** Wakes the sleeping bodies that reach into a box. */
    wake(bounds: Bounds): void;
}
