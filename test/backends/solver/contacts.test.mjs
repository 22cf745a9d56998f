import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { NO_LIMITS, addPrepared, drawnVertices, tableMeshes } from '../../support/destructibles.mjs';
import { describeOnEachBackend, describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { boxMesh, makeMesh } from '../../support/meshes.mjs';
import { PROPS_DIR, loadProps, readProp } from '../../support/props.mjs';
import { seededRandom } from '../../support/scenes.mjs';
import { slow } from '../../support/slow.mjs';
import {
    Bodies, FLOORS, addMeshCollider, countAwake, countBelow, lattice, peakOver, randomDirection, randomRotation,
    topSpeed
} from '../../support/tumbling.mjs';

const HAS_TILE = !!PROPS_DIR && existsSync(join(PROPS_DIR, 'level/floor-tile.glb'));

let fixedAmmo;
const FIXED_HEAP = { floor: false, loadAmmo: () => (fixedAmmo ??= loadFixedAmmo()) };

const meshesOf = (app, parts) => parts.map(({ positions, indices }) =>
    makeMesh(app, [...positions], indices ? [...indices] : range(positions.length / 3)));

/** A bottle 0.9 m tall, as a surface of revolution. */
function bottleMesh(app) {
    const profile = [[0, 0], [0.18, 0], [0.18, 0.5], [0.06, 0.68], [0.06, 0.9], [0, 0.9]], sides = 10;
    const positions = profile.flatMap(([radius, y]) => range(sides).flatMap(i =>
        [radius * Math.cos(i / sides * 2 * Math.PI), y, radius * Math.sin(i / sides * 2 * Math.PI)]));
    const indices = range((profile.length - 1) * sides).flatMap((i) => {
        const next = i - i % sides + (i + 1) % sides;
        return [i, i + sides, next, next, i + sides, next + sides];
    });
    return makeMesh(app, positions, indices);
}

/** Lays copies of a mesh collider edge to edge, with their tops at y = 0. */
function layTiles(game, meshes, count) {
    const bounds = meshes[0].aabb.clone();
    meshes.forEach(({ aabb }) => bounds.add(aabb));
    const { center, halfExtents } = bounds;
    for (const [x, z] of lattice(count, halfExtents.x * 2)) {
        addMeshCollider(game, meshes, { position: [x - center.x, -center.y - halfExtents.y, z - center.z] });
    }
}

/** Breaks props in the same frame, and returns all their pieces. */
async function shatter(game, properties, placements) {
    game.sim.configureBudgets(NO_LIMITS);
    const props = await Promise.all(placements.map(placement => addPrepared(game, properties, placement)));
    props.forEach(prop => prop.break());
    return props.flatMap(prop => prop.debris);
}

const lowestDrawn = game => drawnVertices(game).reduce((lowest, { y }) => Math.min(lowest, y), Infinity);

describeOnEachBackend('thin and small bodies', () => {
    const test = useGame(FIXED_HEAP);

    for (const thickness of [0.02, 0.04, 0.1]) {
        const addSlab = game => game.addBox([0, -thickness / 2, 0], [8, thickness / 2, 8]);

        test(`the shards of a 6 mm pane lie on a slab of ${thickness * 100} cm`, async (game) => {
            addSlab(game);
            const shards = await shatter(game, { profile: 'glass' }, [{ position: [0, 1.5, 0], scale: [1, 1, 0.006] }]);
            game.seconds(4);
            expect(shards).to.have.length.above(30);
            expect([countBelow(game, shards, 0), countAwake(game, shards)]).to.eql([0, 0]);
            expect(lowestDrawn(game)).to.be.above(-0.003);
        });

        test(`coins of 25 × 2 mm lie on a slab of ${thickness * 100} cm`, (game) => {
            addSlab(game);
            const coins = new Bodies(game, 'cylinder'), random = seededRandom(1);
            for (const [x, z] of lattice(100, 0.1)) {
                coins.spawn(v3(x, 1, z), v3(0.025, 0.002, 0.025), { rotation: randomRotation(random) });
            }
            game.seconds(4);
            expect(Math.min(...coins.bottoms())).to.be.above(-0.0005);
            expect(countAwake(game, coins.ids)).to.equal(0);
        });
    }

    async function expectBottlesToSettle(game, bottle, tile, grooveDepth) {
        layTiles(game, tile, 36);
        const placements = [-1, 0, 1].map(x => ({ position: [x, 0.8, x / 3], meshes: bottle }));
        const shards = await shatter(game, { profile: 'glass' }, placements);
        game.seconds(4);
        expect(shards).to.have.length.above(90);
        expect([countBelow(game, shards, -grooveDepth), countAwake(game, shards)]).to.eql([0, 0]);
    }

    test('the shards of three bottles are at rest on mesh tiles in 4 s', game =>
        expectBottlesToSettle(game, [bottleMesh(game.app)], [boxMesh(game.app, [-1, 0, -1], [1, 0.05, 1])], 0));

    for (const [name, addFloor] of Object.entries(FLOORS)) {
        test(`spinning cylinders of 10 × 45 mm land on ${name} with impacts, lie on it and stop`, (game) => {
            addFloor(game);
            const casings = new Bodies(game, 'cylinder', { events: { maxImpactsPerFrame: 0 } });
            const impacts = game.record('instance:impact', casings.actor), random = seededRandom(2);
            for (const [x, z] of lattice(100, 0.2)) {
                casings.spawn(v3(x, 1.5, z), v3(0.01, 0.045, 0.01), {
                    rotation: randomRotation(random),
                    linearVelocity: randomDirection(random).mulScalar(3),
                    angularVelocity: randomDirection(random).mulScalar(30)
                });
            }
            game.seconds(6);
            expect(Math.max(...casings.bottoms().map(Math.abs))).to.be.below(0.0005);
            expect(countAwake(game, casings.ids)).to.equal(0);
            expect(new Set(impacts.map(([id]) => id)).size).to.equal(100);
        });
    }

    for (const width of [200, 1000]) {
        test(`rocks of 5 cm rest on a box that is ${width} m wide`, (game) => {
            game.addBox([0, -0.5, 0], [width / 2, 0.5, width / 2]);
            const rocks = new Bodies(game, 'hull'), random = seededRandom(3);
            for (const [x, z] of lattice(49, width / 8)) {
                rocks.spawn(v3(x, 0.5, z), 0.05, { rotation: randomRotation(random) });
            }
            const places = rocks.ids.map(id => game.at(id));
            game.seconds(4);
            expect(Math.max(...rocks.ids.map((id, i) => game.at(id).distance(places[i])))).to.be.below(0.6);
            expect(Math.max(...rocks.bottoms().map(Math.abs))).to.be.below(0.001);
            expect(countAwake(game, rocks.ids)).to.equal(0);
        });
    }

    if (!HAS_TILE) return;
    const readTile = game => meshesOf(game.app, readProp(join(PROPS_DIR, 'level/floor-tile.glb')));
    const props = loadProps();

    if (props.bottle) {
        test('the shards of three of the folder\'s bottles are at rest on its tiles in 4 s', game =>
            expectBottlesToSettle(game, meshesOf(game.app, props.bottle), readTile(game), 0.05));
    }

    for (const [name, parts] of Object.entries(props)) {
        test(slow(`${name}, broken over a table on the folder's tiles, comes to rest`), async (game, logs) => {
            layTiles(game, readTile(game), 64);
            addMeshCollider(game, tableMeshes(game.app));
            const meshes = meshesOf(game.app, parts), bounds = meshes[0].aabb.clone();
            meshes.forEach(({ aabb }) => bounds.add(aabb));
            const scale = Math.min(1, 1.5 / bounds.halfExtents.length()), y = 1.3 - bounds.getMin().y * scale;
            await shatter(game, {}, [{ position: [0.7, y, 0.2], scale: [scale, scale, scale], meshes }]);
            logs.length = 0;
            game.seconds(7);
            // Large pieces break again as they land.
            const pieces = game.queries.overlapSphere(v3(), 1000);
            expect(pieces.length).to.be.at.least(30);
            expect([countBelow(game, pieces, -0.05), countAwake(game, pieces)]).to.eql([0, 0]);
        });
    }
});

describeOnEachBackend('fast bodies', () => {
    const test = useGame(FIXED_HEAP);

    const title = 'none of 900 boxes at 15 m/s passes through a dynamic slab that slides at 2 m/s';
    test(slow(title, test.simulation === 'shared'), (game) => {
        game.addBox([0, -1, 0], [100, 1, 100], { friction: 0 });
        const slab = game.addBox([0, 15, 0], [0.5, 15, 15], { type: 'dynamic', mass: 1e6, friction: 0 });
        slab.rigidbody.linearVelocity = v3(2, 0, 0);
        const boxes = new Bodies(game, 'box'), random = seededRandom(4);
        for (const [y, z] of lattice(900, 0.6)) {
            boxes.spawn(v3(4 + random() * 3, 15 + y, z), 0.3, { linearVelocity: v3(-15, 0, 0) });
        }
        game.seconds(1.5);
        expect(boxes.ids.filter(id => game.at(id).x < slab.getPosition().x + 0.5)).to.have.length(0);
    });
});

describeOnSolver('contacts', () => {
    const test = useGame({ floor: false });

    test('a box slides over a flat mesh as it does over one box', (game) => {
        const [onBox, onMesh] = Object.values(FLOORS).map((addFloor) => {
            const floor = addFloor(game), boxes = new Bodies(game, 'box');
            const id = boxes.spawn(v3(-3, 0.25, 0.1), 0.5, { linearVelocity: v3(5.8, 0, 1.5) });
            const hop = peakOver(game, 180, () => game.at(id).y - 0.25), end = game.at(id);
            [floor, boxes.actor.entity].forEach(entity => entity.destroy());
            return { hop, end };
        });
        expect(onBox.end.distance(v3(-3, 0.25, 0.1))).to.be.closeTo(36 / 2 / 0.25 / 9.81, 0.15);
        expect(onMesh.end.distance(onBox.end)).to.be.below(0.03);
        expect(Math.max(onBox.hop, onMesh.hop)).to.be.below(0.001);
    });

    test('400 stored boxes ride a lift', (game) => {
        const lift = game.addBox([0, -0.1, 0], [7, 0.1, 7], { type: 'kinematic' }), boxes = new Bodies(game, 'box');
        for (const [x, z] of lattice(400, 0.6)) boxes.spawn(v3(x, 0.25, z), 0.5, { stored: true });
        game.frames(10);
        range(120).forEach(() => lift.translate(0, 1 / 60, 0) ?? game.frames());
        expect(Math.max(...boxes.bottoms().map(y => Math.abs(y - 2)))).to.be.below(0.04);
    });

    for (const [name, drop] of Object.entries({
        'an instance': game => new Bodies(game, 'box').spawn(v3(0, 5, 0), 5),
        'one of the game\'s bodies': game => game.addBox([0, 5, 0], [2.5, 2.5, 2.5], { type: 'dynamic', mass: 125000 })
    })) {
        test(`boxes of 20 cm stay above a mesh when ${name} of 5 m lands on them`, (game) => {
            FLOORS['a mesh'](game);
            const boxes = new Bodies(game, 'box');
            for (const [x, z] of lattice(49, 0.6)) boxes.spawn(v3(x, 0.1, z), 0.2);
            drop(game);
            expect(peakOver(game, 180, () => countBelow(game, boxes.ids, 0))).to.equal(0);
            expect(Math.min(...boxes.bottoms())).to.be.above(-0.02);
            expect(topSpeed(game, boxes.ids)).to.be.below(5);
        });
    }

    test('a heap of boxes of 2 cm and of 20 m settles', (game) => {
        game.addBox([0, -1, 0], [100, 1, 100]);
        const boxes = new Bodies(game, 'box'), random = seededRandom(5);
        const large = [10.1, 30.4].map(y => boxes.spawn(v3(y / 10, y, 0), 20));
        for (const [x, z] of lattice(100, 0.5)) {
            for (const y of [0.03, 20.25, 40.6]) {
                boxes.spawn(v3(x * 6, y, z * 6), 0.02, { rotation: randomRotation(random) });
            }
        }
        game.seconds(12);
        expect([countBelow(game, boxes.ids, 0), countAwake(game, boxes.ids)]).to.eql([0, 0]);
        large.forEach((id, i) => expect(game.at(id).y).to.be.closeTo(10 + i * 20, 0.08));
    });

    for (const [count, size] of [[20, 0.02], [20, 0.05], [20, 0.2], [20, 0.5], [20, 20]]) {
        test(`a stack of ${count} boxes of ${size} m stands and sleeps`, (game) => {
            game.addBox([0, -1, 0], [100, 1, 100]);
            const boxes = new Bodies(game, 'box'), random = seededRandom(6);
            const jitter = () => (random() - 0.5) * size / 20;
            range(count).forEach(i => boxes.spawn(v3(jitter(), (i + 0.5) * size, jitter()), size));
            game.seconds(8);
            expect(game.at(boxes.ids.at(-1)).distance(v3(0, (count - 0.5) * size, 0))).to.be.below(size / 2);
            expect(countAwake(game, boxes.ids)).to.equal(0);
        });
    }

    test('a stack of small boxes still topples if it leans, and gives way to a hit', (game) => {
        game.addBox([0, -1, 0], [100, 1, 100]);
        const boxes = new Bodies(game, 'box'), size = 0.05;
        const [leaning, struck] = [0.08, 0].map((lean, z) =>
            range(20).map(i => boxes.spawn(v3(i * lean * size, (i + 0.5) * size, z * 3), size)));
        boxes.spawn(v3(-0.5, 6.5 * size, 3), size, { linearVelocity: v3(10, 0, 0) });
        game.frames(8);
        expect(Math.max(...struck.map(id => game.at(id).x))).to.be.above(size);
        game.seconds(2);
        expect(game.at(leaning.at(-1)).y).to.be.below(size * 5);
    });

    test('a stack bears 1,000 times the mass of one of its boxes', (game) => {
        game.addBox([0, -1, 0], [100, 1, 100]);
        const boxes = new Bodies(game, 'box');
        range(3).forEach(i => boxes.spawn(v3(0, 0.25 + i * 0.5, 0), 0.5));
        const load = new Bodies(game, 'box', { density: 1e6 }).spawn(v3(0.02, 1.8, 0), 0.5);
        game.seconds(5);
        expect(game.at(load).y).to.be.closeTo(1.75, 0.02);
        expect(game.at(load).distance(v3(0.02, 1.75, 0))).to.be.below(0.1);
        expect(countAwake(game, [load, ...boxes.ids])).to.equal(0);
    });

    test('a box that lands on another does not hop', (game) => {
        game.addBox([0, -1, 0], [100, 1, 100]);
        const boxes = new Bodies(game, 'box'), heights = [2, 2.5, 3, 3.04, 3.08];
        heights.forEach((_, i) => boxes.spawn(v3(i * 3, 0.5, 0)));
        game.seconds(1);
        const ids = heights.map((y, i) => boxes.spawn(v3(i * 3, y, 0)));
        game.seconds(0.65);
        expect(peakOver(game, 30, () => Math.max(...ids.map(id => game.at(id).y)))).to.be.below(1.53);
    });

    test('a sleeping heap gives way to a ram as an awake one does', (game) => {
        game.addBox([0, -1, 0], [100, 1, 100]);
        const [asleep, awake] = [true, false].map((sleeps) => {
            const boxes = new Bodies(game, 'box'), rams = new Bodies(game, 'box', { density: 8000 });
            for (const [x, z] of lattice(36, 0.5)) range(4).forEach(i => boxes.spawn(v3(x, 0.25 + i * 0.5, z), 0.5));
            game.seconds(2);
            expect(countAwake(game, boxes.ids)).to.equal(0);
            rams.spawn(v3(-2.5, 0.6, 0), 1, { linearVelocity: v3(6, 0, 0) });
            if (!sleeps) boxes.ids.forEach(id => game.instances.wake(id));
            game.seconds(1.5);
            const shift = boxes.ids.reduce((sum, id) => sum + game.at(id).x, 0) / 144;
            [boxes, rams].forEach(({ actor }) => actor.entity.destroy());
            return shift;
        });
        expect(awake).to.be.above(0.5);
        expect(asleep / awake).to.be.closeTo(1, 0.25);
    });

    for (const [name, addFloor] of Object.entries(FLOORS)) {
        /** Lets a body go on a slope that falls toward -X, and returns what it does after each frame. */
        function release(game, degrees, shape, lying = new pc.Quat()) {
            const tilt = new pc.Quat().setFromEulerAngles(0, 0, degrees), floor = addFloor(game, { friction: 1 });
            floor.rigidbody.teleport(tilt.transformVector(floor.getPosition()), tilt);
            const id = new Bodies(game, shape).spawn(tilt.transformVector(v3(0, 0.25, 0.3)), 0.5, {
                rotation: tilt.clone().mul(lying)
            });
            game.frames(game.latency);
            const toSlope = tilt.clone().invert();
            return range(240).map(() => game.frames() ?? toSlope.transformVector(game.at(id)));
        }

        for (const [shape, inertia] of [['cylinder', 1 / 2], ['sphere', 2 / 5]]) {
            test(`a ${shape} rolls smoothly down 5 degrees of ${name}`, (game) => {
                const path = release(game, 5, shape, new pc.Quat().setFromEulerAngles(90, 0, 0));
                const free = 9.81 * Math.sin(5 * pc.math.DEG_TO_RAD) / (1 + inertia) * 4 ** 2 / 2;
                // The least rolling resistance takes a tenth of so slight a slope.
                expect(-path.at(-1).x / free).to.be.within(0.88, 1.01);
                expect(Math.max(...path.map(({ y }) => Math.abs(y - 0.25)))).to.be.below(0.001);
                expect(Math.abs(path.at(-1).z - 0.3)).to.be.below(0.02);
            });
        }

        test(`a box stays on 20 degrees of ${name}`, (game) => {
            expect(release(game, 20, 'box').at(-1).distance(v3(0, 0.25, 0.3))).to.be.below(0.002);
        });
    }
});
