import type { Lease } from '../../core/ref-cache';
import { Pool } from '../../instances/data/pool';
import type { PieceSet } from '../assets/piece-set';
import type { Profile } from '../profiles/profile';
import type { BreakableWorld } from './breakable-world';
import { DebrisGroup } from './debris';
import { PieceSplitter } from './piece-splitter';
import { debrisSettings } from './spawn-pieces';

/** What a group of debris has from the breakable that it was. See `debrisSettings`. */
export interface DebrisTraits {
    readonly isFracture: boolean;
    readonly density: number;
    readonly volumeFactor: number;
    readonly height: number;
}

/**
 * An empty group of a set's pieces.
 * @param draw - Has the group's pool drawn, and returns a function to stop.
 */
export function createDebrisGroup(
    breakables: BreakableWorld, profile: Profile, set: Lease<PieceSet>,
    { isFracture, density, volumeFactor, height }: DebrisTraits, draw: (pool: Pool) => () => void
): DebrisGroup {
    // Debris may outlive its breakable, so it takes a lease of its own.
    const lease = breakables.cache.retain(set), pieces = lease.value.pieces!;
    const pool = new Pool(debrisSettings(profile, density, height), breakables.pluginRoot.entity, null);
    pool.pieces = pieces.shapes;
    const stopDrawing = draw(pool);
    const splitter = new PieceSplitter(breakables.world, pool, pieces, volumeFactor);
    return new DebrisGroup(breakables.debris, pool, splitter, isFracture, profile.persistent, () => {
        stopDrawing();
        lease.release();
    });
}
