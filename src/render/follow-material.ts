import { Material, StandardMaterial } from 'playcanvas';
import { afterCall } from '../core/method-hooks';

/** Brings a copy up to date. */
type Refresh = (hasShaderChanged: boolean) => void;

interface Followers {
    readonly copies: Map<Material, Refresh>;
    readonly unhook: (() => void)[];
}

/** By source material. Each is hooked once for all its copies, since hooks can be undone only in reverse order. */
const followed = new WeakMap<Material, Followers>();

/** Calls `refresh` whenever `source` is updated, and forwards its uniforms to `copy`. Returns a function to stop. */
export function followMaterial(source: Material, copy: Material, refresh: Refresh): () => void {
    const { copies, unhook } = followed.get(source) ?? hook(source);
    copies.set(copy, refresh);
    return () => {
        if (!copies.delete(copy) || copies.size > 0) return;
        followed.delete(source);
        for (const undo of unhook) undo();
    };
}

/**
 * As `copy.copy(source)`, but the copy keeps its own shader code. The engine would replace the chunks, and a shader
 * material's description, and then look the shader up again.
 */
export function copyKeepingShader(copy: Material, source: Material): void {
    const chunks = copy.shaderChunks;
    if (copy instanceof StandardMaterial) copy.copy(source as StandardMaterial);
    else Material.prototype.copy.call(copy, source);
    Object.assign(copy, { _shaderChunks: chunks });
}

/**
 * A material fires no events, but every change ends in a call to `update`, even a texture that loads late. The
 * exception is a uniform, which is set by `setParameter`. A change that needs another shader also calls
 * `clearVariants`.
 */
function hook(source: Material): Followers {
    const copies: Followers['copies'] = new Map();
    let hasShaderChanged = false;
    const unhook = [
        afterCall(source, 'clearVariants', () => (hasShaderChanged = true)),
        afterCall(source, 'update', () => {
            for (const refresh of copies.values()) refresh(hasShaderChanged);
            hasShaderChanged = false;
        }),
        afterCall(source, 'setParameter', (name, data) => copies.forEach((_, copy) => copy.setParameter(name, data)))
    ];
    const followers = { copies, unhook };
    followed.set(source, followers);
    return followers;
}
