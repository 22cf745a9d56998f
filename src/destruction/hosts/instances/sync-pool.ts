// Keeps a breakable pool up with its script's attributes, with its loads, and with its actor, which may restart.
import type { Slot } from '../../../core/handles';
import type { Vector } from '../../../core/vector';
import { load, vector } from '../../../core/vector';
import { allowedShadows } from '../../../engine/model';
import { componentsOf, haveLoaded } from '../../../engine/model-reader';
import { IMPACT_SPEED } from '../../../instances/data/contacts';
import type { Pool, PoolObserver } from '../../../instances/data/pool';
import { State } from '../../../instances/data/states';
import { notePoolChanged } from '../../../instances/state/pool-changes';
import { resetBreakable } from '../../breakables/apply-damage';
import { prepareToBreak } from '../../breakables/lifecycle';
import { profileDataOf } from '../../profiles/apply-profile';
import { PropConfig } from '../../profiles/config';
import { checkAttributeLoads, warnOfFailedAssets } from '../entity/load-progress';
import { readConfig } from '../entity/sync-prop';
import type { BreakablePools, PoolOwner } from './breakable-pool';
import { BreakablePool } from './breakable-pool';
import { SizedAssets } from './sized-assets';
import { markUnsupported } from './stacks';

/** These need an entity for each breakable, or are the actor's to set. */
const ENTITY_ONLY = [
    'physics', 'mass', 'breakage', 'damagedMaterial', 'damagedEntity', 'maxDecals', 'decalSize', 'decalMaterial'
] as const;
const DEFAULTS = new PropConfig();

const scale = vector();

export function createBreakablePool(registry: BreakablePools, owner: PoolOwner): BreakablePool {
    const kind = new BreakablePool(registry, owner, readPoolConfig(registry, owner));
    kind.profileData = profileDataOf(kind.config);
    registry.all.push(kind);
    registry.props.breakables.poolCount++;
    rebuild(kind);
    return kind;
}

/** The instances stay, and so does the debris. */
export function removeBreakablePool(kind: BreakablePool): void {
    if (kind.isRemoved) return;
    const { all, props } = kind.registry;
    setPoolActive(kind, false);
    kind.isRemoved = true;
    unlink(kind);
    kind.assets?.release();
    kind.assets = null;
    kind.identity.release();
    all.splice(all.indexOf(kind), 1);
    props.breakables.poolCount--;
}

/** Follows whether the script is enabled. */
export function setPoolActive(kind: BreakablePool, isActive: boolean): void {
    kind.isActive = isActive && !kind.isRemoved;
    syncPool(kind);
}

/** A pass. Each search for breakable instances starts with it too. */
export function syncBreakablePools({ all }: BreakablePools): void {
    for (let i = 0; i < all.length; i++) followActor(all[i], false);
}

/** Also takes in the attributes. As for a prop, that waits for the next call, so that a frame need not compare them. */
export function syncPool(kind: BreakablePool): void {
    if (kind.isRemoved) return;
    const isRetuned = kind.owner.haveAttributesChanged() || profileDataOf(kind.config) !== kind.profileData;
    if (isRetuned) retune(kind);
    followActor(kind, isRetuned);
}

/** Waits for the actor's model, the assets and the fractures. Resolves to whether instances break as the mode says. */
export async function preparePool(kind: BreakablePool): Promise<boolean> {
    const { app } = kind.registry.props.breakables;
    let awaited: SizedAssets | null = null;
    for (syncPool(kind); !kind.isRemoved && kind.pool; syncPool(kind)) {
        if (!kind.model || kind.progress) {
            await new Promise(resolve => app.once('update', resolve));
        } else if (awaited !== kind.assets) {
            awaited = kind.assets!;
            await Promise.all(awaited.classes.map(({ assets }) => assets.fracture?.set.value.finished));
        } else {
            const isReady = awaited!.classes.every(({ assets }) => assets.fracture?.set.value.pieces);
            return isReady || kind.config.mode !== 'fracture';
        }
    }
    return false;
}

/** Those that have broken are gone, and stay so. */
export function healInstances({ hit, health, registry }: BreakablePool): void {
    const damaged = [...hit.values()].filter(instance => instance.health.points < health.points);
    for (const instance of damaged) resetBreakable(registry.props.breakables, instance);
}

function readPoolConfig({ props }: BreakablePools, owner: PoolOwner): PropConfig {
    const config = readConfig(props.breakables.app, owner);
    for (const key of ENTITY_ONLY) {
        // No decals is what instances have anyway.
        const isUnmet = config[key] && config[key] !== DEFAULTS[key];
        if (isUnmet) owner.report(`${key} does not apply to an actor's instances, and is ignored.`);
    }
    return Object.assign(config, Object.fromEntries(ENTITY_ONLY.map(key => [key, DEFAULTS[key]])), { maxDecals: 0 });
}

function retune(kind: BreakablePool): void {
    const config = kind.config = readPoolConfig(kind.registry, kind.owner);
    kind.profileData = profileDataOf(config);
    kind.health.setProfile(config);
    for (const instance of kind.hit.values()) instance.health.setProfile(instance.config = config);
}

function followActor(kind: BreakablePool, isRetuned: boolean): void {
    const { actor } = kind.owner, pool = actor?.pool ?? null, model = actor?.model ?? null;
    const hasLoadedMore = !!kind.progress && kind.progress !== progressOf(kind);
    const isStale = pool !== kind.pool || model !== kind.model || hasLoadedMore;
    if (pool !== kind.pool) unlink(kind);
    if (hasLoadedMore) retune(kind);
    kind.pool = pool;
    kind.model = model;
    if (isRetuned || isStale) rebuild(kind);
    if (pool && (pool.settings !== kind.settings || pool.isBreakable !== kind.isActive)) reviewInstances(kind, pool);
}

function unlink(kind: BreakablePool): void {
    const { pool, hit } = kind;
    for (const instance of hit.values()) instance.isRemoved = true;
    hit.clear();
    kind.pool = null;
    if (!pool || pool.closed) return;
    pool.observer = null;
    pool.isBreakable = false;
    notePoolChanged(kind.registry.props.breakables.world, pool);
}

/** Renews all that depends on the config or on the model. */
function rebuild(kind: BreakablePool): void {
    const { pool, model, config, assets: old, registry: { props: { breakables } } } = kind;
    const { app, cache } = breakables;
    kind.assets = pool && model && new SizedAssets(app, cache, model, config, allowedShadows(model, pool.settings));
    if (pool) {
        pool.observer = observerOf(kind);
        reviewInstances(kind, pool);
        // Instances that come later most likely have the entity's scale.
        if (pool.members.length === 0) noteScale(kind, kind.entity.getWorldTransform().getScale());
    }
    // Only now, so that a fracture which serves both is kept.
    old?.release();
    prepareToBreak(breakables, kind);
    const progress = progressOf(kind);
    kind.progress = progress.includes('false') ? progress : null;
}

/** Starts the loads that are lacking, and says which have finished, in a form that can be compared. */
function progressOf({ registry: { props: { breakables: { app } } }, owner, config, assets }: BreakablePool): string {
    const prefractured = assets?.classes[0]?.assets.prefracturedEntities ?? [];
    return [haveLoaded(app, componentsOf(prefractured)), ...checkAttributeLoads(app, owner, config)].join();
}

function reviewInstances(kind: BreakablePool, pool: Pool): void {
    pool.isBreakable = kind.isActive;
    kind.settings = pool.settings;
    kind.leastMass = Infinity;
    for (const slot of pool.members) noteInstance(kind, slot);
    notePoolChanged(kind.registry.props.breakables.world, pool);
}

/** Sees to it that a fracture is ready for an instance's scale, and that its landings are heard of. */
function noteInstance(kind: BreakablePool, slot: Slot): void {
    const { world } = kind.registry.props.breakables;
    noteScale(kind, load(scale, world.table.scale, slot * 3));
    if (!kind.model) return;
    const mass = world.table.massOf(slot);
    if (mass >= kind.leastMass) return;
    kind.leastMass = mass;
    notePoolChanged(world, kind.pool!);
}

function noteScale({ assets, registry, entity, config }: BreakablePool, size: Vector): void {
    if (!assets) return;
    const count = assets.classes.length, sizeClass = assets.classOf(size);
    if (assets.classes.length > count) warnOfFailedAssets(registry.props, entity, config, sizeClass.assets);
}

function observerOf(kind: BreakablePool): PoolObserver {
    const { world } = kind.registry.props.breakables, { table } = world;
    return {
        get impactThreshold(): number {
            return kind.isActive ? IMPACT_SPEED * kind.leastMass : Infinity;
        },
        mayHaveBodies: () => true,
        noteChange(slot, from) {
            if (from === State.Free) noteInstance(kind, slot);
            else if (table.state[slot] === State.Free) forget(kind, slot);
        },
        noteUnsupported: slot => markUnsupported(world, slot),
        noteImpact: contact => kind.registry.noteImpact(kind, contact)
    };
}

function forget({ hit }: BreakablePool, slot: Slot): void {
    const instance = hit.get(slot);
    if (instance) instance.isRemoved = true;
    hit.delete(slot);
}
