import type { Material, Mesh } from 'playcanvas';
import { assignValid, checkKeys } from '../core/schema';
import { layerIdOf } from '../engine/layers';
import type { Model } from '../engine/model';
import { modelOfMeshes } from '../engine/model';
import { keyOfParameters } from '../engine/parameters';
import type { PluginRoot } from '../engine/plugin-root';
import { Pool } from '../instances/data/pool';
import type { PoolSettings } from '../instances/data/settings';
import { SETTINGS_SCHEMA, Settings } from '../instances/data/settings';
import type { PoolContext } from './drawn-pool';
import { DrawnPool, shapeFor } from './drawn-pool';

function rethrow(error: Error): never {
    throw error;
}

function inKeyOrder(_key: string, value: unknown): unknown {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The pools that have no actor. They go with the scene. */
export class LoosePools {
    private readonly byKey = new Map<string, DrawnPool>();
    private unshared = 0;

    constructor(private readonly context: PoolContext, private readonly pluginRoot: PluginRoot) {
        pluginRoot.onDestroyed(() => this.dropAll());
    }

    /**
     * Throws, having changed nothing, if the settings or the meshes are unusable.
     * @param source - The model that the meshes are from, if any. It gives their parameters, shadows and sphere.
     * @param solid - The meshes to fit a new pool's shape to.
     */
    obtain(
        meshes: readonly Mesh[], materials: readonly Material[], given: PoolSettings | undefined, shared: boolean,
        source: Partial<Model> = {}, solid = meshes
    ): Pool {
        const { parameters = [], shadows, sphere } = source;
        const looks = [meshes.map(({ id }) => id), materials.map(({ id }) => id), keyOfParameters(parameters), shadows];
        const key = shared ? JSON.stringify([looks, given ?? {}], inKeyOrder) : `new ${this.unshared++}`;
        const found = this.byKey.get(key);
        if (found) return found.pool;

        const { app } = this.context;
        checkKeys('settings', given ?? {}, SETTINGS_SCHEMA);
        const settings = assignValid(new Settings(), given ?? {}, SETTINGS_SCHEMA, rethrow, 'settings.');
        if (settings.shape === 'triangleMesh') settings.simulate = false;
        const layers = settings.layers.map(name => layerIdOf(app, name));
        const shape = shapeFor(solid, settings);

        const drawn = new DrawnPool(this.context, new Pool(settings, this.pluginRoot.entity, null), 'Instances');
        this.byKey.set(key, drawn);
        const model = modelOfMeshes(app, meshes, materials);
        drawn.equip({ ...model, parameters, sphere, shadows: shadows ?? model.shadows }, shape, layers);
        return drawn.pool;
    }

    /** Call once a frame. */
    dropEmpty(): void {
        if (this.byKey.size > 0) this.byKey.forEach(this.dropIfEmpty);
    }

    private readonly dropIfEmpty = (drawn: DrawnPool, key: string): void => {
        if (drawn.pool.members.length > 0) return;
        this.byKey.delete(key);
        drawn.destroy();
    };

    private dropAll(): void {
        const pools = [...this.byKey.values()];
        this.byKey.clear();
        for (const drawn of pools) drawn.destroy();
    }
}
