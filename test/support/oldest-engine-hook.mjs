export function resolve(specifier, context, next) {
    return next(specifier === 'playcanvas' ? 'playcanvas-oldest' : specifier, context);
}

/** A game has one Ammo, and the tests load many. Unpatched, old triggers keep objects of the first Ammo. */
export async function load(url, context, next) {
    const loaded = await next(url, context);
    if (!url.endsWith('/collision/trigger.js')) return loaded;
    const source = String(loaded.source).replace('!_ammoVec1', '!(_ammoVec1 instanceof Ammo.btVector3)');
    return { ...loaded, source };
}
