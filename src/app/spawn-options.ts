import type { Color, Quat, Vec3 } from 'playcanvas';
import { checkColor } from '../core/color';
import type { Handle } from '../core/handles';
import type { Check, Checks } from '../core/validate';
import {
    checkAnything, checkBoolean, checkPosition, checkRotation, checkScale, checkVector, reject
} from '../core/validate';
import type { StopAction } from '../instances/data/choices';
import { checkAction } from '../instances/data/settings';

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
    at(index: number): Handle | undefined;
    forEach(callback: (id: Handle, index: number, array: this) => void): void;
    every(test: (id: Handle, index: number, array: this) => unknown): boolean;
    some(test: (id: Handle, index: number, array: this) => unknown): boolean;
    find(test: (id: Handle, index: number, array: this) => boolean): Handle | undefined;
    // Only newer versions of TypeScript say which kind of buffer a copy has, and then this has to agree.
    filter(test: (id: Handle, index: number, array: this) => unknown): HandleArray & ReturnType<Uint32Array['slice']>;
    slice(start?: number, end?: number): HandleArray & ReturnType<Uint32Array['slice']>;
    subarray(start?: number, end?: number): HandleArray;
}

export function handleArray(length: number): HandleArray {
    return new Uint32Array(length) as HandleArray;
}

export function checkLifetime(name: string, value: unknown): void {
    if (typeof value !== 'number' || !(value >= 0)) reject(name, value, 'a number of seconds from 0 to Infinity');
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

type Entry = (array: ArrayLike<number>, at: number) => unknown;

const asVector: Entry = (array, at) => ({ x: array[at], y: array[at + 1], z: array[at + 2] });
const asQuaternion: Entry = (array, at) => ({ x: array[at], y: array[at + 1], z: array[at + 2], w: array[at + 3] });
const asColor: Entry = (array, at) => ({ r: array[at], g: array[at + 1], b: array[at + 2], a: array[at + 3] });

/** The arrays of a batch: the elements that each has for an instance, how to read them, and their check. */
const COLUMNS: readonly [key: keyof BatchSpawnOptions, stride: number, read: Entry, check: Check][] = [
    ['positions', 3, asVector, checkPosition],
    ['rotations', 4, asQuaternion, checkRotation],
    ['scales', 3, asVector, checkScale],
    ['linearVelocities', 3, asVector, checkVector],
    ['angularVelocities', 3, asVector, checkVector],
    ['colors', 4, asColor, checkColor],
    ['userValues', 1, (array, at) => array[at], checkAnything]
];

/** Checks the lengths and every number, so that a batch is spawned whole or not at all. Returns its size. */
export function checkBatch(options: BatchSpawnOptions): number {
    checkArray('options.positions', options.positions);
    const count = Math.floor(options.positions.length / 3);
    for (const [key, stride, read, check] of COLUMNS) {
        const array = options[key] as ArrayLike<number> | undefined, length = count * stride;
        if (!array) continue;
        if (stride > 1 && typeof array[0] === 'object') {
            reject(`options.${key}[0]`, array[0], `the first of ${stride} numbers, since the array is flat`);
        }
        if (array.length !== length) {
            reject(`The length of options.${key}`, array.length, `${length}, which is ${stride} for each instance`);
        }
        let i = 0;
        try {
            for (; i < count; i++) check('', read(array, i * stride));
        } catch (error) {
            (error as Error).message = `Entry ${i} of options.${key}${(error as Error).message}`;
            throw error;
        }
    }
    return count;
}
