// Finds instances in any state by their real shapes, at the poses at which they are drawn.
import type { Handle, Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { addScaled, copy, distance, load, subtract, vector } from '../../core/vector';
import { gapBetween, sweep } from '../../geometry/collide';
import { Solid } from '../../geometry/solid';
import type { Pool } from '../data/pool';
import { Zone } from '../data/spatial-index';
import { State } from '../data/states';
import type { InstanceTable } from '../data/table';
import type { World } from '../data/world';

/** Which instances a query may find. */
export interface QueryFilter {
    /** Undefined for any pool; null for an actor that has none. */
    readonly pool: Pool | null | undefined;
    /** A bit for each `State`. */
    readonly states: number;
    readonly ignore: ReadonlySet<number> | null;
    readonly accepts?: (pool: Pool) => boolean;
}

export const EVERYTHING: QueryFilter = { pool: undefined, states: -1, ignore: null };

export interface SweepHit {
    slot: Slot;
    fraction: number;
    readonly point: Vector;
    readonly normal: Vector;
}

const hit: SweepHit = { slot: NO_SLOT, fraction: 0, point: vector(), normal: vector() };
const probe = new Solid();
const target = new Solid();
const path = vector();
const position = vector();
const normal = vector();

/** With a radius of 0, a ray, which like the engine's ignores what it starts inside. The result is reused. */
export function sweepInstances(
    { table, index }: World, start: Vector, end: Vector, radius: number, filter: QueryFilter
): SweepHit | null {
    hit.slot = NO_SLOT;
    hit.fraction = 1;
    probe.setSphere(start, radius);
    subtract(path, end, start);
    index.searchPath(zonesOf(filter), start, path, radius, (slot) => {
        if (!passes(table, slot, filter)) return hit.fraction;
        const fraction = sweep(probe, path, table.loadSolid(slot, target), normal);
        if (fraction <= hit.fraction && (fraction > 0 || radius > 0)) {
            hit.slot = slot;
            hit.fraction = fraction;
            copy(hit.normal, normal);
        }
        return hit.fraction;
    });
    addScaled(position, start, path, hit.fraction);
    addScaled(hit.point, position, hit.normal, -radius);
    return hit.slot === NO_SLOT ? null : hit;
}

/** The instances that reach into a sphere. */
export function overlapInstances(
    { table, index }: World, center: Vector, radius: number, filter: QueryFilter
): Handle[] {
    const found: Handle[] = [];
    probe.setSphere(center, radius);
    index.searchNear(zonesOf(filter), center, radius, (slot) => {
        if (!passes(table, slot, filter)) return radius;
        load(position, table.position, slot * 3);
        const isWhollyInside = distance(position, center) + table.radius[slot] <= radius;
        if (isWhollyInside || gapBetween(probe, table.loadSolid(slot, target), normal, 0) <= 0) {
            found.push(table.handles.handleOf(slot));
        }
        return radius;
    });
    return found;
}

/** The instance whose surface is nearest, within `range`. */
export function nearestInstance({ table, index }: World, point: Vector, range: number, filter: QueryFilter): Slot {
    let best = NO_SLOT, least = range;
    index.searchNear(zonesOf(filter), point, range, (slot) => {
        if (passes(table, slot, filter)) {
            const rank = nearness(point, table.loadSolid(slot, target), Math.max(least, 0));
            if (rank <= least) [best, least] = [slot, rank];
        }
        return Math.max(least, 0);
    });
    return best;
}

/**
 * Ranks solids by a point, lowest first: the gap, if that is within `range`. A solid that holds the point ranks
 * below 0, and the lower the nearer its centre is.
 */
export function nearness(point: Vector, solid: Solid, range: number): number {
    const gap = gapBetween(probe.setSphere(point, 0), solid, normal, range);
    return gap > 0 ? gap : -1 / (1 + distance(solid.position, point));
}

function passes(table: InstanceTable, slot: Slot, { pool, states, ignore, accepts }: QueryFilter): boolean {
    if (accepts && !accepts(table.pool[slot])) return false;
    if (pool !== undefined && table.pool[slot] !== pool) return false;
    return (states >> table.state[slot] & 1) === 1 && !ignore?.has(table.handles.handleOf(slot));
}

function zonesOf({ states }: QueryFilter): Zone {
    const mayBeAnywhereElse = states & (1 << State.Pending | 1 << State.Dynamic | 1 << State.Disabled);
    return (states & (1 << State.Frozen | 1 << State.Stored) ? Zone.Stored : 0) |
        (mayBeAnywhereElse ? Zone.All & ~Zone.Stored : 0);
}
