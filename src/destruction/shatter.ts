import { NO_SLOT } from '../core/handles';
import { rotate } from '../core/quaternion';
import { hashToVector } from '../core/random';
import type { Vector } from '../core/vector';
import {
    addScaled, copy, cross, distance, length, limit, multiply, normalize, scale, subtract, vector
} from '../core/vector';
import { largestFactor } from '../geometry/shape';
import type { Pool } from '../instances/pool';
import { Birth } from '../instances/pools';
import { Settings } from '../instances/settings';
import type { World } from '../instances/world';
import type { Pieces, Placement } from './pieces';
import type { Profile } from './profile';

/** How a prop was moving when it broke, and what broke it. */
export interface Motion {
    /** The velocity of the point `about`, and the spin around it. */
    readonly linear: Vector;
    readonly angular: Vector;
    readonly about: Vector;
    /** Where it was hit, and the velocity that the hit gives the whole. */
    readonly point: Vector;
    readonly push: Vector;
}

/** Metres a second. A bullet's impulse would send a cup's pieces out of sight within a frame. */
const MAX_PUSH = 50;
/** Of the push: how much more of it goes to the pieces near the hit, and how much throws them apart, and about. */
const FOCUS = 0.6;
const SPLASH = 0.45;
const JITTER = 0.4;
/** Metres a second below which pieces part without tumbling, and radians a second at most. */
const GENTLE = 0.5;
const MAX_TUMBLE = 15;
/** Seconds in which debris shrinks away, and metres below the prop at which it is given up for lost. */
const SHRINK_TIME = 0.5;
const LOST_DEPTH = 300;

const birth = new Birth();
const offset = vector();
const linear = vector();
const angular = vector();

/** @param density - In kilograms a cubic metre: what gives the pieces the prop's mass. */
export function debrisSettings(profile: Profile, density: number, height: number): Settings {
    const settings = new Settings(), { autoStop, safety, lifetime } = settings;
    settings.density = density;
    settings.friction = profile.friction;
    settings.restitution = profile.restitution;
    settings.angularDamping = 0.3;
    settings.collisionGroup = profile.debrisGroup;
    settings.collisionMask = profile.debrisMask;
    Object.assign(autoStop, {
        enabled: true, condition: 'velocity', action: 'store', linearSpeed: 0.08, angularSpeedDegrees: 25,
        minStoppedTime: 0.3
    });
    safety.limitHeight = true;
    safety.killHeight = height - LOST_DEPTH;
    lifetime.enabled = !profile.persistent;
    lifetime.time = profile.debrisLifetime;
    lifetime.shrinkTime = Math.min(SHRINK_TIME, profile.debrisLifetime / 4);
    return settings;
}

/** Spawns the pieces where they were in the prop, and sets them all flying: bodies come as the budgets allow. */
export function shatter(
    world: World, pool: Pool, pieces: Pieces, place: Placement, motion: Motion, burstSpeed: number, seed: number
): void {
    const centers = pieces.centroids.map((centroid) => {
        const center = multiply(vector(), centroid, place.scale);
        return addScaled(center, place.position, rotate(center, place.rotation, center), 1);
    });
    const kicks = kicksOf(pieces, centers, motion, burstSpeed, seed), { lifetime } = pool.settings;
    birth.rotation = place.rotation;
    birth.scale = place.scale;
    birth.linearVelocity = linear;
    birth.angularVelocity = angular;
    birth.lifetime = lifetime.enabled ? lifetime.time : Infinity;
    for (let i = 0; i < centers.length; i++) {
        cross(linear, motion.angular, subtract(offset, centers[i], motion.about));
        addScaled(linear, addScaled(linear, linear, motion.linear, 1), kicks[i], 1);
        const radius = pieces.shapes[i].outerRadius * largestFactor(place.scale);
        scale(angular, hashToVector(angular, seed, ~i), Math.max(length(kicks[i]) - GENTLE, 0) / radius);
        addScaled(angular, limit(angular, MAX_TUMBLE), motion.angular, 1);
        birth.piece = i;
        birth.position = centers[i];
        const slot = world.pools.spawn(pool, birth);
        if (slot !== NO_SLOT) world.flight.launch(slot);
    }
}

/** What the break adds to each piece's velocity. By mass they average to the push, so momentum is kept. */
function kicksOf(pieces: Pieces, centers: Vector[], motion: Motion, burstSpeed: number, seed: number): Vector[] {
    const shareOf = (i: number): number => pieces.shapes[i].volume / pieces.volume;
    const meanOf = (list: Vector[]): Vector => list.reduce((sum, v, i) => addScaled(sum, sum, v, shareOf(i)), vector());
    const middle = meanOf(centers), push = limit(copy(vector(), motion.push), MAX_PUSH), speed = length(push);
    const radius = centers.reduce((most, center) => Math.max(most, distance(center, middle)), 1e-9);
    const nearness = centers.map(center => 1 / (1 + (2 * distance(center, motion.point) / radius) ** 2));
    const usual = nearness.reduce((sum, value, i) => sum + value * shareOf(i), 0);

    const kicks = centers.map((center, i) => {
        // The burst grows with the distance from the middle, so that no piece runs into another.
        const kick = scale(vector(), subtract(offset, center, middle), burstSpeed / radius);
        const weight = Math.sqrt(nearness[i] / usual);
        normalize(subtract(offset, center, motion.point));
        addScaled(kick, addScaled(kick, kick, push, FOCUS * weight), offset, SPLASH * speed * weight);
        return addScaled(kick, kick, hashToVector(offset, seed, i), JITTER * speed);
    });
    const excess = subtract(vector(), meanOf(kicks), push);
    return kicks.map(kick => subtract(kick, kick, excess));
}
