// Spends damage on a partial prop: on what stands, on its islands, or on both.
import { Vec3 } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import { addScaled, copy, limit, normalize, scale, subtract, vector } from '../../../core/vector';
import { ignoredOutcome, showOutcomes } from '../../breakables/apply-damage';
import type { DamageOutcome } from '../../breakables/breakable';
import type { DamageInput } from '../../breakables/damage';
import { falloffAt } from '../../breakables/damage';
import { dispatchEvents, runOutsideStep } from '../../breakables/deferred';
import { showHitEffects } from '../../breakables/show-effects';
import { massOfClusters, topSpeedOf } from '../../structures/mass';
import { allParts, hasDroppedIsland } from '../../structures/parts';
import { nearestOnPart, nearestOnStructure } from '../../structures/search';
import { loosen } from '../../structures/split';
import type { Hit, RigidPart, Structure } from '../../structures/structure';
import { piecesOf, wearEvenly, wearNear } from '../../structures/wear';
import type { Prop, PropRegistry } from '../entity/prop';
import { Collapse } from './collapse';
import { takeSuspects } from './gone-supports';
import { showChanges } from './show-structure';

/** The damage that one part takes. */
interface Strike {
    readonly part: RigidPart;
    /** Points, after the multiplier. */
    readonly amount: number;
    /** Null spreads it evenly. */
    readonly point: Vector | null;
    readonly range: number;
}

/** Metres. A point this near to a part is on it. */
const ON_SURFACE = 0.1;
/** Seconds. An island may have moved on for so long since the contact that gave a point. */
const CONTACT_AGE = 0.04;
/** Metres a second that a shot or a blow can give loose pieces. A bullet takes most of its impulse with it. */
const MAX_SHOT_SPEED = 5;

/** The gameplay half of damage to a partial prop whose fracture is ready. */
export function damageStructure(prop: Prop, given: DamageInput): DamageOutcome {
    const before = resolveLostSupports(prop.registry), collapse = new Collapse(prop.registry);
    const structure = collapse.site.enter(prop), strikes = findStrikes(prop, structure, given);
    const at = !given.blast && strikes[0]?.point, input = at ? { ...given, point: copy(new Vec3(), at) } : given;
    prop.registry.breakables.cache.expectHulls(prop.structureView!.set.value, structure.transform.scale);
    let brokenMass = 0;
    for (const strike of strikes) brokenMass += dealStrike(prop, strike, input, collapse);

    const onStanding = strikes.find(({ part }) => part === structure.standing);
    const outcome = onStanding ? collapse.conclude(prop, input, onStanding.amount) : ignoredOutcome(prop, input);
    const hitsIsland = strikes.some(strike => strike !== onStanding);
    const show = outcome.show ?? (hitsIsland ? () => showIslandHit(prop, input) : undefined);
    return { ...outcome, brokenMass, show, others: [...before, ...collapse.concludeRest()] };
}

/** A pass. Brings down what whole props held up until they went. */
export function settleStructures(registry: PropRegistry): void {
    const { goneSupports, suspects } = registry.structures;
    if (goneSupports.length + suspects.size === 0) return;
    showOutcomes(registry.breakables, resolveLostSupports(registry));
    dispatchEvents(registry.breakables);
}

/** Damage starts with this too, so that it does not matter whether a frame has passed since the supports went. */
function resolveLostSupports(registry: PropRegistry): DamageOutcome[] {
    const collapse = new Collapse(registry);
    collapse.spreadFromSuspects(takeSuspects(registry));
    return collapse.concludeRest();
}

function findStrikes({ health }: Prop, structure: Structure, { amount, type, point, blast }: DamageInput): Strike[] {
    const { standing } = structure;
    const strike = (part: RigidPart, points: number, at: Vector | null, range: number): Strike[] => {
        const dealt = health.effectiveDamage(points, type);
        return dealt > 0 && part.clusters.size > 0 ? [{ part, amount: dealt, point: at, range }] : [];
    };
    if (blast) {
        return allParts(structure).flatMap((part) => {
            const { distance } = nearestOnPart(structure, part, blast.origin);
            const points = distance <= blast.radius ? blast.amount * falloffAt(blast, distance) : 0;
            return strike(part, points, blast.origin, blast.radius);
        });
    }
    if (!point || amount === Infinity) return strike(standing, amount, null, 0);
    const { part, point: at } = findTarget(structure, point);
    return strike(part, amount, at, Infinity);
}

/**
 * A point is for what stands, unless it is clear of that and on an island. Where islands may lie, it is moved onto what
 * stands, so that its event means the same to a peer whose islands lie elsewhere.
 */
function findTarget(structure: Structure, point: Vector): Pick<Strike, 'part' | 'point'> {
    const { standing, islands } = structure;
    if (!structure.isHoled) return { part: standing, point };
    const onStanding = nearestOnPart(structure, standing, point);
    if (onStanding.distance <= ON_SURFACE || !hasDroppedIsland(structure)) return { part: standing, point };
    const nearest = islands.size > 0 ? nearestOnStructure(structure, point) : onStanding;
    const isOnIsland = nearest.part !== standing &&
        (standing.clusters.size === 0 || nearest.distance <= ON_SURFACE + topSpeedOf(nearest.part) * CONTACT_AGE);
    return isOnIsland ? { part: nearest.part, point } : onStanding;
}

/** Returns the kilograms that it knocks loose. */
function dealStrike(prop: Prop, strike: Strike, input: DamageInput, collapse: Collapse): number {
    const structure = prop.structure!, { part } = strike, pieces = spend(prop, structure, strike);
    const lost = pieces.map(piece => structure.tree.leaves[piece]), mass = massOfClusters(structure, lost);
    if (part !== structure.standing) pushIsland(prop, part, input);
    loosen(structure, part, pieces, hitOf(input, mass));
    if (part === structure.standing && lost.length > 0) collapse.spreadFrom(structure, 1);
    return mass;
}

/** Returns the pieces that have no health left. */
function spend({ config }: Prop, structure: Structure, { part, amount, point, range }: Strike): number[] {
    if (amount === Infinity) return piecesOf(part.clusters);
    const share = amount / config.maxHealth;
    return point ? wearNear(structure, part, share, point, range) : wearEvenly(structure, part, share);
}

function hitOf({ point, impulse, addedVelocity, isAlreadyPushed }: DamageInput, mass: number): Hit | null {
    if (!point) return null;
    const velocity = impulse ? scale(vector(), impulse, 1 / mass) : vector();
    if (addedVelocity) addScaled(velocity, velocity, addedVelocity, 1);
    else if (!isAlreadyPushed) limit(velocity, MAX_SHOT_SPEED);
    return { point: copy(vector(), point), velocity };
}

/** A blast throws an island as it does a simulated prop, if it is no larger than the blast. */
function pushIsland({ structure, registry }: Prop, island: RigidPart, input: DamageInput): void {
    const { impulse, blast, isAlreadyPushed } = input, { velocity, spin } = island, push = vector();
    if (isAlreadyPushed) return;
    if (blast) {
        const distance = normalize(subtract(push, island.pivot, blast.origin));
        scale(push, push, blast.speed * falloffAt(blast, Math.min(distance, blast.radius)));
    } else if (impulse) {
        limit(scale(push, impulse, 1 / massOfClusters(structure!, island.clusters)), MAX_SHOT_SPEED);
    }
    addScaled(velocity, velocity, push, 1);
    runOutsideStep(registry.breakables, () => island.body?.setVelocities(velocity, spin));
}

function showIslandHit(prop: Prop, { point }: DamageInput): void {
    if (!prop.structure) return;
    showChanges(prop);
    showHitEffects(prop.registry.breakables, prop, point!, false);
}
