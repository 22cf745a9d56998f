import type { Quaternion } from './quaternion';
import type { Vector } from './vector';

/** Throws unless `value` is acceptable as the argument or option called `name`. */
export type Check = (name: string, value: unknown) => void;

/** Metres from the origin. Further out, a float32 position is coarser than 6 cm. */
export const MAX_COORDINATE = 1e6;
/** Bounds every other magnitude, so that products of inputs stay finite in float32. */
export const MAX_MAGNITUDE = 1e12;
const MIN_SCALE = 1e-6;
/** Characters of a string that a message quotes. */
const MAX_QUOTED = 60;

function describe(value: unknown): string {
    if (typeof value === 'string') return `'${value.slice(0, MAX_QUOTED)}${value.length > MAX_QUOTED ? '…' : ''}'`;
    if (typeof value === 'function') return 'a function';
    if (typeof value !== 'object' || value === null) return String(value);
    if (Array.isArray(value)) return `an array of ${value.length}`;
    if ('x' in value) {
        const { x, y, z, w } = value as Partial<Quaternion>;
        return `(${(w === undefined ? [x, y, z] : [x, y, z, w]).map(describe).join(', ')})`;
    }
    // An asset of the wrong type, such as a whole GLB in place of its clip.
    if ('resources' in value && 'type' in value && 'name' in value) return `the ${value.type} asset '${value.name}'`;
    return `an object (${value.constructor?.name ?? 'plain'})`;
}

export function reject(name: string, value: unknown, allowed: string): never {
    throw new (typeof value === 'number' ? RangeError : TypeError)(
        `${name} must be ${allowed}, but is ${describe(value)}.`
    );
}

function within(value: unknown, min: number, max: number): boolean {
    return typeof value === 'number' && value >= min && value <= max;
}

function rangeText(min: number, max: number): string {
    return max === MAX_MAGNITUDE && min >= 0 ? `from ${min} to 1e12` : `from ${min} to ${max}`;
}

export function numberIn(min: number, max = MAX_MAGNITUDE): Check {
    return (name, value) => {
        if (!within(value, min, max)) reject(name, value, `a number ${rangeText(min, max)}`);
    };
}

export function integerIn(min: number, max = MAX_MAGNITUDE): Check {
    return (name, value) => {
        if (!within(value, min, max) || !Number.isInteger(value)) {
            reject(name, value, `a whole number ${rangeText(min, max)}`);
        }
    };
}

export function oneOf(values: readonly string[]): Check {
    return (name, value) => {
        if (!values.includes(value as string)) reject(name, value, `one of ${values.map(describe).join(', ')}`);
    };
}

function isVector(value: unknown, max: number): value is Vector {
    const v = value as Vector | null | undefined;
    if (!v) return false;
    const { x, y, z } = v;
    return typeof x === 'number' && typeof y === 'number' && typeof z === 'number' &&
        x >= -max && x <= max && y >= -max && y <= max && z >= -max && z <= max;
}

export const checkNonNegative = numberIn(0);
export const checkFraction = numberIn(0, 1);
/** Any 32 bits, signed or not. */
export const checkSeed = integerIn(-(2 ** 31), 2 ** 32 - 1);

export function checkAnything(): void {}

export function checkBoolean(name: string, value: unknown): void {
    if (typeof value !== 'boolean') reject(name, value, 'true or false');
}

export function checkText(name: string, value: unknown): void {
    if (typeof value !== 'string') reject(name, value, 'a string');
}

export function checkPosition(name: string, value: unknown): void {
    if (!isVector(value, MAX_COORDINATE)) reject(name, value, 'a Vec3 with finite components within ±1e6');
}

export function checkVector(name: string, value: unknown): void {
    if (!isVector(value, MAX_MAGNITUDE)) reject(name, value, 'a Vec3 with finite components within ±1e12');
}

export function checkScale(name: string, value: unknown): void {
    if (
        !isVector(value, MAX_COORDINATE) ||
        Math.min(Math.abs(value.x), Math.abs(value.y), Math.abs(value.z)) < MIN_SCALE
    ) {
        reject(name, value, 'a Vec3 whose components are from 1e-6 to 1e6 in size, of either sign');
    }
}

export function checkRotation(name: string, value: unknown): void {
    const q = value as Quaternion;
    if (!isVector(value, 1e6) || !within(q.w, -1e6, 1e6) || q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w < 1e-12) {
        reject(name, value, 'a finite, non-zero Quat');
    }
}

/** A check for each key of an options record. */
export type Checks<T> = { readonly [K in keyof T]-?: Check };

function rejectKey(name: string, record: object, key: string, known: string): never {
    // A key such as `_guid` is no typo: the caller has passed an entity, or another of the engine's objects.
    if (key.startsWith('_')) reject(name, record, `a plain object that takes ${known}`);
    throw new TypeError(`${name} has no option '${key}'. It takes ${known}.`);
}

/** Checks a record whose keys are all optional. Unknown keys are errors: they are nearly always typos. */
export function recordOf<T>(checks: Checks<T>): Check {
    const byKey = new Map<string, Check>(Object.entries(checks));
    return (name, value) => {
        if (typeof value !== 'object' || value === null) reject(name, value, 'an object');
        for (const key in value) {
            const check = byKey.get(key);
            if (!check) rejectKey(name, value, key, [...byKey.keys()].join(', '));
            const field = (value as Record<string, unknown>)[key];
            try {
                if (field !== undefined) check(key, field);
            } catch (error) {
                // The full name is built only on failure, since this check runs for every spawn.
                (error as Error).message = `${name}.${(error as Error).message}`;
                throw error;
            }
        }
    };
}

export function arrayOf(check: Check): Check {
    return (name, value) => {
        if (!Array.isArray(value)) reject(name, value, 'an array');
        for (let i = 0; i < value.length; i++) check(`${name}[${i}]`, value[i]);
    };
}
