import type { Script } from 'playcanvas';
import { afterCall } from '../../core/method-hooks';

const LIFECYCLE = ['initialize', 'update', 'swap'] as const;

type Lifecycle = Partial<Record<typeof LIFECYCLE[number], (...args: never[]) => void>>;

/**
 * Lets a game's subclass override the methods that the engine calls, with or without a call of `super`: the plugin's
 * method runs after the override, and so must do no harm by running twice.
 *
 * @param base - The prototype that the plugin's own script classes extend.
 */
export function keepLifecycle(script: Script, base: object): void {
    const methods = script as Lifecycle;
    let own = methods;
    while (Object.getPrototypeOf(own) !== base) own = Object.getPrototypeOf(own);
    for (const name of LIFECYCLE) {
        if (own[name] && methods[name] !== own[name]) afterCall(methods, name, own[name].bind(script));
    }
}
