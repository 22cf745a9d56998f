import { withRoom } from '../../core/arrays';
import { NO_SLOT } from '../../core/handles';
import { rotate } from '../../core/quaternion';
import { hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import { addScaled, copy, cross, length, limit, load, multiply, save, subtract, vector } from '../../core/vector';
import { largestFactor } from '../../geometry/shape';
import { launch } from '../../instances/actions/launch';
import { SpawnDescription, spawnInstance } from '../../instances/actions/spawn';
import type { Pool } from '../../instances/data/pool';
import { Settings } from '../../instances/data/settings';
import type { World } from '../../instances/data/world';
import type { Pieces, Placement } from '../assets/piece-shapes';
import type { Profile } from '../profiles/profile';
import { kicksOf } from './burst-velocities';
import { REST } from './debris';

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
/** Metres a second below which pieces part without tumbling, and radians a second at most. */
const GENTLE = 0.5;
const MAX_TUMBLE = 25;
/** Seconds in which debris shrinks away, and metres below the prop at which it is given up for lost. */
const SHRINK_TIME = 0.5;
const LOST_DEPTH = 300;

const middle = vector();
const position = vector();
const offset = vector();
const linear = vector();
const angular = vector();
const birth = Object.assign(new SpawnDescription(), { position, linearVelocity: linear, angularVelocity: angular });
/** From the middle to each piece, in the world. */
let arms = new Float64Array(0);

/** @param density - In kilograms a cubic metre: what gives the pieces the prop's mass. */
export function debrisSettings(profile: Profile, density: number, height: number): Settings {
    const settings = new Settings(), { autoStop, safety, lifetime } = settings;
    settings.simulation = profile.simulation;
    settings.workerGroup = profile.workerGroup;
    settings.density = density;
    settings.friction = profile.friction;
    settings.restitution = profile.restitution;
    settings.angularDamping = 0.3;
    settings.collisionGroup = profile.debrisGroup;
    settings.collisionMask = profile.debrisMask;
    Object.assign(autoStop, REST, { enabled: true, condition: 'velocity', action: 'store', minStoppedTime: 0.3 });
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
    const { shapes, shares, offsets } = pieces, { lifetime } = pool.settings, size = largestFactor(place.scale);
    arms = withRoom(arms, shapes.length, 3);
    for (let at = 0; at < offsets.length; at += 3) save(arms, at, toWorld(load(offset, offsets, at), place));
    addScaled(middle, place.position, toWorld(copy(middle, pieces.center), place), 1);
    const kicks = kicksOf(arms, shares, {
        point: subtract(vector(), motion.point, middle),
        push: limit(copy(vector(), motion.push), MAX_PUSH),
        speed: burstSpeed,
        radius: pieces.radius * size,
        seed
    });

    birth.rotation = place.rotation;
    birth.scale = place.scale;
    birth.lifetime = lifetime.enabled ? lifetime.time : Infinity;
    for (let i = 0; i < shapes.length; i++) {
        const tumble = Math.max(length(load(linear, kicks, i * 3)) - GENTLE, 0) / (shapes[i].outerRadius * size);
        addScaled(angular, motion.angular, hashToVector(angular, seed, ~i), Math.min(tumble, MAX_TUMBLE));
        addScaled(position, middle, load(offset, arms, i * 3), 1);
        cross(offset, motion.angular, subtract(offset, position, motion.about));
        addScaled(linear, addScaled(linear, linear, motion.linear, 1), offset, 1);
        birth.piece = i;
        const slot = spawnInstance(world, pool, birth);
        if (slot !== NO_SLOT) launch(world, slot);
    }
}

function toWorld(direction: Vector, { rotation, scale }: Placement): Vector {
    return rotate(direction, rotation, multiply(direction, direction, scale));
}
