// How a save's props, actors and flocks are told from each other, and found again in a level.
import type { Vector } from '../core/vector';
import { toArray } from '../core/vector';
import { hashIntegers } from './bytes';

export interface SaveId {
    /** The script's `saveId`, or else the path that its entity started with. */
    readonly name: string;
    /** A hash of where it started. Null with a `saveId`. */
    readonly place: number | null;
}

/** Something in the running level. */
export interface Identified<T> extends SaveId {
    readonly item: T;
}

const CENTIMETRES = 100;

export function hashPlace(position: Vector): number {
    return hashIntegers(toArray(position).map(value => Math.round(value * CENTIMETRES)));
}

export function identify<T>(item: T, script: object | null, path: string, place: number): Identified<T> {
    const { saveId } = (script ?? {}) as { saveId?: unknown };
    return saveId && typeof saveId === 'string' ? { item, name: saveId, place: null } : { item, name: path, place };
}

/** In the order of a save. Those with equal ids keep the order in which they were made. */
export function sortById<T extends SaveId>(items: T[]): T[] {
    return items.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name) || (a.place ?? -1) - (b.place ?? -1));
}

/**
 * Finds each saved record's item, or null. Equal ids are paired in order. Of the rest, a record and an item are paired
 * if no other has their name, as happens when a new build has moved one.
 */
export function matchById<T>(saved: readonly SaveId[], present: readonly Identified<T>[]): (T | null)[] {
    const byId = groupBy([...present].reverse(), keyOf);
    const matches = saved.map(record => byId.get(keyOf(record))?.pop()?.item ?? null);

    const spareItems = groupBy([...byId.values()].flat(), ({ name }) => name);
    const spareRecords = groupBy(saved.filter((_, i) => !matches[i]), ({ name }) => name);
    return matches.map((match, i) => {
        const { name } = saved[i], items = spareItems.get(name);
        return match ?? (items?.length === 1 && spareRecords.get(name)!.length === 1 ? items[0].item : null);
    });
}

export function keyOf({ name, place }: SaveId): string {
    return `${place} ${name}`;
}

function groupBy<T>(items: readonly T[], groupOf: (item: T) => string): Map<string, T[]> {
    const groups = new Map<string, T[]>();
    for (const item of items) {
        const key = groupOf(item);
        if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
    return groups;
}
