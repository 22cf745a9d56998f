import type { Entity } from 'playcanvas';
import type { Handle, Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import type { Vector } from '../../../core/vector';
import type { Pool } from '../../../instances/data/pool';
import { Zone } from '../../../instances/data/spatial-index';
import type { InstanceTable } from '../../../instances/data/table';
import type { QueryFilter, SweepHit } from '../../../instances/state/queries';
import { EVERYTHING, nearestInstance, sweepInstances } from '../../../instances/state/queries';
import { applyDamage } from '../../breakables/apply-damage';
import type { DamageInput, DamageResult } from '../../breakables/damage';
import type { BreakableInstance, BreakablePool, BreakablePools } from './breakable-pool';
import { breakableAt } from './instance-host';
import { syncBreakablePools, syncPool } from './sync-pool';

/** Metres from a contact to the instance as it is drawn. */
const CONTACT_RANGE = 0.5;
const BREAKABLE: QueryFilter = { ...EVERYTHING, accepts: pool => pool.isBreakable };

export function kindOf({ all }: BreakablePools, pool: Pool): BreakablePool | null {
    return all.find(kind => kind.pool === pool) ?? null;
}

/** The instance must be breakable. */
export function kindAt(registry: BreakablePools, slot: Slot): BreakablePool {
    return kindOf(registry, registry.props.breakables.world.table.pool[slot])!;
}

export function damageInstance(registry: BreakablePools, handle: Handle, input: DamageInput): DamageResult | null {
    const slot = findBreakableSlot(registry, handle);
    return slot === NO_SLOT ? null : applyDamage(registry.props.breakables, instanceAt(registry, slot), input);
}

export function healthOfInstance(registry: BreakablePools, handle: Handle): number | null {
    const slot = findBreakableSlot(registry, handle);
    if (slot === NO_SLOT) return null;
    const kind = kindAt(registry, slot);
    syncPool(kind);
    return (kind.hit.get(slot) ?? kind).health.points;
}

/** The slot of a breakable instance, or NO_SLOT for any other handle. */
function findBreakableSlot(registry: BreakablePools, handle: Handle): Slot {
    const { table } = registry.props.breakables.world, slot = table.handles.slotOf(handle);
    syncBreakablePools(registry);
    return slot !== NO_SLOT && table.pool[slot].isBreakable ? slot : NO_SLOT;
}

export function instanceAt(registry: BreakablePools, slot: Slot): BreakableInstance {
    return breakableAt(kindAt(registry, slot), slot);
}

/**
 * The breakable instances whose bounding spheres come within `range` of a point. They are ordered by place, since slots
 * depend on how much debris there has been.
 */
export function slotsNear(registry: BreakablePools, point: Vector, range: number): Slot[] {
    const { table, index, fastGroup } = registry.props.breakables.world, slots: Slot[] = [];
    if (registry.all.length === 0) return slots;
    syncBreakablePools(registry);
    const reach = range + (fastGroup.backend?.farthestLead ?? 0);
    index.searchNear(Zone.All, point, reach, (slot) => {
        if (table.pool[slot].isBreakable) slots.push(slot);
        return reach;
    });
    return slots.sort((a, b) => compareByPlace(table, a, b));
}

/** The first breakable instance that a moving sphere meets. The result is reused. */
export function sweepBreakableInstances(
    registry: BreakablePools, start: Vector, end: Vector, radius: number
): SweepHit | null {
    if (registry.all.length === 0) return null;
    syncBreakablePools(registry);
    return sweepInstances(registry.props.breakables.world, start, end, radius, BREAKABLE);
}

/** The instance that the engine means by a contact with an actor's entity, if that is breakable. */
export function nearestBreakableInstance(
    registry: BreakablePools, entity: Entity, point: Vector
): BreakableInstance | undefined {
    const pool = registry.all.find(kind => kind.entity === entity)?.pool, { world } = registry.props.breakables;
    const slot = pool?.isBreakable ? nearestInstance(world, point, CONTACT_RANGE, { ...EVERYTHING, pool }) : NO_SLOT;
    return slot === NO_SLOT ? undefined : instanceAt(registry, slot);
}

export function compareByPlace({ position }: InstanceTable, a: Slot, b: Slot): number {
    return position[a * 3] - position[b * 3] || position[a * 3 + 1] - position[b * 3 + 1] ||
        position[a * 3 + 2] - position[b * 3 + 2];
}
