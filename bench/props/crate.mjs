import * as pc from 'playcanvas';
import { makeCrate } from '../../assets/props.mjs';

export const PIECES = 30;
export const MASS = 20;
export const CRATE_HALF = 0.4;

/** The sample's crate, which has two materials, about its middle. */
export const CRATE_PARTS = makeCrate().map(({ positions, normals }) => ({
    positions: positions.flatMap(([x, y, z]) => [x, y - CRATE_HALF, z]),
    normals: normals.flat(),
    indices: positions.map((_, i) => i)
}));

export function meshOf(app, { positions, normals, indices }) {
    return pc.Mesh.fromGeometry(app.graphicsDevice, Object.assign(new pc.Geometry(), { positions, normals, indices }));
}

/** Returns `addCrate(position, type)`, which makes an entity with a model, a box and a rigid body. */
export function crateMaker(app) {
    const meshes = CRATE_PARTS.map(part => meshOf(app, part)), materials = meshes.map(() => new pc.StandardMaterial());
    meshes.forEach(mesh => mesh.incRefCount());
    return (position, type) => {
        const entity = new pc.Entity('crate', app);
        entity.setPosition(position);
        entity.addComponent('render', {
            meshInstances: meshes.map((mesh, i) => new pc.MeshInstance(mesh, materials[i]))
        });
        entity.addComponent('collision', { halfExtents: new pc.Vec3(CRATE_HALF, CRATE_HALF, CRATE_HALF) });
        entity.addComponent('rigidbody', { type, mass: MASS });
        app.root.addChild(entity);
        return entity;
    };
}

/** On the floor, 1.2 m apart on a square lattice about the origin. */
export function placesOf(count) {
    const side = Math.ceil(Math.sqrt(count)), place = i => (i - (side - 1) / 2) * 1.2;
    return Array.from(
        { length: count },
        (_, i) => new pc.Vec3(place(i % side), CRATE_HALF, place(Math.floor(i / side)))
    );
}
