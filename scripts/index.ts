export { CollisionHitSender } from './collision-hit-sender';
export { DestructibleComponent } from './destructible-component';
export { FlockManager } from './flock-manager';
export { InstancedPhysicsActor } from './instanced-physics-actor';
export { InstancedPhysicsOverlay } from './instanced-physics-overlay';
export { InstancedPhysicsSettings } from './instanced-physics-settings';
export { MeleeHitSender } from './melee-hit-sender';
export { ProjectileHitSender } from './projectile-hit-sender';
export { fractureGeometry } from '../src/fracture/fracture';
export { InstancedPhysicsSubsystem } from '../src/subsystem/subsystem';

export type { GridLayout, InstanceTransform } from './actor/config';
export type { RegisterOptions } from './actor/registration';
export type { ScriptProperties } from './attributes';
export type { AmmoSource } from '../src/ammo/protocol';
export type { AgentHit } from './flock-manager';
export type { KnockDownOptions } from './flock/knock-down';
export type { Handle } from '../src/core/handles';
export type { PropState } from '../src/destruction/health';
export type { DamageMultiplier, FallDamageSettings } from '../src/destruction/profile';
export type { FractureOptions, FractureResult, Fragment, FragmentPart, GeometryPart } from '../src/fracture/types';
export type { Budgets } from '../src/instances/budgets';
export type { StopAction } from '../src/instances/choices';
export type { InstanceReason } from '../src/instances/events';
export type {
    AutoStopSettings, CcdSettings, EventSettings, LifetimeSettings, RubbleSettings, SafetySettings
} from '../src/instances/policies';
export type { PoolSettings } from '../src/instances/settings';
export type { InstanceState } from '../src/instances/table';
export type { RadialDamageOptions } from '../src/props/blast';
export type { LootEntry } from '../src/props/config';
export type { DamageEvent, DamageOptions, DamageResult, LootDrop } from '../src/props/damage';
export type { Destruction, RadialDamageResult } from '../src/subsystem/destruction';
export type { FlockObstacle } from '../src/subsystem/flock-obstacles';
export type {
    InstanceImpact, PoolChoice, PushOptions, RadialImpulseOptions, StoredOptions
} from '../src/subsystem/instance-options';
export type { Instances } from '../src/subsystem/instances';
export type { InstanceHit, NearestOptions, Queries, QueryOptions } from '../src/subsystem/queries';
export type { BatchSpawnOptions, HandleArray, SpawnOptions } from '../src/subsystem/spawn-options';
export type { Stats } from '../src/subsystem/stats';
