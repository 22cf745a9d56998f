// What a save holds. docs/save-format.md describes it. Players have these bytes, so never change or remove a field: add
// an optional one at the end of its record, and raise the version in file.ts.
import { MAX_COORDINATE, MAX_MAGNITUDE } from '../core/validate';
import type { Column, RowCheck, ValueOf } from './codec';
import { checked, column, flag, list, name, optional, record, row, scalar, text, uint } from './codec';
import { fromJson } from './json';

/** The bits of an instance's status. The lowest two are its `Rest`. */
export const enum Status { Rest = 3, Gravity = 4, Asleep = 8, Moving = 16, Timed = 32, LostSupport = 64, All = 127 }
export const enum Rest { Simulated, Disabled, Frozen, Stored }

/** The most instances, agents of a flock, or props. */
const MAX_COUNT = 1_000_000;
/** The most actors, flocks, groups of debris, or pieces of one breakable. */
const MAX_GROUPS = 2 ** 16;
/** Instances may fall past where a game can put them. */
const MAX_DISTANCE = MAX_COORDINATE * 1000;
const MIN_SCALE = 1e-9;

function between(min: number, max: number, what: string, width = 1): RowCheck {
    return (data, at) => {
        for (let k = at; k < at + width; k++) {
            if (!(data[k] >= min && data[k] <= max)) return `it has ${what} of ${data[k]}`;
        }
        return false;
    };
}

const isPosition = between(-MAX_DISTANCE, MAX_DISTANCE, 'a position', 3);
const isVelocity = (width: number): RowCheck => between(-MAX_MAGNITUDE, MAX_MAGNITUDE, 'a velocity', width);
const isAmount = (what: string): RowCheck => between(0, MAX_MAGNITUDE, what);
const isShare = (what: string): RowCheck => between(-1, 2, what);

const isRotation: RowCheck = (data, at) => {
    const square = data[at] ** 2 + data[at + 1] ** 2 + data[at + 2] ** 2 + data[at + 3] ** 2;
    return !(Math.abs(square - 1) < 0.01) && 'it has a rotation that is no unit quaternion';
};

const isScale: RowCheck = (data, at) => {
    const x = Math.abs(data[at]), y = Math.abs(data[at + 1]), z = Math.abs(data[at + 2]);
    return !(Math.min(x, y, z) >= MIN_SCALE && Math.max(x, y, z) <= MAX_COORDINATE) && 'it has a scale out of range';
};

const hash = scalar(Uint32Array);
const indices = list(uint(MAX_GROUPS), MAX_GROUPS);

/** See ids.ts. */
const ID = { name, place: optional(hash) };

const ROWS = checked(record({
    handles: column(Uint32Array, 1, MAX_COUNT),
    status: column(Uint8Array, 1, MAX_COUNT, between(0, Status.All, 'a status')),
    /** Centres of mass, or pivots if the model had not loaded. */
    hasPivots: flag,
    positions: column(Float32Array, 3, MAX_COUNT, isPosition),
    rotations: column(Float32Array, 4, MAX_COUNT, isRotation),
    scales: column(Float32Array, 3, MAX_COUNT, isScale),
    colors: column(Uint32Array, 1, MAX_COUNT),
    pieces: column(Uint16Array, 1, MAX_COUNT),
    /** For the moving rows only: linear, then angular. */
    velocities: column(Float32Array, 6, MAX_COUNT, isVelocity(6)),
    /** For the timed rows only. */
    secondsLeft: column(Float32Array, 1, MAX_COUNT, between(0, MAX_MAGNITUDE * 2, 'a timer')),
    timerActions: column(Uint8Array, 1, MAX_COUNT, between(0, 4, 'a timer\'s action')),
    /** The rows that have user values, and a JSON array of those. */
    valueRows: list(uint(MAX_COUNT), MAX_COUNT),
    values: text
}), (rows) => {
    const { handles: { count }, status, positions, rotations, scales, colors, pieces, valueRows } = rows;
    const isEven = [status, positions, rotations, scales, colors, pieces].every(each => each.count === count) &&
        rows.velocities.count === countWith(status, Status.Moving) &&
        [rows.secondsLeft, rows.timerActions].every(each => each.count === countWith(status, Status.Timed));
    if (!isEven) return 'its columns differ in length';
    return !(valueRows.every(each => each < count) && isJsonList(rows.values, valueRows.length)) &&
        'its user values are damaged';
});

const HEALTH = record({ points: scalar(Float64Array, isAmount('a health')), isDamaged: flag });
const LOOT = record({ seed: uint(2 ** 31 - 1), drawn: uint() });

const MOTION = record({
    position: row(Float32Array, 3, isPosition),
    rotation: row(Float32Array, 4, isRotation),
    /** Linear, then angular. Absent for what is asleep. */
    velocities: optional(row(Float32Array, 6, isVelocity(6)))
});

const BOXES = list(record({
    center: row(Float32Array, 3, isPosition),
    rotation: row(Float32Array, 4, isRotation),
    half: row(Float32Array, 3, between(0, MAX_DISTANCE, 'a size', 3))
}), MAX_COUNT);

/** The flock that a pool's instances fell from, their phase and fright, and the pool's settings as JSON. */
const FALLEN = record({
    ...ID,
    pose: row(Float32Array, 2, between(0, 1, 'a pose', 2)),
    settings: checked(text, json => fromJson(json) === undefined && 'its settings are damaged')
});

const POOL = checked(record({
    ...ID,
    rows: ROWS,
    damaged: list(record({ row: uint(MAX_COUNT), health: HEALTH }), MAX_COUNT),
    loot: optional(LOOT),
    fallen: optional(FALLEN)
}), ({ rows, damaged }) => damaged.some(each => each.row >= rows.handles.count || each.health.points === 0) &&
    'it has health for an instance that is not there');

const STRUCTURE = record({
    fingerprint: hash,
    isHoled: flag,
    health: scalar(Float64Array, isShare('a share of health')),
    wear: list(record({ piece: uint(MAX_GROUPS), share: scalar(Float64Array, isShare('a wear')) }), MAX_GROUPS),
    footing: optional(record({
        reinforcement: scalar(Float64Array, between(1, Infinity, 'a reinforcement')),
        pinned: indices,
        isProvisional: flag
    })),
    standing: indices,
    islands: list(record({ clusters: indices, motion: MOTION }), MAX_GROUPS),
    loads: optional(list(scalar(Float32Array, isShare('a load')), MAX_GROUPS))
});

const PROP = record({
    ...ID,
    isDestroyed: flag,
    /** It has lost its supports, or is about to be tested for that. */
    isReleased: flag,
    isSuspect: flag,
    /** Absent if it has all of it, or none. */
    health: optional(HEALTH),
    loot: optional(LOOT),
    /** In its parent's space, with velocities in the world's. */
    motion: optional(MOTION),
    structure: optional(STRUCTURE),
    /** What a structure stood on, and has yet to do without. */
    goneSupports: optional(BOXES)
});

const PIECES = record({
    isFracture: flag,
    fingerprint: hash,
    /** Kilograms a cubic metre, the factor from the model's volume to the world's, and the height of the break. */
    density: scalar(Float64Array, between(0, Number.MAX_VALUE, 'a density')),
    volumeFactor: scalar(Float64Array, between(0, Number.MAX_VALUE, 'a volume')),
    height: scalar(Float32Array, between(-MAX_DISTANCE, MAX_DISTANCE, 'a height')),
    rows: ROWS
});

/** Indices into a prop's mesh instances, in the order of its entities. */
const PARTS = record({ fractured: indices, hidden: indices, unbroken: indices });

const DEBRIS = record({
    /** An index into the props, or into the pools if there is a `scale`: that of the instance which broke. */
    owner: optional(uint(MAX_COUNT)),
    /** In its place, if that prop or actor has been removed. */
    formerOwner: optional(record(ID)),
    scale: optional(row(Float32Array, 3, isScale)),
    pieces: PIECES,
    /** Only if the prop broke with other parts than its fracture has, and the parts that so came away whole. */
    parts: optional(PARTS),
    unbroken: optional(PIECES)
});

const VECTOR = optional(row(Float32Array, 3, isVelocity(3)));

/** Damage that waits for a profile, a model or a fracture. */
const DAMAGE = record({
    /** An index into the props, or else the handle of an instance. */
    prop: optional(uint(MAX_COUNT)),
    handle: optional(uint(2 ** 32 - 1)),
    amount: scalar(Float64Array, between(0, Infinity, 'a damage')),
    type: optional(text),
    point: optional(row(Float64Array, 3, isPosition)),
    impulse: VECTOR,
    addedVelocity: VECTOR,
    isAlreadyPushed: flag,
    leavesNoDecal: flag,
    source: optional(checked(text, json => fromJson(json) === undefined && 'its user values are damaged')),
    blast: optional(record({
        origin: row(Float64Array, 3, isPosition),
        radius: scalar(Float64Array, isAmount('a radius')),
        amount: scalar(Float64Array, isAmount('a damage')),
        speed: scalar(Float64Array, isAmount('a speed')),
        fades: flag
    }))
});

const FLOCK = checked(record({
    ...ID,
    /** An agent's id is its slot, plus 2^20 times its generation. */
    slots: column(Uint32Array, 1, MAX_COUNT, between(0, 2 ** 20 - 1, 'an agent\'s slot')),
    generations: column(Uint32Array, 1, MAX_COUNT, between(0, 2 ** 31 - 1, 'an agent\'s generation')),
    positions: column(Float32Array, 3, MAX_COUNT, isPosition),
    velocities: column(Float32Array, 3, MAX_COUNT, isVelocity(3)),
    beats: column(Float32Array, 1, MAX_COUNT, isShare('a wing beat'))
}), ({ slots, generations, positions, velocities, beats }) => {
    const isEven = [generations, positions, velocities, beats].every(each => each.count === slots.count);
    return !(isEven && haveOwnSlots([slots])) && 'its agents are damaged';
});

/** A part that was left out of the save is absent. */
export const LEVEL = checked(record({
    props: optional(list(PROP, MAX_COUNT)),
    pools: optional(list(POOL, MAX_GROUPS)),
    debris: optional(list(DEBRIS, MAX_GROUPS)),
    flocks: optional(list(FLOCK, MAX_GROUPS)),
    heldDamage: optional(list(DAMAGE, MAX_COUNT)),
    /** What instances may have rested on until just before the save. */
    goneSupports: optional(BOXES)
}), ({ props, pools, debris }) => {
    const handles = [...pools ?? [], ...piecesOf(debris)].map(({ rows }) => rows.handles);
    const total = handles.reduce((sum, { count }) => sum + count, 0);
    if (total > MAX_COUNT) return `it has ${total} instances, and the limit is ${MAX_COUNT}`;
    if (!haveOwnSlots(handles) || handles.some(({ data }) => data.some(each => each < 2 ** 20))) {
        return 'its handles are damaged';
    }
    const owners = debris?.flatMap(({ owner, scale }) => (scale ? [] : owner ?? [])) ?? [];
    const isOwned = (debris ?? []).every(({ owner, formerOwner, scale }) =>
        (owner === null ? formerOwner : !formerOwner && (scale ? pools : props)?.[owner]));
    return !(isOwned && new Set(owners).size === owners.length) && 'its debris has no owner';
});

export type SavedLevel = ValueOf<typeof LEVEL>;
export type SavedRows = ValueOf<typeof ROWS>;
export type SavedFallen = ValueOf<typeof FALLEN>;
export type SavedPool = ValueOf<typeof POOL>;
export type SavedProp = ValueOf<typeof PROP>;
export type SavedHealth = ValueOf<typeof HEALTH>;
export type SavedLoot = ValueOf<typeof LOOT>;
export type SavedMotion = ValueOf<typeof MOTION>;
export type SavedStructure = ValueOf<typeof STRUCTURE>;
export type SavedDebris = ValueOf<typeof DEBRIS>;
export type SavedPieces = ValueOf<typeof PIECES>;
export type SavedParts = ValueOf<typeof PARTS>;
export type SavedDamage = ValueOf<typeof DAMAGE>;
export type SavedBoxes = ValueOf<typeof BOXES>;
export type SavedFlock = ValueOf<typeof FLOCK>;

export function piecesOf(debris: readonly SavedDebris[] | null): SavedPieces[] {
    return debris?.flatMap(({ pieces, unbroken }) => (unbroken ? [pieces, unbroken] : pieces)) ?? [];
}

function countWith({ count, stride, data }: Column, bit: Status): number {
    if (stride === 0) return data[0] & bit ? count : 0;
    let found = 0;
    for (let i = 0; i < count; i++) found += data[i] & bit ? 1 : 0;
    return found;
}

/** Whether no two numbers in some columns have the same lowest 20 bits. */
function haveOwnSlots(columns: readonly Column[]): boolean {
    const isTaken = new Uint8Array(2 ** 17);
    return columns.every(({ count, stride, data }) => {
        for (let i = 0; i < count; i++) {
            const slot = data[i * stride] & 0xfffff, bit = 1 << (slot & 7);
            if (isTaken[slot >> 3] & bit) return false;
            isTaken[slot >> 3] |= bit;
        }
        return true;
    });
}

function isJsonList(json: string, length: number): boolean {
    const value = fromJson(json);
    return Array.isArray(value) && value.length === length;
}
