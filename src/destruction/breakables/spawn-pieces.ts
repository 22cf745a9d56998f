import { withRoom } from '../../core/arrays';
import { hashToVector } from '../../core/random';
import type { Vector } from '../../core/vector';
import {
    addScaled, copy, cross, distance, length, limit, load, save, scale, subtract, vector
} from '../../core/vector';
import { largestFactor } from '../../geometry/shape';
import type { Solid } from '../../geometry/solid';
import { SpawnDescription, spawnInstance } from '../../instances/actions/spawn';
import type { Pool } from '../../instances/data/pool';
import { Settings } from '../../instances/data/settings';
import type { World } from '../../instances/data/world';
import type { BakedTransform } from '../assets/baked-transform';
import type { PieceShapes } from '../assets/piece-shapes';
import type { PiecePoser } from '../assets/skin-pose';
import type { Profile } from '../profiles/profile';
import type { HostMotion } from './breakable';
import type { PieceMotion } from './burst-velocities';
import { setBurstVelocities } from './burst-velocities';
import { addCollapse } from './collapse';
import { REST_THRESHOLDS } from './debris';
import { scaleAndRotate, unscaleAndUnrotate } from './orientation';

/** Where a breakable was and how it moved when it broke, and what broke it. All of it is in world space. */
export interface BreakConditions {
    readonly transform: BakedTransform;
    /** Each piece's own transform, if bones or morphs have posed the model. */
    readonly pose: PiecePoser | null;
    readonly box: Solid;
    readonly motion: HostMotion;
    readonly gravity: Vector;
    /** Where the damage landed, and the velocity that it gives the pieces as a whole. */
    readonly hitPoint: Vector;
    readonly hitVelocity: Vector;
    /** Metres a second at which the outermost pieces leave the centre. */
    readonly burstSpeed: number;
    readonly seed: number;
    readonly color: number;
    /** False for a piece that has only parts which the game has hidden. */
    readonly isShown: (piece: number) => boolean;
}

/** Metres a second. Unlimited, a blast's impulse would send a cup's pieces out of sight within a frame. */
const MAX_HIT_SPEED = 50;
/** Metres a second of burst velocity below which a piece does not tumble. */
const MIN_TUMBLING_SPEED = 0.5;
/** Radians a second. */
const MAX_TUMBLE = 25;
/** Seconds in which debris shrinks away at the end of its lifetime. */
const SHRINK_TIME = 0.5;
/** Metres below its breakable at which debris is removed, as having fallen out of the level. */
export const KILL_DEPTH = 300;

const center = vector();
const localHit = vector();
const offset = vector();
const tumbleAxis = vector();
const orbitVelocity = vector();
const position = vector();
const linearVelocity = vector();
const angularVelocity = vector();
const description = Object.assign(new SpawnDescription(), { position, linearVelocity, angularVelocity });
const NONE = new Float64Array(0);
const added: PieceMotion = { massFractions: [], offsets: NONE, velocities: NONE, spins: NONE };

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

/** Spawns each piece where it was in the whole, with its velocity. The pieces are smallest at the hit. */
export function spawnPieces(world: World, pool: Pool, pieces: PieceShapes, conditions: BreakConditions): void {
    const { transform, pose, box, gravity, motion, seed } = conditions;
    const size = largestFactor(transform.scale);
    scaleAndRotate(copy(offset, pieces.center), transform);
    addScaled(center, transform.position, offset, 1);
    const hitPoint = subtract(vector(), conditions.hitPoint, center);
    const hitVelocity = limit(copy(vector(), conditions.hitVelocity), MAX_HIT_SPEED);
    const chosen = pieces.choose(findLocalHit(pieces, conditions)).filter(conditions.isShown);
    const transforms = chosen.map(piece => pose?.(piece) ?? transform);
    placePieces(pieces, chosen, transforms);
    const burst = { hitPoint, hitVelocity, speed: conditions.burstSpeed, radius: pieces.radius * size, seed };
    setBurstVelocities(added, burst);
    setTumbles(pieces, chosen, size, seed);
    if (burst.speed > 0) {
        addCollapse(added, burst, { box, gravity, colliders: world.colliders, speed: length(motion.linearVelocity) });
    }

    const { lifetime } = pool.settings;
    description.color = conditions.color;
    description.lifetime = lifetime.enabled ? lifetime.time : Infinity;
    for (let i = 0; i < chosen.length; i++) {
        addScaled(position, center, load(offset, added.offsets, i * 3), 1);
        load(linearVelocity, added.velocities, i * 3);
        addScaled(angularVelocity, motion.angularVelocity, load(angularVelocity, added.spins, i * 3), 1);
        addInheritedVelocity(motion);

        description.piece = chosen[i];
        description.rotation = transforms[i].rotation;
        description.scale = transforms[i].scale;
        spawnInstance(world, pool, description);
    }
}

/** The hit in baked space, from the centre of mass. On a posed model it goes back with the piece that is nearest. */
function findLocalHit(pieces: PieceShapes, { transform, pose, hitPoint }: BreakConditions): Vector {
    let nearest = transform, least = Infinity;
    for (let piece = 0; pose && piece < pieces.splits.length; piece++) {
        const posed = pose(piece), gap = distance(locate(pieces, piece, posed), hitPoint);
        if (gap < least) [nearest, least] = [posed, gap];
    }
    unscaleAndUnrotate(subtract(localHit, hitPoint, nearest.position), nearest);
    return subtract(localHit, localHit, pieces.center);
}

/** Sets `position` to a piece's centre of mass in the world. */
function locate(pieces: PieceShapes, piece: number, transform: BakedTransform): Vector {
    scaleAndRotate(addScaled(position, pieces.center, pieces.offsets[piece], 1), transform);
    return addScaled(position, position, transform.position, 1);
}

/** Starts `added` anew, with the pieces' masses and places. */
function placePieces(pieces: PieceShapes, chosen: readonly number[], transforms: readonly BakedTransform[]): void {
    for (const key of ['offsets', 'velocities', 'spins'] as const) added[key] = withRoom(added[key], chosen.length, 3);
    added.massFractions = chosen.map(piece => pieces.shapes[piece].volume / pieces.volume);
    for (let i = 0; i < chosen.length; i++) {
        save(added.offsets, i * 3, subtract(offset, locate(pieces, chosen[i], transforms[i]), center));
    }
}

/** A piece tumbles about a random axis, as fast as it would roll at its speed. */
function setTumbles(pieces: PieceShapes, chosen: readonly number[], size: number, seed: number): void {
    for (let i = 0; i < chosen.length; i++) {
        const speed = Math.max(length(load(linearVelocity, added.velocities, i * 3)) - MIN_TUMBLING_SPEED, 0);
        const tumble = Math.min(speed / (pieces.shapes[chosen[i]].outerRadius * size), MAX_TUMBLE);
        save(added.spins, i * 3, scale(tumbleAxis, hashToVector(tumbleAxis, seed, ~i), tumble));
    }
}

/** Adds to `linearVelocity` the velocity that the whole had at `position`. */
function addInheritedVelocity(motion: HostMotion): void {
    subtract(offset, position, motion.pivot);
    cross(orbitVelocity, motion.angularVelocity, offset);
    addScaled(linearVelocity, linearVelocity, motion.linearVelocity, 1);
    addScaled(linearVelocity, linearVelocity, orbitVelocity, 1);
}
