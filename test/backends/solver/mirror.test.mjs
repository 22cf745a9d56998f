import { expect } from 'chai';
import * as pc from 'playcanvas';
import { addEntity } from '../../support/destructibles.mjs';
import { STORE_WHEN_SLOW, describeOnSolver, range, useGame, v3 } from '../../support/game.mjs';
import { boxMesh, renderAsset } from '../../support/meshes.mjs';
import { backendOf, countCalls } from '../../support/solver.mjs';

describeOnSolver('the mirror of the game\'s colliders', () => {
    const test = useGame();

    /** The heights at which small boxes that are dropped on a place are, a second later. */
    function dropOn(game, places, properties) {
        const actor = game.addActor({ friction: 3, ...properties }, { size: 0.2 });
        const ids = places.map(([x, z, y = 3.3]) => actor.spawn({ position: v3(x, y, z) }));
        game.seconds(1.2);
        const heights = ids.map(id => Math.round((game.at(id).y - 0.1) * 10) / 10 + 0);
        actor.entity.destroy();
        return heights;
    }

    const cube = game => renderAsset(game.app, [boxMesh(game.app, [-1, 0, -1], [1, 1, 1])]).id;

    test('drops a destroyed collider from each of two worker groups', (game) => {
        const shelf = game.addBox([0, 0, 0], [1, 1, 1]);
        const dropInBoth = () => [0, 1].flatMap(workerGroup => dropOn(game, [[0, 0]], { workerGroup }));
        expect(dropInBoth()).to.eql([1, 1]);
        shelf.enabled = false;
        shelf.enabled = true;
        expect(dropInBoth()).to.eql([1, 1]);
        shelf.rigidbody.friction = 0.8;
        game.step();
        shelf.destroy();
        expect(dropInBoth()).to.eql([0, 0]);
    });

    test('keeps a kinematic body at its true speed after the worker has stalled', (game) => {
        const wall = game.addBox([-1, 5, 0], [0.5, 2, 2], { type: 'kinematic' });
        const id = game.addActor({ gravity: false }).spawn({ position: v3(0.3, 5, 0) });
        game.frames(5);
        const speeds = range(70).map((frame) => {
            game.waitsForWorkers = frame < 8 || frame >= 18;
            wall.translate(2 / 60, 0, 0);
            game.frames();
            return game.instances.getLinearVelocity(id).x;
        });
        expect(Math.max(...speeds)).to.be.closeTo(2, 0.1);
    });

    for (const [name, collisionOf] of Object.entries({
        'box': () => ({ halfExtents: v3(1, 1, 1) }),
        'sphere': () => ({ type: 'sphere', radius: 1 }),
        'capsule': () => ({ type: 'capsule', axis: 0, radius: 1, height: 4 }),
        'cylinder': () => ({ type: 'cylinder', axis: 2, radius: 1, height: 4 }),
        'cone': () => ({ type: 'cone', radius: 3, height: 2, angularOffset: new pc.Quat(1, 0, 0, 0) }),
        'mesh': game => ({ type: 'mesh', renderAsset: cube(game) }),
        'convex hull': game => ({ type: 'mesh', renderAsset: cube(game), convexHull: true })
    })) {
        test(`has a ${name}, at its offset`, (game) => {
            game.addBody({
                position: [5, 1, 0],
                angles: [0, 90, 0],
                collision: { ...collisionOf(game), linearOffset: v3(0, 1, -5) }
            });
            expect(dropOn(game, [[0, 0], [5, 0]])).to.eql([3, 0]);
        });
    }

    test('scales and mirrors a mesh with its entity', (game) => {
        const render = renderAsset(game.app, [boxMesh(game.app, [1, 0, -1], [2, 1, 1])]).id;
        addEntity(game.app, {
            position: [0, 0, 0],
            scale: [-3, 2, 1],
            components: { collision: { type: 'mesh', renderAsset: render }, rigidbody: {} }
        });
        expect(dropOn(game, [[-5, 0], [5, 0]])).to.eql([2, 0]);
    });

    test('has a compound, and follows its children', (game) => {
        const root = game.addBody({ position: [0, 1, 0], angles: [0, 90, 0], collision: { type: 'compound' } });
        const addPart = z =>
            addEntity(game.app, {
                parent: root,
                position: [0, 0.5, z],
                components: { collision: { halfExtents: v3(1, 0.5, 1) } }
            });
        const [near, far] = [3, 6].map(addPart), places = [[3, 0], [6, 0], [9, 0]];
        expect(dropOn(game, places)).to.eql([2, 2, 0]);
        near.enabled = false;
        far.destroy();
        addPart(9);
        expect(dropOn(game, places)).to.eql([0, 0, 2]);
    });

    test('has the same parts of a nested compound as the engine', (game) => {
        const add = (parent, position, collision) =>
            addEntity(game.app, { parent, position, components: { collision } });
        const root = game.addBody({ position: [0, 1, 0], collision: { type: 'compound' } });
        const box = { halfExtents: v3(1, 0.5, 1) }, places = [[0, 0], [4, 0]];
        const expectSame = when =>
            expect(dropOn(game, places), when).to.eql(dropOn(game, places, { simulation: 'shared' }));
        add(root, [0, 0.5, 0], box);
        add(add(root, [4, 0, 0], { type: 'compound' }), [0, 0.5, 0], box);
        expect(dropOn(game, places)[0]).to.equal(2);
        expectSame('as built');
        root.collision.linearOffset = v3(0, 0.5, 0);
        expectSame('after the engine has built the outer one again');
    });

    test('follows a collider that is added, moved, resized, disabled and destroyed', (game) => {
        const places = [[0, 0], [5, 0]], shelf = game.addBox([0, 1, 0], [1, 1, 1]);
        expect(dropOn(game, places)).to.eql([2, 0]);
        shelf.rigidbody.teleport(5, 1, 0);
        expect(dropOn(game, places)).to.eql([0, 2]);
        shelf.collision.halfExtents = v3(9, 2, 1);
        expect(dropOn(game, places)).to.eql([3, 3]);
        shelf.enabled = false;
        expect(dropOn(game, places)).to.eql([0, 0]);
        shelf.enabled = true;
        shelf.destroy();
        expect(dropOn(game, places)).to.eql([0, 0]);
    });

    test('keeps groups and masks, and leaves triggers out', (game) => {
        const shelf = game.addBox([0, 1, 0], [1, 1, 1], { group: 256 });
        addEntity(game.app, { position: [5, 1, 0], components: { collision: { halfExtents: v3(1, 1, 1) } } });
        expect(dropOn(game, [[0, 0], [5, 0]])).to.eql([2, 0]);
        expect(dropOn(game, [[0, 0]], { collisionMask: 0xffff - 256 })).to.eql([0]);
        shelf.rigidbody.mask = 2;
        expect(dropOn(game, [[0, 0]])).to.eql([0]);
    });

    test('follows a change of friction', (game) => {
        const actor = game.addActor(), slide = () => {
            const id = actor.spawn({ position: v3(0, 0.5, 0), linearVelocity: v3(2, 0, 0) });
            game.seconds(1.5);
            const { x } = game.at(id);
            actor.clear();
            return x;
        };
        expect(slide()).to.be.closeTo(0.8, 0.1);
        game.floor.rigidbody.friction = 0;
        expect(slide()).to.be.closeTo(3, 0.1);
    });

    test('pushes instances with the game\'s bodies, which are not pushed back and get no events', (game) => {
        game.physics.gravity.set(0, 0, 0);
        // It spins, or it would fall asleep and be solid.
        const id = game.addActor({ mass: 1000 }).spawn({ position: v3(0, 5, 0), angularVelocity: v3(1, 0, 0) });
        const ball = game.addBall([-3, 5, 0], 0.5);
        const contacts = game.record('collisionstart', ball.collision);
        ball.rigidbody.linearVelocity = v3(4, 0, 0);
        game.seconds(1.5);
        expect([ball.rigidbody.linearVelocity.x, contacts.length]).to.eql([4, 0]);
        expect(game.instances.getLinearVelocity(id).x).to.be.within(3.9, 6);
        expect(game.physics.raycastAll(v3(-9, 5, 0), v3(99, 5, 0))).to.have.length(1);
    });

    test('does not kick what rests on a body that is teleported away', (game) => {
        const raft = game.addBox([0, 0.5, 0], [2, 0.5, 2], { type: 'dynamic' });
        const id = game.addActor().spawn({ position: v3(0, 1.5, 0) });
        game.seconds(0.5);
        raft.rigidbody.teleport(50, 0.5, 0);
        game.seconds(1);
        expect(game.at(id).distance(v3(0, 0.5, 0))).to.be.below(0.05);
    });

    test('lets the solver rest while nothing moves, though bodies lie beside its sleeping instances', (game) => {
        const actor = game.addActor({ autoStop: STORE_WHEN_SLOW });
        game.addBox([0, 0.5, 0], [2, 0.5, 2], { type: 'kinematic' });
        range(3).forEach(i => actor.spawn({ position: v3(i - 1, 1.6, 0) }));
        game.addActor().spawn({ position: v3(0, 1.6, 1.2) });
        game.seconds(5);
        const runs = countCalls(backendOf(game).commands, 'take');
        game.frames(30);
        expect([game.stats.states.stored, game.stats.awake, runs.count]).to.eql([3, 0, 0]);
    });
});
