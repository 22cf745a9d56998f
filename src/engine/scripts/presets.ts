import type { Script } from 'playcanvas';
import { whenAssignedFromScene } from '../scene-attributes';

type Values = Record<string, unknown>;
/** An entry of a preset's list, such as a damage multiplier. */
type Entry = { type?: string };

/** What a script's presets are. */
export interface PresetSource {
    /** The attributes that choose the preset. */
    readonly choosers: readonly string[];
    /** Every attribute that a preset may decide, with its default. */
    readonly defaults: object;
    /** For attributes whose default is itself a choice: the value that leaves each to the preset. */
    readonly blanks?: Values;
    /** The chosen preset's values, or undefined to keep the last. The choosers have not been checked. */
    choose(script: Script): object | undefined;
}

const PRESETS = Symbol.for('playcanvas-instanced-physics presets');

export function presetsOf(script: object): Presets | undefined {
    return (script as { [PRESETS]?: Presets })[PRESETS];
}

/**
 * Writes a preset's values into the attributes that the game has not set, as soon as it is chosen. They stay ordinary
 * attributes, and one that the game assigns is the game's from then on, whatever its value.
 */
export class Presets {
    /** The preset's values, over the defaults. */
    values: Values;
    private setByGame = new Set<string>();
    private readonly attributes: Values;

    /** Call from the script's constructor, once it has its attributes. */
    constructor(private readonly script: Script, scriptName: string, private readonly source: PresetSource) {
        this.values = source.defaults as Values;
        this.attributes = Object.defineProperty(script, PRESETS, { value: this }) as unknown as Values;
        this.watch();
        for (const key of Object.keys(source.blanks ?? {})) this.fill(key, this.values[key]);
        whenAssignedFromScene(script, scriptName, keys => this.releaseDefaults(keys));
    }

    /** For a clone or a hot swap, whose attributes have been copied. */
    copy({ values, setByGame }: Presets): void {
        this.values = values;
        this.setByGame = new Set(setByGame);
    }

    /** Takes in a change of the preset. A JSON profile can change with no assignment. */
    update(): void {
        const { attributes, source, setByGame, values: before } = this;
        this.watch(true);
        this.values = { ...source.defaults, ...source.choose(this.script) ?? before };
        for (const key of Object.keys(source.defaults)) {
            const value = attributes[key], old = before[key], next = this.values[key];
            if (setByGame.has(key) || matches(old, next)) continue;
            if (Array.isArray(value)) this.fill(key, switchEntries(value, old as Entry[], next as Entry[]));
            // A vector or a colour can be changed in place.
            else if (matches(value, old)) this.fill(key, next);
            else setByGame.add(key);
        }
    }

    /** A scene stores every attribute, so there a default or a blank is the only sign of one left alone. */
    private releaseDefaults(keys: readonly string[]): void {
        this.update();
        for (const [key, value] of Object.entries({ ...this.source.defaults, ...this.source.blanks })) {
            if (keys.includes(key) && matches(this.attributes[key], value)) this.fill(key, this.values[key]);
        }
    }

    private fill(key: string, value: unknown): void {
        this.attributes[key] = copyLike(this.attributes[key], value);
        this.setByGame.delete(key);
    }

    /** @param isAgain - What is found unwatched now has been declared by the game's subclass, and so is the game's. */
    private watch(isAgain = false): void {
        const { attributes, source: { choosers, defaults, blanks = {} } } = this;
        for (const key of [...choosers, ...Object.keys(defaults)]) {
            if (Object.getOwnPropertyDescriptor(attributes, key)?.set) continue;
            if (isAgain) this.setByGame.add(key);
            let value = attributes[key];
            Object.defineProperty(attributes, key, {
                get: () => value,
                set: (assigned) => {
                    value = assigned;
                    if (choosers.includes(key)) this.update();
                    else if (key in blanks && assigned === blanks[key]) this.fill(key, this.values[key]);
                    else this.setByGame.add(key);
                }
            });
        }
    }
}

/** The entries that the game has added or changed, and the new preset's for the other types. */
function switchEntries(list: Entry[], before: Entry[], after: Entry[]): Entry[] {
    const own = list.filter(entry => !before.some(old => matches(entry, old)));
    return [...own, ...after.filter(({ type }) => !own.some(entry => entry?.type === type))];
}

/** A preset has plain objects in place of the engine's vectors and colours. */
function matches(value: unknown, preset: unknown): boolean {
    if (typeof preset !== 'object' || !value) return value === preset;
    if (Array.isArray(preset) && (value as unknown[]).length !== preset.length) return false;
    return Object.entries(preset!).every(([key, field]) => matches((value as Values)[key], field));
}

/** A copy of a preset's value, of the same class as the `old` value. */
function copyLike(old: unknown, value: unknown): unknown {
    if (Array.isArray(value)) return value.map(entry => ({ ...entry }));
    return typeof value === 'object' ? Object.assign(Object.create(Object.getPrototypeOf(old)), old, value) : value;
}
