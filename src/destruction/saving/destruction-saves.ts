import type { Slot } from '../../core/handles';
import { load, vector } from '../../core/vector';
import type { Pool } from '../../instances/data/pool';
import type { SavedDebris, SavedLevel, SavedPool, SavedProp } from '../../save/format';
import { matchById } from '../../save/ids';
import { prepareProp } from '../hosts/entity/loading';
import type { Prop } from '../hosts/entity/prop';
import type { BreakablePool, BreakablePools } from '../hosts/instances/breakable-pool';
import { breakableAt } from '../hosts/instances/instance-host';
import { preparePool, syncBreakablePools } from '../hosts/instances/sync-pool';
import { captureDebris, discardDebris, restorePoolDebris, restorePropDebris } from './saved-debris';
import { captureHealth, restoreHealth } from './saved-health';
import { captureProp, finishRestoringProps, listProps, restoreProp, settleSupports } from './saved-props';

/** What a level's matches are for a save's props and pools, by their indices there. */
export interface Matches {
    readonly props: readonly (Prop | null)[];
    readonly pools: readonly (Pool | null)[];
}

/** Destruction's share of saving and loading. app/saving decides the order. */
export class DestructionSaves {
    constructor(private readonly registry: BreakablePools) {}

    /** Call before anything is captured. */
    settle(): void {
        settleSupports(this.registry.props);
    }

    captureProps(): SavedProp[] {
        return listProps(this.registry.props).map(captureProp);
    }

    captureDebris(hasProps: boolean, pools: readonly Pool[]): SavedDebris[] {
        const { props } = this.registry, owners = hasProps ? listProps(props).map(({ item }) => item) : [];
        return captureDebris(props.breakables, owners, pools.map(pool => this.kindOf(pool)));
    }

    captureDamage(pool: Pool): Pick<SavedPool, 'damaged' | 'loot'> {
        const kind = this.kindOf(pool), { memberIndex } = this.registry.props.breakables.world.table;
        const damaged = [...kind?.hit ?? []].flatMap(([slot, instance]) => {
            const health = captureHealth(instance.health);
            return health ? { row: memberIndex[slot], health } : [];
        });
        const loot = kind?.config.loot.length ? kind.loot.capture() : null;
        return { damaged: damaged.sort((a, b) => a.row - b.row), loot };
    }

    matchProps(saved: readonly SavedProp[]): (Prop | null)[] {
        return matchById(saved, listProps(this.registry.props));
    }

    /** Waits for the profiles, models and fractures that restoring needs. */
    prepare(level: SavedLevel, { props, pools }: Matches): Promise<unknown> {
        const needed = new Set(props.filter((prop, i) =>
            prop && (level.props![i].structure || this.registry.props.loading.has(prop))));
        const kinds = pools.map(pool => pool && this.kindOf(pool));
        for (const { owner, scale } of level.debris ?? []) {
            if (scale) kinds[owner]?.assets?.classOf(load(vector(), scale, 0));
            else needed.add(props[owner]);
        }
        const waits = [...needed].map(prop => prop && prepareProp(prop));
        return Promise.all([...waits, ...kinds.map(kind => kind && preparePool(kind))]);
    }

    /** Removes the debris of the matches, and with `hasDebris` all other debris too. */
    discardDebris({ props, pools }: Matches, hasDebris: boolean): void {
        const { debris } = this.registry.props.breakables, kinds = pools.map(pool => pool && this.kindOf(pool));
        const ofProps = new Set(props.map(prop => prop?.debris));
        for (const group of [...debris.groups]) {
            if (hasDebris || ofProps.has(group) || kinds.some(kind => kind?.debrisScales.has(group))) {
                discardDebris(group);
            }
        }
    }

    restoreProps(saved: readonly SavedProp[], props: Matches['props']): void {
        const { dispatcher } = this.registry.props.breakables;
        // Enabling an entity can run the game's code.
        dispatcher.hold(() => props.forEach((prop, i) => {
            if (!prop || prop.isRemoved) return;
            prop.debris = null;
            restoreProp(prop, saved[i]);
        }));
        finishRestoringProps(this.registry.props);
    }

    restoreDamage(pool: Pool, { damaged, loot }: SavedPool, slots: ArrayLike<Slot>): void {
        const kind = this.kindOf(pool);
        if (!kind) return;
        if (loot) kind.loot.restore(loot);
        for (const { row, health } of damaged) {
            if (row < slots.length) restoreHealth(breakableAt(kind, slots[row]).health, health);
        }
    }

    restoreDebris(saved: readonly SavedDebris[], { props, pools }: Matches): void {
        for (const group of saved) {
            const prop = !group.scale && props[group.owner], pool = group.scale && pools[group.owner];
            const kind = pool && this.kindOf(pool);
            if (prop && !prop.isRemoved) restorePropDebris(prop, group);
            if (kind) restorePoolDebris(kind, group);
        }
    }

    private kindOf(pool: Pool): BreakablePool | null {
        syncBreakablePools(this.registry);
        return this.registry.all.find(kind => kind.pool === pool) ?? null;
    }
}
