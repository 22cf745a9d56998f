import { SphereIndex } from '../../core/sphere-index';
import type { Vector } from '../../core/vector';
import { distance, length } from '../../core/vector';
import type { Breakable } from './breakable';
import { isSolid } from './breakable';

/** A factor on each bounding sphere, so that rounding it to 32 bits leaves no corner of the box outside. */
const RADIUS_MARGIN = 1.001;

/** Finds standing breakables by place. It catches up with those that have moved only when it is searched. */
export class BreakableIndex {
    private readonly spheres = new SphereIndex<Breakable>();
    private readonly moved = new Set<Breakable>();

    /** Files a standing breakable under its present box, and removes any other. */
    update(breakable: Breakable): void {
        if (isSolid(breakable)) {
            this.put(breakable);
        } else {
            this.spheres.remove(breakable);
            this.moved.delete(breakable);
        }
    }

    /** A host calls this when a breakable may have moved since its last `syncTransform`. */
    noteMove(breakable: Breakable): void {
        if (isSolid(breakable)) this.moved.add(breakable);
    }

    /** Has the hosts bring what has moved up to date. Each search starts with this. */
    sync(): void {
        for (const breakable of this.moved) {
            if (breakable.host.syncTransform(breakable)) this.update(breakable);
            this.moved.delete(breakable);
        }
    }

    /** The breakables whose bounding spheres come within `range` of a point. */
    near(point: Vector, range: number): Breakable[] {
        this.sync();
        return this.spheres.near(point, range);
    }

    /** The breakables whose bounding spheres come within `range` of a path. */
    along(start: Vector, path: Vector, range: number): Breakable[] {
        this.sync();
        return this.spheres.along(start, path, range);
    }

    private put(breakable: Breakable): void {
        const { position, half } = breakable.box;
        let radius = length(half);
        for (const island of breakable.structure?.islands ?? []) {
            if (island.body) radius = Math.max(radius, distance(island.pivot, position) + island.radius);
        }
        this.spheres.put(breakable, position, radius * RADIUS_MARGIN);
    }
}
