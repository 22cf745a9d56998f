import { Vec3 } from 'playcanvas';
import { ZERO, distance, length, normalize, subtract } from '../../core/vector';
import { apparentSize } from '../../core/viewpoint';
import { Viewpoints } from '../../engine/viewpoints';
import { resolveDamage, showOutcomes } from './apply-damage';
import type { Breakable, DamageOutcome } from './breakable';
import type { BreakableWorld } from './breakable-world';
import type { DamageInput } from './damage';
import { falloffAt } from './damage';
import { dispatchEvents } from './deferred';
import { nearestPoint } from './search';

export interface RadialDamageOptions {
    /** 'linear', the default, fades to nothing at the radius. */
    falloff?: 'linear' | 'none';
    /**
     * True spares a prop if colliders hide both its middle and its nearest point. Other props shield it, and instances
     * and triggers do not.
     */
    lineOfSight?: boolean;
    /** By default 'explosion'. */
    type?: string;
    /** Anything of the game's. An entity does not shield anything from its own blast. */
    source?: unknown;
    /**
     * Metres a second with which it throws pieces and simulated props, before falloff. By default 6, or 0 with
     * `impulse`.
     */
    speed?: number;
    /** Newton seconds for each prop, before falloff, for a push that light props feel more. */
    impulse?: number;
}

/** One call for radial damage. */
export interface RadialDamage {
    readonly origin: Vec3;
    readonly radius: number;
    readonly amount: number;
    readonly options: RadialDamageOptions;
}

/** Decides which breakables radial damage can reach from its origin. */
export interface Shielding {
    /** `nearest` is the point of the breakable's box that is nearest to the origin. */
    isExposed(breakable: Breakable, nearest: Vec3): boolean;
}

interface RadialTarget {
    readonly breakable: Breakable;
    /** The point of the breakable nearest to the origin, and its distance from the origin. */
    readonly point: Vec3;
    readonly distance: number;
    /** It orders the damage, which must not depend on where a structure's islands have got to. */
    readonly distanceToBox: number;
}

/** Metres a second. */
const DEFAULT_SPEED = 6;
/** The factor on the apparent size of a breakable that is outside every camera's view. */
const OUT_OF_VIEW = 1e-3;

/** Damages the candidates whose boxes reach into a sphere. Events fire, and outcomes are returned, nearest first. */
export function applyRadialDamage(
    breakables: BreakableWorld, candidates: readonly Breakable[], damage: RadialDamage, shielding: Shielding | null
): DamageOutcome[] {
    // All the targets are found before any breaks, so a breakable shields others even from the damage that destroys it.
    const targets = findTargets(candidates, damage, shielding);
    const outcomes = targets.map(target =>
        resolveDamage(breakables, target.breakable, inputFor(breakables, damage, target)));
    showOutcomes(breakables, sortByImportance(breakables, outcomes));
    dispatchEvents(breakables);
    return outcomes;
}

function findTargets(
    candidates: readonly Breakable[], { origin, radius }: RadialDamage, shielding: Shielding | null
): RadialTarget[] {
    return candidates
        .map((breakable) => {
            const point = nearestPoint(breakable, origin);
            const distanceToBox = distance(breakable.box.nearestInBox(new Vec3(), origin), origin);
            return { breakable, point, distance: distance(point, origin), distanceToBox };
        })
        .filter(target => target.distance <= radius)
        .filter(({ breakable, point }) => !shielding || shielding.isExposed(breakable, point))
        .sort((a, b) => a.distanceToBox - b.distanceToBox || a.breakable.serial - b.breakable.serial);
}

function inputFor({ world }: BreakableWorld, damage: RadialDamage, target: RadialTarget): DamageInput {
    const { origin, radius, amount, options } = damage;
    const { type = 'explosion', source, impulse = 0 } = options;
    const speed = options.speed ?? (options.impulse === undefined ? DEFAULT_SPEED : 0);
    const blast = { origin, radius, amount, speed, fades: options.falloff !== 'none' };
    const falloff = falloffAt(blast, target.distance);
    const direction = new Vec3();
    // Only a structure's pieces at the blast are thrown, and its middle may be far off to one side.
    const { box, config } = target.breakable;
    subtract(direction, config.breakage === 'partial' ? target.point : box.position, origin);
    normalize(direction, config.breakage === 'partial' ? ZERO : world.up);
    return {
        amount: amount * falloff,
        type,
        source,
        point: target.point,
        impulse: direction.clone().mulScalar(impulse * falloff),
        addedVelocity: direction.mulScalar(speed * falloff),
        leavesNoDecal: true,
        blast
    };
}

/** The order in which outcomes get the budgets: breaks before mere hits, and then the largest on screen first. */
function sortByImportance({ app }: BreakableWorld, outcomes: DamageOutcome[]): DamageOutcome[] {
    const viewpoints = new Viewpoints(app).read();
    const ranked = outcomes.map((outcome) => {
        const { position, half } = outcome.breakable.box;
        const size = apparentSize(viewpoints, position, length(half), OUT_OF_VIEW);
        return { outcome, size, isBreak: Number(outcome.result.destroyed) };
    });
    ranked.sort((a, b) => b.isBreak - a.isBreak || b.size - a.size);
    return ranked.map(({ outcome }) => outcome);
}
