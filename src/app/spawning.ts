import { packColor } from '../core/color';
import type { Handle } from '../core/handles';
import { NO_HANDLE, NO_SLOT } from '../core/handles';
import { IDENTITY, loadQuaternion, quaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { ONE, ZERO, load, multiply, vector } from '../core/vector';
import { SpawnDescription, spawnInstance } from '../instances/actions/spawn';
import type { Pool } from '../instances/data/pool';
import { MESH_CANNOT_SIMULATE } from '../instances/data/settings';
import { WHITE } from '../instances/data/table';
import type { World } from '../instances/data/world';
import type { BatchSpawnOptions, SpawnOptions, StartOptions } from './spawn-options';

/** Where a pool's spawns go and how large they are, unless they say otherwise. */
export interface SpawnDefaults {
    readonly position: Vector;
    readonly scale: Vector;
    /** Packed. White if there is none. */
    readonly color?: number;
}

export const AT_ORIGIN: SpawnDefaults = { position: ZERO, scale: ONE };

const description = new SpawnDescription();
const size = vector();
const vectors = [vector(), vector(), vector()];
const turn = quaternion();

/** The options must have been checked. */
export function spawnOne(world: World, pool: Pool, defaults: SpawnDefaults, options: SpawnOptions): Handle {
    const { color, scale } = options;
    setStart(pool, options);
    description.position = options.position ?? defaults.position;
    description.rotation = options.rotation ?? IDENTITY;
    description.scale = scale ? multiply(size, scale, defaults.scale) : defaults.scale;
    description.linearVelocity = options.linearVelocity ?? ZERO;
    description.angularVelocity = options.angularVelocity ?? ZERO;
    description.color = color ? packColor(color.r, color.g, color.b, color.a) : defaults.color ?? WHITE;
    description.userValue = options.userValue;
    return spawnDescribed(world, pool);
}

/** Spawns the entries from `first` up to `end` into `handles`. The options must have been checked. */
export function spawnRange(
    world: World,
    pool: Pool,
    defaults: SpawnDefaults,
    options: BatchSpawnOptions,
    handles: Uint32Array,
    first = 0,
    end = handles.length
): void {
    const { positions, rotations, scales, linearVelocities, angularVelocities, colors, userValues } = options;
    setStart(pool, options);
    for (let i = first; i < end; i++) {
        description.position = load(vectors[0], positions, i * 3);
        description.rotation = rotations ? loadQuaternion(turn, rotations, i * 4) : IDENTITY;
        description.scale = scales ? multiply(size, load(size, scales, i * 3), defaults.scale) : defaults.scale;
        description.linearVelocity = linearVelocities ? load(vectors[1], linearVelocities, i * 3) : ZERO;
        description.angularVelocity = angularVelocities ? load(vectors[2], angularVelocities, i * 3) : ZERO;
        description.color = colors
            ? packColor(colors[i * 4], colors[i * 4 + 1], colors[i * 4 + 2], colors[i * 4 + 3])
            : defaults.color ?? WHITE;
        description.userValue = userValues?.[i];
        handles[i] = spawnDescribed(world, pool);
    }
}

/** Throws if the options ask a triangle mesh to simulate. */
export function checkStart(pool: Pool, options: StartOptions): void {
    if (options.simulate && !pool.canSimulate) throw new TypeError(MESH_CANNOT_SIMULATE);
}

function setStart(pool: Pool, options: StartOptions): void {
    checkStart(pool, options);
    const { simulate, lifetime } = pool.settings;
    description.simulate = options.simulate ?? simulate;
    description.stored = options.stored ?? false;
    description.lifetime = options.lifetime ?? (lifetime.enabled ? lifetime.time : Infinity);
    description.lifetimeAction = options.lifetimeAction ?? lifetime.action;
}

function spawnDescribed(world: World, pool: Pool): Handle {
    const slot = spawnInstance(world, pool, description);
    description.userValue = undefined;
    return slot === NO_SLOT ? NO_HANDLE : world.table.handles.handleOf(slot);
}
