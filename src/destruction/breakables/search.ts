import { Vec3 } from 'playcanvas';
import type { Vector } from '../../core/vector';
import { copy } from '../../core/vector';
import { sweep } from '../../geometry/collide';
import type { Solid } from '../../geometry/solid';
import { nearestOnStructure, sweepStructure } from '../structures/search';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';

/** Brings one breakable's box, and its entry in the index, up to date. */
export function syncBreakable(breakables: BreakableWorld, breakable: Breakable): void {
    if (breakable.host.syncTransform(breakable)) breakables.index.update(breakable);
}

/** The point of a breakable that is nearest to `point`: of its box, or of its pieces once it has a hole. */
export function nearestPoint({ box, structure }: Breakable, point: Vector): Vec3 {
    if (structure?.isHoled) return copy(new Vec3(), nearestOnStructure(structure, point).point);
    return box.nearestInBox(new Vec3(), point);
}

/** As `sweep`, against the same. */
export function sweepBreakable(solid: Solid, path: Vector, { box, structure }: Breakable, normal: Vector): number {
    return structure?.isHoled ? sweepStructure(solid, path, structure, normal) : sweep(solid, path, box, normal);
}
