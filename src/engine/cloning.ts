import type { Entity, Script, ScriptComponent } from 'playcanvas';
import { afterCallByKey } from '../core/method-hooks';

/** Gives an entity's counterpart in a clone, or undefined for an entity that was not cloned. */
export type CloneOf = (entity: Entity) => Entity | undefined;

type ClonesByGuid = Record<string, Entity | undefined>;

interface CloneResolver {
    resolveDuplicatedEntityReferenceProperties(original: ScriptComponent, clones: ClonesByGuid): void;
}

/**
 * Calls `callback` with the original script if `script` turns out to be part of a clone. `entity.clone()` copies only
 * the attribute values that came from a scene, so the callback can copy those that were set from code. Call this from
 * the script's constructor.
 */
export function whenCloned(script: Script, name: string, callback: (original: Script, cloneOf: CloneOf) => void): void {
    // A clone finds its scripts by name, and `script.create(Type)` does not register one.
    const { scripts } = script.app;
    if (!scripts.has(name)) scripts.add(script.constructor as never);
    // Older engines cannot clone a script that has no schema.
    if (!scripts.getSchema(name)) scripts.addSchema(name, { attributes: {} } as never);

    const component = script.entity.script as unknown as CloneResolver;
    const onResolved = (original: ScriptComponent, clones: ClonesByGuid): void => {
        const source = original.get(name);
        if (source) callback(source as Script, entity => clones[entity.guid ?? entity.getGuid()]);
    };
    afterCallByKey(name, component, 'resolveDuplicatedEntityReferenceProperties', onResolved);
}
