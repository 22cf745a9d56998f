import type { Entity, Vec3 } from 'playcanvas';
import { Material, Mesh } from 'playcanvas';
import type { Handle } from '../core/handles';
import type { Check, Checks } from '../core/validate';
import { arrayOf, checkAnything, checkBoolean, checkPosition, oneOf, recordOf, reject } from '../core/validate';
import { StoredPolicy } from '../instances/actions/push';
import type { PoolSettings } from '../instances/data/settings';
import { MESH_CANNOT_SIMULATE } from '../instances/data/settings';
import type { InstanceOwner } from './actor-link';
import { checkActor } from './actor-link';
import type { StartOptions } from './spawn-options';
import { BATCH_CHECKS, SPAWN_CHECKS } from './spawn-options';

/** Which pool a spawn goes into. */
export interface PoolChoice {
    /**
     * 'shared', the default, finds the pool that has this mesh, these materials and these settings,
     * or makes it. 'new' always makes one. An actor brings its own mesh, materials and settings.
     */
    pool?: 'shared' | 'new' | InstanceOwner;
    /** A mesh, or the sub-meshes of a model. */
    mesh?: Mesh | readonly Mesh[];
    /** One for each sub-mesh. The last one serves for any that remain. */
    materials?: readonly Material[];
    settings?: PoolSettings;
}

/** What a push does to stored instances. Both are true by default. */
export interface StoredOptions {
    includeStored?: boolean;
    /** If false, a stored instance counts as reached but stays where it is. */
    reviveStored?: boolean;
}

export interface PushOptions extends StoredOptions {
    /** Where it acts, in world space. By default the centre of mass. */
    point?: Vec3;
}

export interface RadialImpulseOptions extends StoredOptions {
    /** True takes the strength in metres a second, whatever the mass, rather than in newton seconds. */
    velocityChange?: boolean;
    /** 'linear', the default, fades to nothing at the radius. */
    falloff?: 'linear' | 'none';
}

/** The second argument of `instance:impact`. */
export interface InstanceImpact {
    point: Vec3;
    /** Points toward the instance. */
    normal: Vec3;
    /** Newton seconds. */
    impulse: number;
    /** What was hit: one of the game's entities, or the entity of the other instance's pool. */
    entity: Entity | null;
    /** The instance that was hit, or 0. */
    otherId: Handle;
}

function checkMesh(name: string, value: unknown): void {
    const meshes = [value].flat();
    if (meshes.length === 0 || !meshes.every(mesh => mesh instanceof Mesh)) {
        reject(name, value, 'a Mesh or a list of them');
    }
}

function checkMaterial(name: string, value: unknown): void {
    if (!(value instanceof Material)) reject(name, value, 'a Material');
}

function checkPool(name: string, value: unknown): void {
    (typeof value === 'string' ? oneOf(['shared', 'new']) : checkActor)(name, value);
}

const CHOICE_CHECKS: Checks<PoolChoice> = {
    pool: checkPool, mesh: checkMesh, materials: arrayOf(checkMaterial), settings: checkAnything
};

function withPoolChoice(checks: Record<string, Check>): Check {
    const checkFields = recordOf({ ...CHOICE_CHECKS, ...checks });
    return (name, value) => {
        checkFields(name, value);
        const { pool, mesh, materials, settings, simulate } = value as PoolChoice & StartOptions;
        if (settings?.shape === 'triangleMesh' && (simulate || settings.simulate)) {
            throw new TypeError(MESH_CANNOT_SIMULATE);
        }
        if (typeof pool !== 'object') checkMesh(`${name}.mesh`, mesh);
        else if (mesh || materials || settings) {
            throw new TypeError(`${name} cannot have a mesh, materials or settings when its pool is an actor.`);
        }
    };
}

export const checkChosenSpawn = withPoolChoice(SPAWN_CHECKS);
export const checkChosenBatch = withPoolChoice(BATCH_CHECKS);

const STORED_CHECKS: Checks<StoredOptions> = { includeStored: checkBoolean, reviveStored: checkBoolean };

export const checkStoredOptions = recordOf<StoredOptions>(STORED_CHECKS);
export const checkPushOptions = recordOf<PushOptions>({ ...STORED_CHECKS, point: checkPosition });
export const checkRadialOptions = recordOf<RadialImpulseOptions>({
    ...STORED_CHECKS, velocityChange: checkBoolean, falloff: oneOf(['linear', 'none'])
});

export function storedPolicy({ includeStored, reviveStored }: StoredOptions): StoredPolicy {
    if (includeStored === false) return StoredPolicy.Skip;
    return reviveStored === false ? StoredPolicy.Count : StoredPolicy.Revive;
}
