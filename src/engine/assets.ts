import type { AppBase, Asset, Mesh, RenderComponent } from 'playcanvas';

/** Returns an asset's resource, or null until it has loaded. Starts the load if nothing else has. */
export function loadResource<T>(app: AppBase, asset: Asset): T | null {
    if (!asset.loaded && !asset.loading) app.assets.load(asset);
    return asset.resource as T | null ?? null;
}

/** Whether an asset has failed to load. The engine marks such an asset as loaded too. */
export function hasFailed(asset: Asset): boolean {
    return asset.loaded && !asset.resource;
}

/** As `hasFailed`, but also true for a render asset whose container asset has failed. */
export function cannotLoad(app: AppBase, asset: Asset): boolean {
    const containerId = (asset.data as { containerAsset?: number } | null)?.containerAsset;
    const container = containerId && app.assets.get(containerId);
    return hasFailed(asset) || (!!container && hasFailed(container));
}

/** As `loadResource`, for a render asset's meshes, which are there only once its container has loaded too. */
export function loadMeshes(app: AppBase, asset: Asset): Mesh[] | null {
    const render = loadResource<{ meshes: (Mesh | null)[] | null }>(app, asset);
    return render?.meshes?.filter(mesh => !!mesh) ?? null;
}

/**
 * Whether every asset of a render component has loaded or failed. Starts all the loads too, since a disabled component
 * starts none of its own.
 */
export function isLoaded(app: AppBase, render: RenderComponent): boolean {
    let areMaterialsDone = true;
    for (const reference of render.materialAssets as (Asset | number | null)[]) {
        const material = findAsset(app, reference);
        if (material && !loadResource(app, material) && !material.loaded) areMaterialsDone = false;
    }
    const asset = render.type === 'asset' ? findAsset(app, render.asset) : undefined;
    const areMeshesDone = !asset || !!loadMeshes(app, asset) || cannotLoad(app, asset);
    return areMeshesDone && areMaterialsDone;
}

export function findAsset(app: AppBase, reference: Asset | number | null): Asset | undefined {
    return typeof reference === 'number' ? app.assets.get(reference) : reference ?? undefined;
}
