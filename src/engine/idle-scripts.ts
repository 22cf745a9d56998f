import type { ScriptComponent } from 'playcanvas';

/** The methods that edit the script system's update list: the components that it visits in each frame. */
interface ScriptSystemInternals {
    _addComponentToEnabled?(component: ScriptComponent): void;
    _removeComponentFromEnabled?(component: ScriptComponent): void;
}

const skipped = new WeakSet<ScriptComponent>();

/**
 * Takes a script component that has nothing to update off the engine's update list, until it gets another script. The
 * engine visits every listed component twice a frame, which adds a tenth to the cost of a static prop. The component's
 * scripts must have been initialized.
 */
export function skipIdleUpdates(component: ScriptComponent): void {
    const system = component.system as ScriptSystemInternals;
    const isIdle = component.scripts.every(script => !('update' in script) && !('postUpdate' in script));
    if (!isIdle || skipped.has(component) || !system._addComponentToEnabled || !component.enabled) return;
    skipped.add(component);
    system._removeComponentFromEnabled!(component);
    const stopSkipping = (putBack: boolean): void => {
        skipped.delete(component);
        for (const listener of listeners) listener.off();
        if (putBack) system._addComponentToEnabled!(component);
    };
    const listeners = [
        component.on('create', () => stopSkipping(true)),
        component.on('swap', () => stopSkipping(true)),
        // The engine itself puts back a component that is enabled again.
        component.on('disable', () => stopSkipping(false))
    ];
}
