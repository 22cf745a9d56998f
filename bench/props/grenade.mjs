import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as pc from 'playcanvas';
import { renderAsset } from '../../test/support/meshes.mjs';
import { loadProps, PROPS_DIR } from '../../test/support/props.mjs';
import { SOLIDS } from '../../test/support/solids.mjs';
import { addMeshCollider, createStage } from '../support/stage.mjs';
import { meshOf } from './crate.mjs';
import { makeBreakable } from './plugin.mjs';

const PROPS = 42;
/** In metres. Larger models are scaled down to `MAX_SIZE`, so that all fit within 5 m of the blast. */
const MAX_SIZE = 1;
const SPACING = 1.2;
/** A flat model would otherwise lie in the floor's own surface, on neither side of it. */
const LIFT = 0.01;
const TILE_SIZE = 4;
const TILES_A_SIDE = 12;

/** Each model in turn, on a floor of mesh colliders whose top is at y = 0. */
export async function createYard(simulation) {
    const stage = await createStage(20, addTiles), { app } = stage;
    const models = PROPS_DIR ? Object.values(loadProps()) : Object.values(SOLIDS).map(([part]) => [part]);
    const makers = models.map(parts => propMaker(app, parts));
    const entities = nearestPlaces().map((place, i) => makers[i % makers.length](place));
    const room = await makeBreakable(stage, entities, { simulation });
    return { ...room, count: PROPS, settings: { ...room.settings, props: PROPS_DIR ? 'PROPS_DIR' : 'generated' } };
}

function nearestPlaces() {
    const along = i => (i - 4.5) * SPACING;
    const lattice = Array.from({ length: 100 }, (_, i) => new pc.Vec3(along(i % 10), LIFT, along(Math.floor(i / 10))));
    return lattice.sort((a, b) => a.length() - b.length()).slice(0, PROPS);
}

/** Returns `addProp(place)`. The script gives the prop its collider. */
function propMaker(app, parts) {
    const meshes = parts.map(part => meshOf(app, part)), materials = meshes.map(() => new pc.StandardMaterial());
    const bounds = boundsOf(meshes), scale = Math.min(1, MAX_SIZE / 2 / Math.max(...bounds.halfExtents.toArray()));
    const base = new pc.Vec3(bounds.center.x, bounds.getMin().y, bounds.center.z);
    return (place) => {
        const entity = new pc.Entity('prop', app);
        entity.setPosition(place.clone().addScaled(base, -scale));
        entity.setLocalScale(scale, scale, scale);
        const meshInstances = meshes.map((mesh, i) => new pc.MeshInstance(mesh, materials[i]));
        entity.addComponent('render', { meshInstances });
        app.root.addChild(entity);
        return entity;
    };
}

function boundsOf(meshes) {
    const bounds = meshes[0].aabb.clone();
    for (const { aabb } of meshes) bounds.add(aabb);
    return bounds;
}

async function addTiles(app) {
    const path = PROPS_DIR && join(PROPS_DIR, 'level', 'floor-tile.glb');
    const tile = path && existsSync(path) ? await loadRender(app, path) : flatTile(app);
    const top = boundsOf(tile.resource.meshes).getMax().y, along = i => (i - (TILES_A_SIDE - 1) / 2) * TILE_SIZE;
    for (let i = 0; i < TILES_A_SIDE ** 2; i++) {
        addMeshCollider(app, tile, [along(i % TILES_A_SIDE), -top, along(Math.floor(i / TILES_A_SIDE))]);
    }
}

function flatTile(app) {
    const halfExtents = new pc.Vec2(TILE_SIZE / 2, TILE_SIZE / 2);
    const geometry = new pc.PlaneGeometry({ halfExtents, widthSegments: 10, lengthSegments: 10 });
    return renderAsset(app, [pc.Mesh.fromGeometry(app.graphicsDevice, geometry)]);
}

/** The first render asset of a GLB file. Node cannot decode images, so each is given a blank texture. */
function loadRender(app, path) {
    const file = { url: path, contents: new Uint8Array(readFileSync(path)).buffer };
    const blank = Object.assign(new pc.Asset('blank', 'texture'), { resource: new pc.Texture(app.graphicsDevice) });
    const image = { processAsync: (_, done) => done(null, blank) };
    const asset = new pc.Asset('tile', 'container', file, null, { image });
    return new Promise((resolve, reject) => {
        asset.once('load', () => resolve(asset.resource.renders[0])).once('error', reject);
        app.assets.add(asset);
        app.assets.load(asset);
    });
}
