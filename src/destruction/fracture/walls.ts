// What the fracture and the mass of an unbroken model must agree on.
import type { FracturePattern } from './types';

/** A shape is slender beyond this ratio of area^1.5 to volume: that of a rod of 8 to 1, or a slab of 6 to 1. */
const SLENDER_RATIO = 25;

/**
 * Whether a shape is a plank, a leg or a pane, in which a cavity would be a mere slit. That is one which is slender,
 * and either less than four walls thick or to be cut straight through.
 */
export function staysSolid(volume: number, area: number, thickness: number, pattern: FracturePattern): boolean {
    return area ** 1.5 > volume * SLENDER_RATIO && (volume < 2 * area * thickness || pattern === 'pane');
}

/** An estimate of the volume that hollowing leaves of a shape. It is exact for a cube and for a ball. */
export function wallVolume(volume: number, area: number, thickness: number, pattern: FracturePattern): number {
    if (staysSolid(volume, area, thickness, pattern)) return volume;
    return volume * (1 - Math.max(1 - thickness * area / (3 * volume), 0) ** 3);
}
