import type { Handle, Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { load, vector } from '../../core/vector';
import type { Pool } from '../../instances/data/pool';
import type { SavedDebris, SavedLevel, SavedPool } from '../../save/format';
import type { Identified, SaveId } from '../../save/ids';
import { matchById } from '../../save/ids';
import type { BreakableAssets } from '../assets/breakable-assets';
import type { DebrisGroup } from '../breakables/debris';
import { endDebrisGroup } from '../breakables/debris';
import { prepareProp } from '../hosts/entity/loading';
import type { Prop } from '../hosts/entity/prop';
import type { BreakablePool, BreakablePools } from '../hosts/instances/breakable-pool';
import { breakableAt } from '../hosts/instances/instance-host';
import { kindOf } from '../hosts/instances/search';
import { preparePool, syncPool } from '../hosts/instances/sync-pool';
import type { Remains } from './remains';
import { identifyPool } from './remains';
import { restoreDamage } from './saved-damage';
import { findOrphans, leaseBrokenModel, refillOrphan, restorePoolDebris, restorePropDebris } from './saved-debris';
import { restoreHealth } from './saved-health';
import { discardPieces } from './saved-pieces';
import { listProps, restoreProps } from './saved-props';

type Owner = Prop | BreakablePool;

/** Destruction's share of one load. Call `match` before `prepare`, and again before the other methods. */
export class DestructionLoad {
    /** For each of the save's props, whether the level has it, or knows that it has broken and gone. */
    foundProps: boolean[] = [];
    /** The former owners of the debris for which the level has no model. */
    readonly lostDebris: SaveId[] = [];
    /** What the level has for each of the save's props, pools and groups of debris. */
    private props: (Prop | null)[] = [];
    private kinds: (BreakablePool | null)[] = [];
    private owners: (Owner | null)[] = [];
    private keptOrphans = new Map<SavedDebris, DebrisGroup>();
    private readonly brokenModels = new Map<SavedDebris, BreakableAssets | null>();

    constructor(
        private readonly registry: BreakablePools, private readonly remains: Remains, private readonly level: SavedLevel
    ) {}

    /** @param pools - The level's pool for each of the save's. */
    match(pools: readonly (Pool | null)[]): void {
        const { registry, level } = this, saved = level.props ?? [], living = listProps(registry.props);
        registry.all.forEach(syncPool);
        const graves = this.remains.listGraves(living).map(grave => ({ ...grave, item: grave }));
        const matches = matchById<object>(saved, [...living, ...graves]);
        this.props = matches.map(match => (match && isProp(match) ? match : null));
        this.foundProps = matches.map((match, i) => !!this.props[i] || (!!match && saved[i].isDestroyed));
        this.kinds = pools.map(pool => pool && kindOf(registry, pool));
        this.owners = (level.debris ?? []).map(({ owner, formerOwner, scale }) => (formerOwner
            ? findTwin<Owner>(formerOwner, scale ? registry.all.map(identifyPool) : living)
            : (scale ? this.kinds : this.props)[owner!]));
    }

    /** Waits for the profiles, models and fractures that restoring needs. */
    async prepare(): Promise<void> {
        const { level: { props, debris }, owners, registry: { props: { loading } } } = this;
        const unready = this.props.filter((prop, i) => prop && (props![i].structure || loading.has(prop)));
        const needed = [...new Set([...unready, ...this.kinds, ...owners])];
        await Promise.all(needed.map(each => each && (isProp(each) ? prepareProp(each) : preparePool(each))));
        // Which fractures these need depends on the models and profiles that have just come.
        await Promise.all(owners.map(async (owner, i) => {
            const saved = debris![i];
            if (!owner || owner.isRemoved) return;
            if (isProp(owner)) this.brokenModels.set(saved, leaseBrokenModel(owner, saved));
            const assets = isProp(owner)
                ? this.brokenModels.get(saved)
                : owner.assets?.classOf(load(vector(), saved.scale!, 0)).assets;
            await assets?.fracture?.set.value.finished;
        }));
    }

    /** Removes the debris of the matches, and all other debris too if the save has that part. */
    discardDebris(): void {
        const { level, kinds, remains } = this, { breakables } = this.registry.props;
        this.keptOrphans = findOrphans(breakables, remains, level.debris ?? []);
        const ofProps = new Set(this.props.map(prop => prop?.debris));
        const kept = new Set([...this.keptOrphans.values()].flatMap(group => [group, group.extras]));
        for (const group of [...breakables.debris.groups]) {
            if (!level.debris && !ofProps.has(group) && !kinds.some(kind => kind?.debrisScales.has(group))) continue;
            discardPieces(group);
            if (!kept.has(group)) endDebrisGroup(group);
        }
    }

    restoreProps(): void {
        if (this.level.props) restoreProps(this.registry.props, this.level.props, this.props);
    }

    restoreBreakables(pool: Pool, { damaged, loot }: SavedPool, slots: ArrayLike<Slot>): void {
        const kind = kindOf(this.registry, pool);
        if (!kind) return;
        if (loot) kind.loot.restore(loot);
        for (const { row, health } of damaged) {
            if (row < slots.length) restoreHealth(breakableAt(kind, slots[row]).health, health);
        }
    }

    restoreDebris(): void {
        this.level.debris?.forEach((saved, i) => {
            const { formerOwner, scale, parts } = saved, group = this.restoreGroup(saved, this.owners[i]);
            if (formerOwner && group) this.remains.orphans.set(group, { formerOwner, scale, parts });
            else if (formerOwner) this.lostDebris.push(formerOwner);
        });
    }

    /** Call once the instances are there. */
    restoreHeldDamage(): void {
        const { heldDamage, world: { table } } = this.registry.props.breakables;
        for (const saved of this.level.heldDamage ?? []) {
            const slot = table.handles.slotOf((saved.handle ?? 0) as Handle);
            const kind = slot !== NO_SLOT && this.kinds.find(each => each?.pool === table.pool[slot]);
            const breakable = kind ? breakableAt(kind, slot) : this.props[saved.prop ?? -1];
            if (breakable) heldDamage.push({ breakable, input: restoreDamage(saved) });
        }
    }

    release(): void {
        for (const assets of this.brokenModels.values()) assets?.release();
    }

    private restoreGroup(saved: SavedDebris, owner: Owner | null): DebrisGroup | null {
        const kept = this.keptOrphans.get(saved);
        if (kept) return refillOrphan(kept, saved);
        if (!owner || owner.isRemoved) return null;
        if (isProp(owner)) return restorePropDebris(owner, saved, this.brokenModels.get(saved) ?? undefined);
        return restorePoolDebris(owner, saved);
    }
}

/** The item with this id, or else one with its name, which most likely has the same model. */
function findTwin<T>({ name, place }: SaveId, present: readonly Identified<T>[]): T | null {
    const twins = present.filter(each => each.name === name);
    return (twins.find(each => each.place === place) ?? twins[0])?.item ?? null;
}

function isProp(match: object): match is Prop {
    return 'body' in match;
}
