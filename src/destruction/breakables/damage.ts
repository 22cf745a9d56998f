import type { Entity, Vec3 } from 'playcanvas';
import { checkAnything, checkPosition, checkText, checkVector, recordOf } from '../../core/validate';

export const PROP_EVENTS = {
    damage: 'damage', stateChange: 'statechange', break: 'break', loot: 'loot', reset: 'reset'
} as const;

export interface DamageOptions {
    /** Picks one of the prop's multipliers. By default 'generic'. */
    type?: string;
    /** Where it lands, in world space. It leaves a decal there, and pieces near it fly fastest. */
    point?: Vec3;
    /** Newton seconds. It goes to the pieces, or to a simulated prop that survives. */
    impulse?: Vec3;
    /** Anything of the game's, such as the attacker. Events hand it back. */
    source?: unknown;
}

export const checkDamageOptions = recordOf<DamageOptions>({
    type: checkText, point: checkPosition, impulse: checkVector, source: checkAnything
});

/** Budgets can change the last three fields, and never the first two. */
export interface DamageResult {
    /** Whether this very call destroyed the prop. */
    destroyed: boolean;
    health: number;
    presentation: 'fracture' | 'scatter' | 'none';
    /** It was to fracture, and scattered instead. */
    usedFallback: boolean;
    /** A budget is why it showed nothing. */
    suppressedByBudget: boolean;
}

/** The argument of `damage`, and the second of `break`. */
export interface DamageEvent {
    /** After its multiplier. */
    amount: number;
    /** What is left. */
    health: number;
    type: string;
    /** The middle of the prop, if the damage had no point. */
    point: Vec3;
    impulse: Vec3;
    source: unknown;
}

/** An entry of the argument of `loot`. */
export interface LootDrop {
    id: string;
    count: number;
    /** One for each, if the entry has a template. */
    entities: Entity[];
}

/** Damage, with what only the plugin's own senders say about it. */
export interface Blow extends DamageOptions {
    /** Infinity breaks the prop whatever its multipliers and its threshold. */
    readonly amount: number;
    /** Metres a second, whatever the prop's mass, on top of the impulse. */
    readonly push?: Vec3;
    /** Physics has already given a surviving prop its share of the impulse. */
    readonly hasPushed?: boolean;
    readonly leavesNoMark?: boolean;
}

export function unharmed(health: number): DamageResult {
    return { destroyed: false, health, presentation: 'none', usedFallback: false, suppressedByBudget: false };
}
