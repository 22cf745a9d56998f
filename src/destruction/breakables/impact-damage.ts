import { Vec3 } from 'playcanvas';
import { addScaled, scale, vector } from '../../core/vector';
import type { Profile } from '../profiles/profile';
import { applyDamage } from './apply-damage';
import type { Breakable } from './breakable';
import type { BreakableWorld } from './breakable-world';
import type { DamageInput } from './damage';
import { syncBreakable } from './search';

/** Seconds in which only a breakable's hardest impact counts, so that a second corner touching down adds nothing. */
const IMPACT_WINDOW = 0.24;
/**
 * With no `fallDamage` of its own: the fastest harmless impact, and the points for each metre a second beyond that
 * and each kg/m³. The stress of an impact follows density, so stone shatters where wood only cracks.
 */
const HARMLESS_SPEED = 3;
const DAMAGE_PER_DENSITY = 0.04;

export const FALL = { type: 'fall', isAlreadyPushed: true, leavesNoDecal: true };

const direction = vector();

/** Metres a second. */
export function harmlessSpeedOf({ fallDamage }: Profile): number {
    return fallDamage.enabled ? fallDamage.minSpeed : HARMLESS_SPEED;
}

/** @param side - 1 for an impact on the breakable's top, and -1 for one on its underside. */
export function damageByImpact(
    breakables: BreakableWorld, breakable: Breakable, speed: number, side: number, input: Partial<DamageInput>
): void {
    const { box, impact, config, config: { fallDamage } } = breakable;
    const damagePerSpeed = fallDamage.enabled ? fallDamage.damagePerSpeed : config.density * DAMAGE_PER_DENSITY;
    const { steppedTime: time, up } = breakables.world;
    const excess = speed - (time < impact.endsAt ? impact.speed : harmlessSpeedOf(config));
    if (excess <= 0) return;
    impact.speed = speed;
    impact.endsAt = time + IMPACT_WINDOW;
    syncBreakable(breakables, breakable);
    scale(direction, up, side);
    applyDamage(breakables, breakable, {
        ...FALL,
        amount: excess * damagePerSpeed,
        point: addScaled(new Vec3(), box.position, direction, box.extent(direction)),
        ...input
    });
}
