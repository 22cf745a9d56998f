import { expect } from 'chai';
import * as pc from 'playcanvas';
import { IS_OLDEST } from '../support/engine.mjs';
import { INERT, triples, useFlockGame } from '../support/flock-game.mjs';
import { centreOf, readAgents } from '../support/flocks.mjs';
import { range, v3 } from '../support/game.mjs';
import { boxMesh, makeMesh, renderAsset, terrainHeight, terrainMesh } from '../support/meshes.mjs';
import { slow } from '../support/slow.mjs';

const placesOf = flock => triples(readAgents(flock).positions).map(each => new pc.Vec3(each));

function addCollider({ app }, collision, { position = [0, 0, 0], angles = [0, 0, 0], parent = app.root, tag } = {}) {
    const entity = new pc.Entity('solid', app);
    entity.addComponent('collision', collision);
    if (tag) entity.tags.add(tag);
    entity.setLocalPosition(...position);
    entity.setLocalEulerAngles(...angles);
    parent.addChild(entity);
    return entity;
}

function meshCollision({ app }, mesh) {
    return { type: 'mesh', renderAsset: renderAsset(app, [mesh]).id };
}

/** A test of whether a point is inside an entity's primitive collider, as it is placed now. */
function insideOf({ collision }) {
    const { type, halfExtents: half, radius, height, axis } = collision, local = v3(), key = 'xyz'[axis];
    const pose = new pc.Mat4().setTRS(collision.getShapePosition(), collision.getShapeRotation(), pc.Vec3.ONE);
    const inverse = pose.invert();
    return (point) => {
        const { x, y, z } = inverse.transformPoint(point, local), along = Math.abs(local[key]);
        if (type === 'box') return Math.abs(x) < half.x && Math.abs(y) < half.y && Math.abs(z) < half.z;
        const across = Math.sqrt(Math.max(local.lengthSq() - along ** 2, 0));
        if (type === 'cylinder') return across < radius && along < height / 2;
        return Math.hypot(across, type === 'sphere' ? along : Math.max(along - height / 2 + radius, 0)) < radius;
    };
}

/** The terrain of `terrainMesh`, exactly as its triangles lie. */
function groundAt(x, z) {
    const i = Math.floor(x), k = Math.floor(z), u = x - i, v = z - k, at = (a, b) => terrainHeight(i + a, k + b);
    return u + v < 1
        ? at(0, 0) * (1 - u - v) + at(1, 0) * u + at(0, 1) * v
        : at(1, 1) * (u + v - 1) + at(0, 1) * (1 - u) + at(1, 0) * (1 - v);
}

function countWhere(flock, test) {
    const point = v3();
    return flock.getAgents().filter(id => test(flock.getPosition(id, point))).length;
}

describe('a flock\'s obstacles', () => {
    const test = useFlockGame();

    for (const [boundsMode, seconds] of [['steer', 30], ['wrap', 5]]) {
        const title = `none of 5,000 is ever inside a box, a capsule or a terrain (${boundsMode})`;
        test(slow(title, seconds > 5), (game) => {
            const terrain = addCollider(game, meshCollision(game, terrainMesh(game.app, 20)), { position: [0, -3, 0] });
            terrain.setLocalScale(1, 5, 1);
            const solids = [
                addCollider(game, { halfExtents: v3(2, 4, 1) }, { position: [5, -1, 0], angles: [10, 30, 0] }),
                addCollider(game, { halfExtents: v3(3, 3, 0.02), linearOffset: v3(0, 1, 0) }, { position: [4, 0, 2] }),
                addCollider(game, { type: 'capsule', radius: 1, height: 9, axis: 0 }, {
                    position: [-4, 0, 4], angles: [0, 20, 25]
                }),
                addCollider(game, { type: 'capsule', radius: 1.5, height: 14 }, { position: [-10, 0, -6] }),
                addCollider(game, { type: 'cylinder', radius: 2, height: 3, axis: 2 }, { position: [-2, 1, -5] }),
                addCollider(game, { type: 'sphere', radius: 2 }, { position: [0, 4, 0] })
            ];
            const tests = [...solids.map(insideOf), ({ x, y, z }) => y < groundAt(x, z) * 5 - 3];
            const isInside = point => tests.some(each => each(point));
            // A target inside a solid, and a hawk that drives them into the ground.
            const flock = game.addFlock({
                count: 5000, boundsMode, obstacles: [terrain, ...solids],
                targets: [v3(5, -2, 0)], predators: [v3(0, 3, 0)]
            });
            expect(countWhere(flock, isInside), 'at the start').to.be.above(500);
            for (let frame = 0; frame < seconds * 45; frame++) {
                game.frames(1, 1 / 45);
                expect(countWhere(flock, isInside), `in frame ${frame}`).to.equal(0);
            }
            expect(Math.max(...readAgents(flock).positions.map(Math.abs))).to.be.at.most(12);
        });
    }

    test('a flock splits around a pillar without touching it, and rejoins', (game) => {
        const pillar = addCollider(game, { type: 'cylinder', radius: 2, height: 60 });
        const flock = game.addFlock({
            count: 400, halfExtents: v3(60, 20, 20), obstacles: [pillar], targets: [v3(50, 0, 0)]
        });
        placesOf(flock).forEach(({ x, y, z }, id) => {
            flock.setPosition(id, v3(x / 20 - 14, y / 8, z / 8));
            flock.setVelocity(id, v3(3.5, 0, 0));
        });
        const sides = new Map();
        let closest = Infinity;
        game.until(() => {
            placesOf(flock).forEach(({ x, z }, id) => {
                if (x > 0 && !sides.has(id)) sides.set(id, Math.sign(z));
                closest = Math.min(closest, Math.hypot(x, z) - 2);
            });
            return centreOf(readAgents(flock).positions).x > 35;
        });
        const [left, right] = [-1, 1].map(side => range(400).filter(id => sides.get(id) === side));
        expect([left.length > 100, right.length > 100, left.length + right.length]).to.deep.equal([true, true, 400]);
        expect(closest, 'they turned before they were stopped').to.be.above(flock.size * 0.6);
        expect(centreOf(readAgents(flock, left).positions).distance(centreOf(readAgents(flock, right).positions)))
            .to.be.below(3.5);
    });

    test('an agent that heads straight at an obstacle goes around it', (game) => {
        const flock = game.addFlock({ ...INERT, count: 1, boundsMode: 'wrap', halfExtents: v3(50, 50, 50) });
        flock.addObstacle({ type: 'sphere', position: v3(), radius: 1.5 });
        flock.setPosition(0, v3(-8, 0, 0));
        flock.setVelocity(0, v3(3.5, 0, 0));
        game.until(() => (expect(flock.getPosition(0).length()).to.be.above(1.7), flock.getPosition(0).x > 1.5), 5);
    });

    test('fast agents that cannot turn do not pass through a thin wall, box or mesh', (game) => {
        const sheet = makeMesh(game.app, [0, -50, -50, 0, 50, -50, 0, 50, 50, 0, -50, 50], [0, 1, 2, 0, 2, 3]);
        for (const collision of [{ halfExtents: v3(0.01, 50, 50) }, meshCollision(game, sheet)]) {
            const flock = game.addFlock({
                count: 500, minSpeed: 60, maxSpeed: 80, maxAcceleration: 1, obstacles: [addCollider(game, collision)]
            });
            game.frames();
            const sides = () => placesOf(flock).map(({ x }) => Math.sign(x)), start = sides();
            for (let frame = 0; frame < 120; frame++) {
                game.frames();
                expect(sides()).to.deep.equal(start);
            }
            flock.entity.destroy();
        }
    });

    test('agents keep out of an entity, a mesh and a shape from code as they move', (game) => {
        const ball = addCollider(game, { type: 'sphere', radius: 2 });
        const crate = addCollider(game, meshCollision(game, boxMesh(game.app)));
        // The oldest engine gives a mirrored entity the wrong rotation.
        crate.setLocalScale(IS_OLDEST ? 3 : -3, 3, 3);
        const flock = game.addFlock({ count: 2000, obstacles: [ball, crate] });
        const shape = flock.addObstacle({ type: 'sphere', position: v3(), radius: 1.5 });
        for (let frame = 0; frame < 240; frame++) {
            const x = 9 * Math.sin(frame / 60);
            ball.setPosition(x, 0, 6);
            crate.setPosition(-x, 0, 0);
            crate.setEulerAngles(0, frame, 0);
            shape.position.set(x, 0, -6);
            game.frames();
            const toCrate = crate.getWorldTransform().clone().invert(), inBall = insideOf(ball);
            const inCrate = point => Math.max(...toCrate.transformPoint(point).toArray().map(Math.abs)) < 0.5;
            expect(countWhere(flock, point => inBall(point) || inCrate(point) || point.distance(shape.position) < 1.5))
                .to.equal(0);
        }
    });

    test('keeps several meshes apart as they share a model, are switched off and change scale', (game) => {
        const [cube, slab] = [boxMesh(game.app), boxMesh(game.app, [-1, -1, -3], [1, 1, 3])];
        const shared = meshCollision(game, cube), collisions = [shared, meshCollision(game, slab), shared];
        const solids = collisions.map((collision, i) => addCollider(game, collision, { position: [i * 8 - 8, 0, 0] }));
        const flock = game.addFlock({ ...INERT, count: 3, obstacles: solids });
        const pushedAt = (z) => {
            for (const id of range(3)) flock.setPosition(id, v3(id * 8 - 8, 0, z));
            game.frames();
            return range(3).map(id => flock.getPosition(id).distance(v3(id * 8 - 8, 0, z)) > 0.3);
        };
        expect([pushedAt(0), pushedAt(2)]).to.deep.equal([[true, true, true], [false, true, false]]);
        solids[0].enabled = false;
        expect([pushedAt(0), pushedAt(2)]).to.deep.equal([[false, true, true], [false, true, false]]);
        solids[1].destroy();
        solids[2].setLocalScale(6, 6, 6);
        expect(pushedAt(2)).to.deep.equal([false, false, true]);
    });

    test('a plane is solid behind its normal, until it is removed', (game) => {
        const flock = game.addFlock({ count: 500, targets: [v3(-8, -4, 0)] }), isBehind = ({ x, y }) => x + y < 0;
        const plane = flock.addObstacle({ type: 'plane', position: v3(), normal: v3(2, 2, 0) });
        for (const frames of [1, 200]) {
            game.frames(frames);
            expect(countWhere(flock, isBehind)).to.equal(0);
        }
        expect([flock.removeObstacle(plane), flock.removeObstacle(plane)]).to.deep.equal([true, false]);
        game.seconds(4);
        expect(countWhere(flock, isBehind)).to.be.above(300);
    });

    test('follows a tag as entities gain it, lose it, come, go and are disabled', (game) => {
        const flock = game.addFlock({ count: 1, obstacleTag: 'solid' }), big = { type: 'sphere', radius: 3 };
        const isSolid = () => {
            flock.setPosition(0, v3(1, 0, 0));
            game.frames();
            return flock.getPosition(0).length() > 3;
        };
        const rock = addCollider(game, big), seen = [isSolid()];
        for (const change of [
            () => rock.tags.add('solid'),
            () => (rock.enabled = false),
            () => (rock.enabled = true),
            () => (flock.obstacleTag = 'other'),
            () => (flock.obstacleTag = 'solid'),
            () => rock.tags.remove('solid'),
            () => addCollider(game, big, { parent: addCollider(game, { type: 'compound' }, { tag: 'solid' }) }),
            () => game.app.root.findByTag('solid')[0].destroy()
        ]) {
            change();
            seen.push(isSolid());
        }
        expect(seen).to.deep.equal([false, true, false, true, false, true, false, true, false]);
    });

    test('follows a collider as it, or a parent, moves under a listed entity and out of the scene', (game) => {
        const { root } = game.app, [level, shelf, box] = range(3).map(() => new pc.Entity('node', game.app));
        const rock = addCollider(game, { type: 'sphere', radius: 3 }, { parent: box });
        addCollider(game, {}, { parent: level, position: [50, 0, 0] });
        for (const [parent, child] of [[root, level], [level, shelf], [root, box]]) parent.addChild(child);
        const flock = game.addFlock({ count: 1, obstacles: [level] });
        for (const [change, isSolid] of [
            [() => {}, false],
            [() => box.reparent(shelf), true],
            [() => rock.remove(), false],
            [() => box.addChild(rock), true],
            [() => level.remove(), false],
            [() => root.addChild(level), true],
            [() => rock.reparent(root), false]
        ]) {
            change();
            flock.setPosition(0, v3(1, 0, 0));
            game.frames();
            expect(flock.getPosition(0).length() > 3, String(change)).to.equal(isSolid);
        }
    });

    test('finds each of a thousand obstacles, and distant ones change nothing', (game) => {
        const properties = { count: 3000, halfExtents: v3(20, 20, 20) };
        const [among, beside, alone] = range(3).map(() => game.addFlock(properties));
        for (const i of range(1000)) {
            const position = v3(i % 10, Math.floor(i / 10) % 10, Math.floor(i / 100)).mulScalar(4).subScalar(18);
            among.addObstacle({ type: 'sphere', position, radius: 1 });
            beside.addObstacle({ type: 'sphere', position: position.clone().addScalar(99), radius: 1 });
        }
        game.frames(30);
        const isInside = point => Math.hypot(...point.toArray().map(value => (value + 20) % 4 - 2)) < 1;
        expect(countWhere(among, isInside)).to.equal(0);
        expect(countWhere(alone, isInside)).to.be.above(100);
        expect(readAgents(beside)).to.deep.equal(readAgents(alone));
    });
});
