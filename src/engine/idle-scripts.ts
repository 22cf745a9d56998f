import type { ScriptComponent } from 'playcanvas';

/** The script system's list of the components that it visits. */
interface Roster {
    _addComponentToEnabled?(component: ScriptComponent): void;
    _removeComponentFromEnabled?(component: ScriptComponent): void;
}

const resting = new WeakSet<ScriptComponent>();

/**
 * The engine visits every script component twice a frame, even one with nothing to update, which adds a
 * tenth to what a static prop costs. This takes such a component off that list until it gets another script.
 * Its scripts must have been initialized.
 */
export function spareFromUpdates(component: ScriptComponent): void {
    const roster = component.system as Roster;
    const isIdle = component.scripts.every(script => !('update' in script) && !('postUpdate' in script));
    if (!isIdle || resting.has(component) || !roster._addComponentToEnabled || !component.enabled) return;
    resting.add(component);
    roster._removeComponentFromEnabled!(component);
    const wake = (enlist: boolean): void => {
        resting.delete(component);
        for (const listener of listeners) listener.off();
        if (enlist) roster._addComponentToEnabled!(component);
    };
    // The engine itself puts back a component that is enabled again.
    const listeners = ['create', 'swap', 'disable'].map(name => component.on(name, () => wake(name !== 'disable')));
}
