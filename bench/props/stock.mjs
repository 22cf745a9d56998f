import * as pc from 'playcanvas';
import { fractureGeometry } from '../../dist/instanced-physics.mjs';
import { createStage } from '../support/stage.mjs';
import { CRATE_PARTS, MASS, PIECES, crateMaker, meshOf, placesOf } from './crate.mjs';

/** Crates without the script. One that breaks is disabled, and an entity is made for each of its ready pieces. */
export async function createRoom(count) {
    const stage = await createStage(Math.sqrt(count) + 10), { app } = stage;
    const addCrate = crateMaker(app), crates = placesOf(count).map(position => addCrate(position, 'static'));
    const ready = preparePieces(app), pieces = [];
    const shatter = (crate, velocity) => {
        crate.enabled = false;
        pieces.push(...ready.map(piece => addPiece(app, piece, crate.getPosition(), velocity)));
    };
    return {
        ...stage,
        blast: (origin, speed) => crates.forEach(crate =>
            shatter(crate, crate.getPosition().clone().sub(origin).normalize().mulScalar(speed))),
        breakOne: () => shatter(crates[0], pc.Vec3.ZERO),
        resetOne: () => {
            for (const piece of pieces.splice(0)) piece.destroy();
            crates[0].enabled = true;
        },
        readHeights: () => pieces.map(piece => piece.getPosition().y),
        describe: () => ({ destroyed: crates.filter(crate => !crate.enabled).length, bodies: pieces.length })
    };
}

/** The plugin's own fragments and hulls, as meshes that every copy shares. */
function preparePieces(app) {
    const { fragments } = fractureGeometry(CRATE_PARTS, { pieces: PIECES, maxHullVertices: 16 });
    const materials = [0, 1, 2].map(() => new pc.StandardMaterial());
    const total = fragments.reduce((sum, { volume }) => sum + volume, 0);
    const kept = mesh => (mesh.incRefCount(), mesh);
    return fragments.map(({ centroid, volume, parts, hull }) => ({
        centroid: new pc.Vec3(centroid),
        mass: MASS * volume / total,
        parts: parts.map(part => [kept(meshOf(app, part)), materials.at(part.source)]),
        hull: { meshes: [meshOf(app, { positions: hull.points, indices: hull.triangles })] }
    }));
}

function addPiece(app, { centroid, mass, parts, hull }, origin, velocity) {
    const entity = new pc.Entity('piece', app);
    entity.setPosition(centroid.clone().add(origin));
    entity.addComponent('render', {
        meshInstances: parts.map(([mesh, material]) => new pc.MeshInstance(mesh, material))
    });
    entity.addComponent('rigidbody', { type: 'dynamic', mass, angularDamping: 0.3 });
    entity.addComponent('collision', { type: 'mesh', convexHull: true, render: hull });
    app.root.addChild(entity);
    entity.rigidbody.linearVelocity = velocity;
    return entity;
}
