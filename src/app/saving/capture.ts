// Reads a running level for `sim.save`.
import { arrayOf, oneOf, recordOf } from '../../core/validate';
import type { FlockMember } from '../../flock/flocks';
import { captureRows } from '../../instances/actions/saved-rows';
import { captureRemovedSupports } from '../../instances/actions/saved-supports';
import type { Pool } from '../../instances/data/pool';
import { encodeLevel } from '../../save/file';
import type { SavedPool } from '../../save/format';
import type { Identified } from '../../save/ids';
import { hashPlace, identify, sortById } from '../../save/ids';
import { fallenOriginOf } from '../fallen-pools';
import type { Runtime } from '../runtime';

type SavePart = 'props' | 'debris' | 'instances' | 'flocks';

export interface SaveOptions {
    /** By default all four. Debris is saved only along with what it came from: props, or instances. */
    include?: readonly SavePart[];
}

const PARTS: readonly SavePart[] = ['props', 'debris', 'instances', 'flocks'];

const checkOptions = recordOf<SaveOptions>({ include: arrayOf(oneOf(PARTS)) });

export function saveLevel(runtime: Runtime, options: SaveOptions): Uint8Array {
    checkOptions('options', options);
    const [hasProps, hasDebris, hasInstances, hasFlocks] = PARTS.map(part => options.include?.includes(part) ?? true);
    const pools = hasInstances ? listPools(runtime) : null, items = pools && pools.map(({ item }) => item);
    const destruction = runtime.destructionSystem?.saves.capture(hasProps, hasDebris, items);
    return encodeLevel({
        ...destruction ?? { props: hasProps ? [] : null, debris: hasDebris ? [] : null, heldDamage: null },
        pools: pools && pools.map(each => capturePool(runtime, each)),
        flocks: hasFlocks
            ? listFlocks(runtime).map(({ item, name, place }) => ({ name, place, ...item.captureAgents() }))
            : null,
        goneSupports: hasInstances || hasDebris ? captureRemovedSupports(runtime.world) : null
    });
}

/** The pools other than debris, in the order of a save. A pool with no actor has no place, so its shape stands in. */
export function listPools({ world }: Runtime): Identified<Pool>[] {
    return sortById(world.pools.filter(pool => !pool.pieces).map((pool) => {
        const { owner, identity, startPosition, shape } = pool;
        return identify(pool, owner, identity.name, hashPlace(owner ? startPosition : shape.halfExtents));
    }));
}

export function listFlocks({ flocks }: Runtime): Identified<FlockMember>[] {
    return sortById(flocks.members.map(flock => identify(flock, flock.script, flock.startPath, flock.startPlace)));
}

export function capturePool(runtime: Runtime, { item: pool, name, place }: Identified<Pool>): SavedPool {
    const damage = runtime.destructionSystem?.saves.captureBreakables(pool) ?? { damaged: [], loot: null };
    return { name, place, rows: captureRows(runtime.world, pool), ...damage, fallen: fallenOriginOf(pool) };
}
