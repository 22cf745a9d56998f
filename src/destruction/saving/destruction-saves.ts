import type { Pool } from '../../instances/data/pool';
import type { SavedDamage, SavedLevel, SavedPool } from '../../save/format';
import type { Prop } from '../hosts/entity/prop';
import type { BreakablePools } from '../hosts/instances/breakable-pool';
import { kindOf } from '../hosts/instances/search';
import { syncPool } from '../hosts/instances/sync-pool';
import { DestructionLoad } from './destruction-load';
import { Remains } from './remains';
import { captureDamage } from './saved-damage';
import { captureDebris } from './saved-debris';
import { captureHealth } from './saved-health';
import { captureProps } from './saved-props';

/** Destruction's share of saving and loading. app/saving decides the order. */
export class DestructionSaves {
    readonly remains: Remains;

    constructor(private readonly registry: BreakablePools) {
        this.remains = new Remains(registry.props.breakables);
    }

    /** @param pools - In the order of the save. Null if it leaves instances out. */
    capture(
        hasProps: boolean, hasDebris: boolean, pools: readonly Pool[] | null
    ): Pick<SavedLevel, 'props' | 'debris' | 'heldDamage'> {
        const { registry, remains } = this, { breakables } = registry.props;
        registry.all.forEach(syncPool);
        const props = hasProps ? captureProps(registry.props, remains) : null;
        const owners = props && props.map(({ item }) => item ?? null);
        const kinds = pools && pools.map(pool => kindOf(registry, pool));
        const heldDamage = this.captureHeldDamage(owners ?? [], !!pools);
        return {
            props,
            debris: hasDebris ? captureDebris(breakables, remains, owners, kinds) : null,
            heldDamage: heldDamage.length > 0 ? heldDamage : null
        };
    }

    /** Call after `capture`, or during a load. */
    captureBreakables(pool: Pool): Pick<SavedPool, 'damaged' | 'loot'> {
        const kind = kindOf(this.registry, pool), { memberIndex } = this.registry.props.breakables.world.table;
        const damaged = [...kind?.hit ?? []].flatMap(([slot, instance]) => {
            const health = captureHealth(instance.health);
            return health ? { row: memberIndex[slot], health } : [];
        });
        const loot = kind?.config.loot.length ? kind.loot.capture() : null;
        return { damaged: damaged.sort((a, b) => a.row - b.row), loot };
    }

    beginLoad(level: SavedLevel): DestructionLoad {
        return new DestructionLoad(this.registry, this.remains, level);
    }

    private captureHeldDamage(props: readonly (Prop | null)[], hasInstances: boolean): SavedDamage[] {
        return this.registry.props.breakables.heldDamage.flatMap(({ breakable, input }) => {
            const { handle = null, isRemoved } = breakable, index = props.indexOf(breakable as Prop);
            const isSaved = !isRemoved && (handle ? hasInstances : index >= 0);
            return isSaved ? { prop: handle ? null : index, handle, ...captureDamage(input) } : [];
        });
    }
}
