import type { Script } from 'playcanvas';
import type { Handle } from '../core/handles';
import { reject } from '../core/validate';
import type { Pool } from '../instances/data/pool';
import type { BatchSpawnOptions, HandleArray, SpawnOptions } from './spawn-options';

/** An `InstancedPhysicsActor`, as the subsystem's methods take and return it. */
export interface InstanceOwner extends Script {
    spawn(options?: SpawnOptions): Handle;
    spawnBatch(options: BatchSpawnOptions): HandleArray;
    build(): HandleArray;
    clear(): void;
    getHandles(): Handle[];
    readonly instanceCount: number;
}

/** Not `instanceof`, which a hot swap breaks. */
export function checkActor(name: string, value: unknown): void {
    if (typeof (value as InstanceOwner | null)?.getHandles !== 'function') {
        reject(name, value, 'an InstancedPhysicsActor');
    }
}

/** Null if the actor is not running. By its entity, so that a script from before a hot swap will do. */
export function poolOf(pools: readonly Pool[], actor: InstanceOwner): Pool | null {
    return pools.find(pool => pool.owner !== null && (pool.owner as InstanceOwner).entity === actor.entity) ?? null;
}
