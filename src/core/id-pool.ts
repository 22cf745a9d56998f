/** Small numbers from 1 up, which are used again once they have been given back. */
export class IdPool {
    private readonly free: number[] = [];
    private highest = 0;

    get used(): number {
        return this.highest - this.free.length;
    }

    take(): number {
        return this.free.pop() ?? ++this.highest;
    }

    give(id: number): void {
        this.free.push(id);
    }
}
