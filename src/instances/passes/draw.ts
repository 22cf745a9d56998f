import { State } from '../data/states';
import type { World } from '../data/world';

/** Hands each instance whose colour, size or state has changed to its pool's sink. */
export function drawChangedInstances({ undrawn, table }: World): void {
    while (undrawn.size > 0) {
        const slot = undrawn.shift();
        if (table.state[slot] !== State.Free) table.pool[slot].sink?.draw(slot);
    }
}
