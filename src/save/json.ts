// The game's own values, as far as a save can hold them.

/** Null unless JSON gives the value back as it was. An entity, a `Vec3` or a cycle would not come back. */
export function toJson(value: unknown): string | null {
    try {
        return JSON.stringify(value, keepPlain) ?? null;
    } catch {
        return null;
    }
}

function keepPlain(this: Record<string, unknown>, key: string, value: unknown): unknown {
    const original = this[key];
    const isPlain = typeof original === 'object'
        ? !original || [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(original))
        : typeof original !== 'function' && (typeof original !== 'number' || Number.isFinite(original));
    if (!isPlain) throw new TypeError(key);
    return value;
}

/** Undefined if the text is no JSON. */
export function fromJson(json: string): unknown {
    try {
        return JSON.parse(json);
    } catch {
        return undefined;
    }
}
