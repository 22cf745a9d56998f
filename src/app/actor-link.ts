import type { Entity, Script } from 'playcanvas';
import type { Handle } from '../core/handles';
import { reject } from '../core/validate';
import { isAttached } from '../engine/scripts/names';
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

export const IS_ACTOR_SCRIPT = Symbol.for('playcanvas-instanced-physics actor');

/** An entity's actor script, enabled or not. */
export function actorScriptOf({ script }: Entity): Script | undefined {
    return script?.scripts.find(each => isActor(each) && isAttached(each));
}

export function checkActor(name: string, value: unknown): void {
    if (!isActor(value)) reject(name, value, 'an InstancedPhysicsActor');
}

/** Not `instanceof`, which a hot swap breaks. */
function isActor(value: unknown): boolean {
    return IS_ACTOR_SCRIPT in Object(value);
}

/** Null if the actor is not running. By its entity, so that a script from before a hot swap will do. */
export function poolOf(pools: readonly Pool[], actor: InstanceOwner): Pool | null {
    return pools.find(pool => pool.owner !== null && (pool.owner as InstanceOwner).entity === actor.entity) ?? null;
}
