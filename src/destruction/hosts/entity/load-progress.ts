import type { AppBase, Entity } from 'playcanvas';
import { Asset } from 'playcanvas';
import { logWarning } from '../../../core/log';
import { cannotLoad, hasArrived } from '../../../engine/assets';
import { componentsOf, haveLoaded } from '../../../engine/model-reader';
import type { BreakableAssets } from '../../assets/breakable-assets';
import type { PieceSet } from '../../assets/piece-set';
import type { PropConfig } from '../../profiles/config';
import { assetsOf } from '../../profiles/config';
import { explainJsonFailure } from '../../profiles/load-failure';
import type { Prop, PropOwner, PropRegistry } from './prop';
import { entitiesOf } from './prop';

/** Starts the loads that a prop lacks. Returns, for each thing that it needs, whether the load has finished. */
export function checkLoads(prop: Prop): boolean[] {
    const { app } = prop.registry.breakables;
    const attributes = checkAttributeLoads(app, prop.owner, prop.config);
    const models = [entitiesOf(prop), prop.assets.prefracturedEntities];
    return [...models.map(entities => haveLoaded(app, componentsOf(entities))), ...attributes];
}

/** Puts a prop on the registry's `loading` list if it lacks assets, and otherwise takes it off. */
export function trackLoads(prop: Prop): void {
    const { loading } = prop.registry;
    const finished = checkLoads(prop);
    if (finished.every(Boolean)) stopTrackingLoads(prop);
    else loading.set(prop, { progress: finished.join(), onDone: loading.get(prop)?.onDone ?? [] });
}

export function stopTrackingLoads(prop: Prop): void {
    const { loading } = prop.registry;
    for (const callback of loading.get(prop)?.onDone ?? []) callback();
    loading.delete(prop);
}

/** Warns if a prop's fracture or scatter has failed, or when it does. All the copies of a model get one warning. */
export function warnOfFailedDebris({ registry, entity, config, assets }: Prop): void {
    warnOfFailedAssets(registry, entity, config, assets);
}

export function warnOfFailedAssets(
    registry: PropRegistry, entity: Entity, config: PropConfig, { fracture, scatter }: BreakableAssets
): void {
    const fallback = config.fallback ? 'scatters' : 'shows nothing';
    const whole = config.breakage === 'partial' ? 'breaks whole and ' : '';
    if (fracture) warnOfFailure(registry, entity, fracture.set.value, `cannot be fractured, so it ${whole}${fallback}`);
    if (scatter) warnOfFailure(registry, entity, scatter.set.value, 'cannot be scattered, so it shows nothing');
}

/** As `checkLoads`, for the assets in a config. A load that has failed counts as finished. */
export function checkAttributeLoads(app: AppBase, owner: PropOwner, config: PropConfig): boolean[] {
    return assetsOf(config).map(([name, value]) => {
        if (!(value instanceof Asset)) return true;
        if (cannotLoad(app, value)) reportFailure(owner, name, value);
        return hasArrived(app, value);
    });
}

function reportFailure(owner: PropOwner, name: string, asset: Asset): void {
    const message = `${name} '${asset.name}' failed to load.`;
    if (asset.type !== 'json' || !asset.file) owner.report(message);
    else explainJsonFailure(asset).then(reason => owner.report(`${message} ${reason}`.trim()));
}

function warnOfFailure(registry: PropRegistry, entity: Entity, set: PieceSet, consequence: string): void {
    if (registry.watchedSets.has(set)) return;
    registry.watchedSets.add(set);
    const warn = (): void => {
        const name = entity.path || entity.name;
        if (set.failure) logWarning(`'${name}' ${consequence}. ${set.failure}`);
        if (set.warning) logWarning(`'${name}' cannot be hollowed, so it is fractured solid. ${set.warning}`);
    };
    if (set.failure) warn();
    else set.finished.then(warn);
}
