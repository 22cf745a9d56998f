import type { Vec3 } from 'playcanvas';
import type { Handle } from '../../core/handles';
import { checkAnything, checkPosition, checkText, checkVector, recordOf } from '../../core/validate';

export const BREAKABLE_EVENTS = {
    damage: 'damage', detach: 'detach', stateChange: 'statechange', break: 'break', loot: 'loot', reset: 'reset'
} as const;

export interface DamageOptions {
    /** Picks one of the prop's multipliers. By default 'generic'. */
    type?: string;
    /** Where it lands, in world space. It leaves a decal on the nearest surface, and pieces near it fly fastest. */
    point?: Vec3;
    /**
     * Newton seconds. It goes to the pieces, up to 5 m/s for the whole, or to a simulated prop that survives, where it
     * moves `point` by at most 12 m/s.
     */
    impulse?: Vec3;
    /** Anything of the game's, such as the attacker. Events hand it back. */
    source?: unknown;
}

export const checkDamageOptions = recordOf<DamageOptions>({
    type: checkText, point: checkPosition, impulse: checkVector, source: checkAnything
});

/** Budgets can change how it is shown, and never `destroyed` or `health`. */
export interface DamageResult {
    /** Whether this very call destroyed the prop. */
    destroyed: boolean;
    health: number;
    presentation: 'fracture' | 'scatter' | 'none';
    /** It was to fracture, and scattered instead. */
    usedFallback: boolean;
    /** A budget is why it showed nothing. */
    suppressedByBudget: boolean;
    /** The handle, if it is an instance. */
    id?: Handle;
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
    /** If it is an instance. One that has broken is gone by the time of its events. */
    id?: Handle;
    userValue?: unknown;
}

/** The argument of `detach`. */
export interface DetachEvent {
    /** Its centre of mass, in world space. */
    point: Vec3;
    /** Cubic metres. */
    volume: number;
    /** Whether it falls as one rigid island, and is not a single loose piece. */
    isIsland: boolean;
}

/** Radial damage before its falloff, for a structure to share out among its parts. */
interface Blast {
    readonly origin: Vec3;
    readonly radius: number;
    readonly amount: number;
    readonly speed: number;
    readonly fades: boolean;
}

/** The game's `DamageOptions`, with the amount, and with fields that only the plugin itself sets. */
export interface DamageInput extends DamageOptions {
    /** Points of damage. Infinity breaks the breakable whatever its multipliers and its threshold. */
    readonly amount: number;
    /** Metres a second that are added on top of `impulse`, whatever the breakable's mass. */
    readonly addedVelocity?: Vec3;
    /** Physics has already pushed the breakable, so `impulse` and `addedVelocity` are only for its pieces. */
    readonly isAlreadyPushed?: boolean;
    readonly leavesNoDecal?: boolean;
    readonly blast?: Blast;
}

export function falloffAt({ fades, radius }: Blast, distance: number): number {
    return fades && radius > 0 ? 1 - distance / radius : 1;
}

/** The result of damage that changed nothing. */
export function unharmedResult(health: number, id?: Handle): DamageResult {
    const result: DamageResult = {
        destroyed: false, health, presentation: 'none', usedFallback: false, suppressedByBudget: false
    };
    return id ? { ...result, id } : result;
}
