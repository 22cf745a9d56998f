/**
 * Calls `onUse` whenever an attribute is assigned, or one that holds an object is read, since the reader may be about
 * to change the object. A change through a reference that the game has kept goes unnoticed.
 */
export function watchAttributeUse(script: object, keys: readonly string[], onUse: () => void): void {
    for (const key of keys) {
        let value = (script as Record<string, unknown>)[key];
        Object.defineProperty(script, key, {
            get: () => {
                if (typeof value === 'object') onUse();
                return value;
            },
            set: (assigned) => {
                value = assigned;
                onUse();
            }
        });
    }
}
