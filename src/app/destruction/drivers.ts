// A `DestructibleComponent` drives a prop, or an actor's instances. These are its calls, for each of the two.
import type { Handle } from '../../core/handles';
import { applyDamage, resetBreakable } from '../../destruction/breakables/apply-damage';
import type { DamageInput, DamageResult } from '../../destruction/breakables/damage';
import { unharmedResult } from '../../destruction/breakables/damage';
import { createProp, removeProp, restoreInClone, setPropActive } from '../../destruction/hosts/entity/lifecycle';
import { prepareProp } from '../../destruction/hosts/entity/loading';
import type { Prop } from '../../destruction/hosts/entity/prop';
import { refreshConfig } from '../../destruction/hosts/entity/sync-prop';
import type { BreakablePool, PoolOwner } from '../../destruction/hosts/instances/breakable-pool';
import {
    createBreakablePool, healInstances, preparePool, removeBreakablePool, setPoolActive, syncPool
} from '../../destruction/hosts/instances/sync-pool';
import type { CloneOf } from '../../engine/cloning';
import { handlesOf } from '../../instances/actions/pools';
import type { DestructionSystem } from './system';

export type Driven = Prop | BreakablePool;

export interface Driver<T extends Driven = Driven> {
    create(system: DestructionSystem, owner: PoolOwner): T;
    remove(driven: T, system: DestructionSystem): void;
    setActive(driven: T, isActive: boolean): void;
    /** Takes in the attributes that have changed. */
    refresh(driven: T): void;
    prepare(driven: T): Promise<boolean>;
    damage(driven: T, input: DamageInput): DamageResult;
    reset(driven: T): void;
    debrisOf(driven: T): Handle[];
    restoreInClone?(driven: T, cloneOf: CloneOf): void;
}

export const PROP_DRIVER: Driver<Prop> = {
    create: ({ props }, owner) => createProp(props, owner),
    remove(prop, { saves }) {
        saves.remains.keepProp(prop);
        removeProp(prop);
    },
    setActive: setPropActive,
    refresh: refreshConfig,
    prepare: prepareProp,
    damage: (prop, input) => applyDamage(prop.registry.breakables, prop, input),
    reset: prop => resetBreakable(prop.registry.breakables, prop),
    debrisOf: ({ debris }) =>
        [debris, debris?.extras].flatMap(group => (group ? handlesOf(group.tracker.world, group.pool) : [])),
    restoreInClone
};

export const POOL_DRIVER: Driver<BreakablePool> = {
    create: ({ pools }, owner) => createBreakablePool(pools, owner),
    remove(kind, { saves }) {
        saves.remains.keepPool(kind);
        removeBreakablePool(kind);
    },
    setActive: setPoolActive,
    refresh: syncPool,
    prepare: preparePool,
    damage({ owner, health }) {
        owner.report('each of its actor\'s instances has health of its own. Call damageInstance().');
        return unharmedResult(health.points);
    },
    reset: healInstances,
    debrisOf: () => []
};
