import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { Solid } from '../../geometry/solid';
import type { PoolEntity } from '../../instances/data/pool';
import { Zone } from '../../instances/data/spatial-index';
import type { World } from '../../instances/data/world';
import { nearness } from '../../instances/state/queries';
import { speedOf } from '../../instances/state/velocity';
import type { AmmoBackend } from './backend';

/** Metres. The engine's hit and contact points lie this near to a surface, margins included. */
const RANGE = 0.1;

const solid = new Solid();

/** The instance of `entity` whose body is at a point that one of the engine's rays or collision events has reported. */
export function identifyInstance(backend: AmmoBackend, entity: PoolEntity, point: Vector): Slot {
    const { world, bodies } = backend, { table, index } = world;
    let best = NO_SLOT, least = RANGE;
    const consider = (slot: Slot): void => {
        if (!backend.hasBody(slot) || table.pool[slot].entity !== entity) return;
        bodies.locate(slot, table.loadSolid(slot, solid));
        const rank = nearness(point, solid, RANGE);
        if (rank < least) [best, least] = [slot, rank];
    };
    bodies.forEachReported(consider);
    if (best !== NO_SLOT) return best;

    // Bodies are ahead of the poses in the index.
    const range = RANGE + topSpeed(world) * bodies.lead;
    index.searchNear(Zone.Bodies | Zone.Resting, point, range, (slot) => {
        consider(slot);
        return range;
    });
    return best;
}

function topSpeed({ table, awake }: World): number {
    let top = 0;
    for (let i = 0; i < awake.size; i++) top = Math.max(top, speedOf(table, awake.slots[i]));
    return top;
}
