// Makes what is drawn and what collides follow a structure. What stands does so at once. What falls from it is set
// going over a few steps, so that no frame pays for a whole collapse.
import { watchEnabled } from '../../../engine/entities';
import { runOutsideStep } from '../../breakables/deferred';
import { admitFallout, spawnFallout } from '../../breakables/spawn-fallout';
import type { StructureView } from '../../breakables/structure-view';
import { followTransform, volumeOfClusters } from '../../structures/parts';
import { crumble } from '../../structures/split';
import type { Prop, PropRegistry } from '../entity/prop';
import { markAllBodies, syncBodies } from './bodies';
import { materialOf } from './partial-props';

/** The most islands that move at once, in all of an app's structures. */
const MAX_MOVING_ISLANDS = 32;
/** A collapse is under way within so many steps. Each of them starts at least so many pieces and islands. */
const COLLAPSE_STEPS = 8;
const MIN_PIECES_IN_STEP = 48;
const MIN_ISLANDS_IN_STEP = 2;

/** Call after damage to a structure that has holes. Returns false if the budgets had no room for its debris. */
export function showChanges(prop: Prop): boolean {
    const { structure, registry: { breakables, structures } } = prop, showsDebris = takeFallout(prop);
    prop.stopWatchingState ??= watchEnabled(prop.entity, () => refreshStructure(prop));
    structures.stepsLeft.set(prop, breakables.world.colliders ? COLLAPSE_STEPS : 1);
    runOutsideStep(breakables, () => {
        if (prop.structure === structure) advanceCollapse(prop);
    });
    return showsDebris;
}

/** Takes the next step of a prop's collapse. */
export function advanceCollapse(prop: Prop): void {
    const { stepsLeft } = prop.registry.structures, steps = stepsLeft.get(prop) ?? 1;
    const structure = prop.structure!, view = prop.structureView!;
    const islands = [...structure.islands].filter(island => island.isWaiting);
    for (const island of islands.splice(0, Math.max(Math.ceil(islands.length / steps), MIN_ISLANDS_IN_STEP))) {
        island.isWaiting = false;
        structure.changedIslands.add(island);
    }
    const pieceCount = view.waiting.reduce((sum, { pieces }) => sum + pieces.length, 0);
    spawnWaiting(prop, view, Math.max(Math.ceil(pieceCount / steps), MIN_PIECES_IN_STEP));
    if (islands.length + view.waiting.length > 0) stepsLeft.set(prop, steps - 1);
    else stepsLeft.delete(prop);
    syncStructure(prop);
    limitIslands(prop.registry);
}

/** Past the limit, the smallest of the moving islands come apart into debris. Of equal ones, the oldest goes first. */
export function limitIslands({ structures }: PropRegistry): void {
    if (structures.islands.size <= MAX_MOVING_ISLANDS) return;
    const moving = [...structures.islands.values()].filter(({ isMoving }) => isMoving).map(({ prop, island }) => (
        { prop, island, volume: volumeOfClusters(island.clusters) * prop.structure!.transform.volumeFactor }
    ));
    for (const { prop, island } of moving.sort((a, b) => a.volume - b.volume).slice(0, -MAX_MOVING_ISLANDS)) {
        crumble(prop.structure!, island);
        syncStructure(prop);
    }
}

/** Brings the bodies and the drawing up to date. Do not call during a physics step. */
export function syncStructure(prop: Prop): void {
    syncBodies(prop, prop.structure!);
    takeFallout(prop);
    prop.structureView!.markChanged();
    prop.registry.breakables.index.update(prop);
}

/** Follows a prop's place, its config and its looks, and whether its entity is enabled. */
export function refreshStructure(prop: Prop): void {
    const { structure, structureView: view, entity } = prop;
    if (!structure) return;
    structure.transform.setFromMatrix(entity.getWorldTransform());
    Object.assign(structure.material, materialOf(prop));
    followTransform(structure);
    if (!structure.isHoled) return;
    markAllBodies(structure);
    if (view!.isShown !== entity.enabled) view!.show(entity.enabled);
    runOutsideStep(prop.registry.breakables, () => {
        if (prop.structure === structure) syncStructure(prop);
    });
}

/** Forgets a prop's structure, with its islands. Its debris lives on. */
export function dropStructure(prop: Prop): void {
    const { structure, structureView: view, registry: { breakables, structures } } = prop;
    if (!structure) return;
    prop.stopWatchingState?.();
    prop.structure = prop.structureView = prop.stopWatchingState = null;
    structures.stepsLeft.delete(prop);
    view!.show(false);
    view!.set.release();
    markAllBodies(structure);
    runOutsideStep(breakables, () => syncBodies(prop, structure));
}

/** Returns false if the budgets turn it away. What falls from an island cannot wait, since the island moves on. */
function takeFallout(prop: Prop): boolean {
    const { breakables } = prop.registry, view = prop.structureView!, { standing, fallout } = view.structure;
    const taken = fallout.splice(0);
    if (taken.length > 0 && !admitFallout(breakables, prop)) return false;
    for (const each of taken) {
        if (each.part === standing) view.waiting.push(each);
        else spawnFallout(breakables, prop, view, each, Infinity);
    }
    return true;
}

function spawnWaiting(prop: Prop, view: StructureView, count: number): void {
    for (let left = count; left > 0 && view.waiting.length > 0;) {
        const [fallout] = view.waiting, before = fallout.pieces.length;
        spawnFallout(prop.registry.breakables, prop, view, fallout, left);
        left -= before;
        if (fallout.pieces.length === 0) view.waiting.shift();
    }
}
