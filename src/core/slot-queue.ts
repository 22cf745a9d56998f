import { withRoom } from './arrays';
import { IntQueue } from './int-queue';

/** A first-in, first-out queue that holds each slot at most once, so its length is bounded. */
export class SlotQueue {
    private readonly order = new IntQueue();
    private queued = new Uint8Array(0);

    get size(): number {
        return this.order.size;
    }

    add(slot: number): void {
        if (slot >= this.queued.length) this.queued = withRoom(this.queued, slot + 1);
        if (this.queued[slot] === 1) return;
        this.queued[slot] = 1;
        this.order.push(slot);
    }

    /** The queue must not be empty. */
    shift(): number {
        const slot = this.order.shift();
        this.queued[slot] = 0;
        return slot;
    }
}
