// The Editor reads the drop-downs and groups of this file, and shows their comments as tooltips.
import type { Schema } from '../../core/schema';
import {
    arrayOf, checkBoolean, checkFraction, checkNonNegative, checkSeed, checkText, integerIn, numberIn, oneOf, recordOf,
    reject
} from '../../core/validate';
import type { Simulation } from '../../instances/data/choices';
import { SIMULATION_CHECKS } from '../../instances/data/settings';
import { MAX_PIECES } from '../fracture/options';
import { FracturePattern } from '../fracture/types';

/** @enum {string} */
export const BreakMode = { Fracture: 'fracture', Scatter: 'scatter', None: 'none' } as const;
export type BreakMode = typeof BreakMode[keyof typeof BreakMode];

/** @enum {string} */
export const Breakage = { Whole: 'whole', Partial: 'partial' } as const;
export type Breakage = typeof Breakage[keyof typeof Breakage];

/** @enum {string} */
export const PieceDensity = { Low: 'low', Medium: 'medium', High: 'high' } as const;
export type PieceDensity = typeof PieceDensity[keyof typeof PieceDensity];

/** @enum {string} */
export const BuiltInSound = { None: 'none', Wood: 'wood', Stone: 'stone', Glass: 'glass', Ceramic: 'ceramic' } as const;
export type BuiltInSound = typeof BuiltInSound[keyof typeof BuiltInSound];

/** @interface */
export class DamageMultiplier {
    /** The type of damage, such as fire; letter case does not matter. */
    type = '';

    /**
     * The factor on damage of that type.
     * @range [0, 10]
     */
    multiplier = 1;
}

/** @interface */
export class FallDamageSettings {
    /** Damages a simulated prop when it lands hard, and sets the figures for every fall. */
    enabled = false;

    /**
     * The fastest landing that does no harm, in metres a second.
     * @range [0, 50]
     * @visibleif {enabled}
     */
    minSpeed = 4;

    /**
     * The points of damage for each metre a second beyond that.
     * @range [0, 1000]
     * @visibleif {enabled}
     */
    damagePerSpeed = 40;
}

interface Rgb {
    r: number;
    g: number;
    b: number;
}

/** The collision group that Bullet sets aside for debris. The engine does not use it. */
export const DEBRIS_GROUP = 8;

/** The fields of a profile that a preset decides, with their defaults. */
export class PresetFields {
    maxHealth = 100;
    damageThreshold = 0;
    multipliers: Partial<DamageMultiplier>[] = [];
    pieces = 30;
    pattern: FracturePattern = 'uniform';
    density = 600;
    thickness = 0;
    strength = 0.2;
    friction = 0.5;
    restitution = 0;
    burstSpeed = 0.4;
    sound: BuiltInSound = 'wood';
    effectColor: Rgb = { r: 0.6, g: 0.55, b: 0.5 };
}

/** The settings of a breakable, without its assets. `DestructibleComponent` documents each field as an attribute. */
export class Profile extends PresetFields {
    damagedBelow = 1;
    fallDamage = new FallDamageSettings();
    mass = 0;
    mode: BreakMode = 'fracture';
    breakage: Breakage = 'whole';
    pieceDensity: PieceDensity = 'medium';
    minFragmentSize = 0;
    seed = 1;
    maxHullVertices = 16;
    fallback = true;
    maxDebrisPieces = 12;
    persistent = false;
    debrisLifetime = 10;
    simulation: Simulation = 'fast';
    workerGroup = 0;
    debrisGroup = DEBRIS_GROUP;
    debrisMask = 65535;
    volume = 1;
    particles = true;
    maxDecals = 8;
    decalSize = 0.25;
    lootRolls = 1;
    lootSeed = 0;
}

function multipliersOf(factors: Record<string, number>): DamageMultiplier[] {
    return Object.entries(factors).map(([type, multiplier]) => ({ type, multiplier }));
}

export const PROFILE_PRESETS = {
    wood: {
        maxHealth: 60, multipliers: multipliersOf({ fire: 2 }), pieces: 24, pattern: 'splinter', friction: 0.7,
        thickness: 0.025, strength: 1, burstSpeed: 1.5, effectColor: { r: 0.72, g: 0.56, b: 0.36 }
    },
    stone: {
        maxHealth: 300, damageThreshold: 10, multipliers: multipliersOf({ fire: 0, explosion: 2 }), density: 2400,
        strength: 0.3, friction: 0.9, burstSpeed: 1, sound: 'stone', effectColor: { r: 0.6, g: 0.6, b: 0.58 }
    },
    glass: {
        maxHealth: 10, pieces: 40, pattern: 'pane', density: 2500, friction: 0.4, restitution: 0.2, burstSpeed: 1,
        thickness: 0.005, strength: 0.1, sound: 'glass', effectColor: { r: 0.8, g: 0.92, b: 0.95 }
    },
    ceramic: {
        maxHealth: 20, pieces: 20, density: 2000, friction: 0.6, restitution: 0.2, burstSpeed: 1.5, sound: 'ceramic',
        thickness: 0.01, strength: 0.15, effectColor: { r: 0.78, g: 0.52, b: 0.4 }
    }
} satisfies Record<string, Partial<PresetFields>>;

export type ProfilePresetName = keyof typeof PROFILE_PRESETS;

/** The factor on `pieces` for each `pieceDensity`. */
const PIECE_FACTORS = { low: 0.5, medium: 1, high: 2 };

export function pieceCountOf({ pieces, pieceDensity }: Profile): number {
    return Math.min(Math.ceil(pieces * PIECE_FACTORS[pieceDensity]), MAX_PIECES);
}

function checkRgb(name: string, value: unknown): void {
    const { r, g, b } = (value ?? {}) as Rgb;
    if (![r, g, b].every(part => Number.isFinite(part) && part >= 0 && part <= 1)) {
        reject(name, value, 'a colour with components from 0 to 1');
    }
}

export const PROFILE_SCHEMA: Schema = {
    maxHealth: numberIn(1e-6),
    damageThreshold: checkNonNegative,
    multipliers: arrayOf(recordOf<DamageMultiplier>({ type: checkText, multiplier: checkNonNegative })),
    pieces: integerIn(1, MAX_PIECES),
    pattern: oneOf(Object.values(FracturePattern)),
    density: numberIn(1e-9),
    thickness: checkNonNegative,
    strength: numberIn(1e-6),
    friction: numberIn(0, 100),
    restitution: checkFraction,
    burstSpeed: numberIn(0, 100),
    sound: oneOf(Object.values(BuiltInSound)),
    effectColor: checkRgb,
    damagedBelow: checkFraction,
    fallDamage: { enabled: checkBoolean, minSpeed: checkNonNegative, damagePerSpeed: checkNonNegative },
    mass: checkNonNegative,
    mode: oneOf(Object.values(BreakMode)),
    breakage: oneOf(Object.values(Breakage)),
    pieceDensity: oneOf(Object.values(PieceDensity)),
    minFragmentSize: checkNonNegative,
    seed: checkSeed,
    maxHullVertices: integerIn(4, 256),
    fallback: checkBoolean,
    maxDebrisPieces: integerIn(0, MAX_PIECES),
    persistent: checkBoolean,
    debrisLifetime: checkNonNegative,
    ...SIMULATION_CHECKS,
    debrisGroup: integerIn(0, 65535),
    debrisMask: integerIn(0, 65535),
    volume: checkFraction,
    particles: checkBoolean,
    maxDecals: integerIn(0, 256),
    decalSize: numberIn(1e-4, 1000),
    lootRolls: integerIn(0, 1000),
    lootSeed: checkSeed
};
