import type { Check } from './validate';
import { checkAnything, recordOf } from './validate';
import type { Vector } from './vector';

/** Checks by key, with a record of checks for each group. */
export interface Schema {
    readonly [key: string]: Check | Schema;
}

/**
 * Copies the acceptable values of `input` over the defaults in `target`. The others go to
 * `onError`, so that one wrong attribute does not take the rest with it. Keys of a group that the
 * schema lacks are errors too.
 */
export function fill<T extends object>(
    target: T, input: object, schema: Schema, onError: (error: Error) => void, prefix = ''
): T {
    const to = target as Record<string, unknown>, from = input as Record<string, unknown>;
    for (const [key, rule] of Object.entries(schema)) {
        const value = from[key];
        if (value === undefined) continue;
        try {
            if (typeof rule === 'function') {
                rule(prefix + key, value);
                to[key] = snapshot(value);
            } else {
                if (typeof value === 'object' && value) {
                    fill(to[key] as object, value, rule, onError, `${prefix}${key}.`);
                }
                checkKeys(prefix + key, value, rule);
            }
        } catch (error) {
            onError(error as Error);
        }
    }
    return target;
}

export function checkKeys(name: string, value: unknown, schema: Schema): void {
    recordOf(Object.fromEntries(Object.keys(schema).map(key => [key, checkAnything])))(name, value);
}

/** Settings must not change when the game goes on to reuse a vector or a list. */
function snapshot(value: unknown): unknown {
    if (Array.isArray(value)) return [...value];
    if (typeof value !== 'object' || value === null || !('x' in value)) return value;
    const { x, y, z } = value as Vector;
    return { x, y, z };
}
