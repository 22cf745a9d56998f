import type { Script } from 'playcanvas';
import { Entity, Sound, Vec3 } from 'playcanvas';
import { logError } from '../../core/log';
import type { Schema } from '../../core/schema';
import { assignValid } from '../../core/schema';
import type { CloneOf } from '../cloning';
import { presetsOf } from './presets';

type Values = Record<string, unknown>;

type AttributeGroup = 'grid' | 'autoStop' | 'safety' | 'lifetime' | 'ccd' | 'rubble' | 'events' | 'fallDamage';

/** The `properties` that `script.create` can give a script of type `T`. A group may be given in part. */
export type ScriptProperties<T> = { [K in keyof T]?: K extends AttributeGroup ? Partial<T[K]> : T[K] };

/** A list up to this long is compared entry by entry. */
const SHORT_LIST = 64;

/** Reads a script's attributes, reports the wrong ones, and notices changes, for which the engine fires no event. */
export class AttributeReader {
    /** Every value as `changed` last saw it, flattened in the order of the schema. */
    private readonly seen: unknown[] = [];
    private cursor = 0;
    private differs = false;
    private readonly reported = new Set<string>();
    private readonly keys: KeyTree;

    constructor(public script: Script, readonly scriptName: string, readonly schema: Schema) {
        this.keys = keyTreeOf(schema);
    }

    /** The values that the script's preset has for its attributes, once any change of preset has been taken in. */
    readPreset(): object {
        const presets = presetsOf(this.script)!;
        presets.update();
        return presets.values;
    }

    /** Copies the attributes over `defaults`, and returns that. A wrong one is reported once, and keeps its default. */
    read<T extends object>(defaults: T, consequence = 'Its default is used.'): T {
        this.completeGroups(defaults as Values);
        this.changed();
        return assignValid(defaults, this.script, this.schema, ({ message }) =>
            this.report(`${message} ${consequence}`)
        );
    }

    /** Whether any attribute has changed since the last call, or `read`. Long lists count by identity and length. */
    changed(): boolean {
        this.cursor = 0;
        this.differs = false;
        this.compare(this.script as unknown as Values, this.keys);
        return this.differs;
    }

    /** The engine assigns `properties` unchecked. A game's subclass has fields of its own, so it is let be. */
    reportUnknown(): void {
        const { script, schema } = this;
        if (Object.getPrototypeOf(script.constructor).scriptName) return;
        for (const key of Object.keys(script)) {
            const isKnown = key in schema || key === 'app' || key === 'entity' || key.startsWith('_');
            if (!isKnown) this.report(`it has no attribute '${key}'.`);
        }
    }

    /** Logs an error that names the script and its entity, once for each message. */
    report(message: string): void {
        if (this.reported.has(message)) return;
        this.reported.add(message);
        logError(`${this.scriptName} on '${this.script.entity.path || this.script.entity.name}': ${message}`);
    }

    /** Fills in each group of attributes that code has given in part, since assigning it replaced the default group. */
    private completeGroups(defaults: Values): void {
        const values = this.script as unknown as Values;
        for (const { key, fields } of this.keys) {
            const group = values[key];
            if (!fields || typeof group !== 'object' || !group) continue;
            const isPartial = fields.some(field => !(field.key in group));
            if (isPartial) values[key] = { ...defaults[key] as object, ...group };
        }
    }

    private compare(values: Values | undefined, keys: KeyTree): void {
        for (let i = 0; i < keys.length; i++) {
            const { key, fields } = keys[i];
            const value = values?.[key];
            if (fields) {
                this.compare(value as Values | undefined, fields);
                continue;
            }
            this.compareValue(value);
            // A value that takes more or fewer entries of `seen` than before has changed itself, so the shift is
            // harmless.
            if (Array.isArray(value)) {
                this.compareValue(value.length);
                for (let k = 0; k < value.length && value.length <= SHORT_LIST; k++) this.compareValue(value[k]);
            } else if (typeof value === 'object' && value) {
                const { x, y, z, r, g, b, a } = value as Values;
                this.compareValue(x ?? r);
                this.compareValue(y ?? g);
                this.compareValue(z ?? b);
                this.compareValue(a);
            }
        }
    }

    private compareValue(value: unknown): void {
        if (!Object.is(this.seen[this.cursor], value)) this.differs = true;
        this.seen[this.cursor++] = value;
    }
}

/** A schema's keys as arrays, which can be walked without allocating. `fields` is null but for a group. */
type KeyTree = readonly { readonly key: string; readonly fields: KeyTree | null }[];

function keyTreeOf(schema: Schema): KeyTree {
    return Object.entries(schema).map(([key, rule]) => ({
        key,
        fields: typeof rule === 'function' ? null : keyTreeOf(rule)
    }));
}

/** Copies for a hot swap or a clone. Assets, materials, listed points and entities outside the clone stay shared. */
export function copyAttributes(to: object, from: Script, schema: Schema, cloneOf?: CloneOf): void {
    for (const key of Object.keys(schema)) {
        if (key in from) (to as Values)[key] = copyOf((from as unknown as Values)[key], cloneOf);
    }
    presetsOf(to)?.copy(presetsOf(from)!);
}

function copyOf(value: unknown, cloneOf?: CloneOf): unknown {
    if (Array.isArray(value)) return value.map(each => (each instanceof Vec3 ? each : copyOf(each, cloneOf)));
    if (value instanceof Entity) return cloneOf?.(value) ?? value;
    if (typeof value !== 'object' || value === null || value instanceof Sound) return value;
    const isPlain = Object.getPrototypeOf(value) === Object.prototype;
    const isAssetOrMaterial = !isPlain && typeof (value as Values).id === 'number';
    if (isAssetOrMaterial) return value;
    if ('clone' in value) return (value as { clone(): unknown }).clone();
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyOf(field, cloneOf)]));
}
