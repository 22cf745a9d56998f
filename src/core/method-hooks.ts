type Method = (...args: never[]) => unknown;

/**
 * Overrides a method on one object, leaving its class alone. `replace` is given the original, bound to the object, and
 * returns the override. Returns a function that undoes the override.
 */
export function overrideMethod<T extends object, K extends keyof T>(
    object: T, name: K, replace: (original: T[K]) => T[K]
): () => void {
    const before = Object.getOwnPropertyDescriptor(object, name);
    const ownMethod = before?.value as Method | undefined;
    const callOriginal = (...args: never[]): unknown => {
        // An inherited method is looked up on each call, so that a later change to the class still takes effect.
        const method = ownMethod ?? Object.getPrototypeOf(object)[name] as Method;
        return method.apply(object, args);
    };
    object[name] = replace(callOriginal as T[K]);
    return () => {
        if (before) Object.defineProperty(object, name, before);
        else delete object[name];
    };
}

/** Calls `listener` after each call of one object's method, and returns a function that undoes that. */
export function afterCall<T extends object, K extends keyof T>(object: T, name: K, listener: Method): () => void {
    return overrideMethod(object, name, original => ((...args: never[]) => {
        const result = (original as Method)(...args);
        listener(...args);
        return result;
    }) as T[K]);
}

const keyedListeners = new WeakMap<object, Map<string, Method>>();

/** As `afterCall`, but never undone. A later listener with the same key replaces the earlier one. */
export function afterCallByKey<T extends object>(
    key: string, object: T, name: keyof T & string, listener: Method
): void {
    const listeners = keyedListeners.get(object) ?? new Map<string, Method>();
    const id = `${name} ${key}`;
    if (!listeners.has(id)) afterCall(object, name, (...args) => listeners.get(id)!(...args));
    listeners.set(id, listener);
    keyedListeners.set(object, listeners);
}
