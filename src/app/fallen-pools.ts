// The pools of agents that have been knocked down. Each remembers what it was made from, so that a save can name it.
import { definedFields } from '../core/schema';
import type { FallenModel } from '../flock/animation/baked-clips';
import type { AgentPose, FlockMember } from '../flock/flocks';
import type { Pool } from '../instances/data/pool';
import type { PoolSettings } from '../instances/data/settings';
import type { SavedFallen } from '../save/format';
import { identify } from '../save/ids';
import type { Runtime } from './runtime';

const DEFAULT_SETTINGS: PoolSettings = {
    linearDamping: 0.3,
    angularDamping: 0.5,
    autoStop: { enabled: true, condition: 'velocity', action: 'store' }
};

const origins = new WeakMap<Pool, SavedFallen>();

/** Null while the flock has no model. Throws, having changed nothing, if the settings are unusable. */
export function obtainFallenPool(
    runtime: Runtime, flock: FlockMember, [phase, fright]: AgentPose, given: PoolSettings = {}
): Pool | null {
    // As a save will have it, so that loading picks the same frame.
    const pose: [number, number] = [Math.fround(phase), Math.fround(fright)], model = flock.modelIn(pose);
    if (!model) return null;
    const settings = settingsFor(runtime, model, given);
    const pool = runtime.loosePools.obtain(model.meshes, model.materials, settings, true, model, model.hullMeshes);
    if (!origins.has(pool)) {
        const { name, place } = identify(flock, flock.script, flock.startPath, flock.startPlace);
        origins.set(pool, { name, place, pose, settings: JSON.stringify(given) });
    }
    return pool;
}

/** Null for a pool of any other kind. */
export function fallenOriginOf(pool: Pool): SavedFallen | null {
    return origins.get(pool) ?? null;
}

function settingsFor({ app }: Runtime, model: FallenModel, given: PoolSettings): PoolSettings {
    const layers = model.layers.flatMap(id => app.scene.layers.getLayerById(id)?.name ?? []);
    const autoStop = { ...DEFAULT_SETTINGS.autoStop, ...definedFields(given.autoStop) };
    // Finding out whether a posed animal is a primitive would take far longer than fitting its hull.
    const shape = model.hullMeshes ? 'convexHull' : 'auto';
    return { ...DEFAULT_SETTINGS, layers, shape, ...definedFields(given), autoStop };
}
