/**
 * Seeded scenes of boxes over a floor at y = 0, and the counts that judge how they end.
 *
 * @typedef {object} Scene
 * @property {number} size - A box's edge, in metres.
 * @property {number} count
 * @property {Float32Array} positions - x, y, z for each box.
 * @property {Float32Array} rotations - A quaternion's x, y, z, w for each box.
 * @property {Float32Array} [velocities] - In metres a second.
 * @property {Float32Array} [angularVelocities] - In radians a second.
 */

/** The actor's `autoStop` group in the scenes that use it. */
export const AUTO_STOP = Object.freeze({
    enabled: true,
    condition: 'velocity',
    action: 'store',
    linearSpeed: 0.15,
    angularSpeedDegrees: 29,
    minStoppedTime: 0.25
});

/** A function that gives numbers in [0, 1), the same ones for the same seed. */
export function seededRandom(seed) {
    let counter = seed >>> 0;
    return () => {
        // A hashed counter, so that neighbouring seeds give unrelated numbers from the first call.
        counter = (counter + 0x9e3779b9) >>> 0;
        let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
        bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
        return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
    };
}

/** Layers of 16 × 16 boxes, 0.9 m apart each way, from y = 1. */
export function pile(count = 2000) {
    const random = seededRandom(1);
    const place = i => latticePoint(i % 256, 16, 0.9, 1 + 0.9 * Math.floor(i / 256));
    return boxes(0.5, count, place, () => randomRotation(random));
}

/** A square lattice of 1.5 m, each box from 1 to 7 m up. */
export function field(count = 10000) {
    const random = seededRandom(2);
    const side = Math.ceil(Math.sqrt(count));
    return boxes(0.5, count, i => latticePoint(i, side, 1.5, 1 + 6 * random()), () => randomRotation(random));
}

/** A square lattice of 1.5 m, each box lying flat on the floor. */
export function rest(count = 100000) {
    const random = seededRandom(3);
    const side = Math.ceil(Math.sqrt(count));
    return boxes(0.5, count, i => latticePoint(i, side, 1.5, 0.25), () => randomYaw(random));
}

/** Small boxes thrown every way from one point 1 m up, at 5 to 25 m/s, spinning at up to 10 rad/s. */
export function burst(count = 20000) {
    const random = seededRandom(4);
    return {
        ...boxes(0.2, count, () => [0, 1, 0], () => randomRotation(random)),
        velocities: pack(count, 3, () => randomVector(random, 5 + 20 * random())),
        angularVelocities: pack(count, 3, () => randomVector(random, 10 * random()))
    };
}

/** How many boxes have another's centre closer than `distance`. Below the edge length, they overlap. */
export function countCloseBoxes(positions, distance) {
    const hasNeighbour = neighbourTest(positions, distance);
    return countBoxes(positions, i => hasNeighbour(i, j => j !== i));
}

/** How many boxes have their centre under the floor, or at no finite place. */
export function countUnderFloor(positions) {
    const isFiniteAt = i => Number.isFinite(positions[3 * i] + positions[3 * i + 1] + positions[3 * i + 2]);
    return countBoxes(positions, i => positions[3 * i + 1] < 0 || !isFiniteAt(i));
}

/** How many boxes are out of reach of the floor and of every lower box, however they are turned. */
export function countFloating(positions, size) {
    const reach = size * Math.sqrt(3) * 1.05;
    const hasNeighbour = neighbourTest(positions, reach);
    const height = i => positions[3 * i + 1];
    return countBoxes(positions, i => height(i) > reach / 2 && !hasNeighbour(i, j => height(j) < height(i)));
}

/** How many boxes are farther than `distance` from where they were. */
export function countMoved(before, after, distance) {
    return countBoxes(before, i => distanceBetween(before, i, after, i) > distance);
}

function boxes(size, count, place, turn) {
    return { size, count, positions: pack(count, 3, place), rotations: pack(count, 4, turn) };
}

function pack(count, width, valuesOf) {
    const array = new Float32Array(count * width);
    for (let i = 0; i < count; i++) {
        array.set(valuesOf(i), i * width);
    }
    return array;
}

/** The lattice is centred on the origin. */
function latticePoint(index, side, spacing, y) {
    const middle = (side - 1) / 2;
    return [(index % side - middle) * spacing, y, (Math.floor(index / side) - middle) * spacing];
}

function randomOnCircle(random, radius) {
    const angle = 2 * Math.PI * random();
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** Uniform over the sphere, because bands of equal height have equal area. */
function randomVector(random, length) {
    const y = 2 * random() - 1;
    const [x, z] = randomOnCircle(random, Math.sqrt(1 - y * y));
    return [x * length, y * length, z * length];
}

/** Uniform over all rotations. */
function randomRotation(random) {
    const share = random();
    return [...randomOnCircle(random, Math.sqrt(share)), ...randomOnCircle(random, Math.sqrt(1 - share))];
}

function randomYaw(random) {
    const [w, y] = randomOnCircle(random, 1);
    return [0, y, 0, w];
}

function countBoxes(positions, matches) {
    let count = 0;
    for (let i = 0; i < positions.length / 3; i++) {
        if (matches(i)) count++;
    }
    return count;
}

function distanceBetween(a, i, b, j) {
    return Math.hypot(a[3 * i] - b[3 * j], a[3 * i + 1] - b[3 * j + 1], a[3 * i + 2] - b[3 * j + 2]);
}

/** Gives a test of whether a box closer than `distance` to box `i`, itself included, passes `accepts`. */
function neighbourTest(positions, distance) {
    // Far-apart columns may share a key, which costs only time.
    const keyOf = i => Math.floor(positions[3 * i] / distance) * 4096 + Math.floor(positions[3 * i + 2] / distance);
    const around = [0, -1, 1, -4097, -4096, -4095, 4095, 4096, 4097];
    const columns = new Map();
    for (let i = 0; i < positions.length / 3; i++) {
        const key = keyOf(i);
        if (!columns.has(key)) columns.set(key, []);
        columns.get(key).push(i);
    }
    return (i, accepts) => {
        const matches = j => accepts(j) && distanceBetween(positions, i, positions, j) < distance;
        return around.some(offset => columns.get(keyOf(i) + offset)?.some(matches));
    };
}
