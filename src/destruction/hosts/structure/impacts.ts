// What a hard landing does to a structure or to an island. It follows the material's strength, and not the prop's
// health, which is set for the game's weapons.
import type { Material } from '../../structures/structure';

/** Metres a second. A fall of half a metre gives it. */
const HARMLESS_SPEED = 3;
/** The share of the falling mass that is crushed, for each unit of severity. */
const CRUSHED_SHARE = 0.5;

/** 0 if it is harmless. At 1, a landing has about the energy that it takes to break the whole of what fell. */
export function severityOf(speed: number, { strength, density }: Material): number {
    return Math.max(speed - HARMLESS_SPEED, 0) / Math.sqrt(strength / density);
}

/** The share of what fell that is crushed. As much mass is crushed of a structure that it lands on. */
export function crushedShareOf(speed: number, material: Material): number {
    return Math.min(severityOf(speed, material) * CRUSHED_SHARE, 1);
}
