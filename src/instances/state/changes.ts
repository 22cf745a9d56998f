// Tells the spatial index and the renderer which instances have changed.
import type { Slot } from '../../core/handles';
import type { World } from '../data/world';

export function markMoved({ index, table }: World, slot: Slot): void {
    index.markMoved(slot);
    table.pool[slot].sink?.move(slot);
}

/** For a change of colour, size or state, which may move the instance to another batch. */
export function markUndrawn({ undrawn }: World, slot: Slot): void {
    undrawn.add(slot);
}
