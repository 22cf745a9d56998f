import type { StopAction as Action } from '../src/instances/choices';

export { InstancedPhysicsActor } from './instanced-physics-actor';
export { InstancedPhysicsSettings } from './instanced-physics-settings';
export { InstancedPhysicsSubsystem } from '../src/subsystem/subsystem';

export type { RegisterOptions } from './actor/registration';
export type { Handle } from '../src/core/handles';
export type { Budgets } from '../src/instances/budgets';
export type { InstanceReason } from '../src/instances/events';
export type { PoolSettings } from '../src/instances/settings';
export type { InstanceState } from '../src/instances/table';
export type {
    InstanceImpact, PoolChoice, PushOptions, RadialImpulseOptions, StoredOptions
} from '../src/subsystem/instance-options';
export type { InstanceHit, NearestOptions, QueryOptions } from '../src/subsystem/queries';
export type { BatchSpawnOptions, HandleArray, SpawnOptions } from '../src/subsystem/spawning';
export type { Stats } from '../src/subsystem/stats';

// An alias, since re-exporting the name would also declare the Editor's enum object, which is not exported.
export type StopAction = Action;
