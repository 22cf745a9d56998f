import type { Color, Quat, Vec3 } from 'playcanvas';
import { packColor } from '../core/color';
import type { Handle } from '../core/handles';
import { NO_HANDLE, NO_SLOT } from '../core/handles';
import { IDENTITY, loadQuaternion, quaternion } from '../core/quaternion';
import type { Check, Checks } from '../core/validate';
import {
    checkAnything, checkBoolean, checkPosition, checkRotation, checkScale, checkVector, reject
} from '../core/validate';
import type { Vector } from '../core/vector';
import { ONE, ZERO, load, multiply, vector } from '../core/vector';
import type { StopAction } from '../instances/choices';
import type { Pool } from '../instances/pool';
import { Birth } from '../instances/pools';
import { MESH_CANNOT_SIMULATE, checkAction } from '../instances/settings';
import { WHITE } from '../instances/table';
import type { World } from '../instances/world';

/** How a spawn starts out. Whatever is left out is as the pool's settings say. */
export interface StartOptions {
    /** False spawns it disabled: it blocks others but does not move. */
    simulate?: boolean;
    /** True spawns it straight into storage, as scenery that a blast can throw. */
    stored?: boolean;
    /** Seconds; Infinity for no timer. */
    lifetime?: number;
    lifetimeAction?: StopAction;
}

/** One instance, in world space. */
export interface SpawnOptions extends StartOptions {
    /** Of the mesh's pivot. By default the actor's position, or the origin. */
    position?: Vec3;
    rotation?: Quat;
    /** Multiplies the scale of the actor's entity. It may be non-uniform, and negative to mirror. */
    scale?: Vec3;
    /** Metres a second. */
    linearVelocity?: Vec3;
    /** Radians a second. */
    angularVelocity?: Vec3;
    /** Multiplies the material's colour. */
    color?: Color;
    /** Anything of the game's. */
    userValue?: unknown;
}

/** Many instances, as flat arrays that all describe the same number of them. */
export interface BatchSpawnOptions extends StartOptions {
    /** x, y, z for each. */
    positions: ArrayLike<number>;
    /** x, y, z, w for each. */
    rotations?: ArrayLike<number>;
    scales?: ArrayLike<number>;
    linearVelocities?: ArrayLike<number>;
    angularVelocities?: ArrayLike<number>;
    /** r, g, b, a for each, from 0 to 1. */
    colors?: ArrayLike<number>;
    userValues?: ArrayLike<unknown>;
}

/** A Uint32Array of handles. An entry is 0 where the instance could not be spawned. */
export interface HandleArray extends Uint32Array {
    [index: number]: Handle;
    [Symbol.iterator](): ReturnType<Handle[]['values']>;
    forEach(callback: (id: Handle, index: number, array: this) => void): void;
}

export function handleArray(length: number): HandleArray {
    return new Uint32Array(length) as HandleArray;
}

export function checkLifetime(name: string, value: unknown): void {
    if (typeof value !== 'number' || !(value >= 0)) reject(name, value, 'a number of seconds from 0 to Infinity');
}

export function checkColor(name: string, value: unknown): void {
    const { r, g, b, a } = (value ?? {}) as Color;
    if (![r, g, b, a ?? 1].every(Number.isFinite)) reject(name, value, 'a Color with finite components');
}

function checkArray(name: string, value: unknown): void {
    if (!Array.isArray(value) && !ArrayBuffer.isView(value)) reject(name, value, 'a typed array or an array');
}

export const START_CHECKS: Checks<StartOptions> = {
    simulate: checkBoolean, stored: checkBoolean, lifetime: checkLifetime, lifetimeAction: checkAction
};

export const SPAWN_CHECKS: Checks<SpawnOptions> = {
    position: checkPosition,
    rotation: checkRotation,
    scale: checkScale,
    linearVelocity: checkVector,
    angularVelocity: checkVector,
    color: checkColor,
    userValue: checkAnything,
    ...START_CHECKS
};

export const BATCH_CHECKS: Checks<BatchSpawnOptions> = {
    positions: checkArray,
    rotations: checkArray,
    scales: checkArray,
    linearVelocities: checkArray,
    angularVelocities: checkArray,
    colors: checkArray,
    userValues: checkArray,
    ...START_CHECKS
};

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

/** Checks the lengths and every number, so that a batch is spawned whole or not at all. Returns its size. */
export function checkBatch(options: BatchSpawnOptions): number {
    checkArray('options.positions', options.positions);
    const count = Math.floor(options.positions.length / 3);
    const check = (
        key: keyof BatchSpawnOptions,
        stride: number,
        read: (array: ArrayLike<number>, at: number) => unknown,
        rule: Check
    ): void => {
        const array = options[key] as ArrayLike<number> | undefined;
        if (!array) return;
        if (array.length !== count * stride) {
            reject(
                `The length of options.${key}`,
                array.length,
                `${count * stride}, which is ${stride} for each instance`
            );
        }
        let i = 0;
        try {
            for (; i < count; i++) rule('', read(array, i * stride));
        } catch (error) {
            (error as Error).message = `Entry ${i} of options.${key}${(error as Error).message}`;
            throw error;
        }
    };
    const asVector = (array: ArrayLike<number>, at: number): unknown => ({
        x: array[at],
        y: array[at + 1],
        z: array[at + 2]
    });
    check('positions', 3, asVector, checkPosition);
    check(
        'rotations',
        4,
        (array, at) => ({ x: array[at], y: array[at + 1], z: array[at + 2], w: array[at + 3] }),
        checkRotation
    );
    check('scales', 3, asVector, checkScale);
    check('linearVelocities', 3, asVector, checkVector);
    check('angularVelocities', 3, asVector, checkVector);
    check(
        'colors',
        4,
        (array, at) => ({ r: array[at], g: array[at + 1], b: array[at + 2], a: array[at + 3] }),
        checkColor
    );
    check('userValues', 1, () => null, checkAnything);
    return count;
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
