import { expect } from 'chai';
import { expectAlike, isBlue, isDrawn, isGreen, isRed } from './support/picture.mjs';
import { describeOnEachDevice } from './support/suite.mjs';

describeOnEachDevice('batches', (test) => {
    test('draws each sub-mesh of a render asset once, with its own material', async (tab) => {
        await tab.openStage();
        const instances = await tab.look(async ({ kept, sun, addActor, loadContainer, makeMaterial, spawnOptions }) => {
            sun.light.castShadows = false;
            kept.asset = (await loadContainer('models/rock.glb')).renders[0];
            kept.materials = [makeMaterial({ diffuse: [1, 0, 0] }), makeMaterial({ diffuse: [0, 1, 0] })];
            kept.poses = Array.from({ length: 20 }, (_, i) =>
                ({ position: [i % 5 * 1.5 - 3, 0, Math.floor(i / 5) * 1.5 - 2], rotation: [0, i * 40, 0] }));
            kept.actor = addActor({ meshSource: 'asset', renderAsset: kept.asset, materials: kept.materials });
            for (const pose of kept.poses) kept.actor.spawn(spawnOptions(pose));
        });
        const entities = await tab.look(({ kept: { actor, asset, materials, poses }, addEntity }) => {
            actor.clear();
            for (const pose of poses) {
                const { meshInstances } = addEntity(pose, { render: { asset } }).render;
                meshInstances.forEach((meshInstance, i) => (meshInstance.material = materials[i]));
            }
        });
        expect(Math.min(instances.count(isRed), instances.count(isGreen))).to.be.above(300);
        expectAlike(instances, entities);
        expect([instances.drawCalls, entities.drawCalls]).to.deep.equal([2, 40]);
    });

    test('draws a model of moved, stretched and mirrored children as its preview', async (tab) => {
        await tab.openStage();
        const preview = await tab.look(({ pc, app, kept, addEntity, makeMaterial, makeTexture }) => {
            const normalMap = makeTexture(Array(4).fill([190, 190, 220, 255]), { srgb: false });
            const parts = [
                [pc.ConeGeometry, [1, 0, 0], { position: [-1, 0.5, 0], rotation: [0, 0, 50], scale: [1, 2, 0.5] }],
                [pc.SphereGeometry, [0, 0, 1], { position: [1, 0, 0], rotation: [30, 0, 0], scale: [-1, 2, 1] }]
            ];
            kept.entity = addEntity({ position: [0, 0.5, 0], rotation: [10, 30, 0], scale: [1.5, 1.5, 1.5] });
            for (const [Geometry, diffuse, pose] of parts) {
                const mesh = pc.Mesh.fromGeometry(app.graphicsDevice, new Geometry({ calculateTangents: true }));
                const meshInstances = [new pc.MeshInstance(mesh, makeMaterial({ diffuse, normalMap }))];
                addEntity(pose, { render: { meshInstances } }).reparent(kept.entity);
            }
        });
        const hidden = await tab.look(({ kept, addActor }) => void (kept.actor = addActor({}, kept.entity)));
        const instance = await tab.look(({ kept }) => kept.actor.spawn({ rotation: kept.entity.getRotation() }));
        expect(hidden.count(isDrawn)).to.equal(0);
        expectAlike(instance, preview);
    });

    test('draws only for cameras that have its layer', async (tab) => {
        await tab.openStage();
        const worldOnly = await tab.look(({ pc, app, kept, addActor, addEntity, makeMaterial, spawnOptions }) => {
            kept.layer = new pc.Layer({ name: 'Debris' });
            app.scene.layers.push(kept.layer);
            const [red, green, blue] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(diffuse => makeMaterial({ diffuse }));
            const preview = addEntity({}, { render: { type: 'box', material: blue, layers: [kept.layer.id] } });
            const actors = [
                addActor({ materials: [red] }),
                addActor({ materials: [green], layers: ['Debris'] }),
                addActor({}, preview)
            ];
            actors.forEach((actor, i) => actor.spawn(spawnOptions({ position: [i * 2 - 2, 0, 0] })));
        });
        const debrisOnly = await tab.look(({ camera, kept }) => void (camera.camera.layers = [kept.layer.id]));
        const shown = picture => [isRed, isGreen, isBlue].map(isColor => picture.count(isColor) > 0);
        expect(shown(worldOnly)).to.deep.equal([true, false, false]);
        expect(shown(debrisOnly)).to.deep.equal([false, true, true]);
    });

    test('culls the regions of stored instances that are off screen', async (tab) => {
        await tab.openStage();
        const lookAt = ({ camera }, [x, z]) => void camera.setPosition(x, 5, z + 8);
        await tab.run(({ sun, addActor, spawnOptions }) => {
            sun.light.castShadows = false;
            const actor = addActor();
            for (const x of [-400, 0, 400]) {
                for (const dx of [-2, 0, 2]) actor.spawn(spawnOptions({ position: [x + dx, 0, 0], stored: true }));
            }
        });
        const middle = await tab.look(lookAt, [0, 0]);
        const far = await tab.look(lookAt, [400, 0]);
        const between = await tab.look(lookAt, [200, 0]);
        const all = await tab.look(({ camera }) => {
            camera.camera.farClip = 2000;
            camera.setPosition(0, 500, 800);
        });
        expect([middle, far, between, all].map(({ drawCalls }) => drawCalls)).to.deep.equal([1, 1, 0, 3]);
        expectAlike(far, middle);
    });

    test('splits a crowded region, and still draws all that is in view', async (tab) => {
        await tab.openStage();
        const moving = await tab.look(({ kept, sun, addActor, addEntity }) => {
            sun.light.castShadows = false;
            const grid = { rows: 100, columns: 100, spacing: { x: 1.2, y: 1, z: 1.2 } };
            kept.actor = addActor({ spawnMode: 'grid', grid }, addEntity({ scale: [0.5, 0.5, 0.5] }));
        });
        const stored = await tab.look(({ sim, kept }) => kept.actor.getHandles().map(id => sim.instances.store(id)));
        const corner = await tab.look(({ camera }) => camera.setPosition(45, 5, -30));
        expectAlike(stored, moving);
        expect([moving, stored, corner].map(({ drawCalls }) => drawCalls)).to.deep.equal([1, 4, 1]);
    });
});
