import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { INERT, triples, useFlockGame } from '../support/flock-game.mjs';
import { readAgents } from '../support/flocks.mjs';
import { v3 } from '../support/game.mjs';
import { boxMesh, renderAsset } from '../support/meshes.mjs';
import { slow } from '../support/slow.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

const placesOf = flock => triples(readAgents(flock).positions);
const count = (flock, test) => placesOf(flock).filter(test).length;

/** The corners of the floor, the ceiling and the walls of a room 3 m high. */
const room = half => [
    [[-half, -0.2, -half], [half, 0, half]], [[-half, 3, -half], [half, 3.2, half]],
    ...[-half - 0.2, half].flatMap(at => [
        [[at, 0, -half], [at + 0.2, 3, half]], [[-half, 0, at], [half, 3, at + 0.2]]
    ])
];
const isOutside = half => ([x, y, z]) => Math.max(Math.abs(x), Math.abs(z)) > half || y < 0 || y > 3;

function addBoxes(game, corners) {
    for (const [min, max] of corners) {
        game.addBox(min.map((low, i) => (low + max[i]) / 2), min.map((low, i) => (max[i] - low) / 2));
    }
}

function addMesh(game, corners) {
    const meshes = corners.map(([min, max]) => boxMesh(game.app, min, max));
    game.addBody({ collision: { type: 'mesh', renderAsset: renderAsset(game.app, meshes).id } });
}

function addFlockAt(game, y, properties) {
    const entity = new pc.Entity('flock', game.app);
    entity.setPosition(0, y, 0);
    return game.addFlock({ count: 100, ...properties }, { entity });
}

describe('a flock indoors', () => {
    const test = useFlockGame({ loadAmmo });

    for (const [name, add] of Object.entries({ 'boxes': addBoxes, 'one mesh': addMesh })) {
        for (const [half, y] of [[20, 0], [20, 2.9], [4, 1.5], [0.6, 2.5]]) {
            test(`starts, spread out, in a room of ${name} ${half * 2} m wide, from ${y} m up`, (game) => {
                add(game, room(half));
                const flock = addFlockAt(game, y);
                game.frames();
                expect(count(flock, isOutside(half))).to.equal(0);
                expect(count(flock, ([x]) => Math.abs(x) > Math.min(half, 12) / 3)).to.be.above(25);
                game.frames(20);
                expect(count(flock, isOutside(half))).to.equal(0);
            });
        }

        test(`comes into a room of ${name} that loads late`, (game) => {
            const flock = addFlockAt(game, 1.5);
            game.frames(3);
            add(game, room(4));
            game.frames();
            expect(count(flock, isOutside(4))).to.equal(0);
        });
    }

    test('starts all around a pillar that its entity is in', (game) => {
        addBoxes(game, [...room(8), [[-1, 0, -1], [1, 3, 1]]]);
        const flock = addFlockAt(game, 0);
        game.frames();
        expect(count(flock, isOutside(8))).to.equal(0);
        expect(count(flock, ([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) < 1)).to.equal(0);
        expect(count(flock, ([x]) => x > 0)).to.be.within(30, 70);
    });

    test('does not wrap to the far side of a wall', (game) => {
        game.addBox([4, 0, 0], [0.1, 50, 50]);
        const flock = game.addFlock({ count: 1, boundsMode: 'wrap' });
        game.frames();
        flock.setPosition(0, v3(-11.9, 0, 0));
        flock.setVelocity(0, v3(-5, 0, 0));
        game.frames(10);
        expect(flock.getPosition(0).x).to.be.below(-11);
    });

    test('stays where it is when a wall is put up between it and its entity', (game) => {
        const flock = game.addFlock({ count: 1 });
        game.frames(2);
        flock.setPosition(0, v3(5, -1, 0));
        game.addBox([4, 0, 0], [0.1, 5, 5]);
        game.frames(2);
        expect(flock.getPosition(0).distance(v3(5, -1, 0))).to.be.below(0.3);
    });

    test('starts above a thin floor that is tilted', (game) => {
        game.addBox([0, -1, 0], [100, 0.1, 100], { angles: [0, 0, 30] });
        const flock = game.addFlock({ count: 300 });
        game.frames();
        expect(count(flock, ([x, y]) => y < x * Math.tan(Math.PI / 6) - 1)).to.equal(0);
    });

    test('flies through an arch in a thin mesh', (game) => {
        addMesh(game, [[[4, -9, -20], [4.3, 9, -3]], [[4, -9, 3], [4.3, 9, 20]], [[4, 3, -3], [4.3, 9, 3]]]);
        const flock = game.addFlock({ count: 50, targets: [v3(9, 0, 0)], targetWeight: 1 });
        game.seconds(6);
        expect(count(flock, ([x]) => x > 4.3)).to.be.above(45);
    });

    test('swims in a shallow basin that is one mesh', (game) => {
        addMesh(game, room(4).toSpliced(1, 1).map(([min, [x, y, z]]) => [min, [x, Math.min(y, 0.9), z]]));
        const flock = addFlockAt(game, 0.45, { planar: true });
        game.frames(5);
        expect(count(flock, isOutside(4))).to.equal(0);
    });
});

describe('a fast flock with the default look-ahead', () => {
    useFlockGame()('turns before it reaches its bounds', (game) => {
        const properties = { ...INERT, count: 1, minSpeed: 30, maxSpeed: 30, halfExtents: v3(200, 200, 900) };
        const flock = game.addFlock(properties);
        flock.setPosition(0, v3());
        flock.setVelocity(0, v3(26, 0, 15));
        let farthest = 0;
        for (let i = 0; i < 600; i++) {
            game.frames();
            farthest = Math.max(farthest, flock.getPosition(0).x);
        }
        expect(farthest).to.be.within(100, 198);
    });
});

describe('a flock among moving bodies', () => {
    it(slow('does little work for those that it does not avoid'), () => {
        const program = fileURLToPath(new URL('../support/count-moving-bodies.mjs', import.meta.url));
        const { ignored, avoided } = JSON.parse(execFileSync(process.execPath, [program]));
        expect(ignored / avoided).to.be.below(0.3);
    });

    useFlockGame()('meets one where it is now, once it is tagged or static', (game) => {
        const flock = game.addFlock({ count: 1, obstacleTag: 'cart' });
        const changes = [() => {}, cart => cart.tags.add('cart'), cart => (cart.rigidbody.type = 'static')];
        const seen = changes.map((change) => {
            const cart = game.addBox([500, 0, 0], [3, 3, 3], { type: 'kinematic' });
            for (const x of [400, 200, 0]) {
                game.frames();
                cart.setPosition(x, 0, 0);
            }
            change(cart);
            flock.setPosition(0, v3(1, 0, 0));
            game.frames();
            cart.destroy();
            return flock.getPosition(0).length() > 3;
        });
        expect(seen).to.deep.equal([false, true, true]);
    });
});
