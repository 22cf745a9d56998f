import type { Material } from 'playcanvas';
import { afterCall } from '../core/method-hooks';

interface Followers {
    /** Each copy of the material, with the function that brings that copy up to date. */
    readonly copies: Map<Material, () => void>;
    readonly unhook: (() => void)[];
}

/** By source material. Each is hooked once for all its copies, since hooks can be undone only in reverse order. */
const followed = new WeakMap<Material, Followers>();

/** Calls `refresh` whenever `source` is updated, and forwards its uniforms to `copy`. Returns a function to stop. */
export function followMaterial(source: Material, copy: Material, refresh: () => void): () => void {
    const { copies, unhook } = followed.get(source) ?? hook(source);
    copies.set(copy, refresh);
    return () => {
        if (!copies.delete(copy) || copies.size > 0) return;
        followed.delete(source);
        for (const undo of unhook) undo();
    };
}

/**
 * A material fires no events, but every change ends in a call to `update`, even a texture that loads late. The
 * exception is a uniform, which is set by `setParameter`.
 */
function hook(source: Material): Followers {
    const copies: Followers['copies'] = new Map();
    const unhook = [
        afterCall(source, 'update', () => copies.forEach(refresh => refresh())),
        afterCall(source, 'setParameter', (name, data) => copies.forEach((_, copy) => copy.setParameter(name, data)))
    ];
    const followers = { copies, unhook };
    followed.set(source, followers);
    return followers;
}
