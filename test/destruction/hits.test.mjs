import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import {
    addCrates, addPrepared, boundsOf, drawnVertices, drawsOf, indicesOf, massOf, momentumOf
} from '../support/destructibles.mjs';
import { describeOnEachBackend, useGame, v3 } from '../support/game.mjs';
import { makeMesh } from '../support/meshes.mjs';

/** What a projectile sender deals by default, flying along -Z. */
const BULLET = { damage: 50, impulse: v3(0, 0, -100) };
const WALL = { position: [0, 2, 0], scale: [4, 4, 1] };
const PANE = { position: [0, 1.5, 0], scale: [3, 3, 0.006] };

const mean = values => values.reduce((sum, value) => sum + value, 0) / values.length;
const speedsOf = (game, prop) => prop.debris.map(id => game.instances.getLinearVelocity(id).length());

function shootUntilBroken(prop, point) {
    while (prop.state !== 'destroyed') prop.applyDamage(BULLET.damage, { point, impulse: BULLET.impulse });
}

/** The mean mass of the pieces that are between two distances from a point. */
function meanMass(game, prop, point, from, to) {
    const isInRange = id => game.at(id).distance(point) >= from && game.at(id).distance(point) < to;
    return mean(prop.debris.filter(isInRange).map(id => game.instances.getMass(id)));
}

/** Where the chips are drawn. */
function chipsOf(game) {
    game.app.render();
    return game.drawn(drawsOf(game, 'Chips')).map(matrix => matrix.getTranslation());
}

describe('a break at a hit', () => {
    let ammo;
    const test = useGame({ simulation: 'fast', loadAmmo: () => (ammo ??= loadFixedAmmo()) });

    test('gives its dust when the event budget turns it away, within the budget for effects', async (game) => {
        game.sim.configureBudgets({ maxDestructionEventsPerFrame: 1, maxEffectsPerFrame: 3 });
        const props = await addCrates(game, 4, {}, 10);
        expect(props.map(prop => prop.break().suppressedByBudget)).to.eql([false, true, true, true]);
        const chips = chipsOf(game);
        const isDusty = ({ entity }) => chips.some(chip => chip.distance(entity.getPosition()) < 1);
        expect(props.map(isDusty)).to.eql([true, true, true, false]);
    });

    test('has a pane\'s smallest shards and its chips there, in one fracture for all copies', async (game) => {
        await addPrepared(game, { profile: 'glass' }, { ...PANE, position: [50, 1.5, 0] });
        for (const point of [v3(1.2, 2.7, 0), v3(-1.3, 0.3, 0), v3(-1.1, 2.8, 0), v3(0.2, 1.2, 0)]) {
            const prop = await addPrepared(game, { profile: 'glass' }, PANE);
            shootUntilBroken(prop, point);
            expect(prop.debris).to.have.length(40);
            expect(massOf(game, prop.debris)).to.be.closeTo(135, 0.1);
            expect(meanMass(game, prop, point, 0, 0.5)).to.be.below(meanMass(game, prop, point, 1.5, 9) / 4);
            expect(Math.max(...chipsOf(game).map(chip => chip.distance(point)))).to.be.below(0.1);
            expect(boundsOf(drawnVertices(game)).halfExtents.distance(v3(1.5, 1.5, 0.003))).to.be.below(0.001);
            expect(game.stats.destruction.pendingFractures).to.equal(0);
            prop.reset();
            prop.entity.destroy();
            game.seconds(1);
        }
    });

    test('draws the triangles of a pane\'s own shards, and not those of its other ways to split', async (game) => {
        const prop = await addPrepared(game, { profile: 'glass' }, PANE);
        for (const point of [v3(1.2, 2.7, 0), v3(-1.3, 0.3, 0)]) {
            prop.break({ point });
            game.app.render();
            const corners = drawsOf(game).flatMap(draw => [...indicesOf(draw)]);
            expect(corners.length / 3 / prop.debris.length, 'triangles for each shard').to.be.within(8, 25);
            prop.reset();
        }
    });

    test('has the smallest pieces there, however the prop is turned, mirrored and scaled', async (game) => {
        const pose = { position: [3, 5, 0], angles: [20, 70, 40], scale: [-6, 2.2, 1.3] };
        const prop = await addPrepared(game, { profile: 'stone' }, pose);
        for (const end of [0.5, -0.5]) {
            const point = prop.entity.getWorldTransform().transformPoint(v3(end, 0, 0));
            prop.break({ point });
            expect(prop.debris).to.have.length(30);
            expect(meanMass(game, prop, point, 0, 1.2)).to.be.below(meanMass(game, prop, point, 3, 9) / 2.5);
            prop.reset();
        }
    });

    test('brings down a stone wall that stands between two others', async (game) => {
        for (const x of [-4, 4]) await addPrepared(game, { profile: 'stone' }, { ...WALL, position: [x, 2, 0] });
        const wall = await addPrepared(game, { profile: 'stone' }, WALL);
        const shootAt = (x, y) => () => shootUntilBroken(wall, v3(x, y, 0.5));
        const blastFoot = () => game.sim.destruction.applyRadialDamage(v3(0, 0.2, 0.8), 0.7, 1000);
        for (const destroy of [shootAt(0, 1.5), shootAt(1.5, 3.5), shootAt(-1.6, 0.4), blastFoot]) {
            destroy();
            game.seconds(4);
            expect(Math.max(...wall.debris.map(id => game.at(id).y))).to.be.below(2);
            wall.reset();
        }
    });

    /** The share of a prop's mass that has neither moved nor turned, some seconds after `destroy`. */
    function shareLeftStanding(game, prop, destroy) {
        destroy();
        const pieces = prop.debris.map(id => ({ id, start: game.at(id), mass: game.instances.getMass(id) }));
        const { x: width } = prop.entity.getLocalScale();
        game.seconds(3);
        const standing = pieces.filter(({ id, start }) =>
            game.state(id) && game.at(id).distance(start) < width / 5 && game.instances.getRotation(id).w > 0.99);
        const share = mean(pieces.map(each => (standing.includes(each) ? each.mass : 0)));
        prop.reset();
        return share / mean(pieces.map(({ mass }) => mass));
    }

    for (const [axis, x, z] of [['X', 1, 0], ['Z', 0, 1]]) {
        test(`brings down a stone cube that is wedged along ${axis}, whether or not it was hit`, async (game) => {
            const addCube = side =>
                addPrepared(game, { profile: 'stone' }, { position: [x * side, 1, z * side], scale: [2, 2, 2] });
            const [cube] = await Promise.all([0, -2, 2].map(addCube));
            const shot = { point: v3(z, 1.2, x), impulse: v3(-z * 100, 0, -x * 100) };
            for (const hit of [undefined, shot]) {
                expect(shareLeftStanding(game, cube, () => cube.break(hit))).to.be.below(0.15);
            }
        });
    }

    test('brings down a simulated crate that nothing hit', async (game) => {
        const crate = await addPrepared(game, { physics: 'simulated' });
        game.seconds(0.2);
        expect(shareLeftStanding(game, crate, () => crate.break())).to.be.below(0.15);
    });

    test('splits a shard on its own side of a mesh floor, though its tip has sunk through that', async (game) => {
        const meshes = [makeMesh(game.app, [-50, 0, -50, -50, 0, 50, 50, 0, 50, 50, 0, -50], [0, 1, 2, 0, 2, 3])];
        game.addBody({ position: [0, 4, 0], collision: { type: 'mesh', render: { meshes } } });
        const pane = await addPrepared(game, { profile: 'glass', burstSpeed: 0 }, { ...PANE, position: [0, 4, 0] });
        pane.break({ point: v3(0, 5.5, 0) });
        for (const id of pane.debris) if (Math.abs(game.at(id).y - 4.2) > 0.18) game.instances.remove(id);
        const before = pane.debris.length;
        game.instances.applyRadialImpulse(v3(0, 4.2, 100), 1000, 6, { velocityChange: true });
        game.frames(2);
        expect(pane.debris.length).to.be.above(before);
        expect(pane.debris.filter(id => game.at(id).y < 4)).to.eql([]);
    });

    test('lets a slab that nothing hit fall apart slowly, however thin it is', async (game) => {
        const slab = await addPrepared(game, {}, { position: [0, 1, 0], scale: [2, 0.05, 2] });
        slab.break();
        expect(Math.max(...speedsOf(game, slab))).to.be.below(1.2);
    });

    test('throws the pieces at a bullet\'s hit fast, and none too fast, whatever the prop weighs', async (game) => {
        for (const [profile, scale] of [['wood', [1, 1, 1]], ['glass', [0.08, 0.3, 0.08]], ['stone', WALL.scale]]) {
            const prop = await addPrepared(game, { profile }, { scale, position: [0, scale[1] / 2, 0] });
            shootUntilBroken(prop, v3(0, scale[1] * 0.6, scale[2] / 2));
            expect(Math.max(...speedsOf(game, prop)), profile).to.be.within(3, 15);
            expect(momentumOf(game, prop.debris).z, profile).to.be.below(0);
            prop.reset();
            prop.entity.destroy();
        }
    });
});

describeOnEachBackend('a large piece', () => {
    const test = useGame();
    const addBlock = (game, height, size = 2) => addPrepared(
        game, { pieces: 12, burstSpeed: 0 }, { position: [0, height + size / 2, 0], scale: [size, size, size] });

    test('breaks again when it lands hard, with the same mass, lifetime and draws', async (game) => {
        const prop = await addBlock(game, 4);
        prop.break();
        game.frames(2);
        const draws = drawsOf(game).length;
        expect(prop.debris).to.have.length(12);
        game.seconds(1.5);
        expect(prop.debris.length).to.be.within(15, 24);
        expect(massOf(game, prop.debris)).to.be.closeTo(4800, 0.1);
        expect(drawsOf(game)).to.have.length(draws);
        for (const id of prop.debris) {
            expect(game.at(id).y).to.be.within(0, 3);
            expect(game.instances.getLifetime(id)).to.be.closeTo(8.47, 0.05);
        }
    });

    test('stays whole when it lands gently, as a small one does when it lands hard', async (game) => {
        for (const [height, size] of [[0.1, 2], [4, 0.4]]) {
            const prop = await addBlock(game, height, size);
            prop.break();
            game.seconds(1.2);
            expect(prop.debris).to.have.length(12);
            prop.reset();
            prop.entity.destroy();
        }
    });

    test('breaks again in a blast, in its own place, and no more of them than the budget says', async (game) => {
        game.physics.gravity.set(0, 0, 0);
        game.sim.configureBudgets({ maxDestructionEventsPerFrame: 2 });
        const prop = await addBlock(game, 4);
        prop.break();
        game.frames(2);
        const removed = game.record('instance:postremove');
        game.instances.applyRadialImpulse(v3(0, 5, -100), 1000, 6, { velocityChange: true });
        game.frames();
        expect([prop.debris.length, removed.length]).to.eql([18, 2]);
        expect(momentumOf(game, prop.debris).z / 4800).to.be.closeTo(5.4, 0.1);
        expect(boundsOf(drawnVertices(game)).halfExtents.distance(v3(1, 1, 1))).to.be.below(0.02);
    });
}, { isSlowInWorker: true });
