// The JSON files of this folder are what a game may have saved with a release, so they are never edited. A break that
// is meant gets an upgrade step in CHANGELOG.md, and the tests make the same exception.
import { readFileSync } from 'node:fs';
import * as pc from 'playcanvas';
import { boxMesh, rockMesh } from '../support/meshes.mjs';

export const readFixture = name => JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8'));

/** A template of a root entity with a box child at each of `positions`. */
function templateOf(app, name, positions) {
    const pose = { position: [0, 0, 0], rotation: [0, 0, 0], scale: [1, 1, 1] };
    const children = positions.map((position, i) => ({
        ...pose, position, name: `${name} ${i}`, parent: name, children: [], components: { render: { type: 'box' } }
    }));
    const root = { ...pose, name, parent: null, children: children.map(child => child.name), components: {} };
    const entities = [root, ...children].map(entity => [entity.name, { ...entity, resource_id: entity.name }]);
    return new pc.Template(app, { entities: Object.fromEntries(entities) });
}

/** Registers the assets that the fixtures refer to, by id or by name, as already loaded. */
export function addAssets(app) {
    const render = mesh => Object.assign(app.loader.getHandler('render').open(), { meshes: [mesh] });
    // The oldest engine's `Sound` cannot be constructed outside a browser.
    const silence = Object.create(pc.Sound.prototype);
    const assets = [
        [101, 'Profile', 'json', readFixture('profile-1.json')],
        [102, 'Rock', 'render', render(rockMesh(app, 1))],
        [103, 'Hull', 'render', render(boxMesh(app, [-0.5, -0.5, -0.5], [0.5, 0.5, 0.5]))],
        [104, 'Stone', 'material', new pc.StandardMaterial()],
        [105, 'Cracked', 'material', new pc.StandardMaterial()],
        [106, 'Inner', 'material', new pc.StandardMaterial()],
        [107, 'Decal', 'material', new pc.StandardMaterial()],
        [108, 'Pieces', 'template', templateOf(app, 'Pieces', [[-0.5, 0, 0], [0.5, 0, 0]])],
        [109, 'Sparks', 'template', templateOf(app, 'Sparks', [])],
        [110, 'Dust', 'template', templateOf(app, 'Dust', [])],
        [111, 'Coin', 'template', templateOf(app, 'Coin', [[0, 0, 0]])],
        [112, 'Thud', 'audio', silence],
        [113, 'Crash', 'audio', silence]
    ];
    for (const [id, name, type, resource] of assets) {
        app.assets.add(Object.assign(new pc.Asset(name, type), { id, resource, loaded: true }));
    }
}
