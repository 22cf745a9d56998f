import { expect } from 'chai';
import * as pc from 'playcanvas';
import { DestructibleComponent } from '../../dist/instanced-physics.mjs';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addEntity, addScript, drawnVertices, massOf } from '../support/destructibles.mjs';
import { useGame } from '../support/game.mjs';
import { lathe } from '../support/solids.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

/** A rod 2 m tall and 0.2 m wide. Its upper half follows a second bone. */
function armMesh(app) {
    const rings = Array.from({ length: 21 }, (_, i) => [0.1, i / 10]);
    const { positions } = lathe([[0, 0], ...rings, [0, 2]], 8), vertices = [...Array(positions.length / 3).keys()];
    const mesh = new pc.Mesh(app.graphicsDevice);
    const upperWeight = v => pc.math.clamp((positions[v * 3 + 1] - 0.9) * 5, 0, 1);
    mesh.setPositions(positions);
    mesh.setVertexStream(pc.SEMANTIC_BLENDINDICES, vertices.flatMap(() => [0, 1, 0, 0]), 4, undefined, pc.TYPE_UINT8);
    mesh.setVertexStream(pc.SEMANTIC_BLENDWEIGHT, vertices.flatMap(v => [1 - upperWeight(v), upperWeight(v), 0, 0]), 4);
    mesh.update();
    const inverseBindPose = [new pc.Mat4(), new pc.Mat4().setTranslate(0, -1, 0)];
    mesh.skin = new pc.Skin(app.graphicsDevice, inverseBindPose, ['root', 'elbow']);
    return mesh;
}

function addArm(app, mesh, options) {
    const entity = addEntity(app, { ...options, type: null });
    const root = addEntity(app, { name: 'root', type: null, parent: entity, position: [0, 0, 0] });
    const elbow = addEntity(app, { name: 'elbow', type: null, parent: root, position: [0, 1, 0] });
    const meshInstance = new pc.MeshInstance(mesh, new pc.StandardMaterial());
    entity.addComponent('render', { meshInstances: [meshInstance] });
    meshInstance.skinInstance = Object.assign(new pc.SkinInstance(mesh.skin), { bones: [root, elbow] });
    return { entity, elbow, prop: addScript(entity, DestructibleComponent, { burstSpeed: 0 }) };
}

/** Where the engine's shader would put the vertices of an entity's skinned meshes. */
function skinnedVertices(entity) {
    return entity.findComponents('render').flatMap(render => render.meshInstances).flatMap(({ mesh, skinInstance }) => {
        const [positions, bones, weights] = [pc.SEMANTIC_POSITION, pc.SEMANTIC_BLENDINDICES, pc.SEMANTIC_BLENDWEIGHT]
            .map((semantic) => {
                const values = [];
                mesh.getVertexStream(semantic, values);
                return values;
            });
        const matrices = skinInstance.bones.map((bone, i) =>
            bone.getWorldTransform().clone().mul(mesh.skin.inverseBindPose[i]));
        return Array.from({ length: positions.length / 3 }, (_, v) => [0, 1, 2, 3].reduce((sum, k) => {
            const moved = matrices[bones[v * 4 + k]].transformPoint(new pc.Vec3(positions.slice(v * 3, v * 3 + 3)));
            return sum.add(moved.mulScalar(weights[v * 4 + k]));
        }, new pc.Vec3()));
    });
}

/** The distance from each point to the nearest of the others, in rising order. */
function gapsOf(points, others) {
    return points.map(point => Math.min(...others.map(other => other.distance(point)))).sort((a, b) => a - b);
}

/** Breaks a prop, and gives the gaps from the vertices of its skin to those of its pieces. */
function breakInPlace(game, prop) {
    const skin = skinnedVertices(prop.entity);
    expect(prop.break().presentation).to.equal('fracture');
    game.app.render();
    return gapsOf(skin, drawnVertices(game));
}

describe('a skinned prop', () => {
    const test = useGame({ loadAmmo });

    for (const [title, scale] of [['as it is', [1, 1, 1]], ['mirrored and larger', [-2, 2, 2]]]) {
        test(`breaks in the pose that it has, ${title}`, async (game) => {
            const placement = { position: [3, 0, 1], angles: [0, 40, 0], scale };
            const { elbow, prop } = addArm(game.app, armMesh(game.app), placement);
            await prop.prepare();
            elbow.setLocalEulerAngles(20, 0, 70);
            const gaps = breakInPlace(game, prop).map(gap => gap / scale[1]);
            expect(gaps[Math.floor(gaps.length * 0.7)], 'away from the joint').to.be.below(1e-3);
            expect(gaps.at(-1), 'at the joint').to.be.below(0.08);
            expect(massOf(game, prop.debris) / scale[1] ** 3).to.be.closeTo(600 * 2 * 0.02 * Math.SQRT2, 0.1);
            // Pieces overlap on the inside of the joint, which must not throw them.
            for (let i = 0; i < 10; i++) {
                game.frames();
                for (const id of prop.debris) expect(game.instances.getLinearVelocity(id).length()).to.be.below(3);
            }
        });
    }

    test('shares its fracture with a copy in another pose, which need not wait', async (game) => {
        const mesh = armMesh(game.app);
        await addArm(game.app, mesh).prop.prepare();
        const { elbow, prop } = addArm(game.app, mesh, { position: [3, 0, 0] });
        elbow.setLocalEulerAngles(0, 0, -60);
        expect(breakInPlace(game, prop).at(-1)).to.be.below(0.08);
    });

    test('takes along a rigid part that hangs on a bone', async (game) => {
        const { elbow, prop } = addArm(game.app, armMesh(game.app), { position: [0, 0, 0] });
        addEntity(game.app, { parent: elbow, position: [0, 1.5, 0], scale: [0.4, 0.4, 0.4] });
        await prop.prepare();
        elbow.setLocalEulerAngles(0, 0, -90);
        prop.break();
        const places = prop.debris.map(id => game.instances.getPosition(id));
        expect(Math.max(...places.map(({ y }) => y))).to.be.below(1.2);
        expect(Math.max(...places.map(({ x }) => x))).to.be.within(1.5, 1.7);
    });
});
