// Breakable instances that lie on each other. As props are, they are hurt by their landings once a support has gone.
import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { Solid } from '../../../geometry/solid';
import { CONTACT_GAP, liesOn } from '../../../instances/actions/loosen';
import { Zone } from '../../../instances/data/spatial-index';
import { Flag } from '../../../instances/data/states';
import type { World } from '../../../instances/data/world';
import { loadBodySolid } from '../../../instances/state/body-pose';
import { speedOf } from '../../../instances/state/velocity';
import { MAX_SUPPORT_SPEED } from '../entity/sync-prop';

const support = new Solid();
const region = new Bounds();

/** Marks an instance, and the stack that rests on it, as having lost their support. */
export function markUnsupported(world: World, slot: Slot): void {
    const { table } = world;
    if (table.has(slot, Flag.LostSupport)) return;
    const isResting = (each: Slot): boolean =>
        !table.has(each, Flag.LostSupport) && speedOf(table, each) <= MAX_SUPPORT_SPEED;
    for (const each of stackFrom(world, slot, isResting)) table.setFlag(each, Flag.LostSupport, true);
}

/** An instance, the accepted breakable ones that lie on it, those that lie on them, and so on. */
export function stackFrom(world: World, bottom: Slot, accepts: (slot: Slot) => boolean): Set<Slot> {
    const stack = new Set([bottom]);
    const collect = (slot: Slot): boolean => {
        const isCandidate = world.table.pool[slot].isBreakable && !stack.has(slot) && accepts(slot);
        if (isCandidate && liesOn(world, slot, support)) stack.add(slot);
        return true;
    };
    for (const slot of stack) {
        loadBodySolid(world, slot, support).addTo(region.clear(), CONTACT_GAP);
        world.index.searchBox(Zone.All, region, collect);
    }
    return stack;
}
