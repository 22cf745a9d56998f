import { expect } from 'chai';
import { Vec3 } from 'playcanvas';
import { triples, useFlockGame } from '../support/flock-game.mjs';
import { centreOf, readAgents, writeAgents } from '../support/flocks.mjs';
import { range, v3 } from '../support/game.mjs';
import { seededRandom } from '../support/scenes.mjs';

const OPEN_SKY = {
    halfExtents: v3(1e6, 1e6, 1e6), boundsMode: 'wrap', perceptionRadius: 1, wanderWeight: 0, minSpeed: 0.5,
    maxSpeed: 3.5, maxAcceleration: 100, maxCandidates: 0
};

/** The change of velocity in a first step, for a force of 1. */
const KICK = 100 / 60 * (1 - Math.exp(-1 / 60 / 0.08));

/** Each layout gives an agent's place from three random numbers between -1 and 1, and its index. */
const LAYOUTS = {
    'a cube': (x, y, z) => [x * 3, y * 3, z * 3],
    'one cell': (x, y, z) => [x, y, z].map(value => 0.5 + value * 0.45),
    'a sparse cloud': (x, y, z) => [x * 9, y * 9, z * 9],
    'a sheet': (x, y, z) => [x * 12, 0, z * 12],
    'a line along X': (x, y, z) => [x * 150, y / 9, z / 9],
    'a line along Z': (x, y, z) => [x / 9, y / 9, z * 150],
    'clusters so far apart that they share entries': (x, y, z, i) =>
        [x + (i % 5) * 977, y - (i % 4) * 513, z + (i % 3) * 1024],
    'the corners of cells': (x, y, z, i) => [i % 8, (i >> 3) % 8, i >> 6].map(k => k / 2 - 2)
};

function startOf(layout, count) {
    const random = seededRandom(count), signed = () => random() * 2 - 1;
    const positions = range(count).flatMap(i => layout(signed(), signed(), signed(), i));
    const velocities = range(count).flatMap(() => v3(signed(), signed(), signed()).normalize().mulScalar(2).toArray());
    return { positions: Float32Array.from(positions), velocities: Float32Array.from(velocities) };
}

/** The rule as src/flock/sim/parameters.ts states it, over every pair. */
function bruteForce({ positions, velocities }, { separationWeight, alignmentWeight, cohesionWeight, fieldOfView }) {
    const [places, motions] = [positions, velocities].map(values => triples(values).map(each => new Vec3(each)));
    const cosine = Math.cos(fieldOfView * Math.PI / 360);
    return places.map((place, i) => {
        const heading = motions[i].clone().normalize(), away = v3(), toward = v3(), flow = v3(), offset = v3();
        let crowd = 0;
        places.forEach((other, j) => {
            const distance = offset.sub2(other, place).length(), weight = 1 - distance ** 2;
            if (weight <= 0 || offset.dot(heading) < (cosine - 1e-9) * distance) return;
            crowd += weight;
            away.addScaled(offset, -(weight ** 2) / (distance ** 2 + 0.02));
            toward.addScaled(offset, weight);
            flow.addScaled(motions[j], weight);
        });
        const force = away.mulScalar(0.17 * separationWeight).addScaled(toward, cohesionWeight / crowd)
            .addScaled(flow.normalize().sub(heading), alignmentWeight);
        return force.divScalar(Math.max(force.length(), 1));
    });
}

/** The force on each agent in one step from a start. */
function forcesOf(game, start, properties) {
    const flock = game.addFlock({ ...OPEN_SKY, count: start.positions.length / 3, ...properties });
    writeAgents(flock, start);
    game.frames();
    const { velocities } = readAgents(flock);
    flock.entity.destroy();
    return triples(velocities.map((value, i) => (value - start.velocities[i]) / KICK)).map(each => new Vec3(each));
}

const errorsOf = (actual, expected) => actual.map((force, i) => force.distance(expected[i]));

describe('the kernel', () => {
    const test = useFlockGame();
    // Great weights leave only the direction, but drown the slight wander that parts agents in one place.
    const strong = { separationWeight: 1000, alignmentWeight: 700, cohesionWeight: 900, fieldOfView: 360 };
    const gentle = { separationWeight: 0.3, alignmentWeight: 0.2, cohesionWeight: 0.8 };

    for (const [name, layout] of Object.entries(LAYOUTS)) {
        test(`with the neighbour cap off, agrees with brute force in ${name}`, (game) => {
            const start = startOf(layout, 701);
            const blinkered = [70, 180, 300].map(fieldOfView => [{ ...gentle, fieldOfView }, 0.018]);
            for (const [settings, tolerance] of [[strong, 0.002], ...blinkered]) {
                const expected = bruteForce(start, settings);
                const errors = errorsOf(forcesOf(game, start, settings), expected);
                expect(Math.max(...expected.map(force => force.length()))).to.be.above(0.2);
                expect(Math.max(...errors), JSON.stringify(settings)).to.be.below(tolerance);
            }
        });
    }

    test('agrees with brute force for counts that fill no group or chunk', (game) => {
        for (const count of [1, 2, 3, 5, 17, 511, 513]) {
            const start = startOf(LAYOUTS['one cell'], count);
            expect(Math.max(...errorsOf(forcesOf(game, start, strong), bruteForce(start, strong))))
                .to.be.below(0.002);
        }
    });

    test('samples a crowd without bias: over many seeds the capped force tends to the exact one', (game) => {
        const start = startOf((x, y, z) => [x * 1.2, y * 1.2, z * 1.2], 1200);
        const settings = { separationWeight: 0.02, alignmentWeight: 0, cohesionWeight: 0, fieldOfView: 360 };
        const exact = bruteForce(start, settings);
        const runs = range(64).map(seed => forcesOf(game, start, { ...settings, maxCandidates: 48, seed }));
        const mean = exact.map((_, i) => runs.reduce((sum, run) => sum.addScaled(run[i], 1 / 64), v3()));
        const typical = forces => errorsOf(forces, exact).reduce((sum, error) => sum + error) / exact.length;
        expect(typical(runs[0])).to.be.above(0.03);
        expect(typical(mean)).to.be.below(typical(runs[0]) / 6);
        expect(centreOf(mean.flatMap((force, i) => force.clone().sub(exact[i]).toArray())).length())
            .to.be.below(0.002);
    });

    test('examines no more of a crowd than the neighbour cap', (game) => {
        // Only 4 of the 5,000 agents fly across the rest. An agent turns if it examines one of those 4.
        const positions = new Float32Array(15000).fill(0.5), velocities = positions.map((_, i) => (i % 3 ? 0 : 2));
        const marked = [7, 1300, 2600, 3900];
        for (const id of marked) velocities.set([0, 2, 0], id * 3);
        const settings = { ...strong, separationWeight: 0, cohesionWeight: 0, alignmentWeight: 1000 };
        const turned = maxCandidates => forcesOf(game, { positions, velocities }, { ...settings, maxCandidates })
            .filter(({ y }) => y > 0.1).length;
        expect(turned(0)).to.equal(5000 - marked.length);
        expect(turned(64)).to.be.within(1, 64 * marked.length * 1.3);
    });
});
