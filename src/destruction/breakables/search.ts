import { Vec3 } from 'playcanvas';
import type { Vector } from '../../core/vector';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';

/**
 * Call before searching the index. Synchronizing costs a test for each breakable, so a batch of searches does it
 * only once. A batch is one chain reaction among the game's listeners, or one call of `batchSearches`.
 */
export function syncIndex(breakables: BreakableWorld): void {
    const isInBatch = breakables.isInSearchBatch || breakables.dispatcher.isBusy;
    if (!isInBatch || !breakables.isIndexSynced) breakables.index.sync();
    breakables.isIndexSynced = isInBatch;
}

/** Runs `work` as one batch of searches. */
export function batchSearches(breakables: BreakableWorld, work: () => void): void {
    breakables.isInSearchBatch = true;
    try {
        work();
    } finally {
        breakables.isInSearchBatch = false;
        breakables.isIndexSynced = false;
    }
}

/** Brings one breakable's box, and its entry in the index, up to date. */
export function syncBreakable(breakables: BreakableWorld, breakable: Breakable): void {
    if (breakable.host.syncTransform(breakable)) breakables.index.update(breakable);
}

/** The point of a breakable's box that is nearest to `point`. */
export function nearestPoint({ box }: Breakable, point: Vector): Vec3 {
    return box.nearestInBox(new Vec3(), point);
}
