// The pools of agents that have been knocked down. Each remembers what it was made from, so that a save can name it.
import { definedFields } from '../core/schema';
import type { Model } from '../engine/model';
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

/** A hull costs several times what a posed mesh does, so poses share the hulls of this many phases. */
const HULL_PHASES = 4;

const origins = new WeakMap<Pool, SavedFallen>();

/** Null while the flock has no model. Throws, having changed nothing, if the settings are unusable. */
export function obtainFallenPool(
    runtime: Runtime, flock: FlockMember, [phase, fright]: AgentPose, given: PoolSettings = {}
): Pool | null {
    // As a save will have it, so that loading picks the same frame.
    const pose: [number, number] = [Math.fround(phase), Math.fround(fright)], model = flock.modelIn(pose);
    if (!model) return null;
    const settings = settingsFor(runtime, model, given);
    const solid = flock.modelIn([Math.round(pose[0] * HULL_PHASES) % HULL_PHASES / HULL_PHASES, Math.round(pose[1])])!;
    const pool = runtime.loosePools.obtain(model.meshes, model.materials, settings, true, model, solid.meshes);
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

function settingsFor({ app }: Runtime, model: Model, given: PoolSettings): PoolSettings {
    const layers = model.layers.flatMap(id => app.scene.layers.getLayerById(id)?.name ?? []);
    const autoStop = { ...DEFAULT_SETTINGS.autoStop, ...definedFields(given.autoStop) };
    return { ...DEFAULT_SETTINGS, layers, ...definedFields(given), autoStop };
}
