type Method = (...args: never[]) => unknown;

/**
 * Puts `replacement` in front of one object's method, leaving its class alone, and returns a
 * function that undoes that.
 */
export function shadow<T extends object, K extends keyof T>(
    object: T, name: K, replace: (original: T[K]) => T[K]
): () => void {
    const before = Object.getOwnPropertyDescriptor(object, name);
    // Looked up on each call if inherited, so that a later change to the class still shows through.
    const original = before?.value as Method | undefined;
    const call = (...args: never[]): unknown =>
        (original ?? (Object.getPrototypeOf(object)[name] as Method)).apply(object, args);
    object[name] = replace(call as T[K]);
    return () => {
        if (before) Object.defineProperty(object, name, before);
        else delete object[name];
    };
}

/** Calls `listener` after each call of one object's method, and returns a function that undoes that. */
export function after<T extends object, K extends keyof T>(object: T, name: K, listener: Method): () => void {
    return shadow(object, name, original => ((...args: never[]) => {
        const result = (original as Method)(...args);
        listener(...args);
        return result;
    }) as T[K]);
}

const keyed = new WeakMap<object, Map<string, Method>>();

/** As `after`, with no undoing: a later listener that has the same key takes this one's place. */
export function afterAs<T extends object>(key: string, object: T, name: keyof T & string, listener: Method): void {
    const listeners = keyed.get(object) ?? new Map<string, Method>(), id = `${name} ${key}`;
    if (!listeners.has(id)) after(object, name, (...args) => listeners.get(id)!(...args));
    keyed.set(object, listeners.set(id, listener));
}
