const SMALLEST = 16;

/** A first-in, first-out ring of 32-bit integers. */
export class IntQueue {
    size = 0;
    private ring = new Int32Array(SMALLEST);
    private head = 0;

    push(value: number): void {
        if (this.size === this.ring.length) this.grow();
        this.ring[(this.head + this.size++) & (this.ring.length - 1)] = value;
    }

    /** The queue must not be empty. */
    shift(): number {
        const value = this.ring[this.head];
        this.head = (this.head + 1) & (this.ring.length - 1);
        // A one-off flood should not keep its memory; a queue that fills on every frame should.
        if (--this.size === 0 && this.ring.length > 65536) {
            this.ring = new Int32Array(SMALLEST);
            this.head = 0;
        }
        return value;
    }

    private grow(): void {
        const ring = new Int32Array(this.ring.length * 2);
        ring.set(this.ring.subarray(this.head));
        ring.set(this.ring.subarray(0, this.head), this.ring.length - this.head);
        this.ring = ring;
        this.head = 0;
    }
}
