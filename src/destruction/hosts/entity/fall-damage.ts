// Turns the landings that landings.ts has noted into damage.
import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { addScaled, copy, dot } from '../../../core/vector';
import { applyDamage } from '../../breakables/apply-damage';
import { isStanding } from '../../breakables/breakable';
import { FALL, damageByImpact } from '../../breakables/impact-damage';
import { nearestPoint, syncBreakable } from '../../breakables/search';
import { crushedShareOf } from '../structure/impacts';
import { isPartial, materialOf } from '../structure/partial-props';
import { modelMass } from './intact-body';
import { listenForContacts, upOf } from './landings';
import type { Landing, Prop, PropRegistry } from './prop';

/** The fraction of the landing speed that the pieces keep, to scatter with. */
const PIECE_SPEED_RATIO = 0.5;

interface Impact {
    readonly mass: number;
    readonly speed: number;
    readonly point: Vec3;
    readonly source: Entity;
}

/** Starts or stops tracking a prop. Call when its config changes, and when it starts or ceases to stand. */
export function updateFallTracking(prop: Prop): void {
    const { tracked, landed } = prop.registry.falls;
    if (isStanding(prop) && (prop.config.fallDamage.enabled || prop.hasLostSupport)) tracked.add(prop);
    else tracked.delete(prop);
    listenForContacts(prop, false);
    if (isStanding(prop)) return;
    landed.delete(prop);
    prop.impact.endsAt = 0;
}

export function noteLostSupport(prop: Prop): void {
    prop.hasLostSupport = true;
    updateFallTracking(prop);
}

/** A pass, once a substep is over. */
export function applyFallDamage({ falls: { landed }, breakables: { world } }: PropRegistry): void {
    if (landed.size === 0) return;
    // Bullet's order of contacts depends on the debris, and the order of events must not.
    const landings = [...landed].sort(([a], [b]) => a.serial - b.serial);
    landed.clear();
    for (const { body, entity } of landings.flatMap(([prop, { targets }]) => [prop, ...targets.keys()])) {
        if (body.dynamic) world.colliders!.catchUp(entity);
    }
    for (const [prop, landing] of landings) {
        const keptSpeed = crush(prop, landing);
        damageByImpact(prop.registry.breakables, prop, landing.speed - keptSpeed, -1, {
            addedVelocity: addScaled(new Vec3(), Vec3.ZERO, upOf(prop), -landing.speed * PIECE_SPEED_RATIO)
        });
    }
}

/**
 * Damages the props that one has landed on. They share its energy, and each is hurt as by a fall of its own with that
 * much. If all of them break, the prop falls on, with the speed that the masses leave it. Returns that speed, or 0.
 */
function crush(prop: Prop, { startSpeed, targets }: Landing): number {
    if (targets.size === 0) return 0;
    const mass = massOfProp(prop);
    let totalMass = mass, hasBrokenAll = true;
    for (const [target, speed] of [...targets].sort(([a], [b]) => a.serial - b.serial)) {
        totalMass += massOfProp(target);
        for (const each of [prop, target]) syncBreakable(prop.registry.breakables, each);
        const point = nearestPoint(target, prop.box.position);
        strikeProp(target, { mass: mass / targets.size, speed, point, source: prop.entity });
        hasBrokenAll &&= !isStanding(target);
    }
    const body = prop.body.dynamic;
    if (!hasBrokenAll || !body || !isStanding(prop)) return 0;
    const keptSpeed = startSpeed * mass / totalMass;
    const { velocity, spin } = prop.registry.breakables.world.colliders!.movers
        .find(({ entity }) => entity === prop.entity) ?? { velocity: Vec3.ZERO, spin: Vec3.ZERO };
    body.linearVelocity = addScaled(new Vec3(), velocity, upOf(prop), -keptSpeed - dot(velocity, upOf(prop)));
    body.angularVelocity = copy(new Vec3(), spin);
    return keptSpeed;
}

/** Damages a prop that so many kilograms have landed on, at so many metres a second. */
export function strikeProp(prop: Prop, { mass, speed, point, source }: Impact): void {
    const { config, registry: { breakables } } = prop, share = mass / massOfProp(prop);
    if (!isPartial(prop)) {
        damageByImpact(breakables, prop, speed * Math.sqrt(share), 1, { source, point });
        return;
    }
    const amount = config.maxHealth * share * crushedShareOf(speed, materialOf(prop));
    if (amount > 0) applyDamage(breakables, prop, { ...FALL, amount, point, source });
}

export function massOfProp({ body, config, assets, transform }: Prop): number {
    return body.dynamic?.mass ?? modelMass(config, assets.model.value, transform);
}
