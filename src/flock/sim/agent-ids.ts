import { withRoom } from '../../core/arrays';
import { IntQueue } from '../../core/int-queue';

export const SLOT_COUNT = 2 ** 20;

export const NO_AGENT = -1;

/**
 * Hands out agents' slots and ids. An id combines a slot with the count of agents that had the slot before, so the
 * first ids are 0, 1, 2 and so on, and a dead id never comes to name another agent.
 */
export class AgentIds {
    /** One past the highest slot ever used. */
    extent = 0;
    /** For each slot, how often it has been taken or freed. The count is odd while the slot is in use. */
    private changes = new Uint32Array(0);
    private readonly free = new IntQueue();

    take(): number {
        const slot = this.free.size > 0 ? this.free.shift() : this.extent++;
        this.changes = withRoom(this.changes, this.extent);
        this.changes[slot]++;
        return slot;
    }

    /** Takes a free slot for an agent from a save, and returns it. Call `listFreeSlots` before the next `take`. */
    claim(slot: number, generation: number): number {
        this.extent = Math.max(this.extent, slot + 1);
        this.changes = withRoom(this.changes, this.extent);
        this.changes[slot] = generation * 2 + 1;
        return slot;
    }

    listFreeSlots(): void {
        this.free.clear();
        for (let slot = 0; slot < this.extent; slot++) {
            if (!this.isAlive(slot)) this.free.push(slot);
        }
    }

    release(slot: number): void {
        this.changes[slot]++;
        this.free.push(slot);
    }

    isAlive(slot: number): boolean {
        return (this.changes[slot] & 1) === 1;
    }

    idOf(slot: number): number {
        return slot + (this.changes[slot] >>> 1) * SLOT_COUNT;
    }

    list(): number[] {
        const ids = [];
        for (let slot = 0; slot < this.extent; slot++) {
            if (this.isAlive(slot)) ids.push(this.idOf(slot));
        }
        return ids;
    }

    /** NO_AGENT for a dead id, and for anything that is not an id. */
    slotOf(id: number): number {
        const slot = typeof id === 'number' ? id & (SLOT_COUNT - 1) : this.extent;
        return slot < this.extent && this.isAlive(slot) && this.idOf(slot) === id ? slot : NO_AGENT;
    }
}
