export { CollisionHitSender } from './collision-hit-sender';
export { DestructibleComponent } from './destructible-component';
export { FlockManager } from './flock-manager';
export { InstancedPhysicsActor } from './instanced-physics-actor';
export { InstancedPhysicsOverlay } from './instanced-physics-overlay';
export { InstancedPhysicsSettings } from './instanced-physics-settings';
export { MeleeHitSender } from './melee-hit-sender';
export { ProjectileHitSender } from './projectile-hit-sender';
export { fractureGeometry } from '../src/destruction/fracture/fracture';
export { InstancedPhysicsSubsystem } from '../src/app/subsystem';

export type { GridLayout, InstanceTransform } from '../src/app/actor/config';
export type { RegisterOptions } from '../src/app/actor/registration';
export type { ScriptProperties } from '../src/engine/scripts/attributes';
export type { AgentHit } from '../src/flock/control';
export type { KnockDownOptions } from '../src/app/knock-down';
export type { Handle } from '../src/core/handles';
export type { PropState } from '../src/destruction/breakables/health';
export type { DamageMultiplier, FallDamageSettings } from '../src/destruction/profiles/profile';
export type { FractureOptions, FractureResult, Fragment, FragmentPart } from '../src/destruction/fracture/types';
export type { GeometryPart } from '../src/geometry/geometry-part';
export type { Budgets } from '../src/instances/data/budgets';
export type { StopAction } from '../src/instances/data/choices';
export type { InstanceReason } from '../src/instances/data/events';
export type {
    AutoStopSettings, CcdSettings, EventSettings, LifetimeSettings, RubbleSettings, SafetySettings
} from '../src/instances/data/policies';
export type { PoolSettings } from '../src/instances/data/settings';
export type { InstanceState } from '../src/instances/data/states';
export type { RadialDamageOptions } from '../src/destruction/breakables/radial-damage';
export type { LootEntry } from '../src/destruction/profiles/config';
export type { DamageEvent, DamageOptions, DamageResult, DetachEvent } from '../src/destruction/breakables/damage';
export type { LootDrop } from '../src/destruction/hosts/loot-drops';
export type { Destruction, RadialDamageResult } from '../src/app/destruction/api';
export type { ExplodeOptions } from '../src/app/explode';
export type { RaycastHit, RaycastOptions } from '../src/app/raycast';
export type { SaveOptions } from '../src/app/saving/capture';
export type { LoadResult } from '../src/app/saving/restore';
export type { FlockLod } from '../src/flock/config';
export type { FlockObstacle } from '../src/flock/obstacle-options';
export type {
    InstanceImpact, PoolChoice, PushOptions, RadialImpulseOptions, StoredOptions
} from '../src/app/instance-options';
export type { Instances } from '../src/app/instances';
export type { InstanceHit, NearestOptions, Queries, QueryOptions } from '../src/app/queries';
export type { BatchSpawnOptions, HandleArray, SpawnOptions } from '../src/app/spawn-options';
export type { Stats } from '../src/app/stats';
