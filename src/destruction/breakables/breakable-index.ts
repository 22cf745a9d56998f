import { SphereIndex } from '../../core/sphere-index';
import type { Vector } from '../../core/vector';
import { length } from '../../core/vector';
import type { Breakable } from './breakable';
import { isStanding } from './breakable';

/** A factor on each bounding sphere, so that rounding it to 32 bits leaves no corner of the box outside. */
const RADIUS_MARGIN = 1.001;

/** Finds standing breakables by place. Nothing tells the index when one moves, so `sync` must precede a search. */
export class BreakableIndex {
    private readonly spheres = new SphereIndex<Breakable>();

    /** Files a standing breakable under its present box, and removes any other. */
    update(breakable: Breakable): void {
        if (isStanding(breakable)) this.put(breakable);
        else this.spheres.remove(breakable);
    }

    /** Asks the host of every member whether the member has moved. */
    sync(): void {
        const { members } = this.spheres;
        for (let i = 0; i < members.length; i++) {
            const breakable = members[i];
            if (breakable?.host.syncTransform(breakable)) this.put(breakable);
        }
    }

    /** The breakables whose bounding spheres come within `range` of a point. */
    near(point: Vector, range: number): Breakable[] {
        return this.spheres.near(point, range);
    }

    private put(breakable: Breakable): void {
        const { position, half } = breakable.box;
        this.spheres.put(breakable, position, length(half) * RADIUS_MARGIN);
    }
}
