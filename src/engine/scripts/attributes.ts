import type { Script } from 'playcanvas';
import { Entity, Sound, Vec3 } from 'playcanvas';
import { logError } from '../../core/log';
import type { Schema } from '../../core/schema';
import { fill } from '../../core/schema';
import type { CloneOf } from '../cloning';

type Values = Record<string, unknown>;

type AttributeGroup = 'grid' | 'autoStop' | 'safety' | 'lifetime' | 'ccd' | 'rubble' | 'events' | 'fallDamage';

/** The `properties` that `script.create` can give a script of type `T`. A group may be given in part. */
export type ScriptProperties<T> = { [K in keyof T]?: K extends AttributeGroup ? Partial<T[K]> : T[K] };

/** A list up to this long is compared entry by entry. */
const SHORT_LIST = 64;

/** Reads a script's attributes, reports the wrong ones, and notices live tuning, for which no event fires. */
export class AttributeReader {
    /** Every value as it was last seen, in the order of the schema. */
    private readonly seen: unknown[] = [];
    private cursor = 0;
    private differs = false;
    private readonly reported = new Set<string>();
    private readonly layout: Layout;

    constructor(public script: Script, readonly scriptName: string, readonly schema: Schema) {
        this.layout = layoutOf(schema);
    }

    /** The attributes over `defaults`. A wrong one is reported once, and keeps its default. */
    read<T extends object>(defaults: T, consequence = 'Its default is used.'): T {
        this.completeGroups(defaults as Values);
        this.changed();
        return fill(defaults, this.script, this.schema, ({ message }) =>
            this.report(`${message} ${consequence}`)
        );
    }

    /** Whether any attribute differs from the last time this was asked. Long lists count by identity and length. */
    changed(): boolean {
        this.cursor = 0;
        this.differs = false;
        this.compare(this.script as unknown as Values, this.layout);
        return this.differs;
    }

    report(message: string): void {
        if (this.reported.has(message)) return;
        this.reported.add(message);
        logError(`${this.scriptName} on '${this.script.entity.path || this.script.entity.name}': ${message}`);
    }

    /** A group that code gives in part replaces the whole default one. */
    private completeGroups(defaults: Values): void {
        const values = this.script as unknown as Values;
        for (const { key, fields } of this.layout) {
            const group = values[key];
            if (typeof group !== 'object' || !group || !fields?.some(field => !(field.key in group))) continue;
            values[key] = { ...defaults[key] as object, ...group };
        }
    }

    private compare(values: Values | undefined, layout: Layout): void {
        for (let i = 0; i < layout.length; i++) {
            const { key, fields } = layout[i];
            const value = values?.[key];
            if (fields) {
                this.compare(value as Values | undefined, fields);
                continue;
            }
            this.note(value);
            // Notes shift only after a value that has itself changed.
            if (Array.isArray(value)) {
                this.note(value.length);
                for (let k = 0; k < value.length && value.length <= SHORT_LIST; k++) this.note(value[k]);
            } else if (typeof value === 'object' && value) {
                const { x, y, z, r, g, b, a } = value as Values;
                this.note(x ?? r);
                this.note(y ?? g);
                this.note(z ?? b);
                this.note(a);
            }
        }
    }

    private note(value: unknown): void {
        if (!Object.is(this.seen[this.cursor], value)) this.differs = true;
        this.seen[this.cursor++] = value;
    }
}

type Layout = readonly { readonly key: string; readonly fields: Layout | null }[];

function layoutOf(schema: Schema): Layout {
    return Object.entries(schema).map(([key, rule]) => ({
        key,
        fields: typeof rule === 'function' ? null : layoutOf(rule)
    }));
}

/** For hot swaps and clones. Assets, materials, listed points and entities outside the clone are shared. */
export function copyAttributes(to: object, from: Script, schema: Schema, cloneOf?: CloneOf): void {
    for (const key of Object.keys(schema)) {
        if (key in from) (to as Values)[key] = copyOf((from as unknown as Values)[key], cloneOf);
    }
}

/** After a hot swap other scripts still hold the old one, so it goes on hearing events. */
export function forwardEvents(from: Script, to: Script, names: readonly string[]): void {
    for (const name of names) from.on(name, (...args) => to.fire(name, ...args));
}

function copyOf(value: unknown, cloneOf?: CloneOf): unknown {
    if (Array.isArray(value)) return value.map(each => (each instanceof Vec3 ? each : copyOf(each, cloneOf)));
    if (value instanceof Entity) return cloneOf?.(value) ?? value;
    if (typeof value !== 'object' || value === null || value instanceof Sound) return value;
    const isPlain = Object.getPrototypeOf(value) === Object.prototype;
    if (!isPlain && typeof (value as Values).id === 'number') return value;
    if ('clone' in value) return (value as { clone(): unknown }).clone();
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyOf(field, cloneOf)]));
}
