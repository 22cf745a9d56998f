import type { Entity } from 'playcanvas';
import { Mat4 } from 'playcanvas';
import type { Handle } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { logWarning } from '../../core/log';
import { checkScale } from '../../core/validate';
import type { CloneOf } from '../../engine/cloning';
import { HiddenOriginals } from '../../engine/hidden-originals';
import { layerIdOf } from '../../engine/layers';
import type { Model } from '../../engine/model';
import { shownChildren } from '../../engine/model-reader';
import { ModelSource } from '../../engine/model-source';
import type { AttributeReader } from '../../engine/scripts/attributes';
import { Transform, isSheared, worldTransformOf } from '../../engine/transforms';
import { clearPool, handlesOf, reconfigurePool } from '../../instances/actions/pools';
import { removeInstance } from '../../instances/actions/remove';
import { Pool } from '../../instances/data/pool';
import { MESH_CANNOT_SIMULATE } from '../../instances/data/settings';
import { WHITE } from '../../instances/data/table';
import { DrawnPool, shapeFor } from '../drawn-pool';
import type { Runtime } from '../runtime';
import type { BatchSpawnOptions, HandleArray, SpawnOptions } from '../spawn-options';
import type { SpawnDefaults } from '../spawning';
import { checkStart, spawnOne, spawnRange } from '../spawning';
import { ActorConfig, GridLayout, STRUCTURAL, sameStructure } from './config';
import type { SpawnLayout } from './layouts';
import { gridLayout, layoutOfEntities, manualLayout, spacedGridLayout } from './layouts';
import type { RegisterOptions } from './registration';
import { Registration } from './registration';
import { adoptTints, brightenTint, colorsOfTints, dim, dimInstances, tintsOf } from './tints';

const ENTITY_SCALE = 'The scale of the actor\'s entity';

/** An actor from when it is enabled until it is disabled: its pool, and what it has hidden or is waiting for. */
export class RunningActor {
    readonly pool: Pool;
    /** Null until it has loaded. */
    model: Model | null = null;
    /** Whether attributes have changed that only a new pool can follow. */
    private isStructureOutdated = false;
    /** Whether the entity's children are parts of the model. */
    readonly modelHasChildren: boolean;
    private config: ActorConfig;
    private readonly drawn: DrawnPool;
    private readonly entity: Entity;
    private readonly source: ModelSource;
    private isLoading = true;
    private hasWarnedOfShear = false;
    /** The components that the model is taken from. */
    private readonly preview = new HiddenOriginals();
    /** The entities that instances have replaced. */
    private readonly replacedByRegister = new HiddenOriginals();
    private readonly replacedByBuild = new HiddenOriginals();
    private readonly allHidden = [this.preview, this.replacedByRegister, this.replacedByBuild];
    private registrations: Registration[] = [];
    /** The instances of the last build. */
    private built: Iterable<Handle> = [];
    /** The entity's transform, and the colour that gives an instance the model's own tint. */
    private readonly defaults = Object.assign(new Transform(), { color: WHITE });
    /** The entity's world matrix when `defaults` was last taken from it. */
    private readonly placedAt = new Mat4();

    /** @param childrenBecomeInstances - The entity's children are to become instances, whatever the spawn mode. */
    constructor(
        private readonly runtime: Runtime,
        private readonly attributes: AttributeReader,
        childrenBecomeInstances: boolean
    ) {
        const { script } = attributes;
        this.entity = script.entity;
        this.config = this.readConfig();
        this.pool = new Pool(this.config, this.entity, script);
        this.drawn = new DrawnPool(runtime, this.pool, this.entity.name);
        const report = (message: string): void => attributes.report(message);
        const byChildren = childrenBecomeInstances || this.config.spawnMode === 'children';
        this.source = new ModelSource(runtime.app, this.entity, this.config, byChildren, report);
        this.modelHasChildren = this.source.hasChildren;
        runtime.actors.add(this);
        this.source.hidePreview(this.preview);
        this.loadModel();
    }

    get instanceCount(): number {
        return this.pool.members.length;
    }

    /** Whether the actor needs a new pool, for changed attributes or a late model, and has no instances to lose. */
    get needsRestart(): boolean {
        const isEmpty = this.instanceCount === 0 && this.registrations.length === 0;
        return isEmpty && (this.isStructureOutdated || this.source.hasLateModel);
    }

    get buildsOnStart(): boolean {
        return this.config.buildOnStart;
    }

    /** The entity's position and scale, which spawns start from. */
    private get placement(): SpawnDefaults {
        const matrix = this.entity.getWorldTransform();
        if (!matrix.equals(this.placedAt)) {
            worldTransformOf(this.defaults, this.entity);
            checkScale(ENTITY_SCALE, this.defaults.scale);
            this.warnOfShear([this.entity]);
            this.placedAt.copy(matrix);
        }
        return this.defaults;
    }

    /** Takes in attributes that have changed since they were last read. */
    retune(): void {
        if (!this.attributes.changed()) return;
        const config = this.readConfig();
        this.isStructureOutdated = !sameStructure(config, this.config);
        const keptStructure = Object.fromEntries(STRUCTURAL.map(key => [key, this.config[key]]));
        this.config = Object.assign(config, keptStructure);
        config.simulate &&= this.pool.canSimulate;
        reconfigurePool(this.runtime.world, this.pool, config);
    }

    spawn(options: SpawnOptions): Handle {
        return spawnOne(this.runtime.world, this.pool, this.placement, options);
    }

    spawnBatch(options: BatchSpawnOptions, handles: HandleArray): void {
        spawnRange(this.runtime.world, this.pool, this.placement, options, handles);
    }

    getHandles(): Handle[] {
        return handlesOf(this.runtime.world, this.pool);
    }

    /** Returns whether it is still loading or registering. */
    update(): boolean {
        this.awaitsModel();
        if (this.registrations.length > 0) {
            this.registrations = this.registrations.filter(each => this.advance(each, this.replacedByRegister));
        }
        return this.isLoading || this.registrations.length > 0;
    }

    awaitsModel(): boolean {
        if (this.isLoading) this.loadModel();
        return this.isLoading;
    }

    removeLastBuild(): void {
        const { world } = this.runtime, { table } = world;
        for (const handle of this.built) {
            const slot = table.handles.slotOf(handle);
            if (slot !== NO_SLOT) removeInstance(world, slot, 'explicit');
        }
        this.built = [];
        this.replacedByBuild.restore();
    }

    build(isFromScene: boolean): HandleArray {
        checkScale(ENTITY_SCALE, this.entity.getWorldTransform().getScale());
        const children = this.config.spawnMode === 'children' ? shownChildren(this.entity) : [];
        const layout = this.layoutToBuild(children, isFromScene);
        if (layout.count > 0) this.warnOfShear([this.entity]);
        this.takeLooks(layout, children);
        const registration = new Registration(layout, { perFrame: 0 }, children);
        this.advance(registration, this.replacedByBuild);
        this.built = registration.handles;
        return registration.handles;
    }

    register(layout: SpawnLayout, options: RegisterOptions, replaced?: readonly Entity[]): Promise<HandleArray> {
        checkStart(this.pool, options);
        this.takeLooks(layout, replaced ?? []);
        const registration = new Registration(layout, options, replaced);
        const hasMore = this.advance(registration, this.replacedByRegister);
        if (hasMore) this.registrations.push(registration);
        return registration.done;
    }

    cancelRegistrations(): void {
        for (const registration of this.registrations.splice(0)) registration.finish();
    }

    clear(): void {
        this.cancelRegistrations();
        clearPool(this.runtime.world, this.pool);
    }

    restoreInClone(cloneOf: CloneOf): void {
        for (const hidden of this.allHidden) hidden.restoreInClone(cloneOf);
    }

    stop(): void {
        if (!this.runtime.actors.delete(this)) return;
        this.isLoading = false;
        this.drawn.destroy();
        this.clear();
        if (this.runtime.destroyed) return;
        for (const hidden of this.allHidden) hidden.restore();
    }

    private advance(registration: Registration, replaced: HiddenOriginals): boolean {
        return registration.advance(this.runtime.world, this.pool, replaced, this.defaults.color);
    }

    private layoutToBuild(children: Entity[], isFromScene: boolean): SpawnLayout {
        const { entity, config: { spawnMode, grid, transforms } } = this;
        if (spawnMode === 'children') return layoutOfEntities(children);
        if (spawnMode === 'grid') return gridLayout(entity, grid);
        // An actor that was added in the Editor has to show something. One that code has made needs a grid of its own.
        const hasOwnGrid = JSON.stringify(grid) !== JSON.stringify(new GridLayout());
        const showsGrid = spawnMode === 'auto' && (isFromScene || hasOwnGrid) && transforms.length === 0;
        return showsGrid ? spacedGridLayout(entity, grid, this.pool.shape) : manualLayout(entity, transforms);
    }

    /** Has a layout's instances look like the entities that they replace, as far as instances can. */
    private takeLooks(layout: SpawnLayout, replaced: readonly Entity[]): void {
        const { model, defaults } = this;
        this.warnOfShear(replaced);
        const tints = model && tintsOf(model, replaced);
        if (!tints?.some(Boolean)) return;
        if (this.source.isFirstChild && this.instanceCount === 0) {
            adoptTints(model!, tints);
        } else {
            const dimming = brightenTint(model!, tints);
            defaults.color = dim(defaults.color, dimming);
            dimInstances(this.runtime.world, this.pool, dimming);
        }
        layout.colors ??= colorsOfTints(model!, tints);
    }

    private warnOfShear(entities: readonly Entity[]): void {
        const sheared = !this.hasWarnedOfShear && entities.find(each => isSheared(each.getWorldTransform()));
        if (!sheared) return;
        this.hasWarnedOfShear = true;
        logWarning(`'${sheared.path}' is turned under an uneven scale, which shears it. Instances cannot be sheared.`);
    }

    private readConfig(): ActorConfig {
        const config = this.attributes.read(new ActorConfig());
        if (config.shape === 'triangleMesh' && config.simulate) {
            this.attributes.report(`shape: ${MESH_CANNOT_SIMULATE}`);
            config.simulate = false;
        }
        return config;
    }

    private loadModel(): void {
        const loaded = this.source.load();
        if (!loaded) return;
        this.isLoading = false;
        this.model = loaded.model;
        const layers = this.config.layers.flatMap(name => this.orReport(() => layerIdOf(this.runtime.app, name)) ?? []);
        this.orReport(() => this.drawn.equip(loaded.model, shapeFor(loaded.collision, this.config), layers));
    }

    private orReport<T>(attempt: () => T): T | null {
        try {
            return attempt();
        } catch (error) {
            this.attributes.report((error as Error).message);
            return null;
        }
    }
}
