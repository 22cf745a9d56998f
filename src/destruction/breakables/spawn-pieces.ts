import { withRoom } from '../../core/arrays';
import { rotate } from '../../core/quaternion';
import { hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import { addScaled, copy, cross, length, limit, load, multiply, save, subtract, vector } from '../../core/vector';
import { largestFactor } from '../../geometry/shape';
import { SpawnDescription, spawnInstance } from '../../instances/actions/spawn';
import type { Pool } from '../../instances/data/pool';
import { Settings } from '../../instances/data/settings';
import type { World } from '../../instances/data/world';
import type { BakedTransform } from '../assets/baked-transform';
import type { PieceShapes } from '../assets/piece-shapes';
import type { Profile } from '../profiles/profile';
import type { HostMotion } from './breakable';
import { burstVelocities } from './burst-velocities';
import { REST_THRESHOLDS } from './debris';

/** Where a breakable was and how it moved when it broke, and what broke it. All of it is in world space. */
export interface BreakConditions {
    readonly transform: BakedTransform;
    readonly motion: HostMotion;
    /** Where the damage landed, and the velocity that it gives the pieces as a whole. */
    readonly hitPoint: Vector;
    readonly hitVelocity: Vector;
    /** Metres a second at which the outermost pieces leave the centre. */
    readonly burstSpeed: number;
    readonly seed: number;
}

/** Metres a second. Unlimited, a bullet's impulse would send a cup's pieces out of sight within a frame. */
const MAX_HIT_SPEED = 50;
/** Metres a second of burst velocity below which a piece does not tumble. */
const MIN_TUMBLING_SPEED = 0.5;
/** Radians a second. */
const MAX_TUMBLE = 25;
/** Seconds in which debris shrinks away at the end of its lifetime. */
const SHRINK_TIME = 0.5;
/** Metres below its breakable at which debris is removed, as having fallen out of the level. */
const KILL_DEPTH = 300;

const center = vector();
const offset = vector();
const tumbleAxis = vector();
const orbitVelocity = vector();
const position = vector();
const linearVelocity = vector();
const angularVelocity = vector();
const description = Object.assign(new SpawnDescription(), { position, linearVelocity, angularVelocity });
/** From the centre of mass to each piece in world space, as x, y, z. */
let worldOffsets = new Float64Array(0);

/**
 * The settings of a pool of debris.
 * @param density - In kilograms a cubic metre: the density at which the pieces add up to the breakable's mass.
 * @param height - The breakable's height in the world.
 */
export function debrisSettings(profile: Profile, density: number, height: number): Settings {
    const settings = new Settings();
    settings.simulation = profile.simulation;
    settings.workerGroup = profile.workerGroup;
    settings.density = density;
    settings.friction = profile.friction;
    settings.restitution = profile.restitution;
    settings.angularDamping = 0.3;
    settings.collisionGroup = profile.debrisGroup;
    settings.collisionMask = profile.debrisMask;

    const { autoStop, safety, lifetime } = settings;
    Object.assign(autoStop, REST_THRESHOLDS);
    autoStop.enabled = true;
    autoStop.condition = 'velocity';
    autoStop.action = 'store';
    autoStop.minStoppedTime = 0.3;
    safety.limitHeight = true;
    safety.killHeight = height - KILL_DEPTH;
    lifetime.enabled = !profile.persistent;
    lifetime.time = profile.debrisLifetime;
    lifetime.shrinkTime = Math.min(SHRINK_TIME, profile.debrisLifetime / 4);
    return settings;
}

/** Spawns each piece where it was in the whole, with its velocity. */
export function spawnPieces(world: World, pool: Pool, pieces: PieceShapes, conditions: BreakConditions): void {
    const { transform, motion, seed } = conditions;
    const { shapes } = pieces;
    const size = largestFactor(transform.scale);
    placePieces(pieces, transform);
    const velocities = burstVelocities(worldOffsets, pieces.massFractions, {
        hitPoint: subtract(vector(), conditions.hitPoint, center),
        hitVelocity: limit(copy(vector(), conditions.hitVelocity), MAX_HIT_SPEED),
        speed: conditions.burstSpeed,
        radius: pieces.radius * size,
        seed
    });

    const { lifetime } = pool.settings;
    description.rotation = transform.rotation;
    description.scale = transform.scale;
    description.lifetime = lifetime.enabled ? lifetime.time : Infinity;
    for (let i = 0; i < shapes.length; i++) {
        load(offset, worldOffsets, i * 3);
        addScaled(position, center, offset, 1);
        load(linearVelocity, velocities, i * 3);

        const tumble = Math.max(length(linearVelocity) - MIN_TUMBLING_SPEED, 0) / (shapes[i].outerRadius * size);
        hashToVector(tumbleAxis, seed, ~i);
        addScaled(angularVelocity, motion.angularVelocity, tumbleAxis, Math.min(tumble, MAX_TUMBLE));
        addInheritedVelocity(motion);

        description.piece = i;
        spawnInstance(world, pool, description);
    }
}

/** Sets `center` and `worldOffsets`. */
function placePieces(pieces: PieceShapes, transform: BakedTransform): void {
    worldOffsets = withRoom(worldOffsets, pieces.shapes.length, 3);
    for (let at = 0; at < pieces.offsets.length; at += 3) {
        load(offset, pieces.offsets, at);
        scaleAndRotate(offset, transform);
        save(worldOffsets, at, offset);
    }
    copy(offset, pieces.center);
    scaleAndRotate(offset, transform);
    addScaled(center, transform.position, offset, 1);
}

/** Adds to `linearVelocity` the velocity that the whole had at `position`. */
function addInheritedVelocity(motion: HostMotion): void {
    subtract(offset, position, motion.pivot);
    cross(orbitVelocity, motion.angularVelocity, offset);
    addScaled(linearVelocity, linearVelocity, motion.linearVelocity, 1);
    addScaled(linearVelocity, linearVelocity, orbitVelocity, 1);
}

function scaleAndRotate(direction: Vector, { rotation, scale }: BakedTransform): void {
    multiply(direction, direction, scale);
    rotate(direction, rotation, direction);
}
