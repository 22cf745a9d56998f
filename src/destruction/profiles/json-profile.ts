import type { AppBase } from 'playcanvas';
import type { Schema } from '../../core/schema';
import { fill } from '../../core/schema';
import type { Check } from '../../core/validate';
import { integerIn, oneOf, reject } from '../../core/validate';
import { DamageMultiplier, SUBSTANCES } from './profile';
import type { SubstanceName } from './profile';
import { ASSET_TYPES, LootEntry, PropConfig, SHARED_SCHEMA, checkLootCount } from './config';

type Fields = Record<string, unknown>;

/** What a JSON profile sets, and the preset that it starts from. */
export type TypedProfile = Partial<PropConfig> & { preset?: SubstanceName };

/** The format that this code reads. A profile that has no `version` is of version 1. */
const VERSION = 1;
const SCHEMA: Schema = { ...SHARED_SCHEMA, version: integerIn(1, VERSION), preset: oneOf(Object.keys(SUBSTANCES)) };
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const BOOLEANS = new Map([
    ['true', true],
    ['yes', true],
    ['on', true],
    ['false', false],
    ['no', false],
    ['off', false]
]);

/**
 * Reads a profile as people write it: names in any letter case, numbers in quotes, assets by name or
 * id. Each fault goes to `onError` and costs only its own key.
 */
export function readTypedProfile(app: AppBase, data: unknown, onError: (error: Error) => void): TypedProfile {
    const parsed = typeof data === 'string' ? JSON.parse(data.trim()) : data;
    if (!isRecord(parsed)) reject('A profile', parsed, 'a JSON object');
    const defaults: Fields = { ...new PropConfig(), version: VERSION, preset: '' }, typed: Fields = {};
    const like = Object.fromEntries(Object.keys(SCHEMA).map(key => [key, defaults[key]]));
    for (const [name, value] of Object.entries(parsed)) {
        try {
            const key = keyOf(name, like, '');
            if (key in typed) throw new TypeError(`'${name}' is given twice. The first is used.`);
            if (value !== null) typed[key] = readField(app, key, value, like[key], onError);
        } catch (error) {
            onError(error as Error);
        }
    }
    return fill({ fallDamage: {} } as TypedProfile, typed, SCHEMA, onError);
}

function readField(app: AppBase, key: string, value: unknown, like: unknown, onError: (error: Error) => void): unknown {
    if (key in ASSET_TYPES) return findAsset(app, key, value, ASSET_TYPES[key as keyof typeof ASSET_TYPES]);
    switch (key) {
        case 'debrisMeshes': return readList(key, value, onError, (each, at) => findAsset(app, at, each, ['render']));
        case 'effectColor': return readColor(value);
        case 'fallDamage': return readRecord(key, isRecord(value) ? value : { enabled: value }, like!, onError);
        case 'multipliers': return readMultipliers(value, onError);
        case 'loot': return readList(key, value, onError, (entry, path) => readLoot(app, path, entry, onError));
        default: return typeof like === 'string' ? readChoice(value) : readPlain(value, like);
    }
}

function isRecord(value: unknown): value is Fields {
    return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function simplify(name: string): string {
    return name.replace(/[\s_-]/g, '').toLowerCase();
}

function keyOf(name: string, like: Fields, prefix: string): string {
    const keys = Object.keys(like), key = keys.find(each => simplify(each) === simplify(name));
    if (!key) throw new TypeError(`There is no key '${prefix}${name}'. The keys are ${keys.join(', ')}.`);
    return key;
}

/** Every enum value is in lower case. */
function readChoice(value: unknown): unknown {
    return typeof value === 'string' ? value.trim().toLowerCase() : value;
}

/** A value that cannot be read is left as it is, for its check to name. */
function readPlain(value: unknown, like: unknown): unknown {
    const text = typeof value === 'string' ? value.trim() : '';
    if (typeof like === 'number' && NUMBER.test(text)) return Number(text);
    if (typeof like === 'boolean') return BOOLEANS.get(text.toLowerCase()) ?? value;
    return typeof like === 'string' && typeof value === 'number' ? String(value) : value;
}

function readRecord(path: string, record: unknown, like: object, onError: (error: Error) => void): Fields {
    if (!isRecord(record)) reject(path, record, 'an object');
    const fields: Fields = {};
    for (const [name, value] of Object.entries(record)) {
        try {
            const key = keyOf(name, like as Fields, `${path}.`);
            if (value !== null) fields[key] = readPlain(value, (like as Fields)[key]);
        } catch (error) {
            onError(error as Error);
        }
    }
    return fields;
}

/** One entry will do for a list. A bad entry is left out, and the rest stay. */
function readList(
    key: string, value: unknown, onError: (error: Error) => void, read: (entry: unknown, path: string) => unknown
): unknown[] {
    return [value].flat().flatMap((entry, i) => {
        try {
            const result = read(entry, `${key}[${i}]`);
            (SCHEMA[key] as Check)(key, [result]);
            return [result];
        } catch (error) {
            onError(new Error((error as Error).message.replace(`${key}[0]`, `${key}[${i}]`)));
            return [];
        }
    });
}

/** A list as the inspector has it, or `{ "fire": 2 }`. */
function readMultipliers(value: unknown, onError: (error: Error) => void): unknown[] {
    const list = isRecord(value) ? Object.entries(value).map(([type, multiplier]) => ({ type, multiplier })) : value;
    const types = new Set<string>();
    return readList('multipliers', list, onError, (entry, path) => {
        const fields = readRecord(path, entry, new DamageMultiplier(), onError);
        const type = readChoice(fields.type) as string;
        if (types.has(type)) throw new TypeError(`multipliers has '${fields.type}' twice. The first is used.`);
        types.add(type);
        return fields;
    });
}

/** An entry may be just an id, and `count` sets both of its counts. */
function readLoot(app: AppBase, path: string, entry: unknown, onError: (error: Error) => void): Fields {
    const record = isRecord(entry) ? entry : { id: entry };
    const { count, template, ...rest } = readRecord(path, record, { ...new LootEntry(), count: 1 }, onError);
    if (count !== undefined) checkLootCount(`${path}.count`, count);
    const { minCount = count, maxCount = count } = rest;
    if ((maxCount as number) < (minCount as number)) reject(`${path}.maxCount`, maxCount, `at least ${minCount}`);
    const asset = template === undefined ? null : findAsset(app, `${path}.template`, template, ['template']);
    return { ...rest, minCount, maxCount, template: asset };
}

/** `"#rrggbb"`, `"#rgb"` or `[r, g, b]`. */
function readColor(value: unknown): unknown {
    const digits = typeof value === 'string' ? /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(value.trim())?.[1] : undefined;
    const parts = digits?.match(digits.length === 3 ? /./g : /../g)!.map(hex => parseInt(hex.padEnd(2, hex), 16) / 255);
    const list = parts ?? (isRecord(value) ? [value.r, value.g, value.b] : value);
    if (!Array.isArray(list)) return value;
    const [r, g, b] = list.map(part => readPlain(part, 0));
    if ([r, g, b].some(part => (part as number) > 1)) reject('effectColor', `${list}`, 'three numbers from 0 to 1');
    return { r, g, b };
}

function findAsset(app: AppBase, key: string, reference: unknown, types: string[]): unknown {
    if (typeof reference !== 'string' && typeof reference !== 'number') return reference;
    const name = String(reference).trim();
    if (name === '') return null;
    const asset = types.map(type => app.assets.find(name, type)).find(Boolean) ?? app.assets.get(Number(name));
    return asset ?? reject(key, reference, `the name or the id of a ${types[0]} asset`);
}
