import { expect } from 'chai';
import { describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import {
    Bodies, FLOORS, LONERS, SHAPES, UP, countAwake, lattice, randomDirection, randomRotation
} from '../../support/tumbling.mjs';

/**
 * The reference: the gap between two convex shapes along the best of many directions, which is negative for an overlap.
 * The shapes are functions as `Bodies.extentOf` gives them. The search starts evenly, and then closes in on its best.
 */
function separationOf(extentOfA, extentOfB, random) {
    const gapAlong = axis => -extentOfB(axis.clone().mulScalar(-1)) - extentOfA(axis);
    let axis = UP, gap = -Infinity;
    for (let i = 0; i < 1500; i++) {
        const spread = i < 300 ? 100 : 0.5 * 0.994 ** (i - 300);
        const candidate = randomDirection(random).mulScalar(spread).add(axis).normalize(), found = gapAlong(candidate);
        if (found > gap) [axis, gap] = [candidate, found];
    }
    return { axis, gap };
}

const randomScale = (random, size) => v3(...range(3).map(() => size * (0.4 + 0.6 * random())));

describeOnSolver('random bodies', () => {
    const test = useGame({ floor: false });

    /** Calls `visit` for some random pairs of each two shapes, each pair in a place of its own. A is disabled. */
    function forPairs(game, random, visit) {
        const fixed = SHAPES.map(shape => new Bodies(game, shape, { simulate: false, friction: 0 }));
        const free = SHAPES.map(shape => new Bodies(game, shape, {
            gravity: false, friction: 0, events: { impactThreshold: 0, impactInterval: 100, maxImpactsPerFrame: 0 }
        }));
        return lattice(100, 10).map(([x, z], i) => {
            const ofA = fixed[i % 5], ofB = free[Math.floor(i / 5) % 5], place = v3(x, 0, z);
            const a = ofA.spawn(place, randomScale(random, 1), { rotation: randomRotation(random) });
            const b = ofB.spawn(randomDirection(random).mulScalar(2.5).add(place), randomScale(random, 1), {
                rotation: randomRotation(random)
            });
            const separation = () => separationOf(ofA.extentOf(a), ofB.extentOf(b), random);
            const { axis, gap } = separation();
            const moveTo = wanted => game.instances.teleport(b, game.at(b).addScaled(axis, wanted - gap));
            visit({ b, axis, moveTo });
            return { b, axis, separation, start: game.at(b), title: `${ofB.shape} on ${ofA.shape} ${i}` };
        });
    }

    test('meet where, and along the normal that, a search of all directions finds', (game) => {
        const impacts = game.record('instance:impact');
        const pairs = forPairs(game, seededRandom(1), ({ b, axis, moveTo }) => {
            moveTo(0.045);
            game.instances.setLinearVelocity(b, axis.clone().mulScalar(-0.6));
        });
        game.frames(4 + game.latency);
        expect(impacts, 'at a gap of 5 mm').to.have.length(0);
        // On the main thread the pose trails the step by a frame. That of a worker has had its delay already.
        game.frames(2 - game.latency);
        const normals = new Map(impacts.map(([id, { normal }]) => [id, normal]));
        for (const { b, axis, separation, title } of pairs) {
            // Two boxes that are still apart take the best of 15 axes, which need not join their nearest points.
            const areBoxes = title.startsWith('box on box');
            expect(normals.get(b)?.dot(axis), title).to.be.above(areBoxes ? 0.9 : 0.99);
            expect(separation().gap, title).to.be.closeTo(0, 0.003);
        }
    });

    test('part by the shortest way when they overlap', (game) => {
        const pairs = forPairs(game, seededRandom(2), ({ moveTo }) => moveTo(-0.05));
        game.frames(2 + game.latency);
        // The solver takes the way out that is nearest to its first guess, and a few pairs have more than one.
        const strays = pairs.filter(({ b, axis, start }) => game.at(b).sub(start).normalize().dot(axis) < 0.9);
        expect(strays).to.have.length.below(15);
        game.seconds(0.5);
        for (const { b, separation, title } of pairs) {
            expect(separation().gap, title).to.be.above(-0.003);
            expect(game.instances.getLinearVelocity(b).length(), title).to.be.below(1.5);
        }
    });

    for (const [name, addFloor] of Object.entries(FLOORS)) {
        test(`lie in a heap on ${name} with no overlap, and none under it or in the air`, (game) => {
            addFloor(game);
            const random = seededRandom(3);
            const kinds = SHAPES.map(shape => new Bodies(game, shape, { rollingFriction: 0.05 }));
            for (const side of [-1, 1]) {
                game.addBox([side * 1.5, 5, 0], [0.5, 5, 2]);
                game.addBox([0, 5, side * 1.5], [2, 5, 0.5]);
            }
            const all = range(90).map((i) => {
                const bodies = kinds[i % 5], [x, z] = lattice(9, 0.6)[i % 9];
                const position = v3(x, 0.5 + Math.floor(i / 9) * 0.9, z);
                const id = bodies.spawn(position, randomScale(random, 0.5), { rotation: randomRotation(random) });
                return { bodies, id };
            });
            game.seconds(8);
            expect(countAwake(game, all.map(({ id }) => id))).to.equal(0);
            const extents = all.map(({ bodies, id }) => bodies.extentOf(id)), places = all.map(({ id }) => game.at(id));
            const nearest = extents.map(extent => -extent(v3(0, -1, 0)));
            extents.forEach((a, i) => extents.slice(0, i).forEach((b, j) => {
                const between = places[j].clone().sub(places[i]).normalize();
                if (-b(between.clone().mulScalar(-1)) - a(between) > 0.01) return;
                const { gap } = separationOf(a, b, random);
                for (const k of [i, j]) nearest[k] = Math.min(nearest[k], gap);
            }));
            expect(Math.min(...nearest)).to.be.above(-0.012);
            expect(Math.max(...nearest)).to.be.below(0.003);
        });

        for (const restitution of [0, 0.9]) {
            test(`gain no energy on ${name}, at a restitution of ${restitution}`, (game) => {
                addFloor(game, { restitution: 1 });
                const random = seededRandom(4), { instances } = game;
                const kinds = SHAPES.map(shape => new Bodies(game, shape, { restitution, ...LONERS }));
                const ids = lattice(200, 1).map(([x, z], i) => {
                    const scale = randomScale(random, 0.01 * 100 ** random());
                    return kinds[i % 5].spawn(v3(x, 1.5, z), scale, { rotation: randomRotation(random) });
                });
                // Each starts with no spin, so its height and its speed can never be worth more than they were.
                // The position trails the velocity by a step.
                const headOf = (id) => {
                    const velocity = instances.getLinearVelocity(id);
                    return game.at(id).y + Math.min(velocity.y, 0) / 60 + velocity.lengthSq() / 2 / 9.81;
                };
                const heads = range(240).flatMap(() => game.frames() ?? Math.max(...ids.map(headOf)));
                expect(Math.max(...heads)).to.be.below(1.51);
            });
        }
    }

    test('keep their momentum and gain no energy as they crash in mid-air', (game) => {
        const random = seededRandom(5), { instances } = game;
        const kinds = SHAPES.map(shape => new Bodies(game, shape, { gravity: false, restitution: 0.7 }));
        const ids = lattice(25, 1).flatMap(([x, z], i) => range(5).map((y) => {
            const position = v3(x, y - 2, z), scale = randomScale(random, 0.5), rotation = randomRotation(random);
            const linearVelocity = position.clone().mulScalar(-3);
            return kinds[(i + y) % 5].spawn(position, scale, { rotation, linearVelocity });
        }));
        const sum = measure =>
            ids.reduce((total, id) => total + instances.getMass(id) * measure(instances.getLinearVelocity(id)), 0);
        const energy = sum(v => v.lengthSq()), momentum = sum(v => v.x), scale = sum(v => v.length());
        const energies = range(90).map(() => game.frames() ?? sum(v => v.lengthSq()));
        expect(Math.max(...energies)).to.be.at.most(energy * 1.0001);
        expect(energies.at(-1)).to.be.below(energy * 0.6);
        expect(sum(v => v.x)).to.be.closeTo(momentum, scale * 0.002);
    });
});
