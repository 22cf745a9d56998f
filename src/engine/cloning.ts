import type { Entity, Script, ScriptComponent } from 'playcanvas';

/** Undefined for an entity that was not cloned. */
export type CloneOf = (entity: Entity) => Entity | undefined;

interface Cloned {
    resolveDuplicatedEntityReferenceProperties(
        original: ScriptComponent,
        ids: Record<string, Entity | undefined>
    ): void;
}

/**
 * `entity.clone()` copies only the attribute values that came from a scene. If `script` turns out
 * to be part of a clone, this hands over its original, so that values set from code can follow.
 * Call it from the script's constructor.
 */
export function whenCloned(script: Script, name: string, callback: (original: Script, cloneOf: CloneOf) => void): void {
    // A clone finds its scripts by name, and `script.create(Type)` does not register one.
    const { scripts } = script.app;
    if (!scripts.has(name)) scripts.add(script.constructor as never);
    // Older engines cannot clone a script that has no schema.
    if (!scripts.getSchema(name)) scripts.addSchema(name, { attributes: {} } as never);

    const component = script.entity.script as unknown as Cloned;
    const resolve = component.resolveDuplicatedEntityReferenceProperties;
    component.resolveDuplicatedEntityReferenceProperties = (original, ids) => {
        resolve.call(component, original, ids);
        const source = original.get(name);
        if (source) callback(source as Script, entity => ids[entity.guid ?? entity.getGuid()]);
    };
}
