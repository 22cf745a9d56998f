import { expect } from 'chai';
import { CollisionHitSender, MeleeHitSender, ProjectileHitSender } from '../../dist/instanced-physics.mjs';
import { addEntity, addPrepared, addProp, addScript } from '../support/destructibles.mjs';
import { useGame, v3 } from '../support/game.mjs';

const activeSenders = game => game.sim.runtime.destructionSystem.senders.active.size;
const addTarget = (game, position, options) => addProp(game, { maxHealth: 1000 }, { position, ...options });
const lossOf = prop => 1000 - prop.health;

describe('a melee hit sender', () => {
    const test = useGame();

    /** A blade from 1 to 2 m in front of an arm, which turns it. */
    function addSword(game, properties) {
        const arm = addEntity(game.app, { type: null, position: [0, 1, 0] });
        const sword = addScript(
            addEntity(game.app, { type: null, parent: arm, position: [0, 0, -1] }),
            MeleeHitSender,
            properties
        );
        const turnTo = (degrees) => {
            arm.setEulerAngles(0, degrees, 0);
            game.frames();
        };
        return { arm, sword, turnTo };
    }

    test('hits only during a swing, and each target once in it', (game) => {
        const { sword, turnTo } = addSword(game);
        const prop = addTarget(game, [0, 1, -1.5]);
        const hits = game.record('hit', sword);
        [40, 0, -40].forEach(turnTo);
        expect(lossOf(prop)).to.equal(0);
        sword.beginSwing();
        [0, 40, 0, -40].forEach(turnTo);
        sword.endSwing();
        turnTo(0);
        expect([lossOf(prop), hits.length, hits[0][0] === prop.entity, hits[0][2].health]).to.eql([50, 1, true, 950]);
        sword.beginSwing(0.1);
        game.seconds(0.1);
        expect([lossOf(prop), sword.isSwinging, activeSenders(game)]).to.eql([100, false, 0]);
    });

    test('sweeps the arc between two frames, and not its chord', (game) => {
        const { sword, turnTo } = addSword(game, { radius: 0.02 }), scale = [0.05, 0.05, 0.05];
        const [onArc, onChord, beyond] = [-1.9, -0.4, -2.2].map(z => addTarget(game, [0, 1, z], { scale }));
        const damage = game.record('damage', onArc);
        turnTo(80);
        sword.beginSwing();
        turnTo(-80);
        expect([onArc, onChord, beyond].map(lossOf)).to.eql([50, 0, 0]);
        expect(damage[0][0].impulse.x, 'along the swing').to.be.closeTo(200, 2);
        expect(damage[0][0].point.distance(v3(0, 1, -1.9))).to.be.below(0.05);
    });

    test('counts the last stretch of a swing, and spares its source', (game) => {
        const holder = addTarget(game, [1.5, 1, 0]), prop = addTarget(game, [0, 1, -1.5]);
        const { arm, sword, turnTo } = addSword(game, { source: holder.entity }), damage = game.record('damage', prop);
        turnTo(60);
        sword.beginSwing();
        arm.setEulerAngles(0, -100, 0);
        sword.endSwing();
        expect([lossOf(holder), lossOf(prop), damage[0][0].source === holder.entity]).to.eql([0, 50, true]);
    });

    test('ends its swing when it is disabled, and refuses a bad duration', (game) => {
        const { sword } = addSword(game);
        expect(() => sword.beginSwing(NaN)).to.throw(/seconds/);
        sword.beginSwing();
        sword.entity.enabled = false;
        expect(sword.isSwinging).to.equal(false);
    });
});

describe('a collision hit sender', () => {
    const test = useGame();

    function shoot(game, speed, properties, { z = 0, mass = 2 } = {}) {
        const ball = game.addBall([-1.5, 5, z], 0.2, { mass });
        ball.rigidbody.linearVelocity = v3(speed, 0, 0);
        return addScript(ball, CollisionHitSender, properties);
    }

    test('damages by the speed before the impact, or by the impulse', (game) => {
        game.physics.gravity.set(0, 0, 0);
        const props = [0, 5, 10].map(z => addTarget(game, [0, 5, z]));
        shoot(game, 10);
        shoot(game, 10, { measure: 'impulse', damagePerUnit: 1 }, { z: 5, mass: 30 });
        shoot(game, 1.5, {}, { z: 10 });
        game.seconds(1);
        expect(lossOf(props[0])).to.be.closeTo(100, 1);
        expect(lossOf(props[1])).to.be.within(290, 400);
        expect(lossOf(props[2])).to.equal(0);
    });

    test('does nothing outside its window', (game) => {
        game.physics.gravity.set(0, 0, 0);
        const props = [0, 5, 10, 15].map(z => addTarget(game, [0, 5, z]));
        const [, late, open, closed] = [0, 5, 10, 15].map(z => shoot(game, 4, { openOnStart: false }, { z }));
        late.open(0.1);
        open.open(0.5);
        closed.open();
        closed.close();
        game.seconds(1);
        expect(props.map(prop => lossOf(prop) > 0)).to.eql([false, false, true, false]);
        expect(open.isOpen).to.equal(false);
    });

    test('does no damage by lying on a prop', (game) => {
        const prop = addTarget(game, [0, 0.5, 0]);
        addScript(game.addBall([0, 1.2, 0], 0.2, { mass: 5000 }), CollisionHitSender, { measure: 'impulse' });
        game.seconds(1);
        expect(lossOf(prop)).to.equal(0);
    });

    test('carries on through a prop that it breaks', async (game) => {
        await addPrepared(game, { maxHealth: 10, mass: 1 }, { position: [0, 5, 0], scale: [0.05, 2, 2] });
        const { entity } = shoot(game, 10, {}, { mass: 20 });
        game.seconds(0.6);
        expect(entity.getPosition().x).to.be.above(1);
    });

    test('works on a kinematic body, and can damage its own prop', (game) => {
        const prop = addTarget(game, [0, 5, 0]), ram = game.addBox([-2, 5, 0], [0.2, 0.2, 0.2], { type: 'kinematic' });
        addScript(ram, CollisionHitSender, { interval: 9 });
        const pot = addProp(game, { physics: 'simulated', maxHealth: 30 }, { position: [9, 2, 0] });
        addScript(pot.entity, CollisionHitSender, { damageSelf: true });
        for (let frame = 0; frame < 60; frame++) {
            ram.translate(0.1, 0, 0);
            game.frames();
        }
        expect(lossOf(prop)).to.be.closeTo(60, 1);
        expect(pot.state).to.equal('destroyed');
    });

    test('counts the speed of a body that only turns', (game) => {
        const prop = addTarget(game, [0, 5, -2.5]);
        const hammer = game.addBox([0, 5, 0], [2.5, 0.1, 0.1], { type: 'kinematic' });
        addScript(hammer, CollisionHitSender, { interval: 9 });
        for (let frame = 0; frame < 30; frame++) {
            hammer.rotate(0, 3, 0);
            game.frames();
        }
        expect(lossOf(prop)).to.be.within(50, 85);
    });

    test('may be destroyed by its listener, and follows a collider that is replaced', (game) => {
        const pot = addProp(game, { physics: 'simulated', maxHealth: 30 }, { position: [9, 4, 0] }), { entity } = pot;
        addScript(entity, CollisionHitSender, { damageSelf: true }).on('hit', () => entity.destroy());
        game.frames(2);
        entity.setLocalScale(2, 2, 2);
        pot.prepare();
        game.seconds(1.5);
        expect([pot.state, entity.parent]).to.eql(['destroyed', null]);
    });

    test('says what it lacks', (game, logs) => {
        addScript(addEntity(game.app), CollisionHitSender);
        game.frames(2);
        expect(logs.splice(0))
            .to.have.length(1)
            .and.satisfy(([line]) => line.includes('needs a collision and a rigidbody'));
    });
});

describe('a projectile hit sender', () => {
    const test = useGame();
    const PANE = { scale: [2, 2, 0.01] };

    /** Makes a projectile at the origin and then places it, as a game does with a template. */
    function fire(game, properties, options = {}, position = v3(0, 5, 30)) {
        const sender = addScript(
            addEntity(game.app, { type: null, name: 'bullet', ...options }),
            ProjectileHitSender,
            properties
        );
        sender.entity.setPosition(position);
        sender.entity.rigidbody?.teleport(position);
        return sender;
    }

    for (const speed of [20, 500, 20000]) {
        for (const [kind, components] of Object.entries({
            'by itself': {},
            'as a rigid body': { collision: { type: 'sphere', radius: 0.05 }, rigidbody: { type: 'dynamic' } }
        })) {
            test(`hits the first of two panes at ${speed} m/s, flying ${kind}`, (game) => {
                game.physics.gravity.set(0, 0, 0);
                const [first, second] = [0, -0.3].map(z => addTarget(game, [0, 5, z], PANE));
                const sender = fire(game, { speed }, { components }), hits = game.record('hit', sender);
                game.seconds(2);
                expect([lossOf(first), lossOf(second), hits.length]).to.eql([50, 0, 1]);
                expect(hits[0][1].distance(v3(0, 5, 0))).to.be.below(0.1);
                expect([sender.entity.parent, activeSenders(game)]).to.eql([null, 0]);
            });
        }
    }

    test('does not pass a surface at which a frame ends, nor a prop that it starts inside', (game) => {
        const prop = addProp(game, { maxHealth: 1e4 }, { position: [0, 5, 0] });
        for (let n = 0; n < 40; n++) {
            fire(game, { speed: 6, damage: 1 }, {}, v3(0, 5, 0.45 + n * 0.004));
            game.frames(4);
        }
        expect(prop.health).to.equal(1e4 - 40);
    });

    test('is not turned aside by debris when it has a rigid body', async (game) => {
        game.physics.gravity.set(0, 0, 0);
        (await addPrepared(game, {}, { position: [0, 5, 10], scale: [3, 3, 3] })).break();
        const components = { collision: { type: 'sphere', radius: 0.1 }, rigidbody: { type: 'dynamic' } };
        const prop = addTarget(game, [0, 5, 0]);
        fire(game, { speed: 20 }, { components });
        game.seconds(2);
        expect(lossOf(prop)).to.equal(50);
    });

    test('is stopped by a wall, and not by debris, a trigger or its source', async (game) => {
        const behind = addTarget(game, [0, 5, -5]), wall = game.addBox([0, 5, 0], [2, 2, 0.01]);
        const shooter = addTarget(game, [0, 5, 29]);
        addEntity(game.app, { position: [0, 5, 20], components: { collision: {} } });
        (await addPrepared(game, {}, { position: [0, 5, 10], scale: [3, 3, 3] })).break();
        const sender = fire(game, { speed: 200, source: shooter.entity, afterHit: 'stop' });
        const hits = game.record('hit', sender);
        game.seconds(1);
        expect([hits.length, hits[0][0] === wall, hits[0][2], lossOf(behind), lossOf(shooter)]).to.eql([
            1,
            true,
            null,
            0,
            0
        ]);
        expect(sender.entity.getPosition().z).to.be.closeTo(0, 0.05);
    });

    test('meets a prop with its radius, and one that has no collider', (game) => {
        const grazed = addTarget(game, [0.7, 5, 0]);
        const ghost = addProp(game, { maxHealth: 1000, physics: 'none' }, { position: [0, 5, -9] });
        fire(game);
        game.seconds(1);
        expect([grazed, ghost].map(lossOf)).to.eql([0, 50]);
        fire(game, { radius: 0.25 });
        game.seconds(1);
        expect([grazed, ghost].map(lossOf)).to.eql([50, 50]);
    });

    test('follows an entity that the game moves, and can be used again', (game) => {
        const prop = addTarget(game, [0, 5, 0], PANE), { entity } = fire(game, { speed: 0, afterHit: 'disable' });
        for (const loss of [50, 100]) {
            game.frames();
            entity.setPosition(0, 5, -30);
            game.frames();
            expect([lossOf(prop), entity.enabled]).to.eql([loss, false]);
            entity.enabled = true;
            entity.setPosition(0, 5, 30);
        }
    });

    test('falls with gravity, and is spent after its lifetime', (game) => {
        const sender = fire(game, { launchOnStart: false, gravityScale: 1, lifetime: 1.5 }, {}, v3(0, 100, 0));
        game.frames(10);
        sender.launch(v3(10, 0, 0));
        game.seconds(1);
        expect(sender.entity.getPosition().distance(v3(10, 100 - 9.81 / 2, 0))).to.be.below(0.01);
        game.seconds(0.6);
        expect(sender.entity.parent).to.equal(null);
    });
});
