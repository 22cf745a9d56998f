import { Asset, Vec3 } from 'playcanvas';
import { Bounds } from '../../core/bounds';
import { copy } from '../../core/vector';
import type { Breakable, DamageOutcome } from './breakable';
import { isSolid, isStanding } from './breakable';
import type { BreakableWorld } from './breakable-world';
import type { DamageEvent, DamageInput, DamageResult, DetachEvent } from './damage';
import { BREAKABLE_EVENTS, unharmedResult } from './damage';
import { endDebrisGroup } from './debris';
import { dispatchEvents, queueEvent, runOutsideStep } from './deferred';
import type { PropState } from './health';
import { liftPieces } from './lift-pieces';
import { syncBreakable } from './search';
import { showBreak } from './show-break';
import { showHitEffects } from './show-effects';

/** Metres around a broken breakable in which the game's sleeping bodies are woken, since they may have rested on it. */
const WAKE_MARGIN = 0.1;

const wakeRegion = new Bounds();

/** Damages one breakable, shows that, and fires its events. */
export function applyDamage(breakables: BreakableWorld, breakable: Breakable, input: DamageInput): DamageResult {
    const outcome = resolveDamage(breakables, breakable, input);
    showOutcomes(breakables, [outcome]);
    dispatchEvents(breakables);
    return outcome.result;
}

/** The gameplay half of damage: health, state, loot, and the events, which it queues. It reads no budget. */
export function resolveDamage(breakables: BreakableWorld, breakable: Breakable, input: DamageInput): DamageOutcome {
    const { host, health } = breakable;
    host.refreshConfig(breakable);
    if (!isSolid(breakable)) return ignoredOutcome(breakable, input);
    syncBreakable(breakables, breakable);
    if (holdDamage(breakables, breakable, input)) return ignoredOutcome(breakable, input);
    const partial = host.damageParts?.(breakable, input);
    if (partial) return partial;
    const amount = input.amount === Infinity ? health.points : health.effectiveDamage(input.amount, input.type);
    if (amount === 0) return ignoredOutcome(breakable, input);

    const previousState = health.state;
    host.beforeDamage?.(breakable, amount >= health.points);
    health.lose(amount);
    return announceDamage(breakables, breakable, input, amount, previousState);
}

export function ignoredOutcome(breakable: Breakable, input: DamageInput): DamageOutcome {
    const result = unharmedResult(breakable.health.points, breakable.handle);
    return { breakable, input, result, event: null, hasChangedState: false };
}

/** Queues the events of damage whose health has been taken, and rolls the loot. */
export function announceDamage(
    breakables: BreakableWorld, breakable: Breakable, input: DamageInput, amount: number, previousState: PropState,
    detached: readonly DetachEvent[] = []
): DamageOutcome {
    const { health, handle, userValue } = breakable;
    const result = { ...unharmedResult(health.points, handle), destroyed: health.state === 'destroyed' };
    const event: DamageEvent = {
        amount,
        health: health.points,
        type: input.type ?? 'generic',
        point: copy(new Vec3(), input.point ?? breakable.box.position),
        impulse: copy(new Vec3(), input.impulse ?? Vec3.ZERO),
        source: input.source ?? null,
        ...handle && { id: handle, userValue }
    };
    queueEvent(breakables, breakable, BREAKABLE_EVENTS.damage, event);
    for (const each of detached) queueEvent(breakables, breakable, BREAKABLE_EVENTS.detach, each);
    queueStateChange(breakables, breakable, previousState);
    if (result.destroyed) {
        queueEvent(breakables, breakable, BREAKABLE_EVENTS.break, result, event);
        rollLoot(breakable);
    }
    return { breakable, input, result, event, hasChangedState: health.state !== previousState };
}

/** The other half of damage: all that is seen, heard and simulated. The budgets go to the first outcomes. */
export function showOutcomes(breakables: BreakableWorld, outcomes: readonly DamageOutcome[]): void {
    breakables.dispatcher.hold(() => {
        for (const outcome of outcomes.flatMap(each => [each, ...each.others ?? []])) {
            if (outcome.show) outcome.show();
            else if (outcome.result.destroyed) showDestroyed(breakables, outcome);
            else showSurvived(breakables, outcome);
        }
    });
}

/** Makes a breakable whole again, and removes its debris. */
export function resetBreakable(breakables: BreakableWorld, breakable: Breakable): void {
    if (breakable.isRemoved) return;
    const { host, health, debris } = breakable;
    const previousState = health.state;
    host.refreshConfig(breakable);
    breakable.debris = null;
    breakables.heldDamage = breakables.heldDamage.filter(held => held.breakable !== breakable);
    health.restore();
    host.restore?.(breakable);
    queueStateChange(breakables, breakable, previousState);
    queueEvent(breakables, breakable, BREAKABLE_EVENTS.reset);
    // This comes last, because removing the pieces calls their listeners, which may do anything.
    if (debris) endDebrisGroup(debris);
    dispatchEvents(breakables);
}

/** Deals the damage that was held, or holds it again. */
export function applyHeldDamage(breakables: BreakableWorld): void {
    for (const { breakable, input } of breakables.heldDamage.splice(0)) applyDamage(breakables, breakable, input);
}

/** Until a breakable's JSON profile has loaded or failed, its health, multipliers and loot are unknown. */
function holdDamage({ heldDamage }: BreakableWorld, breakable: Breakable, input: DamageInput): boolean {
    const { profile, profileAsset } = breakable.config;
    const lacksProfile = profile === 'asset' && profileAsset instanceof Asset && !profileAsset.loaded;
    if (!lacksProfile && !breakable.host.mustWait(breakable)) return false;
    const held = { ...input };
    // The caller may reuse its vectors.
    for (const key of ['point', 'impulse', 'addedVelocity'] as const) held[key] &&= copy(new Vec3(), held[key]);
    heldDamage.push({ breakable, input: held });
    return true;
}

function showSurvived(breakables: BreakableWorld, { breakable, input, event, hasChangedState }: DamageOutcome): void {
    const { host } = breakable;
    if (event) showHitEffects(breakables, breakable, event.point, !!input.point && !input.leavesNoDecal);
    if (hasChangedState) host.showState(breakable);
    if (isStanding(breakable) && !input.isAlreadyPushed) host.push(breakable, input);
}

function showDestroyed(breakables: BreakableWorld, { breakable, input, event, result }: DamageOutcome): void {
    showBreak(breakables, breakable, input, event!, result);
    breakable.host.showState(breakable);
    runOutsideStep(breakables, () => {
        liftPieces(breakables.world, breakable);
        breakable.box.addTo(wakeRegion.clear(), WAKE_MARGIN);
        breakables.world.colliders?.keepAwake(wakeRegion);
    });
}

function rollLoot(breakable: Breakable): void {
    const { loot, lootRolls, lootSeed } = breakable.config;
    // An entry with neither an id nor a template is the chance of dropping nothing.
    const picks = breakable.loot.roll(loot, lootRolls, lootSeed).filter(([{ id, template }]) => id || template);
    if (picks.length > 0) breakable.host.dropLoot(breakable, picks);
}

function queueStateChange(breakables: BreakableWorld, breakable: Breakable, previous: PropState): void {
    const { state } = breakable.health;
    if (state !== previous) queueEvent(breakables, breakable, BREAKABLE_EVENTS.stateChange, state, previous);
}
