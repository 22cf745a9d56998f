import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import * as pc from 'playcanvas';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { triples, useFlockGame } from '../support/flock-game.mjs';
import { readAgents } from '../support/flocks.mjs';
import { range, v3 } from '../support/game.mjs';
import { GROUNDS, boxMesh, renderAsset } from '../support/meshes.mjs';
import { slow } from '../support/slow.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

const placesOf = flock => triples(readAgents(flock).positions);
const countBelow = (flock, heightAt = () => 0) => placesOf(flock).filter(([x, y, z]) => y < heightAt(x, z)).length;

/** The farthest that an agent moves in one frame. */
function longestMove(game, flock) {
    const before = placesOf(flock);
    game.frames();
    return Math.max(...placesOf(flock).map((place, i) => v3(...place).distance(v3(...before[i]))));
}

function addTiles(game) {
    const tile = boxMesh(game.app, [-4, -0.1, -4], [4, 0, 4]);
    const collision = { type: 'mesh', renderAsset: renderAsset(game.app, [tile]).id };
    for (const i of range(16)) game.addBody({ collision, position: [i % 4 * 8 - 12, 0, (i >> 2) * 8 - 12] });
}

function addCompound({ app }) {
    const [whole, part] = range(2).map(() => new pc.Entity('floor', app));
    whole.addChild(part);
    whole.addComponent('collision', { type: 'compound' });
    part.addComponent('collision', { halfExtents: v3(50, 0.1, 50), linearOffset: v3(0, -0.1, 0) });
    whole.addComponent('rigidbody', { type: 'static' });
    app.root.addChild(whole);
}

const FLOORS = {
    ...GROUNDS,
    'a thin floor': { add: game => game.addBox([0, -0.01, 0], [50, 0.01, 50]) },
    'a floor that is a little above it': { add: game => game.addBox([0, 0.2, 0], [50, 0.1, 50]), heightAt: () => 0.3 },
    'tiles that are meshes': { add: addTiles },
    'a compound': { add: addCompound }
};

describe('a flock with nothing set', () => {
    const test = useFlockGame({ loadAmmo });

    for (const [name, { add, heightAt }] of Object.entries(FLOORS)) {
        test(`on ${name} is above ground from its first frame, and spread out`, (game) => {
            const flock = game.addFlock();
            add(game);
            game.frames();
            expect(countBelow(flock, heightAt)).to.equal(0);
            expect(placesOf(flock).filter(([, y]) => y > 3).length).to.be.above(400);
            game.seconds(1.5);
            expect(countBelow(flock, heightAt)).to.equal(0);
        });
    }

    test('comes up when the ground loads late, as do later agents, and stays up when it wraps', (game) => {
        const flock = game.addFlock({ count: 300, boundsMode: 'wrap' });
        game.frames(5);
        expect(countBelow(flock)).to.be.above(100);
        FLOORS['a thin floor'].add(game);
        game.frames();
        expect(countBelow(flock), 'late ground').to.equal(0);
        flock.count = 600;
        game.frames();
        expect(countBelow(flock), 'later agents').to.equal(0);
        game.seconds(3);
        expect(countBelow(flock), 'wrapping').to.equal(0);
    });

    test('leaves an agent under a bridge where the game has put it', (game) => {
        game.addBox([0, -1, 0], [3, 0.1, 50]);
        const flock = game.addFlock({ count: 0 }), id = flock.addAgent(v3(0, -4, 0));
        game.frames(3);
        expect(flock.getPosition(id).distance(v3(0, -4, 0))).to.be.below(0.3);
    });

    test('takes a mesh wall for solid where that is, and not its doorway', (game) => {
        const addWall = (y, spans) => {
            const meshes = spans.map(([from, to]) => boxMesh(game.app, [1.9, y - 2, from], [2.1, y + 2, to]));
            const collision = { type: 'mesh', renderAsset: renderAsset(game.app, meshes).id };
            game.addBody({ collision }).setLocalScale(2, 1, 1);
        };
        addWall(3, [[-4, 4]]);
        addWall(-3, [[-40, -0.5], [0.5, 40]]);
        const flock = game.addFlock({ count: 1 });
        const seen = [v3(4, 3, 0), v3(2, 3, 0), v3(4, -3, 2), v3(4, -3, 0)].map((place) => {
            flock.setPosition(0, place);
            game.frames();
            return flock.getPosition(0).distance(place) > 0.2;
        });
        expect(seen).to.deep.equal([true, false, true, false]);
    });

    test('avoids no trigger, no moving body, and nothing once it is told not to', (game) => {
        const flock = game.addFlock({ count: 1 }), rock = game.addBox([0, 0, 0], [3, 3, 3]);
        const seen = [
            () => {},
            () => (flock.avoidStatic = false),
            () => (flock.avoidStatic = true),
            () => (rock.rigidbody.type = 'kinematic'),
            () => rock.removeComponent('rigidbody')
        ].map((change) => {
            change();
            flock.setPosition(0, v3(1, 0, 0));
            game.frames();
            return flock.getPosition(0).length() > 3;
        });
        expect(seen).to.deep.equal([true, false, true, false, false]);
    });

    test('flies on inside a solid that holds all of it, and around a tower at its middle', (game) => {
        game.addBox([0, 0, 0], [12, 6, 12]);
        game.addBox([0, 0, 0], [2, 50, 2]);
        const flock = game.addFlock({ count: 300 });
        game.frames(3);
        expect(longestMove(game, flock)).to.be.below(0.2);
        expect(placesOf(flock).filter(([x, , z]) => Math.max(Math.abs(x), Math.abs(z)) < 2)).to.have.length(0);
    });

    for (const name of ['a flat floor', 'tiles that are meshes']) {
        test(`walks on ${name} if it is planar, and around what stands there`, (game) => {
            FLOORS[name].add(game);
            game.addBox([5, 1, 0], [2, 1, 2]);
            const flock = game.addFlock({ count: 100, planar: true });
            game.seconds(2);
            expect(longestMove(game, flock)).to.be.within(0.03, 0.2);
            const isMisplaced = ([x, y, z]) => y !== 0 || Math.max(Math.abs(x - 5), Math.abs(z)) < 2;
            expect(placesOf(flock).filter(isMisplaced)).to.deep.equal([]);
        });
    }
});

describe('a flock on the ground, with no Ammo', () => {
    const test = useFlockGame();

    test('keeps above it, in a worker too', async (game) => {
        FLOORS['a thin floor'].add(game);
        const flock = game.addFlock({ count: 300, workers: 1 });
        await game.framesInStep(5);
        flock.count = 600;
        await game.framesInStep(5);
        expect([game.stats.flocks.workers, countBelow(flock)]).to.deep.equal([1, 0]);
    });
});

describe('a flock among many colliders', () => {
    const test = useFlockGame();

    it(slow('does the same work with 3,000 tagged trees 500 m away as with none'), () => {
        const program = fileURLToPath(new URL('../support/count-far-trees.mjs', import.meta.url));
        const [none, many] = JSON.parse(execFileSync(process.execPath, [program, 0, 3000]));
        expect(many / none).to.be.below(1.1);
    });

    test('meets a far one at once when it, or its parent, is moved near, or when it grows', (game) => {
        const rocks = range(200).map(i => game.addBox([500 + i * 9, 0, 0], [3, 3, 3]));
        const flock = game.addFlock({ count: 1 }), cart = new pc.Entity('cart', game.app);
        game.app.root.addChild(cart);
        rocks[100].reparent(cart);
        const seen = [
            () => {},
            () => rocks[150].setPosition(0, 0, 0),
            () => rocks[150].setPosition(0, 900, 0),
            () => cart.setPosition(-1400, 0, 0),
            () => cart.setPosition(0, 0, 0),
            () => (rocks[120].collision.halfExtents = v3(2000, 3, 3))
        ].map((change) => {
            change();
            flock.setPosition(0, v3(1, 0, 0));
            game.frames();
            return flock.getPosition(0).length() > 3;
        });
        expect(seen).to.deep.equal([false, true, false, true, false, true]);
    });

    test('leaves the engine as it found it', (game) => {
        const rock = game.addBox([0, 0, 0], [1, 1, 1]);
        const keys = () => [rock, game.app.systems.collision].map(Object.keys);
        const before = keys();
        game.addFlock({ count: 1 }).entity.destroy();
        expect(keys()).to.deep.equal(before);
    });
});

describe('starlings in a forest', () => {
    useFlockGame()('never enter a trunk, and seldom touch one', (game) => {
        for (const i of range(400)) {
            const position = [i % 20 * 5 - 47.5, 0, Math.floor(i / 20) * 5 - 47.5];
            game.addBody({ position, collision: { type: 'cylinder', radius: 0.4, height: 60 } });
        }
        const flock = game.addFlock({ preset: 'starlings', count: 200 }), offset = at => (at + 50) % 5 - 2.5;
        game.seconds(1);
        const gaps = range(30).flatMap(() => {
            game.frames();
            return placesOf(flock).map(([x, , z]) => Math.hypot(offset(x), offset(z)) - 0.4);
        });
        expect(Math.min(...gaps)).to.be.above(0);
        expect(gaps.filter(gap => gap < flock.size * 0.6).length / gaps.length).to.be.below(0.02);
    });
});
