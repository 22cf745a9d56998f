export function resolve(specifier, context, next) {
    return next(specifier === 'playcanvas' ? 'playcanvas-oldest' : specifier, context);
}

/** A game has one Ammo, and the tests load many. This engine's triggers would keep scratch objects of the first. */
export async function load(url, context, next) {
    const loaded = await next(url, context);
    if (!url.endsWith('/collision/trigger.js')) return loaded;
    const source = String(loaded.source).replace('!_ammoVec1', '!(_ammoVec1 instanceof Ammo.btVector3)');
    return { ...loaded, source };
}
