// A prop has no update of its own, and the engine fires no event when the game edits one. These functions catch up
// with such changes, and are called when the prop is next used.
import type { AppBase, Entity } from 'playcanvas';
import { sameItems } from '../../../core/lists';
import { weightsOf } from '../../../engine/model-reader';
import { BreakableAssets } from '../../assets/breakable-assets';
import { breakableMeshInstances } from '../../assets/model-parts';
import { fitBox, isStanding } from '../../breakables/breakable';
import { runOutsideStep } from '../../breakables/deferred';
import { prepareToBreak } from '../../breakables/lifecycle';
import { applyProfile, profileDataOf } from '../../profiles/apply-profile';
import type { PropConfig } from '../../profiles/config';
import { dropStructure, refreshStructure } from '../structure/show-structure';
import { noteLostSupport, updateFallTracking } from './fall-damage';
import { trackLoads, warnOfFailedDebris } from './load-progress';
import type { Prop, PropOwner } from './prop';
import { entitiesOf, isHoled, noteGoneAnchors, showsStandIn, solidsOfProp } from './prop';
import { stopWatchingModel, watchModel } from './prop-changes';

/** The fraction by which a simulated prop's volume must change for its collider to be fitted again. */
const RESIZE_TOLERANCE = 0.05;
/** Metres a second. What is faster neither bears anything nor rests on anything. */
export const MAX_SUPPORT_SPEED = 0.5;

/** A script's attributes, with its preset or JSON profile applied. */
export function readConfig(app: AppBase, owner: PropOwner): PropConfig {
    return applyProfile(app, owner.readAttributes(), message => owner.report(message));
}

/** Rebuilds a prop if its attributes, or the contents of its JSON profile, have changed. */
export function refreshConfig(prop: Prop): void {
    if (prop.isRemoved) return;
    if (!prop.owner.haveAttributesChanged() && profileDataOf(prop.config) === prop.profileData) return;
    prop.config = readConfig(prop.registry.breakables.app, prop.owner);
    prop.profileData = profileDataOf(prop.config);
    prop.health.setProfile(prop.config);
    rebuildProp(prop);
}

/** Follows the entity's world matrix, and returns whether that had changed. */
export function syncTransform(prop: Prop): boolean {
    const matrix = prop.entity.getWorldTransform();
    if (matrix.equals(prop.syncedMatrix)) return false;
    const { body, transform } = prop;
    transform.setFromMatrix(matrix);
    fitBox(prop);
    // It stands as built wherever it is put, unless it has holes already.
    if (prop.structure && !isHoled(prop)) prop.structure.footing = null;
    refreshStructure(prop);
    const isResized = Math.abs(transform.volumeFactor / prop.fittedVolumeFactor - 1) > RESIZE_TOLERANCE;
    if (body.hasAddedComponents && (isResized || !body.dynamic)) fitBody(prop);
    // Placing the body has marked the entity as moved, and the next move is heard only once the matrix has been read.
    prop.syncedMatrix.copy(prop.entity.getWorldTransform());
    return true;
}

/** Rebuilds a prop if the game has changed its meshes, which of them are shown, or their morph weights. */
export function syncMeshes(prop: Prop): void {
    if (showsStandIn(prop)) return;
    const { parts } = prop.assets;
    const current = breakableMeshInstances(entitiesOf(prop));
    const isSame = current.length === parts.length && parts.every(({ source, mesh, weights }, i) =>
        source === current[i] && source.mesh === mesh && sameItems(weights, weightsOf(source)));
    if (!isSame) rebuildProp(prop, !!prop.assets.fracture?.set.value.pieces);
}

/**
 * Gives a breaking prop the latest assets that are ready, and tells them what it shows now. It is rebuilt only if
 * they have nothing of that: an arrow that sticks in it, say, is no reason to give up a fracture.
 */
export function chooseAssetsForBreak(prop: Prop): void {
    prop.partsAtBreak = null;
    if (showsStandIn(prop)) return;
    const shown = breakableMeshInstances(entitiesOf(prop));
    const fits = ({ parts }: BreakableAssets): boolean =>
        parts.every(({ source, mesh }) => source.mesh === mesh) && parts.some(({ source }) => shown.includes(source));
    const { assets, formerAssets, modelWatch } = prop;
    const chosen = [modelWatch?.spare, assets, formerAssets]
        .find(each => each && fits(each) && each.fracture?.set.value.pieces !== null);
    if (chosen && chosen !== assets) {
        prop.assets = chosen;
        // The collider may use a mesh of the assets that give way, so they are kept until the next rebuild.
        if (chosen === formerAssets) prop.formerAssets = assets;
        else modelWatch!.spare = assets;
        fitBox(prop);
    } else if (!fits(assets) && assets.parts.length + shown.length > 0) {
        rebuildProp(prop);
    }
    prop.assets.showOnly(shown);
    prop.partsAtBreak = prop.assets.describeParts();
}

/**
 * Reads a prop's model again, and renews all that depends on the model or the config: assets, view and body.
 * @param keepsAssets - Whether the old assets become the prop's `formerAssets`.
 */
export function rebuildProp(prop: Prop, keepsAssets = false): void {
    const { registry, config, transform, view } = prop;
    const { breakables } = registry;
    const entities = entitiesOf(prop);
    const oldAssets = prop.assets as BreakableAssets | undefined;

    // The assets are read from the model as the game made it, not as it is shown when damaged.
    view.showOriginal();
    prop.syncedMatrix.copy(prop.entity.getWorldTransform());
    transform.rebake(prop.syncedMatrix);
    prop.assets = new BreakableAssets(breakables.app, breakables.cache, entities, config, transform);
    const unused = [stopWatchingModel(prop), prop.formerAssets, keepsAssets ? null : oldAssets];
    prop.formerAssets = keepsAssets ? oldAssets! : null;
    watchModel(prop);
    fitBox(prop);
    if (!isHoled(prop) && prop.structureView?.set.key !== prop.assets.fracture?.set.key) dropStructure(prop);
    showModel(prop, entities);
    refreshStructure(prop);

    trackLoads(prop);
    if (prop.assets.parts.length > 0) warnOfFailedDebris(prop);
    prepareToBreak(breakables, prop);
    registry.wantsPhysics ||= prop.config.physics === 'simulated';
    registry.structures.isUsed ||= config.breakage === 'partial';
    syncStanding(prop);
    fitBody(prop);
    // The old collider may use a mesh of the old assets, so they are released only after `fitBody` has replaced it.
    runOutsideStep(breakables, () => unused.forEach(each => each?.release()));
}

/** Shows a prop as its state demands. */
export function showModel(prop: Prop, entities: readonly Entity[]): void {
    const { view, health, config, body, assets, entity } = prop;
    view.show(health.state, config, entities, body.isReleased, isHoled(prop));
    if (isHoled(prop)) prop.structureView!.show(entity.enabled, assets.fracture?.style());
}

/** Makes a static prop fall. */
export function releaseProp(prop: Prop): void {
    prop.body.release();
    prop.rest = null;
    showModel(prop, entitiesOf(prop));
    noteLostSupport(prop);
    fitBody(prop);
}

/** Enters a standing prop in the index and in fall tracking, and takes any other out. */
export function syncStanding(prop: Prop): void {
    const { index } = prop.registry.breakables;
    index.update(prop);
    // The index has heard of no moves while the prop did not stand.
    if (!prop.wasStanding) index.noteMove(prop);
    updateFallTracking(prop);
    if (prop.wasStanding && !isStanding(prop)) noteGoneSupport(prop);
    prop.wasStanding = isStanding(prop);
}

/** Leaves a copy of a prop's collider for `releaseUnsupported`. A prop that was on the move bore nothing. */
function noteGoneSupport(prop: Prop): void {
    const { body, registry: { falls, breakables } } = prop;
    const isMoving = (body.dynamic?.linearVelocity.length() ?? 0) > MAX_SUPPORT_SPEED;
    if (!breakables.world.colliders || isMoving) return;
    const solids = solidsOfProp(prop);
    falls.goneSupports.push(solids);
    noteGoneAnchors(prop.registry, solids);
}

/** Makes a prop's collision and rigidbody components agree with its config, its model and its transform. */
function fitBody(prop: Prop): void {
    const { assets, config, transform, body, owner } = prop;
    prop.fittedVolumeFactor = transform.volumeFactor;
    const hasNoShape = assets.parts.length === 0 && !prop.entity.collision;
    if (assets.isModelLoading || hasNoShape) return;
    runOutsideStep(prop.registry.breakables, () => {
        if (prop.assets !== assets || prop.isRemoved || prop.health.state === 'destroyed' || isHoled(prop)) return;
        const report = (message: string): void => owner.report(message);
        const { app, heap } = prop.registry.breakables, model = assets.model.value, refit = (): void => fitBody(prop);
        body.fit({ app, heap, config, model, transform, entities: entitiesOf(prop), report, refit });
        if (!body.dynamic) body.moveToEntity();
    });
}
