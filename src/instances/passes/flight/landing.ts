// What a flyer does when it meets a surface: bounces, or tips onto a face and stays.
import type { Slot } from '../../../core/handles';
import { spin } from '../../../core/quaternion';
import { hashToPerpendicular, hashToVector } from '../../../core/random';
import type { Vector } from '../../../core/vector';
import {
    ZERO, addScaled, clamp, copy, cross, dot, length, limit, load, save, scale, vector
} from '../../../core/vector';
import { turnToLieFlat } from '../../../geometry/lie-flat';
import { Solid } from '../../../geometry/solid';
import { Contact, IMPACT_SPEED, ImpactList } from '../../data/contacts';
import type { World } from '../../data/world';
import { queueImpactEvents, recordImpact } from '../../state/impacts';
import { hasWeight } from '../../state/predicates';
import type { Arc } from './arc';
import { cast, castAtSurface, findSurface, hit, reachOf } from './arc';

/** Metres a second: the least with which a flyer leaves a surface, and the most with which it can stay. */
const LEAST_REBOUND = 0.6;
const SETTLING_SPEED = 2;
/** Even what does not bounce as a body does a little as a flyer, which cannot slide or roll. */
const LEAST_RESTITUTION = 0.2;
/** Radians a second. */
const MAX_TUMBLE = 30;
/** A surface can be lain on if its normal has this much of an upward part. */
const LEVEL = 0.7;
/** Bounces after which it is in a crevice and takes any slope, and after which it is wedged and stays as it is. */
const CREVICE_BOUNCES = 12;
const WEDGED_BOUNCES = 32;
/** Seconds in which it tips over onto a face. */
export const SETTLING_TIME = 0.15;

const self = new Solid();
const slide = vector();
const turn = vector();
const path = vector();
const spot = vector();
const contact = new Contact();
const impacts = new ImpactList();

/**
 * Takes an arc that starts at an impact, and changes its velocity. Returns true if the flyer is
 * staying, and then the arc is the whole of its way to rest.
 */
export function bounce(world: World, slot: Slot, arc: Arc, bounces: number): boolean {
    const { table, up } = world;
    const { friction, restitution } = table.pool[slot].settings;
    const into = Math.max(-dot(arc.velocity, arc.normal), 0);
    const rebound = into * clamp(restitution, LEAST_RESTITUTION, 0.8);
    if (table.pool[slot].wantsImpacts && into >= IMPACT_SPEED) reportImpact(world, slot, arc, into + rebound);
    // A tumbling thing lands on a corner, and comes off a little to one side.
    addScaled(slide, arc.velocity, hashToVector(slide, slot, bounces), rebound * 2);
    addScaled(slide, slide, arc.normal, -dot(slide, arc.normal));
    // It keeps a share of its speed. By Coulomb's law alone a graze would skip on for dozens of arcs.
    scale(slide, slide, 1 / (1.25 + 2 * friction));

    const upward = hasWeight(world, slot) ? Math.max(dot(arc.normal, up), 0) : 0;
    const mayStay =
        upward > LEVEL
            ? Math.max(rebound, length(slide)) < SETTLING_SPEED
            : bounces > CREVICE_BOUNCES && upward > 0.1;
    if (mayStay && settle(world, slot, arc)) return true;
    if (bounces > WEDGED_BOUNCES && hasWeight(world, slot) && findSurface(world, slot, arc)) {
        // Wedged, with nothing to lie flat on.
        arc.duration = 0;
        return true;
    }

    addScaled(arc.velocity, slide, arc.normal, Math.max(rebound, LEAST_REBOUND * upward, 1e-3));
    scale(turn, cross(turn, arc.normal, slide), 0.5 / table.radius[slot]);
    addScaled(turn, turn, load(path, table.angularVelocity, slot * 3), 0.4);
    save(table.angularVelocity, slot * 3, limit(turn, MAX_TUMBLE));
    return false;
}

/** What was hit is found with a ray, which only a listener makes worth its cost. */
function reportImpact(world: World, slot: Slot, arc: Arc, speedChange: number): void {
    if (!castAtSurface(world, slot, arc)) return;
    contact.slot = slot;
    contact.other = hit.slot;
    contact.collider = hit.collider;
    contact.impulse = speedChange * world.table.massOf(slot);
    addScaled(contact.point, arc.origin, arc.normal, -hit.fraction * reachOf(world, slot));
    copy(contact.normal, arc.normal);
    recordImpact(world, impacts, contact);
    queueImpactEvents(world, impacts);
    contact.collider = null;
}

/** A flyer keeps only its inner sphere clear of walls. Adds to `shift` what takes its corners out of them. */
function clearWalls(world: World, slot: Slot, shift: Vector): void {
    const { up } = world, reach = reachOf(world, slot) * Math.SQRT2;
    scale(spot, hashToPerpendicular(turn, up, slot, 0), reach);
    for (let side = 0; side < 4; side++, cross(spot, spot, up)) {
        if (!cast(world, slot, self.position, spot, false) || dot(hit.normal, up) > LEVEL) continue;
        const clearance = dot(shift, hit.normal) - hit.fraction * dot(spot, hit.normal);
        addScaled(shift, shift, hit.normal, Math.max(self.extent(scale(path, hit.normal, -1)) - clearance, 0));
    }
}

function settle(world: World, slot: Slot, arc: Arc): boolean {
    const { table } = world;
    // The arc met a plane. The surface itself may have ended before here, or have gone since.
    const reach = reachOf(world, slot);
    if (!findSurface(world, slot, arc)) return false;

    turnToLieFlat(turn, table.loadSolid(slot, self), hit.normal);
    spin(self.rotation, turn, 1);
    save(table.angularVelocity, slot * 3, scale(turn, turn, 1 / SETTLING_TIME));
    const lift = self.extent(scale(path, hit.normal, -1)) - hit.fraction * reach * dot(arc.normal, hit.normal);
    clearWalls(world, slot, scale(arc.velocity, hit.normal, lift));
    scale(arc.velocity, arc.velocity, 1 / SETTLING_TIME);
    copy(arc.acceleration, ZERO);
    arc.duration = SETTLING_TIME;
    return true;
}
