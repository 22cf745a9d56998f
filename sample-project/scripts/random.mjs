/** Returns a function that gives numbers from 0 up to 1, the same ones for the same seed. */
export function seededRandom(seed) {
    let state = seed >>> 0;
    return () => {
        state = (state + 0x9e3779b9) >>> 0;
        const mixed = Math.imul(state ^ state >>> 16, 0x85ebca6b);
        const remixed = Math.imul(mixed ^ mixed >>> 13, 0xc2b2ae35);
        return ((remixed ^ remixed >>> 16) >>> 0) / 2 ** 32;
    };
}

/** Three numbers, each within `limit` of zero. */
export function randomVector(random, limit) {
    return [0, 0, 0].map(() => (random() * 2 - 1) * limit);
}

/** A quaternion as x, y, z, w. */
export function randomRotation(random) {
    const parts = [...randomVector(random, 1), random() + 0.01];
    const length = Math.hypot(...parts);
    return parts.map(part => part / length);
}
