/** Work that can be spread over frames. It yields its cost since it last did, in visits to a triangle. */
export type Sliced<T> = Generator<number, T>;

const SLICE = 2048;

/** Visits each index below `count`. */
export function* inSlices(count: number, visit: (index: number) => void): Sliced<void> {
    for (let first = 0; first < count; first += SLICE) {
        const end = Math.min(first + SLICE, count);
        for (let i = first; i < end; i++) visit(i);
        yield end - first;
    }
}
