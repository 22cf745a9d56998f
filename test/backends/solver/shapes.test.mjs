import { expect } from 'chai';
import * as pc from 'playcanvas';
import { describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { boxMesh, makeMesh, pyramidMesh } from '../../support/meshes.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';
import {
    Bodies, FLOORS, SHAPES, countAwake, countBelow, gridMesh, lattice, peakOver, randomDirection, randomRotation,
    topSpeed
} from '../../support/tumbling.mjs';

const G = 9.81;
const euler = (x, y, z) => new pc.Quat().setFromEulerAngles(x, y, z);
const worst = values => Math.max(...values.map(Math.abs));

describeOnSolver('shapes', () => {
    const test = useGame({ floor: false });

    for (const [name, addFloor] of Object.entries(FLOORS)) {
        for (const shape of SHAPES) {
            test(`a ${shape} at uneven and mirrored scales comes to lie on ${name}`, (game) => {
                addFloor(game);
                const bodies = new Bodies(game, shape, { rollingFriction: 0.02 }), random = seededRandom(1);
                const factor = () => (0.1 + 0.5 * random()) * (random() < 0.5 ? -1 : 1);
                for (const [x, z] of lattice(25, 4)) {
                    bodies.spawn(v3(x, 1.5, z), v3(factor(), factor(), factor()), { rotation: randomRotation(random) });
                }
                game.seconds(8);
                expect(worst(bodies.bottoms())).to.be.below(0.003);
                expect(countAwake(game, bodies.ids)).to.equal(0);
            });
        }
    }

    for (const origin of [0, 10000]) {
        test(`bodies from 5 mm to 50 m rest in one scene, ${origin} m from the origin`, (game) => {
            game.addBox([origin, -5, origin], [900, 5, 900]);
            const random = seededRandom(2), sizes = [0.005, 0.05, 0.5, 5, 50];
            const kinds = SHAPES.map(shape => new Bodies(game, shape, { rollingFriction: 0.3 }));
            kinds.forEach((bodies, i) => sizes.forEach((size) => {
                const position = v3(origin + size * 4, size * 1.1 + 0.3, origin + (i - 2) * (size * 4 + 1));
                bodies.spawn(position, size, { rotation: randomRotation(random) });
            }));
            game.seconds(40);
            for (const bodies of kinds) {
                const errors = bodies.bottoms().map((y, i) => y / Math.min(sizes[i] / 10, 0.03));
                expect(worst(errors), bodies.shape).to.be.below(1);
                expect(countAwake(game, bodies.ids), bodies.shape).to.equal(0);
            }
        });
    }

    test('a heap settles on a mesh 10 km from the origin', (game) => {
        FLOORS['a mesh'](game, { position: [10000, 0, -10000], angles: [0, 30, 0] });
        const rocks = new Bodies(game, 'hull'), random = seededRandom(3);
        for (const [x, z] of lattice(16, 0.12)) {
            range(6).forEach(i =>
                rocks.spawn(v3(10000 + x, 0.1 + i * 0.12, z - 10000), 0.1, { rotation: randomRotation(random) }));
        }
        game.seconds(5);
        expect(Math.min(...rocks.bottoms())).to.be.above(-0.002);
        expect(countAwake(game, rocks.ids)).to.equal(0);
    });

    const capsuleAcross = (r, h) =>
        (h * (r * r / 4 + h * h / 12) + 4 * r / 3 * (0.4 * r * r + h * h / 4 + 3 * h * r / 8)) / (h + 4 * r / 3);
    const capsuleAlong = (r, h) => r * r * (h / 2 + 4 * r / 3 * 0.4) / (h + 4 * r / 3);

    // The moments of a kilogram about X, Y and Z.
    for (const [name, shapeOf, scale, moments] of [
        ['box', () => 'box', [1, -2, 3], [13 / 12, 10 / 12, 5 / 12]],
        ['sphere', () => 'sphere', [2, 2, -2], [0.4, 0.4, 0.4]],
        ['cylinder', () => 'cylinder', [-1, 3, 1], [1 / 16 + 9 / 12, 1 / 8, 1 / 16 + 9 / 12]],
        ['capsule', () => 'capsule', [1, 1.5, 1], [capsuleAcross(0.5, 2), capsuleAlong(0.5, 2), capsuleAcross(0.5, 2)]],
        ['pyramid', pyramidMesh, [-1, 2, 3], [9 / 20 + 12 / 80, 10 / 20, 1 / 20 + 12 / 80]]
    ]) {
        test(`a ${name} has its true inertia`, (game) => {
            const bodies = new Bodies(game, shapeOf(game.app), { gravity: false }), rotation = euler(20, 50, -35);
            const axes = [v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1)].map(axis => rotation.transformVector(axis));
            const ids = axes.map((_, i) => bodies.spawn(v3(i * 10, 0, 0), v3(...scale), { rotation }));
            game.step();
            range(30).forEach(() => {
                ids.forEach((id, i) =>
                    game.instances.applyTorque(id, axes[i].clone().mulScalar(game.instances.getMass(id))));
                game.frames();
            });
            game.step();
            ids.forEach((id, i) => {
                const wanted = axes[i].clone().mulScalar(0.5 / moments[i]);
                expect(game.instances.getAngularVelocity(id).distance(wanted) / wanted.length()).to.be.below(0.01);
            });
        });
    }

    for (const [shape, inertia] of [['sphere', 0.4], ['cylinder', 0.5], ['capsule', capsuleAlong(1, 2)]]) {
        test(`a ${shape} rolls down a slope as fast as its inertia lets it`, (game) => {
            FLOORS['a box'](game, { friction: 1 });
            game.physics.gravity.set(3, -9, 0);
            const id = new Bodies(game, shape).spawn(v3(0, 1, 0), 2, { rotation: euler(90, 0, 0) });
            game.frames(120 + game.latency);
            expect(game.instances.getLinearVelocity(id).x / (2 * 3 / (1 + inertia))).to.be.closeTo(1, 0.012);
        });
    }

    for (const [name, positions, indices] of [
        ['a flat square', [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1], [0, 2, 1, 0, 3, 2]],
        ['a slanted triangle', [0, 0, 0, 1, 1, 0, 0, 1, 1], [0, 1, 2]],
        ['a line', [0, 0, 0, 1, 1, 1, 2, 2, 2], [0, 1, 2]],
        ['a point', [1, 1, 1, 1, 1, 1, 1, 1, 1], [0, 1, 2]],
        ['a sliver', [0, 0, 0, 2, 0, 0, 1, 1e-4, 0, 1, 0, 1e-4], [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]]
    ]) {
        test(`the hull of ${name} lands and rests`, (game) => {
            FLOORS['a mesh'](game);
            const bodies = new Bodies(game, makeMesh(game.app, positions, indices)), random = seededRandom(4);
            for (const [x, z] of lattice(16, 0.5)) {
                bodies.spawn(v3(x, 1 + random(), z), 0.2, { rotation: randomRotation(random) });
            }
            game.seconds(5);
            expect(Math.min(...bodies.bottoms())).to.be.above(-0.003);
            expect(Math.max(...bodies.bottoms())).to.be.below(0.05);
            expect(countAwake(game, bodies.ids)).to.equal(0);
        });
    }

    for (const shape of SHAPES) {
        for (const count of shape === 'box' ? [2, 50, 2000] : [2, 50]) {
            test(slow(`${count} of a ${shape} at one point part without exploding`, count > 50), (game) => {
                FLOORS['a box'](game);
                const bodies = new Bodies(game, shape, { rollingFriction: 0.05 });
                range(count).forEach(() => bodies.spawn(v3(0, 0.5, 0), 0.2));
                expect(peakOver(game, count > 50 ? 1200 : 480, () => topSpeed(game, bodies.ids))).to.be.below(8);
                const places = bodies.ids.map(id => game.at(id));
                const inside = places.filter((a, i) => places.some((b, j) => i !== j && a.distance(b) < 0.12));
                expect([inside.length, countBelow(game, bodies.ids, 0.05)]).to.eql([0, 0]);
                expect(countAwake(game, bodies.ids)).to.equal(0);
            });
        }
    }
});

describeOnSolver('surfaces and forces', () => {
    const test = useGame();

    test('friction is the product of both surfaces\', at any size', (game) => {
        for (const [friction, size] of [[0.4, 0.01], [1, 0.3], [0.6, 10]]) {
            const id = new Bodies(game, 'box', { friction })
                .spawn(v3(0, size / 2, size * 3), size, { linearVelocity: v3(4, 0, 0) });
            game.seconds(3);
            expect(game.at(id).x / (16 / (friction * G)), `${size} m`).to.be.closeTo(1, 0.04);
        }
    });

    test('rolling friction stops a ball in the distance that its torque gives', (game) => {
        const rolling = { linearVelocity: v3(2, 0, 0), angularVelocity: v3(0, 0, -4) };
        const id = new Bodies(game, 'sphere', { rollingFriction: 0.1 }).spawn(v3(0, 0.5, 0), 1, rolling);
        game.seconds(5);
        expect(game.at(id).x).to.be.closeTo(1.4 * 2 ** 2 / 2 / (0.05 / 0.5 * G), 0.1);
        expect(game.instances.isSleeping(id)).to.equal(true);
    });

    for (const shape of ['sphere', 'box', 'cylinder']) {
        test(`a ${shape} bounces to the height that its restitution gives, and then rests`, (game) => {
            game.floor.rigidbody.restitution = 1;
            const cases = [0, 0.5, 0.8].flatMap(restitution => [0.05, 1].flatMap(size => [2, 2.03, 2.07].map(height =>
                ({ restitution, size, height }))));
            const ids = cases.map(({ restitution, size, height }, i) =>
                new Bodies(game, shape, { restitution }).spawn(v3(i * 5, height + size / 2, 0), size));
            game.seconds(0.7);
            const heights = range(50).map(() => game.frames() ?? ids.map(id => game.at(id).y));
            cases.forEach(({ restitution, size, height }, i) => {
                const reached = Math.max(...heights.map(row => row[i])) - size / 2;
                // A bounce waits for the end of its step, which costs a little height.
                expect(reached / height - restitution ** 2, `${restitution} at ${size} m`).to.be.within(-0.08, 0.01);
            });
            game.seconds(10);
            if (shape !== 'sphere') expect(countAwake(game, ids)).to.equal(0);
            expect(worst(ids.map(id => game.instances.getLinearVelocity(id).y))).to.be.below(0.01);
        });
    }

    test('two balls keep their momentum, and part as their restitutions say', (game) => {
        const balls = new Bodies(game, 'sphere', { gravity: false, restitution: 0.8 });
        const ids = [balls.spawn(v3(0, 5, 0), 1, { linearVelocity: v3(9, 0, 0) }), balls.spawn(v3(3.1, 5, 0), 2)];
        game.seconds(1);
        const [small, large] = ids.map(id => game.instances.getLinearVelocity(id).x);
        expect(small + large * 8).to.be.closeTo(9, 0.01);
        expect(large - small).to.be.closeTo(9 * 0.64, 0.1);
    });

    test('damping takes its share of each velocity in a second', (game) => {
        const id = new Bodies(game, 'box', { gravity: false, linearDamping: 0.3, angularDamping: 0.9 })
            .spawn(v3(0, 5, 0), 1, { linearVelocity: v3(10, 0, 0), angularVelocity: v3(0, 10, 0) });
        game.frames(60 + game.latency);
        expect(game.instances.getLinearVelocity(id).x).to.be.closeTo(7, 0.05);
        expect(game.instances.getAngularVelocity(id).y).to.be.closeTo(1, 0.05);
    });

    test('a heap settles under gravity in any direction', (game) => {
        game.floor.destroy();
        const random = seededRandom(5);
        for (const tilt of [euler(180, 0, 0), euler(0, 0, 90), randomRotation(random)]) {
            const up = tilt.transformVector(v3(0, 1, 0)), floor = FLOORS['a mesh'](game);
            const boxes = new Bodies(game, 'box');
            floor.rigidbody.teleport(v3(), tilt);
            game.physics.gravity.copy(up).mulScalar(-G);
            const places = range(40).map(i => randomDirection(random).mulScalar(0.1).add(v3(0, 0.5 + i * 0.3, 0)));
            places.forEach(place => boxes.spawn(tilt.transformVector(place), 0.2));
            game.seconds(6);
            const depths = boxes.ids.map(id => boxes.extentOf(id)(up.clone().mulScalar(-1)));
            expect(Math.max(...depths)).to.be.closeTo(0, 0.002);
            expect(countAwake(game, boxes.ids)).to.equal(0);
            [floor, boxes.actor.entity].forEach(entity => entity.destroy());
        }
    });

    for (const [name, properties, meshOf] of [
        ['a disabled box', {}, app => boxMesh(app, [-2, -0.02, -2], [2, 0, 2])],
        ['a kinematic box', { kinematic: true }, app => boxMesh(app, [-2, -0.02, -2], [2, 0, 2])],
        ['a triangle mesh', { shape: 'triangleMesh' }, app => gridMesh(app, 4, 1)],
        ['a kinematic triangle mesh', { shape: 'triangleMesh', kinematic: true }, app => gridMesh(app, 4, 1)]
    ]) {
        test(`an instance that is ${name} bears what is dropped or shot at it`, (game) => {
            const shelf = game.addActor({ simulate: false, ...properties }, { meshes: [meshOf(game.app)] })
                .spawn({ position: v3(0, 3, 0), scale: v3(-20, 1, 15) });
            const boxes = new Bodies(game, 'box');
            lattice(16, 1.5).forEach(([x, z], i) =>
                boxes.spawn(v3(x * 1.5, 9, z), 0.05, { linearVelocity: v3(0, -i * 10, 0) }));
            game.seconds(7);
            expect(worst(boxes.bottoms().map(y => y - 3))).to.be.below(0.002);
            expect(game.at(shelf).y).to.be.closeTo(3, 1e-5);
        });
    }
});
