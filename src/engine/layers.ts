import type { AppBase } from 'playcanvas';

/** Throws if the scene has no layer of that name. */
export function layerIdOf(app: AppBase, name: string): number {
    const layer = app.scene.layers.getLayerByName(name);
    if (layer) return layer.id;
    const names = app.scene.layers.layerList.map(each => `'${each.name}'`);
    throw new TypeError(`layers must name layers of the scene (${[...new Set(names)].join(', ')}), but has '${name}'.`);
}
