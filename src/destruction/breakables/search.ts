import { Vec3 } from 'playcanvas';
import type { Vector } from '../../core/vector';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';

/** Brings one breakable's box, and its entry in the index, up to date. */
export function syncBreakable(breakables: BreakableWorld, breakable: Breakable): void {
    if (breakable.host.syncTransform(breakable)) breakables.index.update(breakable);
}

/** The point of a breakable's box that is nearest to `point`. */
export function nearestPoint({ box }: Breakable, point: Vector): Vec3 {
    return box.nearestInBox(new Vec3(), point);
}
