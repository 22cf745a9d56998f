import type { AppBase, Asset, Mesh, ModelComponent, RenderComponent } from 'playcanvas';

/** Returns an asset's resource, or null until it has loaded. Starts the load if nothing else has. */
export function loadResource<T>(app: AppBase, asset: Asset): T | null {
    if (!asset.loaded && !asset.loading) app.assets.load(asset);
    return asset.resource as T | null ?? null;
}

/** Whether an asset has failed to load, or the container of a render asset has: older engines do not pass that on. */
export function cannotLoad(app: AppBase, asset: Asset): boolean {
    const containerId = (asset.data as { containerAsset?: number } | null)?.containerAsset;
    const container = containerId && app.assets.get(containerId);
    return hasFailed(asset) || (!!container && hasFailed(container));
}

/** The engine marks such an asset as loaded too. */
function hasFailed(asset: Asset): boolean {
    return asset.loaded && !asset.resource;
}

/** As `loadResource`, for a render asset's meshes, which are there only once its container has loaded too. */
export function loadMeshes(app: AppBase, asset: Asset): Mesh[] | null {
    const render = loadResource<{ meshes: (Mesh | null)[] | null }>(app, asset);
    return render?.meshes?.filter(mesh => !!mesh) ?? null;
}

/**
 * Whether every asset of a render or model component has loaded or failed. Starts all the loads too, since a disabled
 * component starts none of its own.
 */
export function isLoaded(app: AppBase, component: RenderComponent | ModelComponent): boolean {
    const asset = component.type === 'asset' ? findAsset(app, component.asset) : undefined;
    const materials = materialAssetsOf(component, asset).map(reference => findAsset(app, reference));
    return [asset, ...materials].map(each => !each || hasArrived(app, each)).every(Boolean);
}

/** Whether an asset has loaded or failed. Starts the load if nothing else has. */
export function hasArrived(app: AppBase, asset: Asset): boolean {
    return !!(asset.type === 'render' ? loadMeshes(app, asset) : loadResource(app, asset)) || cannotLoad(app, asset);
}

function materialAssetsOf(component: RenderComponent | ModelComponent, model?: Asset): (Asset | number | null)[] {
    if ('materialAssets' in component) return component.materialAssets;
    const defaults = (model?.data as { mapping?: { material?: number }[] } | null)?.mapping ?? [];
    const mapping = { ...defaults.map(each => each?.material ?? null), ...component.mapping };
    return [component.materialAsset, ...Object.values(mapping) as (number | null)[]];
}

export function findAsset(app: AppBase, reference: Asset | number | null): Asset | undefined {
    return typeof reference === 'number' ? app.assets.get(reference) : reference ?? undefined;
}
