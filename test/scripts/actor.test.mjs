import { expect } from 'chai';
import * as pc from 'playcanvas';
import { InstancedPhysicsActor } from '../../dist/instanced-physics.mjs';
import { addProp } from '../support/destructibles.mjs';
import { range, useGame, v3 } from '../support/game.mjs';
import { boxMesh, pyramidMesh, renderAsset, verticesOf } from '../support/meshes.mjs';

const rounded = vector => vector.toArray().map(value => Math.round(value * 1000) / 1000 + 0);

function addChild(parent, position, type = 'box') {
    const child = new pc.Entity('child', parent._app);
    child.addComponent('render', { type });
    child.setLocalPosition(position);
    parent.addChild(child);
    return child;
}

function addEmpty(game) {
    const entity = new pc.Entity('parent', game.app);
    entity.addComponent('script');
    game.app.root.addChild(entity);
    return entity;
}

describe('InstancedPhysicsActor: the model', () => {
    const test = useGame();

    test('comes from the entity, whose preview and collider are hidden while it runs', (game) => {
        const entity = game.addBox([0, 5, 0], [0.5, 0.5, 0.5]);
        const layers = [game.app.scene.layers.getLayerByName('UI').id];
        entity.addComponent('render', { type: 'sphere', layers, castShadows: false });
        const actor = entity.addComponent('script').create(InstancedPhysicsActor);
        const hit = () => game.physics.raycastFirst(v3(0, 9, 0), v3(0, 3, 0));
        expect([entity.render.enabled, hit(), actor.instanceCount]).to.deep.equal([false, null, 0]);
        actor.spawn({ position: v3(9, 1, 0) });
        game.frames();
        expect(game.batches('UI').map(each => [each.mesh, each.castShadows ?? each.castShadow])).to.deep.equal([
            [entity.render.meshInstances[0].mesh, false]
        ]);
        actor.enabled = false;
        expect([entity.render.enabled, hit().entity]).to.deep.equal([true, entity]);
    });

    test('comes from a render asset, with material overrides and layers by name', (game) => {
        const meshes = [boxMesh(game.app), pyramidMesh(game.app)], material = new pc.StandardMaterial();
        const actor = game.addActor({
            meshSource: 'asset',
            renderAsset: renderAsset(game.app, meshes),
            materials: [null, material],
            layers: ['UI']
        });
        actor.spawn();
        game.frames();
        expect(game.batches('UI').map(each => each.mesh)).to.have.ordered.members(meshes);
        expect(game.batches('UI').map(each => each.material === material)).to.deep.equal([false, true]);
        expect(actor.entity.render.enabled).to.equal(true);
    });

    test('is the render asset or the primitive that code names, if the entity has no meshes', (game) => {
        const mesh = pyramidMesh(game.app);
        game.addActor({ renderAsset: renderAsset(game.app, [mesh]) }, { type: null }).spawn();
        const ball = game.addActor({ primitive: 'sphere' }, { type: null }).spawn({ position: v3(5, 1, 0) });
        game.frames();
        expect(game.batches().map(each => each.mesh)).to.include(mesh);
        expect(game.instances.getMass(ball)).to.be.closeTo(1000 * Math.PI / 6, 5);
    });

    test('is made of the children\'s meshes, each in its place, if the entity has none', (game) => {
        const entity = addEmpty(game);
        addChild(entity, v3(-2, 0, 0));
        addChild(entity, v3(2, 0, 0)).setLocalScale(-1, 3, 1);
        entity.script.create(InstancedPhysicsActor).spawn({ position: v3(0, 10, 0), stored: true });
        game.frames();
        const tops = game
            .batches()
            .map(batch => verticesOf(batch.mesh, game.drawn([batch])[0]).reduce((a, b) => a.max(b)));
        expect(tops.map(rounded)).to.deep.equal([[-1.5, 10.5, 0.5], [2.5, 11.5, 0.5]]);
        expect(entity.children.map(child => child.render.enabled)).to.deep.equal([false, false]);
    });

    const LATE_MODELS = {
        'the entity': entity => entity.addComponent('render', { type: 'sphere' }),
        'a child': entity => addChild(entity, v3(), 'sphere').render
    };
    for (const [where, addModel] of Object.entries(LATE_MODELS)) {
        test(`may be added to ${where} later, and replaces the boxes once there are none`, (game) => {
            const entity = addEmpty(game), actor = entity.script.create(InstancedPhysicsActor);
            const spawnedMass = () => game.instances.getMass(actor.spawn());
            actor.spawn({ position: v3(0, 5, 0) });
            const render = addModel(entity);
            game.frames();
            expect([spawnedMass(), render.enabled]).to.deep.equal([1000, true]);
            actor.clear();
            expect(spawnedMass()).to.be.closeTo(1000 * Math.PI / 6, 1);
            expect(render.enabled).to.equal(false);
        });
    }

    test('may load late, and what was spawned and pushed meanwhile is kept', (game) => {
        const asset = renderAsset(game.app, null);
        const actor = game.addActor({ meshSource: 'asset', renderAsset: asset, gravity: false, density: 2 });
        const id = actor.spawn({ position: v3(0, 5, 0) });
        game.instances.applyImpulse(id, v3(8, 0, 0));
        game.frames(10);
        expect([game.state(id), game.drawn().length]).to.deep.equal(['pending', 0]);
        asset.resource.meshes = [boxMesh(game.app, [0, 0, 0], [1, 2, 1])];
        game.frames();
        expect([game.state(id), rounded(game.drawn()[0].getTranslation())]).to.deep.equal(['dynamic', [0, 5, 0]]);
        expect(game.instances.getLinearVelocity(id).x).to.be.closeTo(2, 1e-6);
    });
});

describe('InstancedPhysicsActor: shapes and mass', () => {
    const test = useGame();

    for (const [primitive, volume] of [
        ['box', 1],
        ['sphere', Math.PI / 6],
        ['cylinder', Math.PI / 4],
        ['capsule', (Math.PI * 5) / 12],
        ['cone', Math.PI / 12]
    ]) {
        test(`a ${primitive} weighs 1,000 kg for each cubic metre, and stands on the floor`, (game) => {
            const id = game
                .addActor({ meshSource: 'primitive', primitive }, { type: null })
                .spawn({ position: v3(0, 1.2, 0) });
            expect(game.instances.getMass(id)).to.be.closeTo(volume * 1000, volume * 25);
            game.seconds(0.8);
            expect(game.at(id).y).to.be.closeTo(primitive === 'capsule' ? 1 : 0.5, 0.02);
        });
    }

    test('mass follows density, the mass scale and size, unless it is given', (game) => {
        const massWith = properties =>
            game.instances.getMass(game.addActor(properties, { size: 2 }).spawn({ scale: v3(1, -0.5, 1) }));
        expect([massWith({ density: 10, massScale: 3 }), massWith({ mass: 7, massScale: 3 })]).to.deep.equal([120, 7]);
    });

    test('the shape follows a collision mesh and an offset', (game) => {
        const collisionMesh = renderAsset(game.app, [boxMesh(game.app, [-2, -2, -2], [2, 2, 2])]);
        const ids = [{ collisionMesh }, { shapeOffset: v3(0, -1, 0) }].map((properties, i) =>
            game.addActor(properties).spawn({ position: v3(i * 9, 2.2, 0) })
        );
        game.seconds(1);
        expect(ids.map(id => Math.round(game.at(id).y * 100))).to.deep.equal([200, 150]);
    });

    test('damping, friction and restitution reach the bodies', (game) => {
        game.floor.rigidbody.restitution = 1;
        const spawn = (properties, z, y, linearVelocity) =>
            game.addActor(properties).spawn({ position: v3(0, y, z), linearVelocity });
        const damped = spawn({ gravity: false, linearDamping: 0.75 }, 0, 5, v3(4, 0, 0));
        const [slippery, rough] = [0, 1].map(friction => spawn({ friction }, 3 + friction * 3, 0.5, v3(2, 0, 0)));
        const bouncy = spawn({ restitution: 1, gravity: false }, 9, 1, v3(0, -2, 0));
        game.seconds(1);
        const speeds = [damped, slippery, rough, bouncy].map(id => game.instances.getLinearVelocity(id).length());
        [1, 2, 0, 2].forEach((speed, i) => expect(speeds[i]).to.be.closeTo(speed, 0.1));
    });

    test('a triangle mesh holds things up, and says clearly that it cannot simulate', (game, logs) => {
        const actor = game.addActor({ shape: 'triangleMesh' }, { size: 4, name: 'Rocks' }),
            id = actor.spawn({ position: v3(0, 2, 0) });
        const box = game.addActor().spawn({ position: v3(0, 5, 0) });
        game.seconds(1);
        expect(logs.splice(0)).to.have.length(1).and.satisfy(([line]) => /Rocks.*static or kinematic/.test(line));
        expect(game.state(id)).to.equal('disabled');
        expect(game.at(box).y).to.be.closeTo(4.5, 0.05);
        expect(() => actor.spawn({ simulate: true })).to.throw(/static or kinematic/);
        expect(() => game.instances.setSimulating(id, true)).to.throw(/static or kinematic/);
    });

    for (const shape of ['box', 'triangleMesh']) {
        test(`a kinematic ${shape} carries what is on it`, (game) => {
            const platform = game
                .addActor({ shape, simulate: false, kinematic: true, friction: 2 })
                .spawn({ position: v3(0, 2, 0), scale: v3(6, 1, 6) });
            const box = game.addActor().spawn({ position: v3(0, 3, 0) });
            for (let frame = 0; frame < 120; frame++) {
                game.frames() ?? game.instances.teleport(platform, v3(frame / 60, 2, 0));
            }
            expect(game.at(box).x).to.be.closeTo(2, 0.2);
        });
    }
});

describe('InstancedPhysicsActor: spawning', () => {
    const test = useGame();
    const positionsOf = (game, actor) => actor.getHandles().map(id => rounded(game.at(id)));

    test('builds a manual list as if its entries were children', (game) => {
        const transforms = [
            { position: v3(1, 0, 0), rotation: v3(0, 0, 45), scale: v3(-1, 2, 3), color: pc.Color.RED }
        ];
        const actor = game.addActor(
            { transforms, buildOnStart: false, gravity: false },
            { position: v3(0, 9, 0), size: 2 }
        );
        expect(actor.instanceCount).to.equal(0);
        actor.entity.setEulerAngles(0, 90, 0);
        const child = addChild(actor.entity, transforms[0].position), [id] = actor.build();
        child.setLocalEulerAngles(transforms[0].rotation);
        child.setLocalScale(transforms[0].scale);
        game.frames();
        game.drawn()[0].data.forEach((value, i) =>
            expect(value).to.be.closeTo(child.getWorldTransform().data[i], 1e-4)
        );
        expect(game.instances.getColor(id).toArray()).to.deep.equal([1, 0, 0, 1]);
    });

    test('builds a grid on start, centred or not, and a second build replaces the first', (game) => {
        const grid = { rows: 1, columns: 2, layers: 2, spacing: v3(4, 3, 2) };
        const actor = game.addActor({ spawnMode: 'grid', grid }, { position: v3(10, 1, 0), size: 0.5 });
        expect(positionsOf(game, actor)).to.have.deep.members([[8, 1, 0], [12, 1, 0], [8, 4, 0], [12, 4, 0]]);
        actor.spawn({ position: v3(0, 9, 0) });
        actor.grid = { rows: 2, columns: 1, layers: 1, spacing: v3(4, 3, 2), centered: false };
        actor.build();
        expect(positionsOf(game, actor)).to.have.deep.members([[0, 9, 0], [10, 1, 0], [10, 1, 2]]);
    });

    test('builds the grid that code gives it, with no spawnMode', (game) => {
        expect([{ grid: { rows: 2 } }, {}].map(each => game.addActor(each).instanceCount)).to.eql([10, 0]);
    });

    test('builds an instance in place of each child', (game) => {
        const entity = addEmpty(game), children = [2, 5].map(x => addChild(entity, v3(x, 1, 0), 'sphere'));
        const actor = entity.script.create(InstancedPhysicsActor, { properties: { spawnMode: 'children' } });
        game.frames();
        expect(positionsOf(game, actor)).to.deep.equal([[2, 1, 0], [5, 1, 0]]);
        expect([game.batches().length, ...children.map(child => child.enabled)]).to.deep.equal([1, false, false]);
        actor.enabled = false;
        expect(children.map(child => child.enabled)).to.deep.equal([true, true]);
    });

    test('takes the first of its own children as the model when it registers them', async (game) => {
        const entity = addEmpty(game);
        for (const x of [0, 3, 6]) addChild(entity, v3(x, 1, 0));
        const ids = await entity.script.create(InstancedPhysicsActor).registerChildren();
        game.frames();
        expect([game.drawn().length, game.instances.getMass(ids[0])]).to.deep.equal([3, 1000]);
    });

    test('builds from its children again in a clone, and when its entity is enabled again', (game) => {
        const entity = addEmpty(game);
        for (const x of [0, 3]) addChild(entity, v3(x, 1, 0));
        entity.script.create(InstancedPhysicsActor, { properties: { spawnMode: 'children' } });
        game.app.root.addChild(entity.clone());
        entity.enabled = false;
        expect(game.stats.instances).to.equal(2);
        entity.enabled = true;
        expect(game.stats.instances).to.equal(4);
    });

    test('registers transforms, spread over frames', async (game) => {
        const actor = game.addActor(), transforms = range(24).map(i => ({ position: v3(i * 2, 1, 0) }));
        const done = actor.register(
            [...transforms, new pc.Mat4().setTRS(v3(0, 9, 0), pc.Quat.IDENTITY, v3(-2, 1, 1))],
            { perFrame: 10, stored: true }
        );
        expect([actor.instanceCount, ...range(2).map(() => game.frames() ?? actor.instanceCount)]).to.deep.equal([
            10, 20, 25
        ]);
        const last = (await done)[24];
        expect([game.state(last), game.at(last).y, game.instances.getScale(last).x]).to.deep.equal(['stored', 9, -2]);
    });

    test('registers an entity\'s children, hiding each in turn, and gives up if it is stopped', async (game) => {
        const actor = game.addActor(),
            parent = addEmpty(game),
            children = range(5).map(i => addChild(parent, v3(i * 2, 1, 0)));
        const done = actor.registerChildren(parent, { perFrame: 2 });
        game.frames();
        expect(children.map(child => child.enabled)).to.deep.equal([false, false, false, false, true]);
        actor.entity.destroy();
        expect([...(await done)].map(Boolean)).to.deep.equal([true, true, true, true, false]);
    });
});

describe('InstancedPhysicsActor: attributes', () => {
    const test = useGame();

    test('a wrong one logs one message with the entity and the attribute, and the rest still work', (game, logs) => {
        const actor = game.addActor(
            { friction: NaN, mass: 5, autoStop: { enabled: true, condition: 'fast' } },
            { name: '<b>%c' }
        );
        const id = actor.spawn({ position: v3(0, 0.5, 0) });
        actor.restitution = 0.1;
        game.seconds(3);
        expect(logs.splice(0).map(line => line.match(/on '(.*?)': (\S+)/).slice(1))).to.deep.equal([
            ['<b>%c', 'friction'],
            ['<b>%c', 'autoStop.condition']
        ]);
        expect([game.state(id), game.instances.getMass(id)]).to.deep.equal(['stored', 5]);
    });

    test('a misspelt name is reported, and a wrong asset or a long string is named in short', (game, logs) => {
        game.addActor({ mas: 5, renderAsset: new pc.Asset('rock.glb', 'container'), shape: 'x'.repeat(1000) });
        addProp(game, { preset: 'glass' });
        expect(logs.splice(0).map(line => line.match(/(no attribute|but is) (.*?')\./)[2])).to.have.members(
            ['\'mas\'', 'the container asset \'rock.glb\'', `'${'x'.repeat(60)}…'`, '\'preset\'']);
    });

    test('a group given in part keeps its other defaults', (game) => {
        expect(game.addActor({ autoStop: { enabled: true } }).autoStop).to.include({
            enabled: true,
            action: 'store',
            minStoppedTime: 0.5
        });
    });

    test('live tuning reaches instances that exist, asleep or not', (game) => {
        const actor = game.addActor({ gravity: false }), id = actor.spawn({ position: v3(0, 1, 0) });
        game.until(() => game.instances.isSleeping(id));
        actor.gravity = true;
        game.frames(2);
        game.until(() => game.instances.isSleeping(id));
        expect(game.at(id).y).to.be.closeTo(0.5, 0.01);
        actor.autoStop.enabled = true;
        game.seconds(1);
        expect(game.state(id)).to.equal('stored');
    });

    test('what code sets just before a spawn applies to it', (game) => {
        const actor = game.addActor();
        actor.shape = 'sphere';
        actor.lifetime.enabled = true;
        const id = actor.spawn();
        expect([Math.round(game.instances.getMass(id)), game.instances.getLifetime(id)]).to.deep.equal([524, 10]);
    });

    test('a change of shape waits until the actor is empty', (game) => {
        const actor = game.addActor(), massOfNext = () => Math.round(game.instances.getMass(actor.spawn()));
        actor.spawn();
        actor.shape = 'sphere';
        game.frames();
        expect(massOfNext()).to.equal(1000);
        actor.clear();
        game.frames();
        expect(massOfNext()).to.equal(524);
    });
});
