import { packColor } from '../core/color';
import type { Handle } from '../core/handles';
import { NO_HANDLE, NO_SLOT } from '../core/handles';
import { IDENTITY, loadQuaternion, quaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { ONE, ZERO, load, multiply, vector } from '../core/vector';
import type { Pool } from '../instances/data/pool';
import { Birth } from '../instances/pools';
import { MESH_CANNOT_SIMULATE } from '../instances/data/settings';
import { WHITE } from '../instances/data/table';
import type { World } from '../instances/data/world';
import type { BatchSpawnOptions, SpawnOptions, StartOptions } from './spawn-options';

/** Where a pool's spawns go and how large they are, unless they say otherwise. */
export interface Placement {
    readonly position: Vector;
    readonly scale: Vector;
}

export const AT_ORIGIN: Placement = { position: ZERO, scale: ONE };

const birth = new Birth();
const size = vector();
const vectors = [vector(), vector(), vector()];
const turn = quaternion();

/** The options must have been checked. */
export function spawnOne(world: World, pool: Pool, base: Placement, options: SpawnOptions): Handle {
    const { color, scale } = options;
    setStart(pool, options);
    birth.position = options.position ?? base.position;
    birth.rotation = options.rotation ?? IDENTITY;
    birth.scale = scale ? multiply(size, scale, base.scale) : base.scale;
    birth.linearVelocity = options.linearVelocity ?? ZERO;
    birth.angularVelocity = options.angularVelocity ?? ZERO;
    birth.color = color ? packColor(color.r, color.g, color.b, color.a) : WHITE;
    birth.userValue = options.userValue;
    return deliver(world, pool);
}

/** Spawns the entries from `first` up to `end` into `handles`. The options must have been checked. */
export function spawnRange(
    world: World,
    pool: Pool,
    base: Placement,
    options: BatchSpawnOptions,
    handles: Uint32Array,
    first = 0,
    end = handles.length
): void {
    const { positions, rotations, scales, linearVelocities, angularVelocities, colors, userValues } = options;
    setStart(pool, options);
    for (let i = first; i < end; i++) {
        birth.position = load(vectors[0], positions, i * 3);
        birth.rotation = rotations ? loadQuaternion(turn, rotations, i * 4) : IDENTITY;
        birth.scale = scales ? multiply(size, load(size, scales, i * 3), base.scale) : base.scale;
        birth.linearVelocity = linearVelocities ? load(vectors[1], linearVelocities, i * 3) : ZERO;
        birth.angularVelocity = angularVelocities ? load(vectors[2], angularVelocities, i * 3) : ZERO;
        birth.color = colors
            ? packColor(colors[i * 4], colors[i * 4 + 1], colors[i * 4 + 2], colors[i * 4 + 3])
            : WHITE;
        birth.userValue = userValues?.[i];
        handles[i] = deliver(world, pool);
    }
}

/** Throws if the options ask a triangle mesh to simulate. */
export function checkStart(pool: Pool, options: StartOptions): void {
    if (options.simulate && !pool.canSimulate) throw new TypeError(MESH_CANNOT_SIMULATE);
}

function setStart(pool: Pool, options: StartOptions): void {
    checkStart(pool, options);
    const { simulate, lifetime } = pool.settings;
    birth.simulate = options.simulate ?? simulate;
    birth.stored = options.stored ?? false;
    birth.lifetime = options.lifetime ?? (lifetime.enabled ? lifetime.time : Infinity);
    birth.lifetimeAction = options.lifetimeAction ?? lifetime.action;
}

function deliver(world: World, pool: Pool): Handle {
    const slot = world.pools.spawn(pool, birth);
    birth.userValue = undefined;
    return slot === NO_SLOT ? NO_HANDLE : world.table.handles.handleOf(slot);
}
