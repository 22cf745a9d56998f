// Fall damage compares a prop's downward speed before and after each substep. No script runs in between, so a game
// that changes a velocity cannot cause a landing. Only props that Bullet has awake cost anything.
import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { addScaled, dot, scale, vector } from '../../../core/vector';
import { applyDamage } from '../../breakables/apply-damage';
import { isStanding } from '../../breakables/breakable';
import { syncBreakable } from '../../breakables/search';
import type { Prop, PropRegistry } from './prop';

/** A substep that leaves a falling prop less than this fraction of its speed is a landing. */
const LANDING_SPEED_RATIO = 0.8;
/** Seconds after a landing in which another is ignored, so that a second corner touching down does not count. */
const LANDING_COOLDOWN = 0.25;
/** The fraction of the landing speed that the pieces keep, to scatter with. */
const PIECE_SPEED_RATIO = 0.5;

const down = vector();

/** Starts or stops tracking a prop. Call when its config changes, and when it starts or ceases to stand. */
export function updateFallTracking(prop: Prop): void {
    const { tracked, falling, landed } = prop.registry.falls;
    const shouldTrack = isStanding(prop) && prop.config.fallDamage.enabled;
    if (shouldTrack === tracked.has(prop.entity)) return;
    if (shouldTrack) tracked.set(prop.entity, { prop, ignoreUntil: 0 });
    else tracked.delete(prop.entity);
    falling.delete(prop);
    landed.delete(prop);
}

/** A pass, just before the step. Notes the downward speed of each tracked prop that is awake. */
export function recordFallSpeeds({ falls, breakables }: PropRegistry): void {
    if (falls.tracked.size === 0) return;
    const { movers } = breakables.world.colliders!;
    for (let i = 0; i < movers.length; i++) {
        const prop = falls.tracked.get(movers[i].entity as Entity)?.prop;
        if (prop?.body.dynamic) falls.falling.set(prop, fallSpeedOf(prop));
    }
}

/** A pass, after each substep rather than each frame, so that the damage is the same at any frame rate. */
export function detectLandings({ falls, breakables }: PropRegistry): void {
    if (falls.falling.size === 0) return;
    const { time } = breakables.world;
    for (const [prop, speedBefore] of falls.falling) {
        const speed = fallSpeedOf(prop);
        const record = falls.tracked.get(prop.entity)!;
        falls.falling.set(prop, speed);
        const hasLanded = speed < speedBefore * LANDING_SPEED_RATIO;
        const wasFast = speedBefore > prop.config.fallDamage.minSpeed;
        if (!hasLanded || !wasFast || time < record.ignoreUntil) continue;
        falls.landed.set(prop, speedBefore);
        record.ignoreUntil = time + LANDING_COOLDOWN;
    }
}

/** A pass, after the step. */
export function clearFallSpeeds({ falls }: PropRegistry): void {
    if (falls.falling.size > 0) falls.falling.clear();
}

/** A pass, once the engine has moved the entities to where they landed. */
export function applyFallDamage({ falls, breakables }: PropRegistry): void {
    if (falls.landed.size === 0) return;
    for (const [prop, speed] of falls.landed) {
        falls.landed.delete(prop);
        const { box, config: { fallDamage } } = prop;
        syncBreakable(breakables, prop);
        scale(down, breakables.world.up, -1);
        applyDamage(breakables, prop, {
            amount: Math.max(speed - fallDamage.minSpeed, 0) * fallDamage.damagePerSpeed,
            type: 'fall',
            point: addScaled(new Vec3(), box.position, down, box.extent(down)),
            addedVelocity: addScaled(new Vec3(), Vec3.ZERO, down, speed * PIECE_SPEED_RATIO),
            isAlreadyPushed: true,
            leavesNoDecal: true
        });
    }
}

function fallSpeedOf({ body: { dynamic }, registry }: Prop): number {
    return dynamic ? -dot(dynamic.linearVelocity, registry.breakables.world.up) : 0;
}
