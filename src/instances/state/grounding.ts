import type { Slot } from '../../core/handles';
import { BodyMode, Flag } from '../data/states';
import type { World } from '../data/world';
import { setBodyMode } from './bodies';
import { markUndrawn } from './changes';
import { groupOf } from './predicates';
import { withdrawFromAmmo } from './supports';

/** A body has fallen asleep in its solver, or has woken. While it lies there it is solid in the other groups too. */
export function setGrounded(world: World, slot: Slot, isGrounded: boolean): void {
    const { table, groups, guests, flyers } = world;
    if (table.has(slot, Flag.Grounded) === isGrounded) return;
    const isGuest = guests.has(slot), home = isGuest ? world.fastGroup : groupOf(world, slot);
    table.setFlag(slot, Flag.Grounded, isGrounded);
    world.index.refile(slot);
    markUndrawn(world, slot);
    for (let i = 0; i < groups.length; i++) {
        if (groups[i] === home) continue;
        if (isGrounded) groups[i].backend?.addResting(slot);
        else groups[i].backend?.forget(slot);
    }
    if (!isGrounded) withdrawFromAmmo(world, slot);
    if (!isGuest) return;
    if (isGrounded) {
        flyers.delete(slot);
    } else {
        flyers.add(slot);
        // In flight it needs no static proxy.
        setBodyMode(world, slot, BodyMode.None);
    }
}
