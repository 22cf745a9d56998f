// An instance's landing is a contact that the solver reports as an impact, so one at rest costs nothing.
import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { NO_SLOT } from '../../../core/handles';
import { copy, dot, vector } from '../../../core/vector';
import type { Contact } from '../../../instances/data/contacts';
import { damageByImpact } from '../../breakables/impact-damage';
import { strikeProp } from '../entity/fall-damage';
import { findProp } from '../entity/prop';
import type { BreakablePool, BreakablePools } from './breakable-pool';
import { breakableAt } from './instance-host';
import { compareByPlace } from './search';

/** During the step. What counts is the change of vertical speed, so an instance that is landed on is hurt too. */
export function noteLanding(kind: BreakablePool, { slot, other, collider, impulse, normal, point }: Contact): void {
    const { landings, props: { breakables: { world: { table, up } } } } = kind.registry;
    // Budgets decide how much debris there is.
    if (!kind.isActive || (other !== NO_SLOT && table.pool[other].pieces)) return;
    const lift = dot(normal, up), speed = impulse / table.massOf(slot) * Math.abs(lift);
    if (speed <= kind.config.fallDamage.minSpeed) return;
    const instance = breakableAt(kind, slot), ground = lift > 0 ? collider?.entity as Entity | null : null;
    if (speed > (landings.get(instance)?.speed ?? 0)) {
        landings.set(instance, { speed, point: copy(vector(), point), ground: ground ?? null });
    }
}

/** A pass. Damages the instances that have landed hard, and the props that they have landed on. */
export function applyInstanceLandings({ landings, props }: BreakablePools): void {
    if (landings.size === 0) return;
    const { breakables } = props, { table } = breakables.world;
    const due = [...landings].sort(([a], [b]) => compareByPlace(table, a.slot, b.slot));
    landings.clear();
    for (const [instance, { speed, point, ground }] of due) {
        if (instance.isRemoved) continue;
        const target = findProp(props, ground), mass = table.massOf(instance.slot), at = copy(new Vec3(), point);
        if (target) strikeProp(target, { mass, speed, point: at, source: instance.kind.entity });
        damageByImpact(breakables, instance, speed, -1, { point: at });
    }
}
