import type { Material } from 'playcanvas';
import { after } from '../core/shadow';

interface Following {
    /** Each copy, with what brings it up to date. */
    readonly copies: Map<Material, () => void>;
    readonly unhook: (() => void)[];
}

/** A material is hooked once, however many copies it has: hooks can only be undone in the reverse of their order. */
const followed = new WeakMap<Material, Following>();

/** Keeps a copy in step with a material of the game's, and returns a function that stops that. */
export function followMaterial(source: Material, copy: Material, refresh: () => void): () => void {
    const { copies, unhook } = followed.get(source) ?? hook(source);
    copies.set(copy, refresh);
    return () => {
        if (!copies.delete(copy) || copies.size > 0) return;
        followed.delete(source);
        for (const undo of unhook) undo();
    };
}

/** Materials fire no event, but every change to one ends in update(), a late texture too. Only uniforms need none. */
function hook(source: Material): Following {
    const copies: Following['copies'] = new Map();
    const unhook = [
        after(source, 'update', () => copies.forEach(refresh => refresh())),
        after(source, 'setParameter', (name, data) => copies.forEach((_, copy) => copy.setParameter(name, data)))
    ];
    const following = { copies, unhook };
    followed.set(source, following);
    return following;
}
