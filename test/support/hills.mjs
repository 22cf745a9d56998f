// Generated ground for herds, which tests and benchmarks share.

/** Hills 8 m high, with slopes of up to 30 degrees. */
export const hillHeight = (x, z) => 4 * Math.sin(x / 7 + 1) * Math.cos(z / 9);

/** The geometry of a square of ground, with two triangles for each square metre. */
export function landGeometry(half, heightAt = hillHeight) {
    const side = half * 2 + 1, positions = [], indices = [];
    for (let i = 0; i < side * side; i++) {
        const x = i % side - half, z = Math.floor(i / side) - half;
        positions.push(x, heightAt(x, z), z);
        if (x < half && z < half) indices.push(i, i + side, i + 1, i + 1, i + side, i + side + 1);
    }
    return { positions, indices };
}
