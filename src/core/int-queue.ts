const MIN_CAPACITY = 16;
/** A larger ring is freed once it empties. It came from a one-off burst, whereas a small one refills every frame. */
const MAX_KEPT_CAPACITY = 65536;

/** A first-in, first-out ring of 32-bit integers. */
export class IntQueue {
    size = 0;
    private ring = new Int32Array(MIN_CAPACITY);
    private head = 0;

    push(value: number): void {
        if (this.size === this.ring.length) this.grow();
        this.ring[(this.head + this.size++) & (this.ring.length - 1)] = value;
    }

    /** The queue must not be empty. */
    shift(): number {
        const value = this.ring[this.head];
        this.head = (this.head + 1) & (this.ring.length - 1);
        this.size--;
        if (this.size === 0 && this.ring.length > MAX_KEPT_CAPACITY) {
            this.ring = new Int32Array(MIN_CAPACITY);
            this.head = 0;
        }
        return value;
    }

    clear(): void {
        this.size = 0;
    }

    private grow(): void {
        const ring = new Int32Array(this.ring.length * 2);
        ring.set(this.ring.subarray(this.head));
        ring.set(this.ring.subarray(0, this.head), this.ring.length - this.head);
        this.ring = ring;
        this.head = 0;
    }
}
