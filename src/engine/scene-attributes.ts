import type { Script } from 'playcanvas';
import { after } from '../core/shadow';

interface Assigning {
    _attributeDataMap?: Map<string, object | undefined>;
    initializeAttributes(script: Script): void;
}

/**
 * The engine assigns a scene's attribute values again when a clone starts, and whenever any other scene is loaded.
 * This tells a script that it has happened. Call it from the script's constructor.
 */
export function whenAssignedFromScene(script: Script, name: string, callback: () => void): void {
    const component = script.entity.script as unknown as Assigning;
    after(component, 'initializeAttributes', (assigned: Script) => {
        if (assigned === script && Object.keys(component._attributeDataMap?.get(name) ?? {}).length > 0) callback();
    });
}
