import { Vec3 } from 'playcanvas';
import { checkNonNegative, checkPosition, recordOf } from '../core/validate';
import type { RadialDamageOptions } from '../destruction/breakables/radial-damage';
import { StoredPolicy } from '../instances/actions/push';
import { applyRadialImpulse } from '../instances/actions/radial-impulse';
import type { RadialDamageResult } from './destruction/api';
import { BLAST_CHECKS } from './destruction/api';
import type { Runtime } from './runtime';

export interface ExplodeOptions extends Omit<RadialDamageOptions, 'speed' | 'impulse'> {
    /** Points of damage to props, before falloff. By default 100. */
    damage?: number;
    /** Metres a second with which it throws instances, pieces and simulated props, before falloff. By default 6. */
    speed?: number;
}

/** Flocks take fright this many times as far away as a blast reaches. */
const EARSHOT = 2;

const checkOptions = recordOf<ExplodeOptions>({ ...BLAST_CHECKS, damage: checkNonNegative });

/** See `InstancedPhysicsSubsystem.explode`. */
export function explode(runtime: Runtime, center: Vec3, radius: number, options: ExplodeOptions): RadialDamageResult[] {
    checkPosition('origin', center);
    checkNonNegative('radius', radius);
    checkOptions('options', options);
    const { damage = 100, speed = 6, ...rest } = options;
    // A listener may move the entity whose position this is.
    const origin = new Vec3().copy(center);
    runtime.flocks.startle(origin, radius * EARSHOT, true);
    // What lies around goes first, or the new pieces would be thrown twice.
    if (speed > 0) {
        runtime.features.syncBreakablePools?.();
        applyRadialImpulse(runtime.world, {
            origin, radius, strength: speed, linearFalloff: rest.falloff !== 'none', velocityChange: true,
            stored: StoredPolicy.Revive, skipsBreakables: true
        });
    }
    return runtime.destruction.applyRadialDamage(origin, radius, damage, { ...rest, speed });
}
