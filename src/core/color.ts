import { reject } from './validate';
import { clamp } from './vector';

/** RGBA bytes, red lowest, from components between 0 and 1. */
export function packColor(r: number, g: number, b: number, a = 1): number {
    const byte = (value: number): number => Math.round(clamp(value, 0, 1) * 255);
    return (byte(r) | byte(g) << 8 | byte(b) << 16 | byte(a) << 24) >>> 0;
}

/** The red, green, blue and alpha of a packed colour, from 0 to 1, by their index. */
export function channelOf(rgba: number, index: number): number {
    return (rgba >>> index * 8 & 255) / 255;
}

export function checkColor(name: string, value: unknown): void {
    const { r, g, b, a } = (value ?? {}) as Record<string, unknown>;
    if (![r, g, b, a ?? 1].every(Number.isFinite)) reject(name, value, 'a Color with finite components');
}
