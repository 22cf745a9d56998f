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

/** Returns a function that counts the blocks and bytes in use, by walking malloc's chunks. Call it on a new Ammo. */
export function weighHeap(ammo) {
    const first = ammo._malloc(8), IN_USE = 2;
    return () => {
        const words = ammo.HEAP32;
        let blocks = 0, bytes = 0;
        // The word before a block has its size and its flags.
        for (let at = first / 4 - 1, size; (size = words[at] & ~7) > 0; at += size / 4) {
            if ((words[at] & IN_USE) === 0) continue;
            blocks++;
            bytes += size;
        }
        return { blocks, bytes };
    };
}
