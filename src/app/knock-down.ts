// Turns a flock's agent into an instance. It joins two features, so it is here and not in src/flock.
import { Vec3 } from 'playcanvas';
import type { Handle } from '../core/handles';
import { NO_HANDLE } from '../core/handles';
import { checkKeys, definedFields } from '../core/schema';
import { recordOf } from '../core/validate';
import type { FlockControl } from '../flock/control';
import type { DrawnAgent } from '../flock/view/flock-view';
import type { PoolSettings } from '../instances/data/settings';
import { SETTINGS_SCHEMA } from '../instances/data/settings';
import type { InstanceOwner } from './actor-link';
import { checkActor } from './actor-link';
import { obtainFallenPool } from './fallen-pools';
import type { SpawnOptions } from './spawn-options';
import { SPAWN_CHECKS } from './spawn-options';
import { AT_ORIGIN, spawnOne } from './spawning';
import { InstancedPhysicsSubsystem } from './subsystem';

/** How an agent falls. Its pose, size, velocity and colour are its own, unless they are given. */
export interface KnockDownOptions extends SpawnOptions {
    /** An actor to spawn it in, with that actor's model and size. */
    pool?: InstanceOwner;
    /** Without an actor, its pool's settings. It is stored at rest, unless fields of `autoStop` say otherwise. */
    settings?: PoolSettings;
}

const checkOptions = recordOf<KnockDownOptions>({
    ...SPAWN_CHECKS,
    pool: checkActor,
    settings: (name, value) => checkKeys(name, value, SETTINGS_SCHEMA)
});

/** In radians a second, about the axes of the agent's model: a fallen agent pitches forward and rolls. */
const TUMBLE = new Vec3(-4, 0, 6);

/** See `FlockManager.knockDown`. */
export function knockDown(flock: FlockControl, id: number, options: KnockDownOptions): Handle {
    checkOptions('options', options);
    flock.reportIfEarly();
    const agent = flock.describeAgent(id);
    if (!agent) return NO_HANDLE;
    const handle = spawnFallen(flock, agent, options);
    if (handle) flock.removeAgent(id);
    return handle;
}

function spawnFallen(flock: FlockControl, agent: DrawnAgent, options: KnockDownOptions): Handle {
    const { instances, runtime } = InstancedPhysicsSubsystem.get(flock.script.app);
    const { position, rotation, scale, linearVelocity, color } = agent;
    const angularVelocity = rotation.transformVector(TUMBLE);
    const start = { position, rotation, linearVelocity, color, angularVelocity, ...definedFields(options) };
    if (options.pool) return instances.spawn(start);

    const pool = obtainFallenPool(runtime, flock.upToDate()!, agent.pose, options.settings)!;
    return spawnOne(runtime.world, pool, AT_ORIGIN, { scale, ...start });
}
