import { clamp } from './vector';

/** RGBA bytes, red lowest, from components between 0 and 1. */
export function packColor(r: number, g: number, b: number, a = 1): number {
    const byte = (value: number): number => Math.round(clamp(value, 0, 1) * 255);
    return (byte(r) | byte(g) << 8 | byte(b) << 16 | byte(a) << 24) >>> 0;
}
