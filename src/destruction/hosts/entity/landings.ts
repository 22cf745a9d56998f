// A landing is found by comparing a prop's downward speed before and after each substep. No script runs in between, so
// a game that changes a velocity cannot cause one. Only props that Bullet has awake cost anything.
import type { ContactResult, Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import { addScaled, dot, length, scale, vector } from '../../../core/vector';
import { innerRadius } from '../../../geometry/shape';
import type { Collider } from '../../../instances/data/colliders';
import { surfaceHit } from '../../../instances/data/colliders';
import { isStanding } from '../../breakables/breakable';
import { centerOfMass } from './intact-body';
import { followMovingProp } from './moving-supports';
import type { Landing, Prop, PropRegistry } from './prop';
import { findProp } from './prop';

/** Metres a second. A prop that sinks more slowly is not falling. */
const MIN_FALL_SPEED = 0.5;
/** A substep that leaves a falling prop less than this fraction of its speed is a landing. */
const LANDING_SPEED_RATIO = 0.8;
/** How far a prop may sink into what it lands on in one substep, as a fraction of its inner radius. */
const MAX_PENETRATION = 0.5;
/** How far one that is braked sinks in, so that it surely touches. It may break there. */
const BRAKED_PENETRATION = 0.2;

const direction = vector();
const hit = surfaceHit();

/** A pass, just before each substep. Notes the downward speed of each simulated prop that is awake. */
export function recordFallSpeeds({ falls, breakables: { world }, byEntity }: PropRegistry): void {
    const { movers } = world.colliders!;
    for (let i = 0; i < movers.length; i++) {
        const prop = byEntity.get(movers[i].entity as Entity);
        if (!prop?.body.dynamic || !isStanding(prop)) continue;
        falls.awake.push(prop);
        followMovingProp(prop, movers[i].solid);
        prop.fallSpeed.after = -dot(movers[i].velocity, world.up);
        if (prop.hasLostSupport) brakeBeforeGround(prop, movers[i]);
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

/** A pass, once a substep is over. */
export function clearFallSpeeds({ falls: { awake } }: PropRegistry): void {
    for (let i = 0; i < awake.length; i++) awake[i].fallSpeed.before = 0;
    awake.length = 0;
}

/**
 * A small prop would be through a mesh or a thin board within one substep, and Bullet has no CCD for the engine's
 * hulls. So one that is about to land is slowed to end the substep just touching, and its landing is noted here.
 */
function brakeBeforeGround(prop: Prop, { solid, velocity, group, mask }: Collider): void {
    const { fallSpeed, assets, transform } = prop, { world } = prop.registry.breakables;
    const radius = innerRadius(assets.model.value.solid.shape, transform.scale), speed = length(velocity);
    const isTooFast = speed * world.step.substepTime > radius * MAX_PENETRATION;
    if (!isTooFast || fallSpeed.after < MIN_FALL_SPEED) return;
    const travel = speed * Math.min(world.step.substepTime, world.step.timeLeft);
    const clearance = solid.extent(scale(direction, velocity, 1 / speed)) - radius * BRAKED_PENETRATION;
    scale(direction, direction, travel + clearance);
    if (travel === 0 || !world.colliders!.raycast(solid.position, direction, group, mask, hit)) return;

    const share = Math.max(hit.fraction * (travel + clearance) - clearance, 0) / travel;
    prop.body.dynamic!.linearVelocity = addScaled(new Vec3(), Vec3.ZERO, velocity, share);
    const drop = fallSpeed.after / speed * travel * share;
    fallSpeed.before = Math.sqrt(fallSpeed.after ** 2 + 2 * length(world.gravity) * drop);
    fallSpeed.after *= share;
    landingOf(prop).speed ||= fallSpeed.before;
    noteTarget(prop, hit.collider!.entity as Entity, Math.abs(dot(hit.normal, world.up)));
    hit.collider = null;
}

/** The engine reports a body's contacts only to listeners, so a prop has one just while it falls. */
export function listenForContacts(prop: Prop, isFalling: boolean): void {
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
    if (!target || target === prop || !prop.body.dynamic) return;
    const speed = (prop.fallSpeed.before - yieldingSpeed(target, prop)) * flatness;
    if (speed < MIN_FALL_SPEED) return;
    const { targets } = landingOf(prop);
    targets.set(target, Math.max(speed, targets.get(target) ?? 0));
}

/** How fast a target gave way. One that fell along beneath the prop counts as still once it has been stopped. */
function yieldingSpeed({ body: { dynamic }, fallSpeed: { before, after } }: Prop, prop: Prop): number {
    const isBeneath = dynamic && dot(centerOfMass(dynamic).sub(centerOfMass(prop.body.dynamic!)), upOf(prop)) < 0;
    return isBeneath ? Math.min(before, Math.max(after, 0)) : before;
}

function landingOf(prop: Prop): Landing {
    const { landed } = prop.registry.falls;
    if (!landed.has(prop)) landed.set(prop, { speed: 0, startSpeed: prop.fallSpeed.before, targets: new Map() });
    return landed.get(prop)!;
}

export function upOf({ registry }: Prop): Vector {
    return registry.breakables.world.up;
}

function fallSpeedOf(prop: Prop): number {
    const { dynamic } = prop.body;
    return dynamic ? -dot(dynamic.linearVelocity, upOf(prop)) : 0;
}
