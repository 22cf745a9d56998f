import { expect } from 'chai';
import * as pc from 'playcanvas';
import { addEntity } from '../../support/destructibles.mjs';
import { describeOnEachBackend, describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { boxMesh, makeMesh, renderAsset, terrainHeight, terrainMesh } from '../../support/meshes.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import {
    Bodies, FLOORS, LONERS, SHAPES, addMeshCollider, countAwake, countBelow, gridMesh, lattice, peakOver,
    randomDirection, randomRotation, topSpeed
} from '../../support/tumbling.mjs';

const UPSIDE_DOWN = new pc.Quat(1, 0, 0, 0);

const worst = values => Math.max(...values.map(Math.abs));

function addCompound(game, boxes, options) {
    const root = game.addBody({ collision: { type: 'compound' }, ...options });
    for (const [position, half, linearOffset = v3()] of boxes) {
        const collision = { halfExtents: v3(...half), linearOffset };
        addEntity(game.app, { parent: root, position, type: null, components: { collision } });
    }
    return root;
}

/** Colliders whose tops are level at y = 1 above their origins, or nearly so within 5 cm of the middle. */
const COLLIDERS = {
    'box': (game, options) =>
        game.addBody({ collision: { halfExtents: v3(1, 0.5, 1), linearOffset: v3(0, 0.5, 0) }, ...options }),
    'sphere': (game, options) => game.addBody({ collision: { type: 'sphere', radius: 1 }, ...options }),
    'capsule': (game, options) =>
        game.addBody({ collision: { type: 'capsule', axis: 0, radius: 1, height: 4 }, ...options }),
    'cylinder': (game, options) => game.addBody({ collision: { type: 'cylinder', radius: 1, height: 2 }, ...options }),
    'cone': (game, options) =>
        game.addBody({ collision: { type: 'cone', radius: 1, height: 2, angularOffset: UPSIDE_DOWN }, ...options }),
    'convex mesh': (game, options) =>
        addMeshCollider(game, boxMesh(game.app, [-1, 0, -1], [1, 1, 1]), { convexHull: true, ...options }),
    'concave mesh': (game, options) =>
        addMeshCollider(game, gridMesh(game.app, 4, 0.5, (x, z) => 1 + Math.floor(Math.hypot(x, z))), options),
    'compound': (game, options) =>
        addCompound(game, [[[-1, 0.5, 0], [1, 0.5, 1]], [[0, 0.5, 0], [1, 0.5, 1], v3(1, 0, 0)]], options)
};

/** Floors at y = 0 that have seams every metre or two. */
const SEAMED_FLOORS = {
    'one mesh': FLOORS['a mesh'],
    'box tiles': game => lattice(100, 2).forEach(([x, z]) => game.addBox([x, -0.1, z], [1, 0.1, 1])),
    'mesh tiles': (game) => {
        const renderAssetId = renderAsset(game.app, [boxMesh(game.app, [-1, -0.1, -1], [1, 0, 1])]).id;
        for (const [x, z] of lattice(100, 2)) {
            game.addBody({ position: [x, 0, z], collision: { type: 'mesh', renderAsset: renderAssetId } });
        }
    },
    'a compound': game => addCompound(game, lattice(100, 2).map(([x, z]) => [[x, -0.1, z], [1, 0.1, 1]]))
};

/** Closed rooms, 4 m wide, about the origin. */
const WALLS = [0, 1, 2].flatMap(axis => [-1, 1].map(side =>
    [range(3).map(k => (k === axis ? side * 2.005 : 0)), range(3).map(k => (k === axis ? 0.005 : 2.01))]));
const ROOMS = {
    'boxes 1 cm thick': (game, options) => addCompound(game, WALLS, options),
    'a mesh': (game, options) => addMeshCollider(game, boxMesh(game.app, [-2, -2, -2], [2, 2, 2]), options),
    'a round mesh': (game, options) => {
        const { positions, indices } = new pc.SphereGeometry({ radius: 2, latitudeBands: 12, longitudeBands: 12 });
        return addMeshCollider(game, makeMesh(game.app, positions, indices), options);
    }
};

describeOnSolver('the game\'s colliders', () => {
    const test = useGame({ floor: false });

    for (const [name, add] of Object.entries(COLLIDERS)) {
        test(`a ${name} bears a body, and carries it when it is kinematic or dynamic`, (game) => {
            // Bullet does not move a concave mesh.
            const types = name === 'concave mesh' ? ['static', 'kinematic'] : ['static', 'kinematic', 'dynamic'];
            const bodies = types.map((type, i) => add(game, { position: [0, 0, i * 9], type, friction: 1 }));
            const boxes = new Bodies(game, 'box', { friction: 1 }), [, platform, raft] = bodies;
            if (raft) raft.rigidbody.linearFactor = raft.rigidbody.angularFactor = v3();
            types.forEach((_, i) => boxes.spawn(v3(0, 1.3, i * 9), v3(0.3, 0.1, 0.3)));
            game.seconds(2);
            expect(worst(boxes.bottoms().map(y => y - 1))).to.be.below(0.002);
            expect(countAwake(game, boxes.ids)).to.equal(0);

            const velocity = v3(0.1, 0.2, 0);
            range(120).forEach(() => {
                platform.translate(velocity.x / 60, velocity.y / 60, 0);
                if (raft) raft.rigidbody.linearVelocity = velocity;
                game.frames();
            });
            boxes.ids.forEach((id, i) => {
                expect(game.at(id).sub(bodies[i].getPosition()).distance(v3(0, 1.05, 0)), types[i]).to.be.below(0.02);
            });
        });
    }

    for (const [name, addFloor] of Object.entries(SEAMED_FLOORS)) {
        test(`nothing trips at the seams of ${name}`, (game) => {
            addFloor(game);
            const shapes = [...SHAPES.slice(0, 4), boxMesh(game.app)], random = seededRandom(1);
            for (const shape of shapes) {
                const bodies = new Bodies(game, shape, { friction: 0.05, ...LONERS });
                const rotation = new pc.Quat().setFromEulerAngles(shape === 'capsule' ? 90 : 0, 0, 0);
                const cases = [0.02, 0.1, 0.5, 2].flatMap(size => [0.7, 3, 12].map(speed => ({ size, speed })));
                for (const { size, speed } of cases) {
                    const linearVelocity = v3(speed, 0, speed * random() * 0.3);
                    const position = v3(-6.3 - random() * 0.2, size / 2, random() * 4 - 4);
                    bodies.spawn(position, size, { rotation, linearVelocity });
                }
                const hops = range(60).map(() => game.frames() ?? bodies.bottoms());
                cases.forEach(({ size, speed }, i) => {
                    const which = `a ${shape === bodies.mesh ? 'hull' : shape} of ${size} m at ${speed} m/s`;
                    expect(worst(hops.map(row => row[i])), which).to.be.below(0.0005 + size / 500);
                    // Friction takes 0.25 m/s.
                    expect(game.instances.getLinearVelocity(bodies.ids[i]).x, which).to.be.above(speed - 0.35);
                });
                bodies.actor.entity.destroy();
            }
        });
    }

    test('bodies of every shape come to rest on hills', (game) => {
        addMeshCollider(game, terrainMesh(game.app, 20), { friction: 1 });
        const random = seededRandom(2), kinds = SHAPES.map(shape => new Bodies(game, shape, { rollingFriction: 0.1 }));
        lattice(200, 2).forEach(([x, z], i) => {
            const position = v3(x + random(), 2, z + random());
            kinds[i % 5].spawn(position, 0.02 * 50 ** random(), { rotation: randomRotation(random) });
        });
        game.seconds(12);
        const ids = kinds.flatMap(bodies => bodies.ids);
        expect(ids.map(id => game.at(id)).filter(({ x, y, z }) => !(y > terrainHeight(x, z) - 0.012))).to.eql([]);
        expect(countAwake(game, ids)).to.equal(0);
    });

    for (const speed of [0.001, 0.03, 2]) {
        test(`a collider carries and pushes at ${speed} m/s`, (game) => {
            FLOORS['a box'](game);
            const platform = game.addBox([0, 0.5, 0], [1, 0.5, 1], { type: 'kinematic', friction: 2 });
            const boxes = new Bodies(game, 'box');
            const places = [v3(0, 1.1, 0), v3(0, 1.3, 0), v3(1.1, 0.1, 0), v3(1.3, 0.1, 0)];
            places.forEach(place => boxes.spawn(place, 0.2));
            game.seconds(1.5);
            const drive = frames => range(frames).forEach(i =>
                platform.translate(speed / 60 * (frames > 100 ? 1 : i / frames), 0, 0) ?? game.frames());
            drive(90);
            const before = boxes.ids.map(id => game.at(id).x);
            drive(300);
            boxes.ids.forEach((id, i) =>
                expect((game.at(id).x - before[i]) / (speed * 5), `box ${i}`).to.be.closeTo(1, 0.03));
        });
    }

    const turntables = [['cylinder', 1], ['cylinder', 60], ['concave mesh', 60], ['compound', 60]];
    for (const [name, degreesPerSecond] of turntables) {
        test(`a ${name} that turns by ${degreesPerSecond} degrees a second is a turntable`, (game) => {
            const table = COLLIDERS[name](game, { type: 'kinematic', friction: 1 });
            const id = new Bodies(game, 'box').spawn(v3(0.4, 1.05, 0), 0.1);
            game.seconds(1);
            const [before, after] = [30, 360].map((frames) => {
                range(frames).forEach(() => table.rotate(0, degreesPerSecond / 60, 0) ?? game.frames());
                return table.getRotation().clone().invert().transformVector(game.at(id));
            });
            expect(after.distance(before)).to.be.below(0.003);
        });
    }

    /** Fills a room with bodies of 5 mm to 50 cm, and returns a count of those that have left it. */
    function fill(game, room, speedOf) {
        const random = seededRandom(3), kinds = SHAPES.map(shape => new Bodies(game, shape, { restitution: 0.5 }));
        const ids = range(200).map((i) => {
            const size = 0.005 * 100 ** random(), scale = v3(size, size * (i % 3 ? 1 : 0.2), size);
            return kinds[i % 5].spawn(randomDirection(random).mulScalar(1.3 * Math.cbrt(random())), scale, {
                rotation: randomRotation(random),
                linearVelocity: randomDirection(random).mulScalar(speedOf(random)),
                angularVelocity: randomDirection(random).mulScalar(40 * random())
            });
        });
        return slack => ids.filter((id) => {
            const local = room.getWorldTransform().clone().invert().transformPoint(game.at(id));
            return !(worst(local.toArray()) < 2 + slack);
        }).length;
    }

    for (const [name, addRoom] of Object.entries(ROOMS)) {
        test(`nothing leaves a room of ${name} at up to 1,000 m/s`, (game) => {
            const room = addRoom(game, { angles: [10, 20, 30], restitution: 1 });
            const countOutside = fill(game, room, random => 1000 ** random());
            expect(peakOver(game, 180, () => countOutside(0.005))).to.equal(0);
        });

        test(`nothing leaves a room of ${name} that is shaken and turned`, (game) => {
            const room = addRoom(game, { type: 'kinematic' }), countOutside = fill(game, room, () => 0);
            range(240).forEach((frame) => {
                room.setPosition(1 - Math.cos(frame / 6), Math.sin(frame / 11) ** 2, 0);
                room.rotate(1, 0.5, 2);
                game.frames();
            });
            game.step();
            expect(countOutside(0.1)).to.equal(0);
        });
    }

    for (const [name, addFloor] of Object.entries(FLOORS)) {
        test(`a press does not push bodies through ${name}, or shoot them out`, (game) => {
            addFloor(game);
            const press = game.addBox([0, 1.5, 0], [2, 1, 2], { type: 'kinematic' }), random = seededRandom(5);
            const kinds = SHAPES.map(shape => new Bodies(game, shape));
            const ids = lattice(50, 0.45).map(([x, z], i) => kinds[i % 5].spawn(v3(x, 0.25, z), 0.02 * 10 ** random()));
            const speeds = range(240).map((frame) => {
                press.setPosition(0, 1 + Math.min(Math.max(Math.abs(frame - 90) - 30, 0) / 120, 0.5), 0);
                return game.frames() ?? topSpeed(game, ids);
            });
            expect(countBelow(game, ids, 0)).to.equal(0);
            expect(Math.min(...kinds.flatMap(bodies => bodies.bottoms()))).to.be.above(-0.003);
            expect(Math.max(...speeds)).to.be.below(10);
        });
    }
});

describeOnEachBackend('a fast collider', () => {
    const test = useGame({ floor: false });

    test('a thin paddle that sweeps at 30 m/s leaves nothing behind it', (game) => {
        game.physics.gravity.set(0, 0, 0);
        const paddle = game.addBox([-2, 0, 0], [0.005, 5, 5], { type: 'kinematic' }), random = seededRandom(4);
        const kinds = SHAPES.map(shape => new Bodies(game, shape));
        const ids = lattice(100, 0.5).map(([y, z], i) =>
            kinds[i % 5].spawn(v3(random() * 3, y, z), 0.005 * 40 ** random()));
        game.seconds(1);
        range(20).forEach(() => paddle.translate(0.5, 0, 0) ?? game.frames());
        game.step();
        expect(ids.filter(id => !(game.at(id).x > 8))).to.have.length(0);
        expect(topSpeed(game, ids)).to.be.below(36);
    });
});
