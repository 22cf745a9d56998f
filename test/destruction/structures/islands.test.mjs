import { expect } from 'chai';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { NO_LIMITS, addProp } from '../../support/destructibles.mjs';
import { range, useGame, v3 } from '../../support/game.mjs';
import { GROUNDS } from '../../support/meshes.mjs';
import { slow } from '../../support/slow.mjs';
import {
    addStructure, addWall, carve, heightAt, islandsOf, piecesOf, standingPieces, volumeOf
} from '../../support/structures.mjs';

let ammo;
const loadAmmo = () => (ammo ??= loadFixedAmmo());
const movingIslands = ({ sim }) => [...sim.runtime.destructionSystem.props.structures.islands.values()]
    .filter(({ isMoving }) => isMoving);

/** A slab of 2 m that falls from a height, as one island, when the post beside it has gone. */
async function dropSlab(game, height, { x = 0, z = 0, thickness = 0.3, ...properties } = {}) {
    const post = addProp(game, { mode: 'none' }, { position: [x + 1.2, height / 2, z], scale: [0.4, height + 1, 2] });
    const slab = await addStructure(game, [[[-1, 0, -1], [1, thickness, 1]]], { pieces: 60, ...properties },
        { position: [x, height, z] });
    game.frames();
    post.break();
    game.frames();
    return slab;
}

describe('an island', () => {
    const test = useGame({ loadAmmo, simulation: 'fast' });

    test('falls as one rigid body, comes to rest whole from a low height, and then sleeps', async (game) => {
        const detached = game.record('detach', game.sim.destruction), slab = await dropSlab(game, 0.3);
        expect(detached.map(([, { isIsland, volume }]) => [isIsland, volume.toFixed(3)])).to.eql([[true, '1.200']]);
        expect([slab.state, slab.debris]).to.eql(['destroyed', []]);
        game.seconds(3.5);
        expect(piecesOf(islandsOf(slab)[0])).to.have.length(60);
        expect(heightAt(game, 0.8, 0.8)).to.be.closeTo(0.28, 0.03);
        expect(movingIslands(game)).to.eql([]);
    });

    test('blocks the game\'s bodies, and pushes them', async (game) => {
        const ball = game.addBall([1.15, 0.3, 1.15], 0.3, { mass: 20 });
        ball.rigidbody.teleport(-1.1, 0.3, 0);
        await dropSlab(game, 0.7, { strength: 100 });
        const rider = game.addBall([0.3, 3, 0], 0.2);
        game.seconds(2);
        expect(ball.getPosition().x).to.be.below(-1.25);
        expect(rider.getPosition().y).to.be.above(0.15);
        const roller = game.addBall([0, 0.12, 4], 0.12);
        roller.rigidbody.linearVelocity = v3(0, 0, -5);
        game.seconds(1.5);
        expect(roller.getPosition().z).to.be.above(0.9);
    });

    test('breaks the jar that it lands on and falls on, and holes a floor', async (game) => {
        const jar = addProp(game, { profile: 'ceramic', sound: 'none' }, { scale: [0.5, 1, 0.5] });
        const hits = game.record('damage', jar), slab = await dropSlab(game, 1.5, { strength: 100 });
        const floor = await addStructure(game, [[[-2, 0, -2], [2, 0.2, 2]]], {}, { position: [10, 0, 0] });
        await dropSlab(game, 4, { x: 10, strength: 100 });
        game.seconds(2);
        expect(hits[0][0]).to.include({ type: 'fall', source: slab.entity, health: 0 });
        expect(heightAt(game, 0, 0)).to.be.below(0.35);
        expect(floor.healthFraction).to.be.within(0.5, 0.97);
    });

    test('takes damage from a hit and a blast, which throws it, though nothing of its prop stands', async (game) => {
        const slab = await dropSlab(game, 0.1);
        const volume = () => islandsOf(slab).reduce((v, i) => v + volumeOf(slab, i), 0);
        game.seconds(3);
        const hit = game.sim.raycastFirst(v3(0.5, 5, 0.5), v3(0.5, -1, 0.5));
        expect(hit.prop).to.equal(slab);
        slab.applyDamage(30, { point: hit.point });
        expect(volume()).to.be.within(1.2 * 0.88, 1.2 * 0.93);
        expect(heightAt(game, 0.5, 0.5)).to.be.below(0.05);
        game.sim.explode(v3(-2, 0.1, 0), 4, { damage: 20, speed: 10 });
        game.seconds(1);
        expect(volume()).to.be.below(1.2 * 0.85);
        expect(islandsOf(slab)[0].pivot.x).to.be.above(0.4);
    });

    /** A wall whose top has been cut off, and has had so many seconds to fall. */
    async function cutWall(game, z, seconds) {
        const wall = await addWall(game, { multipliers: [{ type: 'fall', multiplier: 0 }] }, { position: [0, 0, z] });
        for (const i of range(17)) carve(game, [i / 2 - 4, 1.2, z], 0.3);
        game.seconds(seconds);
        return wall;
    }

    test('takes the damage of a point on it, and what stands takes that of any other', async (game) => {
        const wall = await cutWall(game, 0, 0), { health } = wall;
        const fallen = () => islandsOf(wall).reduce((v, i) => v + volumeOf(wall, i), 0), before = fallen();
        for (const point of [v3(2, 0.1, 0.15), v3(-2, 0.3, 0.6), v3(0, 2.6, 1), v3(30, 9, 0)]) {
            wall.applyDamage(2, { point });
        }
        expect([wall.health, fallen()]).to.satisfy(([left, volume]) => left <= health - 7.999 && volume === before);
        const { health: left } = wall, hit = game.sim.raycastFirst(v3(-3, 2.6, 5), v3(-3, 2.6, -5));
        hit.prop.applyDamage(20, { point: hit.point });
        expect(wall.health).to.equal(left);
        expect(before - fallen()).to.be.within(0.3, 0.6);
    });

    test('has no say in what stands on a peer that replays the events, wherever it is there', async (game) => {
        const host = await cutWall(game, 0, 2), peer = await cutWall(game, 10, 0), { health } = peer;
        host.on('damage', ({ amount, point }) => peer.applyDamage(amount, { point: v3(0, 0, 10).add(point) }));
        for (const point of [v3(-3, 2.9, 0.15), v3(3, 2.9, 0), v3(2, 0.1, 0.15)]) host.applyDamage(6, { point });
        expect(peer.health).to.be.at.most(health - 17.999);
        expect(standingPieces(peer)).to.eql(standingPieces(host));
    });

    test('breaks further the harder it lands, unless falls do it no harm', async (game) => {
        const slabs = [
            await dropSlab(game, 1.5), await dropSlab(game, 6, { x: 10 }),
            await dropSlab(game, 6, { x: 20, multipliers: [{ type: 'fall', multiplier: 0 }] })
        ];
        game.seconds(2.5);
        const [low, high, immune] = slabs.map(slab =>
            Math.max(0, ...islandsOf(slab).map(each => volumeOf(slab, each))));
        expect(low).to.be.within(0.2, 1.1);
        expect(high).to.be.below(low / 2);
        expect(immune).to.be.closeTo(1.2, 1e-4);
    });
});

describe('islands on a mesh', () => {
    const test = useGame({ loadAmmo, floor: false, simulation: 'fast' });

    test('do not pass through it, however thin', async (game) => {
        GROUNDS['a triangle mesh'].add(game);
        const pane = await dropSlab(game, 8, { thickness: 0.01, multipliers: [{ type: 'fall', multiplier: 0 }] });
        game.seconds(3);
        expect(islandsOf(pane)[0].pivot.y).to.be.within(-0.5, 0.6);
    });
});

describe('a large collapse', () => {
    const test = useGame({ loadAmmo, simulation: 'fast' });

    test('is decided at once, and set going within eight steps', async (game) => {
        const wall = await addWall(game, { pieces: 600 }), counts = [];
        expect(wall.break().destroyed).to.equal(true);
        for (let step = 0; step < 8; step++) {
            counts.push(wall.debris.length);
            game.frames();
        }
        expect(counts).to.eql(range(8).map(step => (step + 1) * 75));
    });

    test(slow('moves at most 32 islands, the largest, and does not abort the 64 MB heap'), async (game) => {
        game.sim.configureBudgets(NO_LIMITS);
        const ledge = addProp(game, { mode: 'none' }, { position: [0, 0.5, 0], scale: [40, 1, 40] }), slabs = [];
        for (const i of range(150)) {
            const size = 1 + i % 50 / 100;
            const position = [i % 5 * 4.2 - 10, 1 + Math.floor(i / 50) * 0.3, i % 50 / 5 * 4.2 - 20];
            const options = { position, scale: [size, 1, size] };
            slabs.push(await addStructure(game, [[[-1, 0, -1], [1, 0.3, 1]]], { pieces: 40 }, options));
        }
        game.frames();
        ledge.break();
        game.frames();
        expect(slabs.filter(slab => slab.state !== 'destroyed')).to.eql([]);
        const kept = slabs.filter(slab => islandsOf(slab).length > 0).map(slab => slab.entity.getLocalScale().x);
        expect(kept).to.have.length(32);
        expect(Math.min(...kept)).to.be.above(1.385);
        for (let frame = 0; frame < 60; frame++) {
            if (frame === 40) carve(game, [0, 0, 0], 6);
            game.frames();
            expect(movingIslands(game).length).to.be.at.most(32);
        }
    });
});
