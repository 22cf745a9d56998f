/** Counts the objects that are made with `new` and not yet destroyed. */
export function countLiveObjects(ammo) {
    const census = { live: 0 };
    const made = new WeakSet(), { destroy } = ammo;
    for (const name of Object.keys(ammo).filter(key => /^bt|Callback$/.test(key) && ammo[key].prototype)) {
        ammo[name] = new Proxy(ammo[name], {
            construct(Type, args) {
                const object = new Type(...args);
                made.add(object);
                census.live++;
                return object;
            }
        });
    }
    ammo.destroy = (object) => {
        if (made.delete(object)) census.live--;
        destroy(object);
    };
    return census;
}

/** The address above everything that is in use. */
export function heapTop(ammo) {
    const address = ammo._malloc(4 << 20);
    ammo.destroy(ammo.wrapPointer(address, ammo.VoidPtr));
    return address;
}
