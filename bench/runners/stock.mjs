import * as pc from 'playcanvas';
import { FRICTION, MASS } from '../support/constants.mjs';
import { createStage } from '../support/stage.mjs';

/** One entity for each box, all with the same mesh and material. */
export async function createWorld(scene, { viewRadius }) {
    const { app, frame, countDraws, settings } = await createStage(viewRadius);
    const entities = [];
    frame();
    return {
        settings,
        frame,
        spawn: () => spawnEntities(app, scene, entities),
        readPositions: () => Float32Array.from(entities.flatMap(entity => entity.getPosition().toArray())),
        readRotations: () => Float32Array.from(entities.flatMap(entity => entity.getRotation().toArray())),
        describe: () => ({
            awake: entities.filter(entity => entity.rigidbody.isActive()).length,
            draws: countDraws()
        })
    };
}

function spawnEntities(app, { size, count, positions: p, rotations: q }, entities) {
    const render = { type: 'box' };
    const collision = { type: 'box', halfExtents: new pc.Vec3(size / 2, size / 2, size / 2) };
    const rigidbody = { type: 'dynamic', mass: MASS, friction: FRICTION };
    for (let i = 0; i < count; i++) {
        const entity = new pc.Entity('box', app);
        entity.setLocalPosition(p[3 * i], p[3 * i + 1], p[3 * i + 2]);
        entity.setLocalRotation(q[4 * i], q[4 * i + 1], q[4 * i + 2], q[4 * i + 3]);
        entity.setLocalScale(size, size, size);
        entity.addComponent('render', render);
        entity.addComponent('collision', collision);
        entity.addComponent('rigidbody', rigidbody);
        app.root.addChild(entity);
        entities.push(entity);
    }
}
