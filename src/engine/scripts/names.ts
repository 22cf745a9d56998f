import type { Script, ScriptComponent } from 'playcanvas';
import { overrideMethod } from '../../core/method-hooks';

const answering = new WeakSet<ScriptComponent>();

/** The name under which the engine keeps a script. A game's subclass has one of its own. */
export function scriptNameOf(script: Script): string {
    return (script.constructor as unknown as { __name: string }).__name;
}

/** False while a script is being constructed, and once it has been destroyed or swapped. */
export function isAttached(script: Script): boolean {
    return script.entity.script?.get(scriptNameOf(script)) === script;
}

/**
 * Lets a script's component destroy its scripts by the names of their classes too. @playcanvas/react does so, and a
 * class's name is not its script's once it has been minified.
 */
export function answerToClassName(script: Script): void {
    const component = script.entity.script!;
    if (classNameOf(script) === scriptNameOf(script) || answering.has(component)) return;
    answering.add(component);
    overrideMethod(component, 'destroy', destroy => (name) => {
        const named = !component.has(name) && component.scripts.find(each => classNameOf(each) === name);
        return destroy(named ? scriptNameOf(named) : name);
    });
}

function classNameOf({ constructor: { name } }: Script): string {
    return name.charAt(0).toLowerCase() + name.slice(1);
}
