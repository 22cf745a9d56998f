import { expect } from 'chai';
import { Entity } from 'playcanvas';
import { useFlockGame } from '../support/flock-game.mjs';
import { readAgents } from '../support/flocks.mjs';
import { v3 } from '../support/game.mjs';

const TUNED = { count: 100, perceptionRadius: 2, minSpeed: 1, maxSpeed: 3, halfExtents: v3(3, 3, 3) };

const WRONG = [
    ['perceptionRadius', 0], ['perceptionRadius', -1], ['perceptionRadius', NaN], ['boundsRadius', 0],
    ['minSpeed', -4], ['maxSpeed', -1], ['maxSpeed', Infinity], ['count', 1000001], ['count', -1], ['count', 2.5],
    ['count', NaN], ['halfExtents', v3(1, NaN, 1)], ['halfExtents', v3(1, 0, 1)], ['halfExtents', null],
    ['cohesionWeight', '1'], ['workers', -2], ['maxCandidates', -3], ['stepRate', 0], ['preset', 'geese'],
    ['targets', [v3(NaN)]], ['predators', 'hawk'], ['obstacles', [v3()]], ['color', 'red'], ['layers', ['Sky']]
];

describe('bad input to a flock', () => {
    const test = useFlockGame();

    test('a wrong attribute is reported once, by name, and leaves a running flock as it was', (game, logs) => {
        for (const [key, value] of WRONG) {
            const flock = game.addFlock(TUNED), twin = game.addFlock(TUNED);
            game.frames(2);
            flock[key] = value;
            game.frames(3);
            expect(readAgents(flock), key).to.deep.equal(readAgents(twin));
            expect(logs.splice(0), key).to.have.length(1).and.match(new RegExp(`flockManager on 'flock'.*${key}`));
            for (const { entity } of [flock, twin]) entity.destroy();
        }
    });

    test('a wrong attribute at the start has its default, and the rest apply', (game, logs) => {
        const flock = game.addFlock({ count: 2e6, maxSpeed: -8, halfExtents: v3(1, 1, 1) });
        expect([flock.agentCount, flock.overlapSphere(v3(), 2).length]).to.deep.equal([1000, 1000]);
        expect(flock.getVelocity(0).length()).to.be.closeTo(3.5, 1e-5);
        expect(logs.splice(0)).to.have.length(2);
    });

    test('speeds that have crossed, and too few candidates, count as the nearest values that make sense', (game) => {
        const flock = game.addFlock({ ...TUNED, minSpeed: 9, maxCandidates: 3 });
        const twin = game.addFlock({ ...TUNED, minSpeed: TUNED.maxSpeed, maxCandidates: 16 });
        game.frames(5);
        expect(readAgents(flock)).to.deep.equal(readAgents(twin));
    });

    test('an obstacle with no collider is reported, unless it soon gets one', (game, logs) => {
        const obstacles = ['bare', 'late'].map(name => new Entity(name, game.app));
        for (const entity of obstacles) game.app.root.addChild(entity);
        game.addFlock({ count: 5, obstacles });
        game.seconds(2);
        obstacles[1].addComponent('collision');
        game.seconds(4);
        expect(logs.splice(0)).to.have.length(1).and.match(/obstacles has 'bare', which is ignored/);
    });

    test('a wrong argument throws, and names itself, before anything changes', (game) => {
        const flock = game.addFlock(TUNED), twin = game.addFlock(TUNED), nan = v3(0, NaN, 0);
        for (const [name, call] of [
            ['position', () => flock.setPosition(0, nan)],
            ['velocity', () => flock.setVelocity(0, v3(Infinity))],
            ['velocity', () => flock.addAgent(v3(), nan)],
            ['radius', () => flock.overlapSphere(v3(), -1)],
            ['radius', () => flock.scatter(v3(), 0)],
            ['duration', () => flock.scatter(v3(), 1, NaN)],
            ['maxDistance', () => flock.findNearest(v3(), { maxDistance: -1 })],
            ['end', () => flock.raycastFirst(v3())],
            ['obstacle.radius', () => flock.addObstacle({ type: 'sphere', position: v3(), radius: 0 })],
            ['obstacle.type', () => flock.addObstacle({ type: 'torus', position: v3() })],
            ['obstacle.position', () => flock.addObstacle({ type: 'box' })],
            ['obstacle.normal', () => flock.addObstacle({ type: 'plane', position: v3(), normal: v3() })],
            ['options.lifetime', () => flock.knockDown(0, { lifetime: -1 })],
            ['settings.mass', () => flock.knockDown(0, { settings: { mass: -1 } })]
        ]) expect(call).to.throw(`${name} must be`);
        game.frames(3);
        expect(readAgents(flock)).to.deep.equal(readAgents(twin));
    });

    test('a NaN in something that it follows is reported, and reaches no agent', (game, logs) => {
        const hawk = new Entity('hawk', game.app), point = v3();
        game.app.root.addChild(hawk);
        const flock = game.addFlock({ ...TUNED, predators: [hawk], targets: [point] });
        const ball = flock.addObstacle({ type: 'sphere', position: v3() });
        game.frames();
        for (const entity of [hawk, flock.entity]) entity.setPosition(NaN, 0, 0);
        point.x = ball.radius = NaN;
        game.frames(30);
        expect(Math.max(...readAgents(flock).positions.map(Math.abs))).to.be.at.most(3);
        expect(logs.splice(0)).to.have.length(4);
    });

    test('a colour spoiled in place, or a rotation of NaN, does not reach the shader', (game, logs) => {
        const flock = game.addFlock(TUNED), uniform = name => [...game.batches()[0].getParameter(name).data];
        flock.color.g = 0.5;
        game.frames();
        flock.color.r = NaN;
        flock.entity.setEulerAngles(NaN, 0, 0);
        game.frames();
        expect([uniform('flock_color'), uniform('flock_up').slice(0, 3)]).to.deep.equal([[1, 0.5, 1, 1], [0, 1, 0]]);
        expect(logs.splice(0)).to.have.length(1).and.match(/color must be/);
    });

    test('settings at the ends of their ranges keep every agent finite', (game) => {
        for (const properties of [
            { minSpeed: 0, maxSpeed: 0 },
            { minSpeed: 1e4, maxSpeed: 1e4, maxAcceleration: 1e6, stepRate: 1, lookAhead: 100 },
            { perceptionRadius: 0.001, halfExtents: v3(1e6, 1e6, 1e6) },
            { perceptionRadius: 1e4, separationWeight: 1000 },
            { halfExtents: v3(0.001, 0.001, 0.001), boundsMode: 'wrap' }, { fieldOfView: 0, maxAcceleration: 0 },
            { minSpeed: 0, maxSpeed: 0, maxAcceleration: 1e6, lookAhead: 0.01, beatRate: 1000, planar: true }
        ]) {
            const flock = game.addFlock({ count: 100, targets: [v3()], predators: [v3()], ...properties });
            flock.addObstacle({ type: 'cylinder', position: v3(), radius: 30, height: 5 });
            flock.setPosition(0, v3());
            flock.setVelocity(1, v3(1e12, -1e12, 1e12));
            game.frames(20, 0.1);
            const rows = new Float32Array(game.batches()[0].instancingData.vertexBuffer.lock());
            expect(rows.every(Number.isFinite), JSON.stringify(properties)).to.equal(true);
            expect(flock.findNearest(flock.getPosition(5))).to.be.a('number');
            flock.entity.destroy();
        }
    });
});
