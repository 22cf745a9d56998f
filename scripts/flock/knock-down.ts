import { Vec3 } from 'playcanvas';
import type { Handle } from '../../src/core/handles';
import type { Checks } from '../../src/core/validate';
import { checkAnything, recordOf } from '../../src/core/validate';
import type { PoolSettings } from '../../src/instances/settings';
import type { InstanceOwner } from '../../src/subsystem/actor-link';
import { checkActor } from '../../src/subsystem/actor-link';
import type { FlockView } from '../../src/subsystem/flock-view';
import type { Instances } from '../../src/subsystem/instances';
import type { SpawnOptions } from '../../src/subsystem/spawning';
import { SPAWN_CHECKS } from '../../src/subsystem/spawning';

/** How an agent falls. Its pose, size, velocity and colour are its own, unless they are given. */
export interface KnockDownOptions extends SpawnOptions {
    /** An actor to spawn it in, with that actor's model and size. */
    pool?: InstanceOwner;
    /** Without an actor, its pool's settings. By default it is stored when it comes to rest. */
    settings?: PoolSettings;
}

const CHECKS: Checks<KnockDownOptions> = { ...SPAWN_CHECKS, pool: checkActor, settings: checkAnything };

export const checkKnockDownOptions = recordOf<KnockDownOptions>(CHECKS);

const FALLEN: PoolSettings = {
    linearDamping: 0.3,
    angularDamping: 0.5,
    autoStop: { enabled: true, condition: 'velocity', action: 'store' }
};

/** Radians a second. It pitches forward and rolls. */
const TUMBLE = new Vec3(-4, 0, 6);

export function spawnFallen(instances: Instances, view: FlockView, slot: number, options: KnockDownOptions): Handle {
    const { scale, ...own } = view.describe(slot), { meshes, materials } = view.model;
    const start = { ...own, angularVelocity: own.rotation!.transformVector(TUMBLE) };
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    return instances.spawn(options.pool
        ? { ...start, ...given }
        : { ...start, scale, mesh: meshes, materials, settings: FALLEN, ...given });
}
