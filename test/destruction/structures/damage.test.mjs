import { expect } from 'chai';
import * as pc from 'playcanvas';
import { CollisionHitSender, MeleeHitSender, ProjectileHitSender } from '../../../dist/instanced-physics.mjs';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { addEntity, addPrepared, addProp, addScript, drawsOf, recordEvents } from '../../support/destructibles.mjs';
import { range, useGame, v3 } from '../../support/game.mjs';
import { makeMesh } from '../../support/meshes.mjs';
import {
    MASONRY, addStructure, addWall, blockerAt, carve, islandsOf, standingPieces, structureOf
} from '../../support/structures.mjs';

let ammo;
const loadAmmo = () => (ammo ??= loadFixedAmmo());
const WALL_VOLUME = 8 * 3 * 0.3;
const sum = values => values.reduce((a, b) => a + b, 0);
const centersOf = (wall, pieces) =>
    pieces.map(piece => new pc.Vec3().copy(structureOf(wall).tree.leaves[piece].center));

describe('damage to a partial prop', () => {
    const test = useGame({ loadAmmo, simulation: 'fast' });

    test('takes the pieces nearest its point, and as much of the volume as of the health', async (game) => {
        const wall = await addWall(game), detached = game.record('detach', wall), point = v3(2, 1.5, 0.15);
        const result = wall.applyDamage(30, { point });
        expect(result).to.include({ destroyed: false, presentation: 'fracture' });
        expect(wall.health).to.be.closeTo(270, 1e-6);
        expect(wall.state).to.equal('damaged');
        expect(sum(detached.map(([{ volume }]) => volume))).to.be.within(WALL_VOLUME * 0.085, WALL_VOLUME * 0.1);
        expect(wall.debris).to.have.length(detached.length);
        for (const [event] of detached) expect(event.point.distance(point)).to.be.below(1.25);
        for (const center of centersOf(wall, standingPieces(wall))) expect(center.distance(point)).to.be.above(0.55);
    });

    test('wears a piece down over several hits, and leaves the intact model until one comes loose', async (game) => {
        const wall = await addWall(game), detached = game.record('detach', wall), { body } = wall.entity.rigidbody;
        wall.applyDamage(0.1, { point: v3(0, 1.5, 0.15) });
        game.frames(2);
        expect([detached.length, wall.entity.render.enabled, drawsOf(game).length]).to.eql([0, true, 0]);
        expect(wall.entity.rigidbody).to.include({ enabled: true, body });
        for (let hits = 1; detached.length === 0; hits++) {
            expect(wall.health).to.be.closeTo(300 - hits * 0.1, 1e-6);
            wall.applyDamage(0.1, { point: v3(0, 1.5, 0.15) });
        }
        expect(detached).to.have.length(1);
        expect(300 - wall.health).to.be.closeTo(detached[0][0].volume / WALL_VOLUME * 300, 0.11);
    });

    test('stays within its radius if it is radial, and goes to the nearest pieces first', async (game) => {
        const wall = await addWall(game), origin = v3(-2, 1.5, 0.5), detached = game.record('detach', wall);
        game.sim.destruction.applyRadialDamage(origin, 1, 5, { falloff: 'none', type: 'generic' });
        expect(wall.health).to.be.closeTo(295, 1e-6);
        const first = detached.splice(0).map(([{ point }]) => point.distance(origin));
        game.sim.destruction.applyRadialDamage(origin, 1, 1e6);
        const rest = detached.map(([{ point }]) => point.distance(origin));
        expect(Math.max(...first)).to.be.below(sum(rest) / rest.length);
        expect(Math.max(...rest)).to.be.below(1.5);
        expect(wall.health).to.be.within(220, 285);
    });

    test('is spread evenly if it has no point, so that worn pieces go first and the rest together', async (game) => {
        const wall = await addWall(game), detached = game.record('detach', wall), events = recordEvents(wall);
        wall.applyDamage(1, { point: v3(3, 2, 0.15) });
        wall.applyDamage(240);
        expect(wall.health).to.be.closeTo(59, 1e-6);
        expect(detached).to.have.length(1);
        expect(wall.applyDamage(59)).to.include({ destroyed: true, health: 0 });
        expect(sum(detached.map(([{ volume }]) => volume))).to.be.closeTo(WALL_VOLUME, 1e-4);
        expect(events.map(([name]) => name))
            .to.eql(['damage', 'statechange', 'damage', 'damage', 'statechange', 'break']);
        expect(blockerAt(game, 0, 1)).to.equal(null);
    });

    test('counts by its multiplier and threshold, and drops the loot when nothing stands', async (game) => {
        const wall = await addWall(game, { damageThreshold: 5, loot: [{ id: 'brick' }] }), point = v3(0, 2, 0.15);
        const loot = game.record('loot', wall);
        wall.applyDamage(50, { point, type: 'fire' });
        wall.applyDamage(4, { point });
        expect(wall.health).to.equal(300);
        wall.applyDamage(10, { point, type: 'explosion' });
        expect(wall.health).to.be.closeTo(280, 1e-6);
        expect(loot).to.eql([]);
        expect(wall.break()).to.include({ destroyed: true });
        expect(loot.map(([drops]) => drops)).to.eql([[{ id: 'brick', count: 1, entities: [] }]]);
    });

    test('sounds once for a dent, and once for a hole of many pieces', async (game) => {
        const wall = await addWall(game, { sound: 'stone' });
        const sounds = [0.01, 30].map((amount) => {
            game.frames();
            wall.applyDamage(amount, { point: v3(2, 1.5, 0.15) });
            return [wall.debris.length > 1, game.stats.destruction.frame.soundsAdmitted];
        });
        expect(sounds).to.eql([[false, 1], [true, 1]]);
    });

    test('leaves decals, but none over a hole', async (game) => {
        const wall = await addWall(game, { maxHealth: 1e4 });
        const decals = () => game.sim.runtime.destructionSystem.props.byEntity.get(wall.entity).decals?.decals.length;
        for (const x of [-3, 2]) wall.applyDamage(1, { point: v3(x, 1.5, 0.15) });
        expect(decals()).to.equal(2);
        carve(game, [2, 1.5, 0], 0.3);
        wall.applyDamage(1, { point: v3(2, 1.5, 0.15) });
        expect(decals()).to.equal(1);
        wall.applyDamage(1, { point: v3(-1, 1, 0.15) });
        expect(decals()).to.equal(2);
    });

    test('is undone by a reset, with its islands and its debris', async (game) => {
        const wall = await addWall(game);
        game.frames(2);
        const before = game.sim.runtime.heap.used;
        for (const x of range(9)) carve(game, [x - 4, 1, 0], 0.55);
        game.frames(10);
        expect(islandsOf(wall)).to.not.eql([]);
        wall.reset();
        game.frames(3);
        expect([wall.health, wall.state, wall.debris, wall.entity.render.enabled]).to.eql([300, 'intact', [], true]);
        expect(range(7).map(x => blockerAt(game, x - 3, 1))).to.eql(Array(7).fill(wall.entity));
        expect([drawsOf(game), game.sim.runtime.heap.used]).to.eql([[], before]);
    });

    test('is kept if it comes before the fracture is ready, and dealt in order when that is', async (game) => {
        const options = { position: [0, 1.5, 0], scale: [8, 3, 0.3] };
        const properties = { ...MASONRY, pieces: 60, seed: 77 };
        const early = addProp(game, properties, options), amounts = [];
        early.on('damage', ({ amount }) => amounts.push(amount));
        const hit = (wall, z) => [20, 30].map(amount => wall.applyDamage(amount, { point: v3(1, 1.5, z) }).health);
        expect(hit(early, 0.15)).to.eql([300, 300]);
        const late = await addPrepared(game, properties, { ...options, position: [0, 1.5, 4] });
        hit(late, 4.15);
        game.frames();
        expect(amounts).to.eql([20, 30]);
        expect(standingPieces(early)).to.eql(standingPieces(late));
    });

    test('breaks it whole, with the reason, if it cannot be fractured or physics moves it', async (game, logs) => {
        const broken = makeMesh(game.app, [0, 0, 0, 1, 0, 0, 0, NaN, 0], [0, 1, 2]);
        const props = [
            addProp(game, MASONRY, { name: 'bad', meshes: [broken] }),
            addProp(game, { ...MASONRY, physics: 'simulated' }, { position: [3, 0.5, 0] }),
            addProp(game, { ...MASONRY, mode: 'scatter' }, { position: [6, 0.5, 0] })
        ];
        await Promise.all(props.map(prop => prop.prepare()));
        game.frames();
        for (const prop of props) {
            prop.applyDamage(200, { point: prop.entity.getPosition() });
            expect([prop.health, prop.debris]).to.eql([100, []]);
            expect(prop.applyDamage(100).destroyed).to.equal(true);
        }
        const [bad, moving, scattering] = logs.splice(0);
        expect(bad).to.match(/'bad' cannot be fractured, so it breaks whole and scatters\. .* not finite/);
        expect(moving).to.contain('physics moves it, so it breaks whole');
        expect(scattering).to.contain('needs mode \'fracture\', so it breaks whole');
    });
});

describe('a hole in a partial prop', () => {
    const test = useGame({ loadAmmo, simulation: 'fast' });

    for (const [name, options] of Object.entries({
        'as modelled': {},
        'turned, mirrored and scaled': { angles: [0, 180, 0], scale: [-1.1, 1.2, 1.3] }
    })) {
        test(`lets rays through from the same call on, and the rest stops them, on a wall ${name}`, async (game) => {
            const wall = await addWall(game, {}, options);
            carve(game, [1, 1.5, 0], 0.4);
            for (const point of range(900).map(i => v3(i % 45 * 0.17 - 3.8, Math.floor(i / 45) * 0.14 + 0.1))) {
                const distance = point.distance(v3(1, 1.5)), blocker = blockerAt(game, point.x, point.y);
                if (distance < 0.33) expect(blocker, `${point}`).to.equal(null);
                if (distance > 1.3) expect(blocker, `${point}`).to.equal(wall.entity);
            }
            expect(game.sim.raycastFirst(v3(1, 1.5, 5), v3(1, 1.5, -5))).to.equal(null);
            expect(game.sim.raycastFirst(v3(-2, 1.5, 5), v3(-2, 1.5, -5)).prop).to.equal(wall);
        });
    }

    test('lets a projectile and a blast through, which the rest stops', async (game) => {
        const wall = await addWall(game, { maxHealth: 1e6 });
        const jars = [1, -3].map(x => addProp(game, { mode: 'none', maxHealth: 1e4 }, { position: [x, 1.5, -2] }));
        carve(game, [1, 1.5, 0], 0.5);
        for (const x of [1, -3]) {
            const bullet = addEntity(game.app, { position: [x, 1.5, 5], type: null });
            addScript(bullet, ProjectileHitSender, { speed: 100, gravityScale: 0, radius: 0.1, damage: 10 });
        }
        const { health } = wall;
        game.frames(10);
        expect([...jars.map(jar => 1e4 - jar.health), Math.round(health - wall.health)]).to.eql([10, 0, 10]);
        for (const x of [1, -3]) {
            game.sim.destruction.applyRadialDamage(v3(x, 1.5, 1), 3, 5, { lineOfSight: true, falloff: 'none' });
        }
        expect(jars.map(jar => 1e4 - jar.health)).to.eql([15, 0]);
    });

    test('lets a character walk through, over what has come out of it', async (game) => {
        await addWall(game, { maxHealth: 1000 });
        for (const y of [0.3, 1, 1.6]) game.sim.explode(v3(0, y, 0.3), 0.65, { damage: 1e4, speed: 12 });
        game.seconds(2);
        const walkers = [0, -3].map(x => game.addBody({
            position: [x, 0.9, 3], collision: { type: 'capsule', radius: 0.3, height: 1.7 }, type: 'dynamic', mass: 80,
            angularFactor: v3(), friction: 0
        }));
        for (let frame = 0; frame < 75; frame++) {
            for (const { rigidbody } of walkers) rigidbody.linearVelocity = v3(0, rigidbody.linearVelocity.y, -3);
            game.frames();
        }
        expect(walkers[0].getPosition().z).to.be.below(-0.4);
        expect(walkers[1].getPosition().z).to.be.closeTo(0.45, 0.05);
    });

    for (const [name, depth] of Object.entries({ thin: 0.15, thick: 0.5 })) {
        test(`is not plugged by its own pieces, in a ${name} wall`, async (game) => {
            const wall = await addStructure(game, [[[-4, 0, -depth], [4, 3, depth]]], { pieces: 300 });
            for (const i of range(12)) {
                const point = v3(i % 6 * 1.3 - 3.3, 1.4 + i % 2 * 0.6 + (i > 5) * 0.4, depth);
                wall.applyDamage(3, { point, impulse: v3(0, 0, -5) });
            }
            game.seconds(2);
            expect(wall.debris.length).to.be.above(20);
            expect(wall.debris.filter(id => game.at(id).y > 1).length).to.be.at.most(1);
        });
    }

    test('has the same grain all over a pane, and is only a crater in a block of glass', async (game) => {
        const [pane, block] = await Promise.all([0.01, 1].map((depth, i) => addStructure(game,
            [[[-2, 0, 0], [2, 4, depth]]], { profile: 'glass', pieces: 100 }, { position: [i * 6, 0, 0] })));
        for (const glass of [pane, block]) glass.applyDamage(1e-3);
        const volumes = structureOf(pane).tree.leaves.map(({ volume }) => volume);
        expect(Math.max(...volumes) / Math.min(...volumes)).to.be.below(8);
        const through = structureOf(block).tree.leaves.filter(({ bounds: { min, max } }) => max.z - min.z > 0.99);
        expect(through.length).to.be.below(20);
    });

    test('is made by a blade, and by a ball that then flies on', async (game) => {
        const wall = await addWall(game), detached = game.record('detach', wall);
        const sword = addEntity(game.app, { position: [-3, 1.5, 1], type: null });
        addScript(sword, MeleeHitSender, { damage: 10, base: v3(), tip: v3(0, 0.3, 0) }).beginSwing();
        game.frames();
        sword.setPosition(-3, 1.5, 0);
        game.frames();
        expect(detached.length).to.be.above(0);
        for (const [{ point }] of detached.splice(0)) expect(point.distance(v3(-3, 1.6, 0))).to.be.below(0.9);

        const ball = game.addBall([2, 1.6, 2], 0.2, { mass: 2000 });
        addScript(ball, CollisionHitSender, { openOnStart: true, damagePerUnit: 1.5 });
        ball.rigidbody.linearVelocity = v3(0, 0, -15);
        game.seconds(0.4);
        expect(ball.getPosition().z).to.be.below(-1);
        for (const [{ point }] of detached) expect(point.distance(v3(2, 1.5, 0))).to.be.below(1.4);
    });

    test('takes no more draws than a broken prop, with its islands and its debris', async (game) => {
        const whole = await addWall(game, { breakage: 'whole' }, { position: [0, 0, 9] }), wall = await addWall(game);
        whole.break();
        game.frames(3);
        const draws = drawsOf(game).length;
        whole.reset();
        for (const x of range(9)) carve(game, [x - 4, 1, 0], 0.55);
        game.frames(3);
        expect([islandsOf(wall), wall.debris, standingPieces(wall)].map(list => list.length)).to.not.include(0);
        expect(drawsOf(game).length).to.be.within(1, draws);
        expect(wall.entity.render.enabled).to.equal(false);
    });

    test('moves with its entity, goes while that is disabled, and is outlived by its debris', async (game) => {
        const wall = await addWall(game), { entity } = wall;
        carve(game, [1, 1.5, 0], 0.4);
        entity.setPosition(20, 0, 0);
        game.frames();
        expect([-2, 18, 21].map(x => blockerAt(game, x, 1.5))).to.eql([null, entity, null]);
        wall.enabled = false;
        expect(blockerAt(game, 18, 1.5)).to.equal(entity);
        entity.enabled = false;
        expect(blockerAt(game, 18, 1.5)).to.equal(null);
        entity.enabled = true;
        expect([18, 21].map(x => blockerAt(game, x, 1.5))).to.eql([entity, null]);
        const { debris } = wall;
        entity.destroy();
        game.frames();
        expect(blockerAt(game, 18, 1.5)).to.equal(null);
        expect(debris.map(id => game.state(id))).to.not.include(null);
        expect(drawsOf(game)).to.not.eql([]);
    });
});
