import type { AppBase, Asset, ContainerResource, Mesh, RenderComponent } from 'playcanvas';
import { Entity } from 'playcanvas';
import type { ModelPart } from '../../engine/model-reader';
import { componentsOf, meshInstancesOf, restPoseOf, subtreeOf } from '../../engine/model-reader';
import { Rig } from './rig';

type Container = ContainerResource & { readonly renders: Asset[] };

/**
 * A render asset has meshes and no nodes, so its skeleton comes from the file that it is part of. A skin is in the
 * file's space, where its bones place it, and any other mesh stays in its own. The caller destroys the rig's root,
 * with `destroyFile`. Null if no loaded file shows the meshes.
 */
export function instantiateFileOf(app: AppBase, meshes: readonly Mesh[]): { rig: Rig; parts: ModelPart[] } | null {
    const hasMeshes = ({ resource }: Asset): boolean => !!(resource as { meshes?: Mesh[] }).meshes?.includes(meshes[0]);
    const containers = app.assets.filter(({ type, resource }) => type === 'container' && !!resource);
    const container = containers.map(each => each.resource as Container).find(each => each.renders.some(hasMeshes));
    if (!container) return null;
    const root = new Entity('', app);
    root.addChild(container.instantiateRenderEntity());
    const all = meshInstancesOf(componentsOf(subtreeOf(root)));
    const sources = meshes.flatMap(mesh => all.find(each => each.mesh === mesh) ?? []);
    if (sources.length < meshes.length) {
        destroyFile(root);
        return null;
    }
    const parts = sources.map(source => ({ ...restPoseOf(source.mesh!), source }));
    const toModel = meshes[0].skin ? undefined : sources[0].node.getWorldTransform().clone().invert();
    return { rig: new Rig(root, parts, toModel), parts };
}

/**
 * The engine counts a file's skin twice for each sub-mesh after the first, and would keep it, with its texture and the
 * app, for good. So each is let go of twice.
 */
export function destroyFile(root: Entity): void {
    for (const render of root.findComponents('render') as RenderComponent[]) {
        const skins = render.meshInstances.map(({ skinInstance }) => skinInstance);
        render.rootBone = null;
        render.meshInstances.forEach((each, i) => (each.skinInstance = skins[i]));
    }
    root.destroy();
}
