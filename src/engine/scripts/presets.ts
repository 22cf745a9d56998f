type Values = Record<string, unknown>;

/**
 * Changes from one preset to another. Each attribute that still has its value in `before` takes its value in `after`,
 * and the rest, which the game has set, are kept. They stay ordinary attributes, which the game can read and change.
 */
export function switchPreset(attributes: object, before: object, after: object): void {
    const values = attributes as Values;
    for (const [key, value] of Object.entries(after)) {
        if (matches(values[key], (before as Values)[key]) && !matches(values[key], value)) {
            values[key] = copyLike(values[key], value);
        }
    }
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
