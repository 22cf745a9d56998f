/** The object that does a script's work. It is no part of the API. */
export function controlOf(script) {
    return script[Symbol.for('playcanvas-instanced-physics control')];
}
