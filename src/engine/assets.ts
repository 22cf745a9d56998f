import type { AppBase, Asset, Mesh, RenderComponent } from 'playcanvas';

/** Starts loading an asset if nothing has, and returns its resource, or null while that is not there. */
export function loadResource<T>(app: AppBase, asset: Asset): T | null {
    if (!asset.loaded && !asset.loading) app.assets.load(asset);
    return asset.resource as T | null ?? null;
}

/** The engine marks an asset as loaded when it gives up on it, too. */
export function hasFailed(asset: Asset): boolean {
    return asset.loaded && !asset.resource;
}

/** As `hasFailed`, and also for a render asset whose container has. */
export function hasGivenUp(app: AppBase, asset: Asset): boolean {
    const containerId = (asset.data as { containerAsset?: number } | null)?.containerAsset;
    const container = containerId && app.assets.get(containerId);
    return hasFailed(asset) || (!!container && hasFailed(container));
}

/** A render asset has its meshes only once its container has loaded too. */
export function loadMeshes(app: AppBase, asset: Asset): Mesh[] | null {
    return loadResource<{ meshes: (Mesh | null)[] | null }>(app, asset)?.meshes?.filter(mesh => !!mesh) ?? null;
}

/** A hidden render component starts no loads of its own. */
export function isLoaded(app: AppBase, render: RenderComponent): boolean {
    const materials = (render.materialAssets as (Asset | number | null)[]).map(reference => findAsset(app, reference));
    const materialsLoaded = materials.map(asset => !asset || !!loadResource(app, asset) || asset.loaded).every(Boolean);
    const asset = render.type === 'asset' ? findAsset(app, render.asset) : undefined;
    return (!asset || !!loadMeshes(app, asset) || hasGivenUp(app, asset)) && materialsLoaded;
}

export function findAsset(app: AppBase, reference: Asset | number | null): Asset | undefined {
    return typeof reference === 'number' ? app.assets.get(reference) : reference ?? undefined;
}
