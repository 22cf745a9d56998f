import type { Script } from 'playcanvas';
import { afterCallByKey } from '../core/method-hooks';

interface ScriptComponentInternals {
    _attributeDataMap?: Map<string, object | undefined>;
    _scriptsData?: Record<string, object | undefined> | null;
    initializeAttributes(script: Script): void;
}

/** Whether a script was made from the data of a scene, a template or a clone, and not by `script.create`. */
export function isFromScene(script: Script, name: string): boolean {
    return !!(script.entity.script as unknown as ScriptComponentInternals)._scriptsData?.[name];
}

/** Gives a script that has yet to start its values from the scene, which the engine would do only as it starts. */
export function assignFromScene(script: Script): void {
    if ((script as unknown as { _initialized?: boolean })._initialized) return;
    (script.entity.script as unknown as ScriptComponentInternals).initializeAttributes(script);
}

/**
 * Calls `callback` whenever the engine assigns a scene's attribute values to a script. The engine does so again when a
 * clone starts, and whenever any other scene is loaded. Call this from the script's constructor.
 */
export function whenAssignedFromScene(script: Script, name: string, callback: (keys: string[]) => void): void {
    const component = script.entity.script as unknown as ScriptComponentInternals;
    afterCallByKey(name, component, 'initializeAttributes', (assigned: Script) => {
        if (assigned !== script) return;
        const keys = Object.keys(component._attributeDataMap?.get(name) ?? {});
        if (keys.length > 0) callback(keys);
    });
}
