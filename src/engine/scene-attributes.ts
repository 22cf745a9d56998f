import type { Script } from 'playcanvas';
import { afterAs } from '../core/shadow';

interface Assigning {
    _attributeDataMap?: Map<string, object | undefined>;
    _scriptsData?: Record<string, object | undefined> | null;
    initializeAttributes(script: Script): void;
}

/** Whether a script was made from the data of a scene or a template, as a clone also is, and not by `create`. */
export function isFromScene(script: Script, name: string): boolean {
    return !!(script.entity.script as unknown as Assigning)._scriptsData?.[name];
}

/**
 * The engine assigns a scene's attribute values again when a clone starts, and whenever any other scene is loaded.
 * This tells a script that it has happened. Call it from the script's constructor.
 */
export function whenAssignedFromScene(script: Script, name: string, callback: () => void): void {
    const component = script.entity.script as unknown as Assigning;
    afterAs(name, component, 'initializeAttributes', (assigned: Script) => {
        if (assigned === script && Object.keys(component._attributeDataMap?.get(name) ?? {}).length > 0) callback();
    });
}
