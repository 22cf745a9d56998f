import type { AppBase } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Handle } from '../../core/handles';
import { checkKeys } from '../../core/schema';
import type { Checks } from '../../core/validate';
import { recordOf } from '../../core/validate';
import type { PoolSettings } from '../../instances/data/settings';
import { SETTINGS_SCHEMA } from '../../instances/data/settings';
import type { InstanceOwner } from '../../app/actor-link';
import { checkActor } from '../../app/actor-link';
import type { FlockView } from '../view/flock-view';
import type { SpawnOptions } from '../../app/spawn-options';
import { SPAWN_CHECKS } from '../../app/spawn-options';
import { InstancedPhysicsSubsystem } from '../../app/subsystem';

/** How an agent falls. Its pose, size, velocity and colour are its own, unless they are given. */
export interface KnockDownOptions extends SpawnOptions {
    /** An actor to spawn it in, with that actor's model and size. */
    pool?: InstanceOwner;
    /** Without an actor, its pool's settings. By default it is stored when it comes to rest. */
    settings?: PoolSettings;
}

const CHECKS: Checks<KnockDownOptions> = {
    ...SPAWN_CHECKS, pool: checkActor, settings: (name, value) => checkKeys(name, value, SETTINGS_SCHEMA)
};

export const checkKnockDownOptions = recordOf<KnockDownOptions>(CHECKS);

const FALLEN: PoolSettings = {
    linearDamping: 0.3,
    angularDamping: 0.5,
    autoStop: { enabled: true, condition: 'velocity', action: 'store' }
};

/** Radians a second. It pitches forward and rolls. */
const TUMBLE = new Vec3(-4, 0, 6);

export function spawnFallen(app: AppBase, view: FlockView, slot: number, options: KnockDownOptions): Handle {
    const { instances } = InstancedPhysicsSubsystem.get(app), { scale, ...own } = view.describe(slot);
    const start = { ...own, angularVelocity: own.rotation!.transformVector(TUMBLE), ...given(options) };
    if (options.pool) return instances.spawn(start);

    const { meshes, materials, castShadows, receiveShadows } = view.model;
    const layers = view.model.layers.flatMap(id => app.scene.layers.getLayerById(id)?.name ?? []);
    const autoStop = { ...FALLEN.autoStop, ...given(options.settings?.autoStop) };
    const settings = { ...FALLEN, castShadows, receiveShadows, layers, ...given(options.settings), autoStop };
    return instances.spawn({ scale, ...start, mesh: meshes, materials, settings });
}

/** Without its undefined fields, which would hide the defaults that it is spread over. */
function given<T extends object>(record?: T): Partial<T> {
    return Object.fromEntries(Object.entries(record ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
