import type { LayerComposition, Material, MeshInstance } from 'playcanvas';
import { BoundingBox } from 'playcanvas';
import type { Bounds } from '../core/bounds';

export interface ShadowFlags {
    readonly castShadows: boolean;
    readonly receiveShadows: boolean;
}

/** Uniforms that override a material's, for the mesh instances that are attached. */
export interface MeshParameters {
    attach(target: MeshInstance): void;
    detach(target: MeshInstance): void;
}

/** Mesh instances that no component owns. Unless they have a node in the scene, their matrices are in world space. */
export interface Layered {
    readonly style: { readonly layers: readonly number[] };
    readonly meshInstances: MeshInstance[];
}

const box = new BoundingBox();

/** Sets the shadow flags by whichever names this engine has, since a newer one warns about the old names. */
export function setShadows(meshInstance: MeshInstance, { castShadows, receiveShadows }: ShadowFlags): MeshInstance {
    return Object.assign(meshInstance, 'castShadows' in meshInstance
        ? { castShadows, receiveShadows }
        : { castShadow: castShadows, receiveShadow: receiveShadows });
}

/** Gives each mesh instance its material from `own`, or `override` if there is one. */
export function setMaterials(meshInstances: MeshInstance[], own: readonly Material[], override?: Material): void {
    meshInstances.forEach((meshInstance, i) => {
        const material = override ?? own[i];
        // The setter drops the compiled shaders even if nothing changes.
        if (meshInstance.material !== material) meshInstance.material = material;
    });
}

/** @param parameters - Those that the mesh instances were attached to, in turn. */
export function destroyMeshInstances(meshInstances: MeshInstance[], parameters: readonly MeshParameters[]): void {
    meshInstances.forEach((meshInstance, i) => {
        parameters[i]?.detach(meshInstance);
        meshInstance.destroy();
    });
}

/** @param margin - How far beyond the bounds anything is drawn. */
export function setBounds(meshInstances: MeshInstance[], bounds: Bounds, margin = 0): void {
    bounds.getCenter(box.center);
    bounds.getHalfExtents(box.halfExtents).addScalar(margin);
    for (let i = 0; i < meshInstances.length; i++) meshInstances[i].setCustomAabb(box);
}

export function addToLayers({ style, meshInstances }: Layered, layers: LayerComposition): void {
    for (const id of style.layers) layers.getLayerById(id)?.addMeshInstances(meshInstances);
}

export function removeFromLayers({ style, meshInstances }: Layered, layers: LayerComposition): void {
    for (const id of style.layers) layers.getLayerById(id)?.removeMeshInstances(meshInstances);
}
