import { expect } from 'chai';
import { Entity, Quat } from 'playcanvas';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { INERT, triples, useFlockGame } from '../support/flock-game.mjs';
import { readAgents } from '../support/flocks.mjs';
import { range, v3 } from '../support/game.mjs';
import { hillHeight, landGeometry } from '../support/hills.mjs';
import { boxMesh, makeMesh, renderAsset } from '../support/meshes.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

/** The height of the middle of an animal, which is 1 m long. */
const STANCE = 0.25;

function addMeshes(game, meshes, options) {
    const collision = { type: 'mesh', renderAsset: renderAsset(game.app, meshes).id };
    return game.addBody({ collision, ...options });
}

function addLand(game, heightAt, options) {
    const { positions, indices } = landGeometry(20, heightAt);
    return addMeshes(game, [makeMesh(game.app, positions, indices)], options);
}

/** Two ways to build a level from the corners of boxes. */
const BUILDERS = {
    'boxes': (game, corners) => corners.map(([min, max]) =>
        game.addBox(min.map((low, i) => (low + max[i]) / 2), min.map((low, i) => (max[i] - low) / 2))),
    'a mesh': (game, corners) => addMeshes(game, corners.map(([min, max]) => boxMesh(game.app, min, max)))
};
const FLOOR = [[-30, -1, -30], [30, 0, 30]];

function addHerd(game, properties, y = 0) {
    const entity = new Entity('herd', game.app), mesh = boxMesh(game.app, [-0.2, 0, -0.5], [0.2, STANCE * 2, 0.5]);
    entity.setPosition(0, y, 0);
    const model = { renderAsset: renderAsset(game.app, [mesh]), size: 1, sizeVariation: 0 };
    return game.addFlock({ followGround: true, count: 100, ...model, ...properties }, { entity });
}

/** One animal that runs from a place along X, toward a target. */
function addRunner(game, [x, y, z], properties) {
    const herd = addHerd(game, { ...INERT, count: 0, halfExtents: v3(25, 1, 25), ...properties });
    herd.targets = [v3(22, y, z)];
    herd.addAgent(v3(x, y + STANCE, z), v3(3.5, 0, 0));
    return herd;
}

/** Where the feet of each agent are. */
const feetOf = herd => triples(readAgents(herd).positions).map(([x, y, z]) => [x, y - STANCE, z]);

/** Every place that any feet have been, in every fifth frame. */
function track(game, herd, seconds) {
    return range(seconds * 12).flatMap(() => (game.frames(5), feetOf(herd)));
}

const greatest = (places, read) => places.reduce((most, place) => Math.max(most, read(place)), -Infinity);
const offGround = (places, heightAt) => greatest(places, ([x, y, z]) => Math.abs(y - heightAt(x, z)));

describe('a herd on hills', () => {
    const test = useFlockGame({ loadAmmo });

    test('stands on them from its first frame, spread out, and runs at its speeds, pitched with the slope', (game) => {
        addLand(game);
        const herd = addHerd(game, { count: 200 });
        game.frames();
        expect(offGround(feetOf(herd), hillHeight)).to.be.below(0.03);
        expect(feetOf(herd).filter(([x, , z]) => Math.hypot(x, z) > 8).length).to.be.above(100);
        // On a slope of 30 degrees, the middle is 4 cm higher above the ground.
        expect(offGround(track(game, herd, 3), hillHeight)).to.be.below(0.07);

        const motions = triples(readAgents(herd).velocities).map(each => v3(...each));
        const errors = feetOf(herd).map(([x, , z], i) => {
            const { x: vx, y: vy, z: vz } = motions[i];
            const climb = (hillHeight(x + vx / 99, z + vz / 99) - hillHeight(x, z)) * 99;
            return Math.abs(climb - vy) / motions[i].length();
        }).sort((a, b) => a - b);
        expect(greatest(motions, ({ y }) => Math.abs(y))).to.be.above(1);
        expect(errors[100]).to.be.below(0.06);
        expect(motions.filter(each => each.length() < 1.99 || each.length() > 5.01)).to.deep.equal([]);
    });

    test('is found, knocked down and saved at its true height', async (game) => {
        addLand(game);
        const herd = addHerd(game, { count: 30 });
        game.seconds(1);
        const places = range(30).map(id => herd.getPosition(id)), top = v3(0, 0.8, 0);
        expect(places.map(place => herd.findNearest(place))).to.deep.equal(range(30));
        expect(places.filter((place, id) => !herd.overlapSphere(place, 0.01).includes(id))).to.deep.equal([]);
        const hit = game.sim.raycastFirst(places[3].clone().add(top), places[3]);
        expect(hit.point.y).to.be.closeTo(places[3].y + 0.5, 0.2);

        const bytes = game.sim.save();
        game.seconds(1);
        await game.sim.load(bytes);
        game.frames();
        expect(greatest(range(30), id => herd.getPosition(id).distance(places[id]))).to.be.below(0.15);
        const { y } = herd.getPosition(5), fallen = herd.knockDown(5);
        expect(game.at(fallen).y).to.be.closeTo(y - STANCE, 0.1);
    });

    test('follows a mesh that is turned, tilted, scaled and far away, and one that is modelled with Z up', (game) => {
        const turn = new Quat().setFromEulerAngles(90, 0, 0), { positions, indices } = landGeometry(20);
        const lying = triples(positions).flatMap(point => turn.transformVector(v3(...point)).toArray());
        const land = addMeshes(game, [makeMesh(game.app, lying, indices)], { position: [3000, 500, -2000] });
        land.setLocalScale(2, 2, 1);
        land.setRotation(new Quat().setFromEulerAngles(0, 90, 0).mul(turn.invert()));
        const herd = addHerd(game);
        herd.entity.setPosition(3000, 400, -2000);
        herd.entity.setEulerAngles(30, 0, 0);
        herd.seed = 2;
        const heightAt = (x, z) => 500 + hillHeight(-(z + 2000) / 2, (x - 3000) / 2);
        expect(offGround(track(game, herd, 1), heightAt)).to.be.below(0.05);
    });
});

describe('a herd', () => {
    const test = useFlockGame();

    test('walks the same with any count of workers, bit for bit', async (game) => {
        addLand(game, (x, z) => hillHeight(x, z) + (x > 8 ? 5 : 0));
        game.addBox([-4, 0, 0], [1, 9, 1]);
        const [alone, ...others] = [0, 1, 3].map(workers => addHerd(game, { count: 1500, size: 0.4, workers }));
        await game.framesInStep(40);
        expect(game.stats.flocks.workers).to.equal(4);
        for (const other of others) expect(readAgents(other)).to.deep.equal(readAgents(alone));
    });

    for (const [name, build] of Object.entries(BUILDERS)) {
        test(`keeps off the edges of an island of ${name}, and seldom comes to them`, (game) => {
            build(game, [[[-7, -1, -7], [7, 0, 7]], [[-30, -4, -30], [30, -3, 30]]]);
            const herd = addHerd(game, { count: 0, halfExtents: v3(25, 1, 25) });
            for (const i of range(25)) herd.addAgent(v3(i % 5 - 2, STANCE, Math.floor(i / 5) - 2));
            const places = track(game, herd, 10), outward = ([x, , z]) => Math.max(Math.abs(x), Math.abs(z));
            expect(offGround(places, () => 0)).to.be.below(0.01);
            expect(greatest(places, outward)).to.be.within(5, 7.01);
            expect(places.filter(place => outward(place) > 6.8).length / places.length).to.be.below(0.02);
        });

        test(`climbs stairs of ${name}, crosses planks with gaps, and stops at their end`, (game) => {
            const stairs = range(10).map(i => [[i * 0.4, 0, -9], [4, (i + 1) * 0.15, 9]]);
            const planks = range(12).map(i => [[4.1 + i / 2, 1.45, -9], [4.5 + i / 2, 1.5, 9]]);
            build(game, [FLOOR, ...stairs, ...planks]);
            const places = track(game, addRunner(game, [-4, 0, 0]), 5);
            expect(greatest(places, ([x]) => x)).to.be.within(8, 10.01);
            expect(offGround(places.filter(([x]) => x > 5.5), () => 1.5)).to.be.below(0.02);
        });

        test(`passes under a bridge of ${name}, and over it`, (game) => {
            build(game, [FLOOR, [[-12, 1.2, -3], [12, 1.4, 3]]]);
            const [under, over] = [[-15, 0, 0], [-11, 1.4, 0]].map(start => addRunner(game, start));
            const born = addHerd(game);
            game.seconds(3.2);
            expect(feetOf(under)[0]).to.satisfy(([x, y, z]) => x > -5 && Math.hypot(y, z) < 0.01);
            expect(feetOf(over)[0]).to.satisfy(([x, y, z]) => x > 0 && Math.hypot(y - 1.4, z) < 0.01);
            expect(offGround(feetOf(born), () => 0)).to.be.below(0.01);
        });

        test(`stays in a pen of ${name} with a thin fence, and goes around what stands in it`, (game) => {
            const fences = [-8, 7.98].flatMap(at => [
                [[at, 0, -8], [at + 0.02, 0.7, 8]], [[-8, 0, at], [8, 0.7, at + 0.02]]
            ]);
            build(game, [FLOOR, ...fences, [[2, 0, -1], [4, 0.8, 1]]]);
            game.addBody({ position: [-3, 0, 3], collision: { type: 'sphere', radius: 1.5 } });
            const places = track(game, addHerd(game, { count: 40 }), 6);
            const gap = ([x, , z]) => Math.min(
                8 - Math.max(Math.abs(x), Math.abs(z)), Math.max(Math.abs(x - 3), Math.abs(z)) - 1,
                Math.hypot(x + 3, z - 3) - 1.4
            );
            expect(offGround(places, () => 0)).to.be.below(0.01);
            expect(-greatest(places, place => -gap(place))).to.be.above(0);
            expect(places.filter(place => gap(place) < 0.3).length / places.length).to.be.below(0.04);
        });
    }

    for (const size of [0.05, 1, 5]) {
        test(`of ${size} m animals climbs a slope up to maxSlope, as a ramp or a mesh, and none steeper`, (game) => {
            const heights = [[30, 45], [30, 20], [55, 45], [55, 60]].flatMap(([degrees, maxSlope]) => {
                const angle = degrees * Math.PI / 180, floor = BUILDERS.boxes(game, [FLOOR])[0];
                return [
                    () => addLand(game, x => Math.max(x, 0) * Math.tan(angle)),
                    () => game.addBox([Math.sin(angle), -Math.cos(angle), 0], [30, 1, 30], { angles: [0, 0, degrees] })
                ].map((add, i) => {
                    const slope = add(), herd = addRunner(game, [-5, 0, 0], { maxSlope, size });
                    const top = greatest(track(game, herd, 4), ([, y]) => y + STANCE - size * STANCE);
                    for (const entity of [slope, herd.entity, ...i ? [floor] : []]) entity.destroy();
                    return top > 3 ? 'up' : top < 0.05 + size / 3 ? 'down' : top;
                });
            });
            expect(heights).to.deep.equal(['up', 'up', 'down', 'down', 'down', 'down', 'up', 'up']);
        });
    }

    test('runs level with no ground, and takes to the ground that loads, even above the old', (game) => {
        const herd = addHerd(game, {}, 2), start = (game.frames(), feetOf(herd));
        expect(offGround(track(game, herd, 0.5), () => 2)).to.be.below(0.01);
        expect(feetOf(herd)).not.to.deep.equal(start);
        game.addBox([0, -21, 0], [50, 1, 50]);
        expect(offGround(track(game, herd, 0.5), () => -20)).to.be.below(0.01);
        addLand(game);
        expect(offGround(track(game, herd, 0.5), hillHeight)).to.be.below(0.1);
    });

    test('keeps out of water that code has added, and out of a cart that drives through it', (game) => {
        addLand(game);
        const herd = addHerd(game), cart = herd.addObstacle({ type: 'sphere', position: v3(-12, 3, 0), radius: 3 });
        herd.addObstacle({ type: 'plane', position: v3(0, -1, 0) });
        const places = range(180).flatMap(() => {
            cart.position.x += 0.1;
            game.frames();
            return feetOf(herd).map(([x, y, z]) => [x, y, z, cart.position.distance(v3(x, y + 0.6, z))]);
        });
        expect(-greatest(places, ([, y]) => -y)).to.be.within(-1.6, -1);
        expect(-greatest(places, place => -place[3])).to.be.above(2.8);
        expect(offGround(places, hillHeight)).to.be.below(0.2);
    });

    test('gets stuck nowhere on broken ground', (game) => {
        addLand(game, (x, z) => hillHeight(x, z) + 0.3 * Math.sin(x * 13 + z * 78 * Math.sin(x)));
        const herd = addHerd(game, { halfExtents: v3(18, 1, 18) });
        game.seconds(5);
        const start = feetOf(herd), places = track(game, herd, 3);
        const hasLeft = ([x, , z], id) =>
            places.some((to, i) => i % 100 === id && Math.hypot(to[0] - x, to[2] - z) > 0.3);
        expect(start.filter((place, id) => !hasLeft(place, id))).to.deep.equal([]);
    });

    test('starts and wraps only where there is room to run, though its entity is over a void', (game) => {
        addLand(game, undefined, { position: [0, 0, 24] });
        for (const x of [-8, -4, 4, 8]) game.addBox([x, 0, 0], [1, 1, 1]);
        const places = track(game, addHerd(game, { boundsMode: 'wrap' }), 4);
        expect(greatest(places, ([, , z]) => -z)).to.be.within(-5, -3.99);
        expect(offGround(places, (x, z) => hillHeight(x, z - 24))).to.be.below(0.1);
    });

    test('has an agent that the game puts in the air or in a hill stand there, and drop if its floor goes', (game) => {
        addLand(game);
        const deck = game.addBox([9, 9.9, 0], [4, 0.1, 4]), herd = addHerd(game, { count: 3 });
        game.frames(2);
        [v3(0, 50, 0), v3(4, -9, 0), v3(9, 10.6, 0)].forEach((place, id) => herd.setPosition(id, place));
        game.frames();
        expect(offGround(feetOf(herd), x => (x > 8 ? 10 : hillHeight(x, 0)))).to.be.below(0.1);
        deck.destroy();
        game.frames(10);
        expect(feetOf(herd)[2][1]).to.be.within(8, 9.9);
        game.seconds(3);
        expect(offGround(feetOf(herd), hillHeight)).to.be.below(0.1);
    });
});

describe('a herd on a large terrain', () => {
    const test = useFlockGame();
    const addTerrain = (game) => {
        const { positions, indices } = landGeometry(75);
        return addMeshes(game, [makeMesh(game.app, positions, indices)]);
    };

    for (const workers of [0, 1]) {
        test(`waits unseen for its index, and runs as if it had not, with ${workers} workers`, async (game) => {
            addTerrain(game);
            const flights = [];
            // The second herd finds the index that the first has made.
            for (const [leastWait, mostWait] of [[2, 5], [0, 0]]) {
                const herd = addHerd(game, { workers }), { scheduler } = game.sim.runtime.flocks.members.at(-1);
                let waits = 0;
                for (game.frames(); scheduler.steps === 0; waits++) {
                    expect(game.batches().at(-1).visible).to.equal(false);
                    await game.framesInStep(1);
                }
                expect(waits).to.be.within(leastWait, mostWait);
                expect([scheduler.steps, offGround(feetOf(herd), hillHeight) < 0.03]).to.deep.equal([1, true]);
                await game.framesInStep(10);
                flights.push(readAgents(herd));
            }
            expect(flights[0]).to.deep.equal(flights[1]);
        });
    }

    test('goes on running while the terrain changes scale in every frame', (game) => {
        const terrain = addTerrain(game);
        addHerd(game);
        for (let frame = 0; frame < 20; frame++) {
            terrain.setLocalScale(1, 1 + frame / 100, 1);
            game.frames();
        }
        expect(game.stats.flocks.steps).to.be.within(2, 5);
    });
});
