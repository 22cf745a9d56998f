import { Bounds } from '../../core/bounds';
import type { Handle, Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { CONTACT_GAP, canBeLoosened, isHeldUp, liesOn, loosen } from '../actions/loosen';
import { RemovedSupport, SupportKind } from '../data/removed-supports';
import { Zone } from '../data/spatial-index';
import { State } from '../data/states';
import type { World } from '../data/world';

const SUPPORTS_PER_STEP = 1024;

const support = new RemovedSupport();
const region = new Bounds();
/** What lies on `support`. By handle, since reviving one fires events whose listeners may remove others. */
const loads: Handle[] = [];

/** Loosens what lay on the supports that have gone. A whole stack collapses in one call, budget allowing. */
export function loosenUnsupported(world: World): void {
    const { index, table, supports: { removed } } = world, colliders = world.colliders!;
    for (let n = 0; n < SUPPORTS_PER_STEP && removed.size > 0; n++) {
        if (!index.hasAny(Zone.Resting | Zone.Bodies) && colliders.sleepers.length === 0) {
            removed.clear();
            return;
        }
        removed.shift(support);
        const { solid, kind, group } = support;
        solid.addTo(region.clear(), CONTACT_GAP);
        colliders.wake(region, group);
        const zones = kind === SupportKind.Woken ? Zone.Bodies : Zone.Resting | Zone.Bodies;
        index.searchBox(zones, region, collectLoad, world);
        while (loads.length > 0) {
            const slot = table.handles.slotOf(loads.pop()!);
            if (slot === NO_SLOT || !canBeLoosened(world, slot) || !hasLostSupport(world, slot, kind)) continue;
            if (kind !== SupportKind.Woken) table.pool[slot].observer?.noteUnsupported?.(slot);
            loosen(world, slot);
        }
    }
}

function collectLoad(slot: Slot, world: World): boolean {
    const { table } = world, feels = !(support.isDebris && table.pool[slot].isBreakable);
    if (feels && canBeLoosened(world, slot) && liesOn(world, slot, support.solid)) {
        loads.push(table.handles.handleOf(slot));
    }
    return true;
}

/** Where it is in doubt that the support bore the instance, one that has another stays as it is. Waking is harmless. */
function hasLostSupport(world: World, slot: Slot, kind: SupportKind): boolean {
    const { table } = world;
    const isInDoubt = kind === SupportKind.Inexact || (kind === SupportKind.Mobile && !table.isSolid(slot));
    return !isInDoubt || table.state[slot] === State.Dynamic || !isHeldUp(world, slot);
}
