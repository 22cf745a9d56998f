import type { Entity, Script, ScriptComponent } from 'playcanvas';
import { afterAs } from '../core/shadow';

/** Undefined for an entity that was not cloned. */
export type CloneOf = (entity: Entity) => Entity | undefined;

type Clones = Record<string, Entity | undefined>;

interface Cloned {
    resolveDuplicatedEntityReferenceProperties(original: ScriptComponent, ids: Clones): void;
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
    afterAs(name, component, 'resolveDuplicatedEntityReferenceProperties', (original: ScriptComponent, ids: Clones) => {
        const source = original.get(name);
        if (source) callback(source as Script, entity => ids[entity.guid ?? entity.getGuid()]);
    });
}
