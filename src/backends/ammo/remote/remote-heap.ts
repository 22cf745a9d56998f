import type { HeapRoom } from '../bodies';
import type { AmmoReply } from './messages';

/** A worker's last account of its heap, less what has been promised since. */
export class RemoteHeap implements HeapRoom {
    used = 0;
    forBodies = 0;
    forPairs = 0;
    /** Since the last request went. */
    unsent = 0;

    promise(bytes: number): void {
        this.used += bytes;
        this.forBodies -= bytes;
        this.forPairs -= bytes;
        this.unsent += bytes;
    }

    take(account: AmmoReply['heap']): void {
        const { unsent } = this;
        Object.assign(this, account, { unsent: 0 }).promise(unsent);
    }
}
