export { SIZE_SEQUENCE } from './layout';

/** As `SIZE_SEQUENCE`, and independent of it. Shaders use both. */
export const SHADE_SEQUENCE = 0x91e10da5;

/** How much an agent differs from the average in size or in shade, from -1 to 1. */
export function variationOf(slot: number, sequence: number): number {
    return (Math.imul(slot, sequence) >> 8) / 2 ** 23;
}
