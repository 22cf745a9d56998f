import { expect } from 'chai';
import * as pc from 'playcanvas';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addPrepared, addProp, tableMeshes } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';
import { GROUNDS, boxMesh, makeMesh, pyramidMesh, renderAsset, terrainHeight } from '../support/meshes.mjs';

let ammo;
const loadAmmo = () => (ammo ??= loadFixedAmmo());
const heightOf = prop => prop.entity.getPosition().y;
const statesOf = props => props.map(prop => prop.state);
const typeOf = prop => prop.entity.rigidbody.type;
const BOX = { type: 'box', halfExtents: v3(0.5, 0.5, 0.5) };

/** A box that leaves no debris, and survives its falls. */
const addBlock = (game, position, options, properties) =>
    addProp(game, { mode: 'none', maxHealth: 1e4, ...properties }, { position, ...options });
const addStack = (game, count, x = 0) => range(count).map(i => addBlock(game, [x, i + 0.5, 0]));

function expectHeights(props, heights) {
    props.forEach((prop, i) => expect(heightOf(prop), `prop ${i}`).to.be.closeTo(heights[i], 0.05));
}

describe('props that lose their supports', () => {
    const test = useGame({ loadAmmo });

    for (const [profile, height] of [['glass', 1], ['ceramic', 0.7]]) {
        test(`shatter, as five ${profile} bottles do when a table of ${height} m breaks`, (game) => {
            const options = { position: [0, 0, 0], scale: [1, height, 1], meshes: tableMeshes(game.app) };
            const table = addProp(game, { profile: 'wood' }, options);
            const bottles = range(5).map(i => addProp(game, { profile }, {
                type: 'cylinder', position: [i * 0.3 - 0.6, height + 0.15, 0], scale: [0.08, 0.3, 0.08]
            }));
            const hits = game.record('damage', bottles[0]);
            game.frames(2);
            table.break();
            game.seconds(0.7);
            expect(statesOf(bottles)).to.eql(Array(5).fill('destroyed'));
            expect(hits[0][0].type).to.equal('fall');
        });
    }

    test('push the rubble aside, as two crates do when the one under them breaks', async (game) => {
        const properties = { profile: 'wood', simulation: 'fast' };
        const lowest = await addPrepared(game, properties);
        const crates = [1.5, 2.5].map(y => addProp(game, properties, { position: [0, y, 0] }));
        lowest.break();
        game.seconds(3);
        expectHeights(crates, [0.5, 1.5]);
        expect(statesOf(crates)).to.eql(['damaged', 'damaged']);
        const isInside = ({ x, y, z }) => Math.max(Math.abs(x), Math.abs(z)) < 0.4 && y > 0.15;
        expect(lowest.debris.map(id => game.at(id)).filter(isInside)).to.eql([]);
        expect(lowest.debris.filter(id => game.at(id).y < 0)).to.eql([]);
    });

    test('stand until the last has gone, as a stone roof does on four pillars, and then shatter', (game) => {
        const pillars = range(4).map(i => addProp(game, { profile: 'stone' }, {
            position: [i % 2 * 3 - 1.5, 1.25, (i >> 1) * 3 - 1.5], scale: [0.4, 2.5, 0.4]
        }));
        const roof = addProp(game, { profile: 'stone' }, { position: [0, 2.65, 0], scale: [4, 0.3, 4] });
        for (const pillar of pillars) {
            expect(typeOf(roof)).to.equal('static');
            pillar.break();
            game.frames(2);
        }
        game.seconds(1);
        expect(roof.state).to.equal('destroyed');
        expectHeights([roof], [0.15]);
    });

    const WAYS = {
        'is disabled': (prop) => {
            prop.entity.enabled = false;
        },
        'is destroyed': prop => prop.entity.destroy(),
        'breaks during a step': (prop, game) =>
            game.addBall([-3, 0.3, 0], 0.25).collision.once('contact', () => prop.break())
    };
    for (const [way, remove] of Object.entries(WAYS)) {
        test(`fall, up the whole stack, when the lowest ${way}`, (game) => {
            const [lowest, ...rest] = addStack(game, 5);
            game.frames(2);
            remove(lowest, game);
            game.seconds(1.5);
            expectHeights(rest, [0.5, 1.5, 2.5, 3.5]);
        });
    }

    test('fall again, from their sleep, when what they landed on is disabled', (game) => {
        const [lowest, middle, top] = addStack(game, 3);
        middle.break();
        game.frames(2);
        game.until(() => !top.entity.rigidbody.isActive());
        lowest.entity.enabled = false;
        game.seconds(0.7);
        expectHeights([top], [0.5]);
    });

    test('fall with a simulated prop that they rested on', (game) => {
        const lowest = addBlock(game, [0, 0.5, 0]);
        const rest = [addBlock(game, [0, 1.5, 0], {}, { physics: 'simulated' }), addBlock(game, [0, 2.5, 0])];
        game.seconds(0.2);
        lowest.break();
        game.seconds(1);
        expectHeights(rest, [0.5, 1.5]);
    });

    test('fall past what only touches their sides, and leave it standing', (game) => {
        const [left, middle] = [-1, 0].map(x => addStack(game, 3, x));
        game.addBox([1, 2, 0], [0.5, 2, 2]);
        middle[0].break();
        game.seconds(1);
        expectHeights(middle.slice(1), [0.5, 1.5]);
        expect(left.map(typeOf)).to.eql(['static', 'static', 'static']);
    });

    test('fall though they were placed by eye: sunk, hovering, or in each other', (game) => {
        const slab = addBlock(game, [0, 0.5, 0], { scale: [8, 1, 2] });
        const loads = [[-3, 1.4], [-1.5, 1.52], [1, 1.5], [1.9, 1.5]].map(([x, y]) => addBlock(game, [x, y, 0]));
        slab.break();
        game.seconds(1);
        expectHeights(loads, [0.5, 0.5, 0.5, 0.5]);
    });

    test('tip off the rim of a neighbour, and stay on half of one or on two rims', (game) => {
        const [rim, half, rims] = [0, 10, 20].map(x => [0, 1.05].map(dx => addBlock(game, [x + dx, 0.5, 0])));
        const loads = [0.2, 10.525].map(x => addBlock(game, [x, 1.5, 0]));
        addBlock(game, [18.95, 0.5, 0]);
        const plank = addBlock(game, [20, 1.05, 0], { scale: [1.4, 0.1, 1] });
        for (const [support] of [rim, half, rims]) support.break();
        game.seconds(1.5);
        expect(heightOf(loads[0])).to.be.below(0.75);
        expect(typeOf(loads[1])).to.equal('static');
        expectHeights([plank], [1.05]);
    });

    test('go 32 at a time, ten times a second at any frame rate, until all have fallen', (game) => {
        const runs = [20, 60, 144].map((hz, run) => {
            const slab = addBlock(game, [run * 40, 0.5, 0], { scale: [30, 1, 1] });
            const loads = range(70).map(i =>
                addBlock(game, [run * 40 + i % 14 * 2 - 13, 1.5 + Math.floor(i / 14), 0]));
            game.frames(2, 0.05);
            slab.break();
            const counts = range(hz / 4).map(() => {
                game.frames(1, 1 / hz);
                return loads.filter(prop => typeOf(prop) === 'dynamic').length;
            });
            expect([...new Set(counts)]).to.eql([32, 64, 70]);
            expect(counts.indexOf(70) / hz).to.be.closeTo(0.2, 1 / 60);
            return loads;
        });
        game.seconds(0.8);
        for (const loads of runs) expectHeights(loads, loads.map((_, i) => 0.5 + Math.floor(i / 14)));
    });

    test('fall at any size', (game) => {
        const stacks = [0.04, 30].map(size =>
            [0.5, 1.5].map(y => addBlock(game, [size * 2, y * size, 0], { scale: [size, size, size] })));
        for (const [lowest] of stacks) lowest.break();
        game.seconds(3);
        expect(heightOf(stacks[0][1])).to.be.closeTo(0.02, 0.005);
        expectHeights([stacks[1][1]], [15]);
    });

    test('never move if they are static, in the air, or held by something else', (game) => {
        const slab = addBlock(game, [0, 0.5, 0], { scale: [20, 1, 1] });
        game.addBox([0, 0.5, 0.8], [0.3, 0.5, 0.3]);
        game.addBox([3, 2, 0.8], [1, 2, 0.5]);
        const props = {
            static: addBlock(game, [-9, 1.5, 0], {}, { physics: 'static' }),
            onStatic: addBlock(game, [-9, 2.5, 0]),
            inTheAir: addBlock(game, [-6, 1.6, 0]),
            besideInTheAir: addBlock(game, [-3, 0.8, 1]),
            onLedge: addBlock(game, [0, 1.5, 0.4]),
            setIntoWall: addBlock(game, [3, 1.5, 0]),
            leaning: addBlock(game, [6, 0.8, 0.75], { scale: [0.3, 1.7, 0.1], angles: [-30, 0, 0] }),
            platform: addBlock(game, [30, 5, 0])
        };
        const sunkInPlatform = addBlock(game, [30, 5.9, 0]);
        slab.break();
        sunkInPlatform.break();
        game.frames(2);
        expect(Object.keys(props).filter(name => typeOf(props[name]) !== 'static')).to.eql([]);
    });

    test('stay if the support is back before the step, or only its script is off', (game) => {
        const [a, b] = [0, 3].map(x => addStack(game, 2, x));
        a[0].break();
        a[0].reset();
        b[0].enabled = false;
        game.frames(2);
        expect([a[1], b[1]].map(typeOf)).to.eql(['static', 'static']);
    });

    test('land on a mesh, with a hull in place of their triangles', (game) => {
        game.floor.destroy();
        GROUNDS['a triangle mesh'].add(game);
        const y = terrainHeight(0, 0), meshes = tableMeshes(game.app);
        const block = addBlock(game, [0, y + 0.5, 0], { scale: [3, 1, 3] });
        const [lower, upper] = [1, 2].map(up => addBlock(game, [0, y + up, 0], { meshes }));
        expect(lower.entity.collision.convexHull).to.equal(false);
        block.break();
        game.seconds(1.5);
        expect(heightOf(lower)).to.be.closeTo(y, 0.15);
        expect(heightOf(upper)).to.be.closeTo(y + 1, 0.2);
    });

    test('do not pass through a mesh or a thin board, however small they are', (game) => {
        game.floor.destroy();
        const sheet = makeMesh(game.app, [-9, 0, -9, -9, 0, 9, 0, 0, 0], [0, 1, 2]);
        game.addBody({ collision: { type: 'mesh', renderAsset: renderAsset(game.app, [sheet]).id } });
        game.addBox([5, -0.005, 0], [4, 0.005, 4]);
        const meshes = [pyramidMesh(game.app, 0.04)], supports = [];
        const small = range(12).map((i) => {
            const x = i % 2 ? -5 : 5, z = i * 0.3 - 2, height = 1 + i * 0.31;
            supports.push(addBlock(game, [x, height - 0.1, z], { scale: [0.2, 0.2, 0.2] }));
            return addBlock(game, [x, height - meshes[0].aabb.getMin().y, z], { meshes });
        });
        for (const support of supports) support.break();
        game.seconds(1.5);
        expectHeights(small, Array(12).fill(0.02));
        const speed = Math.sqrt(2 * 9.81 * (1 + 11 * 0.31));
        expect(1e4 - small[11].health).to.be.closeTo((speed - 3) * 24, 6);
    });

    test('are put back by a reset, static and with their triangles, and can fall again', (game) => {
        const block = addBlock(game, [0, 0.5, 0], { scale: [3, 1, 3] });
        const table = addBlock(game, [0, 1, 0], { meshes: tableMeshes(game.app) });
        for (const isBroken of [false, true]) {
            block.break();
            game.seconds(1);
            expectHeights([table], [0]);
            if (isBroken) table.break();
            table.reset();
            block.reset();
            game.seconds(0.3);
            expect([heightOf(table), typeOf(table), table.entity.collision.convexHull]).to.eql([1, 'static', false]);
            expect(game.physics.raycastFirst(v3(0, 5, 0), v3()).point.y).to.be.closeTo(2, 0.05);
        }
    });

    test('fall again if they are reset and their support is not', (game) => {
        const [lowest, top] = addStack(game, 2);
        lowest.break();
        game.seconds(0.6);
        top.reset();
        expect(heightOf(top)).to.equal(1.5);
        game.seconds(0.6);
        expectHeights([top], [0.5]);
    });

    const OWN = {
        'a box': () => BOX,
        'triangles': ({ app }) => ({ type: 'mesh', renderAsset: renderAsset(app, [boxMesh(app)]).id })
    };
    for (const [name, collisionOf] of Object.entries(OWN)) {
        test(`fall with a static rigidbody and ${name} of their own, which a reset restores`, (game) => {
            const lowest = addBlock(game, [0, 0.5, 0]);
            const top = addBlock(game, [0, 1.5, 0], { components: { collision: collisionOf(game), rigidbody: {} } });
            const { collision, rigidbody } = top.entity;
            rigidbody.group = 256;
            const read = () => [rigidbody.type, rigidbody.group, rigidbody.mask, rigidbody.mass, collision.convexHull];
            const before = read();
            lowest.break();
            game.seconds(1);
            expectHeights([top], [0.5]);
            expect(rigidbody.mass).to.be.closeTo(600, 1);
            for (const prop of [top, lowest]) prop.reset();
            game.frames(2);
            expect(read()).to.eql(before);
            expect(game.physics.raycastFirst(v3(0, 5, 0), v3()).point.y).to.be.closeTo(2, 0.05);
        });
    }

    test('fall if their colliders are on a child, or if they are children of their support', (game) => {
        const lowest = addBlock(game, [0, 0.5, 0]), middle = addBlock(game, [0, 1.5, 0]);
        const part = new pc.Entity('part', game.app);
        middle.entity.addChild(part);
        part.addComponent('collision', BOX);
        part.addComponent('rigidbody');
        middle.reset();
        const top = addBlock(game, [0, 1, 0], { parent: middle.entity });
        lowest.break();
        game.seconds(1);
        expectHeights([middle, top], [0.5, 1.5]);
        for (const prop of [lowest, middle, top]) prop.reset();
        game.seconds(0.3);
        expectHeights([middle, top], [1.5, 2.5]);
        expect([part.collision.enabled, middle.entity.rigidbody, typeOf(top)]).to.eql([true, undefined, 'static']);
        expect(game.physics.raycastFirst(v3(0, 5, 0), v3()).point.y).to.be.closeTo(3, 0.05);
    });

    test('leave their batch group until a reset', (game) => {
        const stack = addStack(game, 2), { render } = stack[1].entity;
        const { id } = game.app.batcher.addGroup('props', false, 100);
        render.batchGroupId = id;
        game.frames(2);
        stack[0].break();
        game.frames(2);
        expect(render.batchGroupId).to.equal(-1);
        for (const prop of stack) prop.reset();
        expect(render.batchGroupId).to.equal(id);
    });

    test('cost no search until a support goes, and then only around it', (game) => {
        const stacks = range(30).map(i => addStack(game, 2, i * 3)), { colliders } = game.sim.runtime.world;
        const { near } = colliders;
        let searches = 0;
        colliders.near = (...args) => ++searches && near.apply(colliders, args);
        game.frames(10);
        expect(searches).to.equal(0);
        stacks[0][0].break();
        game.frames(10);
        expect(searches).to.equal(3);
    });
});

describe('a prop that lands on another', () => {
    const test = useGame({ loadAmmo });
    const addJar = (game, physics) =>
        addProp(game, { profile: 'ceramic', physics }, { position: [0, 0.375, 0], scale: [0.5, 0.75, 0.5] });
    const dropWall = (game, height) => addProp(game, { profile: 'stone', physics: 'simulated' }, {
        position: [0, 2.75 + height, 0], scale: [4, 4, 1]
    });

    for (const [physics, height] of [['auto', 3], ['simulated', 3], ['auto', 0.1]]) {
        test(`breaks it, as a stone wall does that falls ${height} m on a jar whose physics is ${physics}`, (game) => {
            const jar = addJar(game, physics), wall = dropWall(game, height), hits = game.record('damage', jar);
            game.seconds(1.5);
            expect(statesOf([jar, wall])).to.eql(['destroyed', 'intact']);
            expect([hits[0][0].type, hits[0][0].source === wall.entity]).to.eql(['fall', true]);
            expectHeights([wall], [2]);
        });
    }

    test('crushes one that has fallen along under it', (game) => {
        const lowest = addBlock(game, [0, 0.3, 0], { scale: [1, 0.6, 1] });
        const crate = addProp(game, { profile: 'wood' }, { position: [0, 1.1, 0] });
        const block = addProp(game, { profile: 'stone' }, { position: [0, 2.1, 0] });
        lowest.break();
        game.seconds(1.5);
        expect(statesOf([crate, block])).to.eql(['destroyed', 'damaged']);
        expectHeights([block], [0.5]);
    });

    test('is hardly slowed by a far lighter one that it breaks', (game) => {
        const jar = addJar(game, 'auto'), wall = dropWall(game, 3);
        game.until(() => jar.state === 'destroyed');
        expect(wall.entity.rigidbody.linearVelocity.y).to.be.closeTo(-7.6, 0.4);
    });

    test('does no harm to a far heavier one, nor to one that it slides past', (game) => {
        const props = [addBlock(game, [0, 0.5, 0]), addBlock(game, [6, 0.5, 0])];
        addBlock(game, [0, 4, 0], { scale: [0.2, 0.2, 0.2] }, { physics: 'simulated' });
        addBlock(game, [5, 4, 0], {}, { physics: 'simulated' });
        game.seconds(1.5);
        expect(statesOf(props)).to.eql(['intact', 'intact']);
    });

    test('deals the same damage at any frame rate', (game) => {
        const losses = [20, 60, 144].map((hz, i) => {
            const target = addBlock(game, [i * 3, 0.5, 0]);
            addBlock(game, [i * 3, 4.5, 0], {}, { physics: 'simulated' });
            game.seconds(1.2, hz);
            return 1e4 - target.health;
        });
        expect(losses[0]).to.be.above(100);
        expect(Math.max(...losses) - Math.min(...losses)).to.be.below(0.1);
    });
});
