// Turns a flock's agent into an instance. It joins two features, so it is here and not in src/flock.
import type { AppBase } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Handle } from '../core/handles';
import { NO_HANDLE } from '../core/handles';
import { checkKeys } from '../core/schema';
import { recordOf } from '../core/validate';
import type { Model } from '../engine/model';
import type { FlockControl } from '../flock/control';
import type { DrawnAgent } from '../flock/view/flock-view';
import type { PoolSettings } from '../instances/data/settings';
import { SETTINGS_SCHEMA } from '../instances/data/settings';
import type { InstanceOwner } from './actor-link';
import { checkActor } from './actor-link';
import type { SpawnOptions } from './spawn-options';
import { SPAWN_CHECKS } from './spawn-options';
import { AT_ORIGIN, spawnOne } from './spawning';
import { InstancedPhysicsSubsystem } from './subsystem';

/** How an agent falls. Its pose, size, velocity and colour are its own, unless they are given. */
export interface KnockDownOptions extends SpawnOptions {
    /** An actor to spawn it in, with that actor's model and size. */
    pool?: InstanceOwner;
    /** Without an actor, its pool's settings. By default it is stored when it comes to rest. */
    settings?: PoolSettings;
}

const checkOptions = recordOf<KnockDownOptions>({
    ...SPAWN_CHECKS,
    pool: checkActor,
    settings: (name, value) => checkKeys(name, value, SETTINGS_SCHEMA)
});

const DEFAULT_SETTINGS: PoolSettings = {
    linearDamping: 0.3,
    angularDamping: 0.5,
    autoStop: { enabled: true, condition: 'velocity', action: 'store' }
};

/** In radians a second, about the axes of the agent's model: a fallen agent pitches forward and rolls. */
const TUMBLE = new Vec3(-4, 0, 6);

/** See `FlockManager.knockDown`. */
export function knockDown(flock: FlockControl, id: number, options: KnockDownOptions): Handle {
    checkOptions('options', options);
    flock.reportIfEarly();
    const agent = flock.describeAgent(id);
    if (!agent) return NO_HANDLE;
    const handle = spawnFallen(flock.script.app, agent, options);
    if (handle) flock.removeAgent(id);
    return handle;
}

function spawnFallen(app: AppBase, agent: DrawnAgent, options: KnockDownOptions): Handle {
    const { instances, runtime } = InstancedPhysicsSubsystem.get(app);
    const { model, position, rotation, scale, linearVelocity, color } = agent;
    const angularVelocity = rotation.transformVector(TUMBLE);
    const start = { position, rotation, linearVelocity, color, angularVelocity, ...definedFields(options) };
    if (options.pool) return instances.spawn(start);

    const settings = poolSettingsFor(app, model, options.settings);
    const pool = runtime.loosePools.obtain(model.meshes, model.materials, settings, true, model);
    return spawnOne(runtime.world, pool, AT_ORIGIN, { scale, ...start });
}

function poolSettingsFor(app: AppBase, model: Model, given?: PoolSettings): PoolSettings {
    const layers = model.layers.flatMap(id => app.scene.layers.getLayerById(id)?.name ?? []);
    const autoStop = { ...DEFAULT_SETTINGS.autoStop, ...definedFields(given?.autoStop) };
    return { ...DEFAULT_SETTINGS, layers, ...definedFields(given), autoStop };
}

/** A copy without the undefined fields, which would hide the defaults that the copy is spread over. */
function definedFields<T extends object>(record?: T): Partial<T> {
    const entries = Object.entries(record ?? {}).filter(([, value]) => value !== undefined);
    return Object.fromEntries(entries) as Partial<T>;
}
