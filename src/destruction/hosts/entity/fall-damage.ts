// Fall damage compares a prop's downward speed before and after each substep. No script runs in between, so a game
// that changes a velocity cannot cause a landing. Only props that Bullet has awake cost anything.
import type { ContactResult, Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import { addScaled, copy, dot, length, scale, vector } from '../../../core/vector';
import { innerRadius } from '../../../geometry/shape';
import type { Collider } from '../../../instances/data/colliders';
import { surfaceHit } from '../../../instances/data/colliders';
import { applyDamage } from '../../breakables/apply-damage';
import { isStanding } from '../../breakables/breakable';
import type { DamageInput } from '../../breakables/damage';
import { syncBreakable } from '../../breakables/search';
import { modelMass } from './intact-body';
import type { Landing, Prop, PropRegistry } from './prop';
import { findProp } from './prop';

/** Metres a second. A prop that sinks more slowly is not falling. */
const MIN_FALL_SPEED = 0.5;
/** A substep that leaves a falling prop less than this fraction of its speed is a landing. */
const LANDING_SPEED_RATIO = 0.8;
/** How far a prop may sink into what it lands on in one substep, as a fraction of its inner radius. */
const MAX_PENETRATION = 0.5;
/** Seconds in which only a prop's hardest impact counts, so that a second corner touching down adds nothing. */
const IMPACT_WINDOW = 0.25;
/** The fraction of the landing speed that the pieces keep, to scatter with. */
const PIECE_SPEED_RATIO = 0.5;
/**
 * For a prop with no `fallDamage` of its own: the fastest harmless impact, and the points for each metre a second
 * beyond that and each kg/m³. The stress of an impact follows density, so stone shatters where wood only cracks.
 */
const HARMLESS_SPEED = 3;
const DAMAGE_PER_DENSITY = 0.04;

const direction = vector();
const hit = surfaceHit();

/** Starts or stops tracking a prop. Call when its config changes, and when it starts or ceases to stand. */
export function updateFallTracking(prop: Prop): void {
    const { tracked, landed } = prop.registry.falls;
    if (isStanding(prop) && (prop.config.fallDamage.enabled || prop.body.isReleased)) tracked.add(prop);
    else tracked.delete(prop);
    listenForContacts(prop, false);
    if (isStanding(prop)) return;
    landed.delete(prop);
    prop.impact.endsAt = 0;
}

/** A pass, just before the step. Notes the downward speed of each simulated prop that is awake. */
export function recordFallSpeeds({ falls, breakables: { world }, byEntity }: PropRegistry): void {
    const { movers } = world.colliders!;
    for (let i = 0; i < movers.length; i++) {
        const prop = byEntity.get(movers[i].entity as Entity);
        if (!prop?.body.dynamic || !isStanding(prop)) continue;
        falls.awake.push(prop);
        prop.fallSpeed.after = -dot(movers[i].velocity, world.up);
        if (prop.body.isReleased) brakeBeforeGround(prop, movers[i]);
    }
}

/** A pass, after each substep rather than each frame, so that the damage is the same at any frame rate. */
export function detectLandings({ falls: { awake, tracked } }: PropRegistry): void {
    for (let i = 0; i < awake.length; i++) {
        const prop = awake[i], { fallSpeed } = prop;
        fallSpeed.before = fallSpeed.after;
        fallSpeed.after = fallSpeedOf(prop);
        const isFalling = fallSpeed.before > MIN_FALL_SPEED && isStanding(prop);
        const hasLanded = isFalling && fallSpeed.after < fallSpeed.before * LANDING_SPEED_RATIO;
        if (hasLanded && tracked.has(prop)) landingOf(prop).speed ||= fallSpeed.before;
        listenForContacts(prop, isFalling);
    }
}

/** A pass, after the step. */
export function clearFallSpeeds({ falls: { awake } }: PropRegistry): void {
    for (let i = 0; i < awake.length; i++) awake[i].fallSpeed.before = 0;
    awake.length = 0;
}

/** A pass, once the engine has moved the entities to where they landed. */
export function applyFallDamage({ falls: { landed } }: PropRegistry): void {
    if (landed.size === 0) return;
    // A prop that another's landing breaks has still landed itself.
    const landings = [...landed].sort(([a], [b]) => a.serial - b.serial);
    landed.clear();
    for (const [prop, landing] of landings) {
        const keptSpeed = crush(prop, landing);
        damageByImpact(prop, landing.speed - keptSpeed, -1, {
            addedVelocity: addScaled(new Vec3(), Vec3.ZERO, upOf(prop), -landing.speed * PIECE_SPEED_RATIO)
        });
    }
}

/**
 * A small prop would be through a mesh or a thin board within one substep, and Bullet has no CCD for the engine's
 * hulls. So one that is about to land is slowed to end the step just touching, and its landing is noted here.
 */
function brakeBeforeGround(prop: Prop, { solid, velocity, group, mask }: Collider): void {
    const { fallSpeed, assets, transform } = prop, { world } = prop.registry.breakables;
    const radius = innerRadius(assets.model.value.solid.shape, transform.scale), speed = length(velocity);
    const isTooFast = speed * world.step.substepTime > radius * MAX_PENETRATION;
    if (!isTooFast || fallSpeed.after < MIN_FALL_SPEED) return;
    const travel = speed * world.sharedGroup.backend!.dueTime;
    const clearance = solid.extent(scale(direction, velocity, 1 / speed)) - radius * MAX_PENETRATION;
    scale(direction, direction, travel + clearance);
    if (travel === 0 || !world.colliders!.raycast(solid.position, direction, group, mask, hit)) return;

    const share = Math.max(hit.fraction * (travel + clearance) - clearance, 0) / travel;
    prop.body.dynamic!.linearVelocity = addScaled(new Vec3(), Vec3.ZERO, velocity, share);
    const drop = fallSpeed.after / speed * travel * share;
    fallSpeed.before = Math.sqrt(fallSpeed.after ** 2 + 2 * length(world.gravity) * drop);
    fallSpeed.after *= share;
    landingOf(prop).speed ||= fallSpeed.before;
    noteTarget(prop, hit.collider!.entity as Entity, Math.abs(dot(hit.normal, world.up)));
}

/** The engine reports a body's contacts only to listeners, so a prop has one just while it falls. */
function listenForContacts(prop: Prop, isFalling: boolean): void {
    if (isFalling) {
        prop.contactListener ??= prop.body.dynamic?.on('contact', noteContact, prop) ?? null;
    } else {
        prop.contactListener?.off();
        prop.contactListener = null;
    }
}

/** The engine calls this after `detectLandings`. */
function noteContact(this: Prop, { other, contacts }: ContactResult): void {
    for (const { normal, impulse } of contacts) {
        if (impulse > 0) noteTarget(this, other, Math.abs(dot(normal, upOf(this))));
    }
}

/**
 * Notes that a prop has come down on an entity, if that is a prop too.
 * @param flatness - The cosine of the slope on which they met.
 */
function noteTarget(prop: Prop, entity: Entity | null, flatness: number): void {
    const target = entity?.rigidbody && findProp(prop.registry, entity);
    if (!target || target === prop) return;
    const speed = (prop.fallSpeed.before - target.fallSpeed.before) * flatness;
    if (speed < MIN_FALL_SPEED) return;
    const { targets } = landingOf(prop);
    targets.set(target, Math.max(speed, targets.get(target) ?? 0));
}

function landingOf(prop: Prop): Landing {
    const { landed } = prop.registry.falls;
    if (!landed.has(prop)) landed.set(prop, { speed: 0, startSpeed: prop.fallSpeed.before, targets: new Map() });
    return landed.get(prop)!;
}

/**
 * Damages the props that one has landed on. They share its energy, and each is hurt as by a fall of its own with that
 * much. If all of them break, the prop falls on, with the speed that the masses leave it. Returns that speed, or 0.
 */
function crush(prop: Prop, { startSpeed, targets }: Landing): number {
    if (targets.size === 0) return 0;
    const mass = massOf(prop);
    let totalMass = mass, hasBrokenAll = true;
    for (const [target, speed] of [...targets].sort(([a], [b]) => a.serial - b.serial)) {
        totalMass += massOf(target);
        damageByImpact(target, speed * Math.sqrt(mass / targets.size / massOf(target)), 1, { source: prop.entity });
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

/** @param side - 1 for an impact on the prop's top, and -1 for one on its underside. */
function damageByImpact(prop: Prop, speed: number, side: number, input: Partial<DamageInput>): void {
    const { box, impact, config: { fallDamage, density }, registry: { breakables } } = prop;
    const { minSpeed, damagePerSpeed } = fallDamage.enabled
        ? fallDamage
        : { minSpeed: HARMLESS_SPEED, damagePerSpeed: density * DAMAGE_PER_DENSITY };
    const { time, up } = breakables.world;
    const excess = speed - (time < impact.endsAt ? impact.speed : minSpeed);
    if (excess <= 0) return;
    impact.speed = speed;
    impact.endsAt = time + IMPACT_WINDOW;
    syncBreakable(breakables, prop);
    scale(direction, up, side);
    applyDamage(breakables, prop, {
        ...input,
        amount: excess * damagePerSpeed,
        type: 'fall',
        point: addScaled(new Vec3(), box.position, direction, box.extent(direction)),
        isAlreadyPushed: true,
        leavesNoDecal: true
    });
}

function massOf({ body, config, assets, transform }: Prop): number {
    return body.dynamic?.mass ?? modelMass(config, assets.model.value, transform);
}

function upOf({ registry }: Prop): Vector {
    return registry.breakables.world.up;
}

function fallSpeedOf(prop: Prop): number {
    const { dynamic } = prop.body;
    return dynamic ? -dot(dynamic.linearVelocity, upOf(prop)) : 0;
}
