import type { AppBase } from 'playcanvas';
import type { Schema } from '../../core/schema';
import { assignValid } from '../../core/schema';
import type { Check } from '../../core/validate';
import { integerIn, oneOf, reject } from '../../core/validate';
import { ASSET_TYPES, JSON_PROFILE_SCHEMA, LootEntry, PropConfig, checkLootCount } from './config';
import type { ProfilePresetName } from './profile';
import { DamageMultiplier, PROFILE_PRESETS } from './profile';

type Fields = Record<string, unknown>;
type OnError = (error: Error) => void;

/** What a JSON profile sets, and the preset that it starts from. */
export type JsonProfile = Partial<PropConfig> & { preset?: ProfilePresetName };

/** The format that this code reads. A profile that has no `version` is of version 1. */
const VERSION = 1;
const SCHEMA: Schema = {
    ...JSON_PROFILE_SCHEMA,
    version: integerIn(1, VERSION),
    preset: oneOf(Object.keys(PROFILE_PRESETS))
};
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const HEX_COLOR = /^#?([\da-f]{3}|[\da-f]{6})$/i;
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
 * id. Each mistake goes to `onError`, and only the key that has the mistake is dropped.
 */
export function readJsonProfile(app: AppBase, data: unknown, onError: OnError): JsonProfile {
    const parsed = typeof data === 'string' ? JSON.parse(data.trim()) : data;
    if (!isRecord(parsed)) reject('A profile', parsed, 'a JSON object');
    const allDefaults: Fields = { ...new PropConfig(), version: VERSION, preset: '' };
    const defaults = Object.fromEntries(Object.keys(SCHEMA).map(key => [key, allDefaults[key]]));
    const fields: Fields = {};
    for (const [name, value] of Object.entries(parsed)) {
        try {
            const key = keyOf(name, defaults, '');
            if (key in fields) throw new TypeError(`'${name}' is given twice. The first is used.`);
            if (value !== null) fields[key] = readField(app, key, value, defaults[key], onError);
        } catch (error) {
            onError(error as Error);
        }
    }
    return assignValid({ fallDamage: {} } as JsonProfile, fields, SCHEMA, onError);
}

/** The type of `example`, which is the default value, says what to convert a string to. */
function readField(app: AppBase, key: string, value: unknown, example: unknown, onError: OnError): unknown {
    if (key in ASSET_TYPES) return findAsset(app, key, value, ASSET_TYPES[key as keyof typeof ASSET_TYPES]);
    switch (key) {
        case 'debrisMeshes': return readList(key, value, onError, (each, at) => findAsset(app, at, each, ['render']));
        case 'effectColor': return readColor(value);
        case 'fallDamage': return readRecord(key, isRecord(value) ? value : { enabled: value }, example!, onError);
        case 'multipliers': return readMultipliers(value, onError);
        case 'loot': return readList(key, value, onError, (entry, path) => readLoot(app, path, entry, onError));
        default: return typeof example === 'string' ? readChoice(value) : readPlain(value, example);
    }
}

function isRecord(value: unknown): value is Fields {
    return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function normalizeKey(name: string): string {
    return name.replace(/[\s_-]/g, '').toLowerCase();
}

/** The key of `defaults` that a name means, whatever its letter case and separators. */
function keyOf(name: string, defaults: Fields, prefix: string): string {
    const keys = Object.keys(defaults);
    const key = keys.find(each => normalizeKey(each) === normalizeKey(name));
    if (!key) throw new TypeError(`There is no key '${prefix}${name}'. The keys are ${keys.join(', ')}.`);
    return key;
}

/** Every enum value is in lower case. */
function readChoice(value: unknown): unknown {
    return typeof value === 'string' ? value.trim().toLowerCase() : value;
}

/** Converts a value to the type of `example`. One that cannot be converted is left for the schema to reject. */
function readPlain(value: unknown, example: unknown): unknown {
    const text = typeof value === 'string' ? value.trim() : '';
    if (typeof example === 'number' && NUMBER.test(text)) return Number(text);
    if (typeof example === 'boolean') return BOOLEANS.get(text.toLowerCase()) ?? value;
    return typeof example === 'string' && typeof value === 'number' ? String(value) : value;
}

function readRecord(path: string, record: unknown, defaults: object, onError: OnError): Fields {
    if (!isRecord(record)) reject(path, record, 'an object');
    const fields: Fields = {};
    for (const [name, value] of Object.entries(record)) {
        try {
            const key = keyOf(name, defaults as Fields, `${path}.`);
            if (value !== null) fields[key] = readPlain(value, (defaults as Fields)[key]);
        } catch (error) {
            onError(error as Error);
        }
    }
    return fields;
}

/** A single entry counts as a list of one. A bad entry is left out, and the rest stay. */
function readList(
    key: string, value: unknown, onError: OnError, read: (entry: unknown, path: string) => unknown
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

/** Reads a list of entries as the inspector has them, or a record such as `{ "fire": 2 }`. */
function readMultipliers(value: unknown, onError: OnError): unknown[] {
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

/** An entry may be just an id, and `count` sets both `minCount` and `maxCount`. */
function readLoot(app: AppBase, path: string, entry: unknown, onError: OnError): Fields {
    const record = isRecord(entry) ? entry : { id: entry };
    const { count, template, ...rest } = readRecord(path, record, { ...new LootEntry(), count: 1 }, onError);
    if (count !== undefined) checkLootCount(`${path}.count`, count);
    const { minCount = count, maxCount = count } = rest;
    if ((maxCount as number) < (minCount as number)) reject(`${path}.maxCount`, maxCount, `at least ${minCount}`);
    const asset = template === undefined ? null : findAsset(app, `${path}.template`, template, ['template']);
    return { ...rest, minCount, maxCount, template: asset };
}

/** Reads `"#rrggbb"`, `"#rgb"`, `[r, g, b]` or `{ r, g, b }`. */
function readColor(value: unknown): unknown {
    const list = readHexColor(value) ?? (isRecord(value) ? [value.r, value.g, value.b] : value);
    if (!Array.isArray(list)) return value;
    const [r, g, b] = list.map(part => readPlain(part, 0));
    if ([r, g, b].some(part => (part as number) > 1)) reject('effectColor', `${list}`, 'three numbers from 0 to 1');
    return { r, g, b };
}

/** Red, green and blue, from 0 to 1. Null if the value is not a hexadecimal colour. */
function readHexColor(value: unknown): number[] | null {
    const digits = typeof value === 'string' && HEX_COLOR.exec(value.trim())?.[1];
    if (!digits) return null;
    const pairs = digits.length === 3 ? [...digits].map(digit => digit + digit) : digits.match(/../g)!;
    return pairs.map(pair => parseInt(pair, 16) / 255);
}

/** Finds an asset by name or id. Any other reference, such as an asset that code has given, is returned as it is. */
function findAsset(app: AppBase, key: string, reference: unknown, types: string[]): unknown {
    if (typeof reference !== 'string' && typeof reference !== 'number') return reference;
    const name = String(reference).trim();
    if (name === '') return null;
    const asset = types.map(type => app.assets.find(name, type)).find(Boolean) ?? app.assets.get(Number(name));
    return asset ?? reject(key, reference, `the name or the id of a ${types[0]} asset`);
}
