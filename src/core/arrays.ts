export type NumberArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** A copy of `array` with another length. New elements are 0. */
export function resized<T extends NumberArray>(array: T, length: number): T {
    const copy = new (array.constructor as new (length: number) => T)(length);
    copy.set(length < array.length ? array.subarray(0, length) : array);
    return copy;
}

/** A capacity for `count` items, with spare room. A large array grows by less, since its spare room costs more. */
export function capacityFor(count: number): number {
    return count < 8192 ? Math.max(16, count * 2) : Math.ceil(count * 1.25);
}

/** `array` itself if it holds `count` items of `stride` elements, or else a longer copy. */
export function withRoom<T extends NumberArray>(array: T, count: number, stride = 1): T {
    return count * stride <= array.length ? array : resized(array, capacityFor(count) * stride);
}
