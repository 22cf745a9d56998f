// The pieces of one group of debris, to and from a save. They are indices into a set that the level has to have.
import type { Shape } from '../../geometry/shape';
import { captureRows, discardRows, restoreRows } from '../../instances/actions/saved-rows';
import { hashIntegers } from '../../save/bytes';
import type { SavedPieces } from '../../save/format';
import type { DebrisSource } from '../assets/breakable-assets';
import type { BreakableWorld } from '../breakables/breakable-world';
import type { DebrisGroup } from '../breakables/debris';
import { addDebrisGroup } from '../breakables/debris';
import { createGroup } from '../breakables/show-break';
import { KILL_DEPTH } from '../breakables/spawn-pieces';
import type { Prop } from '../hosts/entity/prop';

export function capturePieces({ tracker, pool, isFracture, splitter }: DebrisGroup): SavedPieces {
    return {
        isFracture,
        fingerprint: fingerprintOf(pool.pieces!),
        density: pool.settings.density,
        volumeFactor: splitter.volumeFactor,
        height: pool.settings.safety.killHeight + KILL_DEPTH,
        rows: captureRows(tracker.world, pool)
    };
}

/** Empties a group and its extras, which both stay. It fires no event. */
export function discardPieces({ tracker, pool, extras }: DebrisGroup): void {
    discardRows(tracker.world, pool);
    if (extras) discardPieces(extras);
}

export function restorePieces({ tracker, pool }: DebrisGroup, saved: SavedPieces): void {
    restoreRows(tracker.world, pool, saved.rows);
}

/** Makes a group of saved pieces. Null if the source has other pieces now. */
export function restoreGroup(
    breakables: BreakableWorld, { config, identity }: Pick<Prop, 'config' | 'identity'>, source: DebrisSource | null,
    saved: SavedPieces
): DebrisGroup | null {
    if (!source || !fits(source.set.value.pieces?.shapes, saved)) return null;
    const group = createGroup(breakables, config, source, source.style(), saved);
    addDebrisGroup(group, identity.id);
    restorePieces(group, saved);
    return group;
}

export function fits(shapes: readonly Shape[] | null | undefined, { fingerprint, rows }: SavedPieces): boolean {
    return !!shapes && fingerprint === fingerprintOf(shapes) && rows.pieces.data.every(piece => piece < shapes.length);
}

/** A hash of the pieces' volumes, each rounded to about a percent. */
function fingerprintOf(shapes: readonly Shape[]): number {
    return hashIntegers(shapes.map(({ volume }) => Math.round(Math.log(volume) * 100)));
}
