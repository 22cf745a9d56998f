import { Color } from 'playcanvas';

const blend = new Color();

/** The colour that lies `t` of the way along a list of them, as r, g, b, a. */
export function colorAlong(colors, t, brightness = 1) {
    const at = Math.min(Math.max(t, 0), 1) * (colors.length - 1), index = Math.floor(at);
    const { r, g, b } = blend.lerp(colors[index], colors[index + 1] ?? colors[index], at - index);
    return [r * brightness, g * brightness, b * brightness, 1];
}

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
