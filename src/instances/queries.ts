import type { Handle, Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import type { Vector } from '../core/vector';
import { addScaled, copy, distance, length, load, subtract, vector } from '../core/vector';
import { gapBetween, sweep } from '../geometry/collide';
import { Solid } from '../geometry/solid';
import type { Host, Pool } from './data/pool';
import { Zone } from './data/spatial-index';
import { State } from './data/table';
import type { World } from './data/world';

/** Which instances a query may find. */
export interface Filter {
    /** Undefined for any pool; null for an actor that has none. */
    readonly pool: Pool | null | undefined;
    /** A bit for each `State`. */
    readonly states: number;
    readonly ignore: ReadonlySet<number> | null;
}

export const EVERYTHING: Filter = { pool: undefined, states: -1, ignore: null };

export interface SweepHit {
    slot: Slot;
    fraction: number;
    readonly point: Vector;
    readonly normal: Vector;
}

/** Metres. The engine's hit and contact points lie this near to a surface, margins included. */
const IDENTIFY_RANGE = 0.1;

const probe = new Solid();
const target = new Solid();
const path = vector();
const normal = vector();

/** Finds instances in any state by their real shapes, at the poses at which they are drawn. */
export class Queries {
    private readonly hit: SweepHit = { slot: NO_SLOT, fraction: 0, point: vector(), normal: vector() };

    constructor(private readonly world: World) {}

    /** With a radius of 0, a ray, which like the engine's ignores what it starts inside. The result is reused. */
    sweep(start: Vector, end: Vector, radius: number, filter: Filter): SweepHit | null {
        const { hit, world: { table, index } } = this;
        hit.slot = NO_SLOT;
        hit.fraction = 1;
        probe.setSphere(start, radius);
        index.searchPath(zonesOf(filter), start, subtract(path, end, start), radius, (slot) => {
            const fraction = this.passes(slot, filter) ? sweep(probe, path, table.loadSolid(slot, target), normal) : 2;
            if (fraction <= hit.fraction && (fraction > 0 || radius > 0)) {
                hit.slot = slot;
                hit.fraction = fraction;
                copy(hit.normal, normal);
            }
            return hit.fraction;
        });
        addScaled(hit.point, addScaled(hit.point, start, path, hit.fraction), hit.normal, -radius);
        return hit.slot === NO_SLOT ? null : hit;
    }

    overlap(center: Vector, radius: number, filter: Filter): Handle[] {
        const { table, index } = this.world;
        const found: Handle[] = [];
        probe.setSphere(center, radius);
        index.searchNear(zonesOf(filter), center, radius, (slot) => {
            if (!this.passes(slot, filter)) return radius;
            const engulfed = distance(load(path, table.position, slot * 3), center) + table.radius[slot] <= radius;
            if (engulfed || gapBetween(probe, table.loadSolid(slot, target), normal, 0) <= 0) {
                found.push(table.handles.handleOf(slot));
            }
            return radius;
        });
        return found;
    }

    /** The instance whose surface is nearest, within `range`. */
    nearest(point: Vector, range: number, filter: Filter): Slot {
        const { table, index } = this.world;
        let best = NO_SLOT, least = range;
        probe.setSphere(point, 0);
        index.searchNear(zonesOf(filter), point, range, (slot) => {
            if (this.passes(slot, filter)) {
                const gap = rank(gapBetween(probe, table.loadSolid(slot, target), normal, Math.max(least, 0)));
                if (gap <= least) [best, least] = [slot, gap];
            }
            return Math.max(least, 0);
        });
        return best;
    }

    /** The instance of `host` whose body is at a point that the engine has reported. */
    identify(host: Host, point: Vector): Slot {
        const { table, index, visibleBodies: backend, bodies, shared } = this.world;
        if (!backend) return NO_SLOT;
        let best = NO_SLOT, least = IDENTIFY_RANGE;
        probe.setSphere(point, 0);
        const consider = (slot: Slot): void => {
            if (!shared.holds(slot) || table.pool[slot].host !== host) return;
            backend.locate(slot, table.loadSolid(slot, target));
            const gap = rank(gapBetween(probe, target, normal, IDENTIFY_RANGE));
            if (gap < least) [best, least] = [slot, gap];
        };
        backend.forEachReported(consider);
        if (best !== NO_SLOT) return best;

        // Bodies are ahead of the poses in the index.
        const range = IDENTIFY_RANGE + bodies.fastestSpeed() * backend.lead;
        index.searchNear(Zone.Bodies | Zone.Resting, point, range, (slot) => {
            consider(slot);
            return range;
        });
        return best;
    }

    private passes(slot: Slot, { pool, states, ignore }: Filter): boolean {
        const { table } = this.world;
        return (pool === undefined || table.pool[slot] === pool) && (states >> table.state[slot] & 1) === 1 &&
            !ignore?.has(table.handles.handleOf(slot));
    }
}

/** Orders the gaps to `target`. Of the instances that hold the point, the one with the nearest centre wins. */
function rank(gap: number): number {
    return gap > 0 ? gap : -1 / (1 + length(subtract(normal, target.position, probe.position)));
}

function zonesOf({ states }: Filter): Zone {
    const pending = 1 << State.Pending;
    return (states & (1 << State.Dynamic | 1 << State.Disabled) ? Zone.Bodies : 0) |
        (states & (1 << State.Frozen | 1 << State.Stored | pending) ? Zone.Resting : 0) |
        (states & pending ? Zone.Waiting : 0);
}
