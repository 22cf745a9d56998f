import type { Vector } from '../../core/vector';
import type { Solid } from '../../geometry/solid';
import type { Collider } from '../../instances/data/colliders';

/** One of the game's colliders, with what a copy of it needs. */
export interface SourceCollider extends Collider {
    /** The position of its body. Its `solid` is about the middle of its shape. */
    readonly origin: Vector;
    /** Roughly the farthest that any of its points is from where it was in `before`. */
    movedFrom(before: Solid): number;
}

/** Hears of the changes that polling the moving colliders would miss. */
export interface ColliderWatcher {
    /** A collider is new, or has other parts or another surface. */
    onReshaped(collider: SourceCollider): void;
    /** A static collider has been moved. */
    onDisplaced(collider: SourceCollider): void;
    onRemoved(collider: SourceCollider): void;
}

/** Where a mirror learns of the game's colliders. */
export interface ColliderSource {
    /** Dynamic bodies that are awake, and all kinematic ones. */
    readonly movers: readonly SourceCollider[];
    /** The watcher first hears of every collider that there is. */
    watch(watcher: ColliderWatcher): void;
    unwatch(watcher: ColliderWatcher): void;
}
