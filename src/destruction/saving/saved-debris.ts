// Groups of debris, to and from a save. A group is saved with the prop or the actor that it came from.
import { load, vector } from '../../core/vector';
import type { Shape } from '../../geometry/shape';
import { captureRows, discardRows, restoreRows } from '../../instances/actions/saved-rows';
import { hashIntegers } from '../../save/bytes';
import type { SavedDebris } from '../../save/format';
import type { BreakableAssets } from '../assets/breakable-assets';
import type { PieceSet } from '../assets/piece-set';
import type { BreakableWorld } from '../breakables/breakable-world';
import type { DebrisGroup } from '../breakables/debris';
import { addDebrisGroup, endDebrisGroup } from '../breakables/debris';
import { createGroup } from '../breakables/show-break';
import { obtainGroup } from '../breakables/spawn-fallout';
import { KILL_DEPTH } from '../breakables/spawn-pieces';
import type { Prop } from '../hosts/entity/prop';
import { isHoled } from '../hosts/entity/prop';
import type { BreakablePool } from '../hosts/instances/breakable-pool';
import { componentsOf } from './saved-health';

/** Oldest first. The lists are those of the save, whose indices the groups keep. */
export function captureDebris(
    { debris, world }: BreakableWorld, props: readonly Prop[], kinds: readonly (BreakablePool | null)[]
): SavedDebris[] {
    const propIndices = new Map(props.map((prop, i) => [prop.debris, i]));
    return [...debris.groups].flatMap((group) => {
        const { pool, isFracture, splitter: { volumeFactor } } = group;
        const owner = propIndices.get(group) ?? kinds.findIndex(kind => kind?.debrisScales.has(group));
        if (owner < 0 || pool.members.length === 0) return [];
        return {
            owner,
            scale: propIndices.has(group) ? null : componentsOf(kinds[owner]!.debrisScales.get(group)!),
            isFracture,
            fingerprint: fingerprintOf(pool.pieces!),
            density: pool.settings.density,
            volumeFactor,
            height: pool.settings.safety.killHeight + KILL_DEPTH,
            rows: captureRows(world, pool)
        };
    });
}

/** With no event. */
export function discardDebris(group: DebrisGroup): void {
    discardRows(group.tracker.world, group.pool);
    if (group.extras) discardDebris(group.extras);
    endDebrisGroup(group);
}

/** It does nothing if the prop has other pieces now. */
export function restorePropDebris(prop: Prop, saved: SavedDebris): void {
    const { breakables } = prop.registry, view = prop.structureView!;
    if (isHoled(prop) && fits(view.set.value, saved)) {
        restoreRows(breakables.world, obtainGroup(breakables, prop, view).pool, saved.rows, true);
    } else if (prop.health.state === 'destroyed' && !isHoled(prop)) {
        prop.debris = restoreGroup(breakables, prop, prop.assets, saved);
    }
}

export function restorePoolDebris(kind: BreakablePool, saved: SavedDebris): void {
    const scale = load(vector(), saved.scale!, 0), assets = kind.assets?.classOf(scale).assets;
    const group = assets && restoreGroup(kind.registry.props.breakables, kind, assets, saved);
    if (group) kind.debrisScales.set(group, scale);
}

function restoreGroup(
    breakables: BreakableWorld, { config, identity }: Prop | BreakablePool, assets: BreakableAssets, saved: SavedDebris
): DebrisGroup | null {
    const source = saved.isFracture ? assets.fracture : assets.scatter;
    if (!source || !fits(source.set.value, saved)) return null;
    const group = createGroup(breakables, config, source, source.style(), saved);
    addDebrisGroup(group, identity.id);
    restoreRows(breakables.world, group.pool, saved.rows, true);
    return group;
}

function fits({ pieces }: PieceSet, { fingerprint, rows }: SavedDebris): boolean {
    return !!pieces && fingerprint === fingerprintOf(pieces.shapes) &&
        rows.pieces.data.every(piece => piece < pieces.shapes.length);
}

/** Of the pieces' volumes, to about a percent. */
function fingerprintOf(shapes: readonly Shape[]): number {
    return hashIntegers(shapes.map(({ volume }) => Math.round(Math.log(volume) * 100)));
}
