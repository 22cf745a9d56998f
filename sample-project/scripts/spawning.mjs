/** The entity's actor, or what stands in for it while the scene runs on ordinary entities. */
export function spawnerOf({ script }) {
    return script.entityDebris ?? script.instancedPhysicsActor;
}

/** Options for `spawnBatch`. `describe` gives one instance's numbers, under the names of the options. */
export function makeBatch(count, describe) {
    const batch = {};
    for (let i = 0; i < count; i++) {
        for (const [name, numbers] of Object.entries(describe(i))) {
            batch[name] ??= new Float32Array(count * numbers.length);
            batch[name].set(numbers, i * numbers.length);
        }
    }
    return batch;
}
