import type { Check } from './validate';
import { checkAnything, recordOf } from './validate';
import type { Vector } from './vector';

/** A check for each key of a record. A key whose value is itself a record has a nested schema. */
export interface Schema {
    readonly [key: string]: Check | Schema;
}

/**
 * Copies the valid values of `input` over the defaults in `target`. Each invalid value goes to `onError`, so that one
 * wrong attribute does not cost the others. In a nested record, a key that the schema lacks is an error too.
 */
export function assignValid<T extends object>(
    target: T, input: object, schema: Schema, onError: (error: Error) => void, prefix = ''
): T {
    const to = target as Record<string, unknown>;
    const from = input as Record<string, unknown>;
    for (const [key, rule] of Object.entries(schema)) {
        const value = from[key];
        if (value === undefined) continue;
        try {
            if (typeof rule === 'function') {
                rule(prefix + key, value);
                to[key] = snapshot(value);
            } else {
                if (typeof value === 'object' && value) {
                    assignValid(to[key] as object, value, rule, onError, `${prefix}${key}.`);
                }
                checkKeys(prefix + key, value, rule);
            }
        } catch (error) {
            onError(error as Error);
        }
    }
    return target;
}

/** Throws unless `value` is a record all of whose keys are in the schema. Its values are not checked. */
export function checkKeys(name: string, value: unknown, schema: Schema): void {
    const checks = Object.fromEntries(Object.keys(schema).map(key => [key, checkAnything]));
    recordOf(checks)(name, value);
}

/** A copy without the undefined fields, which would hide the defaults that the copy is spread over. */
export function definedFields<T extends object>(record?: T): Partial<T> {
    const entries = Object.entries(record ?? {}).filter(([, value]) => value !== undefined);
    return Object.fromEntries(entries) as Partial<T>;
}

/** Copies a vector or a list, so that a setting does not change when the game reuses the object that it gave. */
function snapshot(value: unknown): unknown {
    if (Array.isArray(value)) return [...value];
    if (typeof value !== 'object' || value === null || !('x' in value)) return value;
    const { x, y, z } = value as Vector;
    return { x, y, z };
}
