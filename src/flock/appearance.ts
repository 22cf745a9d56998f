import type { Entity, Mesh } from 'playcanvas';
import { HiddenOriginals } from '../engine/hidden-originals';
import { layerIdOf } from '../engine/layers';
import type { Model } from '../engine/model';
import { allowedShadows, modelOfMeshes } from '../engine/model';
import { drawsMeshes } from '../engine/model-reader';
import { ModelSource } from '../engine/model-source';
import type { AttributeReader } from '../engine/scripts/attributes';
import type { FlockConfig } from './config';
import { drawnLodsOf, sameModel } from './config';
import { buildLevels, haveLevelsArrived } from './levels';
import type { Flock } from './sim/flock';
import { makeCreature } from './view/creatures';
import { FlockView } from './view/flock-view';

/** Finds a flock's model, waits for it to load, and replaces it when the attributes call for another. */
export class Appearance {
    /** Null while the first model is loading. */
    view: FlockView | null = null;
    /** The components that the model is taken from, hidden while the flock runs. */
    readonly preview = new HiddenOriginals();
    private readonly entity: Entity;
    /** Null unless a model is loading. */
    private source: ModelSource | null = null;
    private config!: FlockConfig;
    /** The last attributes that fit the view, which stays until the next model has loaded. */
    private shown: FlockConfig | null = null;
    private isBuiltIn = false;
    private lastBuiltIn: Mesh | null = null;

    constructor(private readonly flock: Flock, private readonly attributes: AttributeReader) {
        this.entity = attributes.script.entity;
    }

    configure(config: FlockConfig): void {
        const isNew = !this.config || !sameModel(config, this.config);
        this.config = config;
        if (this.shown && sameModel(config, this.shown)) this.shown = config;
        if (isNew) this.findSource();
        this.update();
        this.setLook();
    }

    /** Call in each frame. Shows the model once it has loaded, and returns whether one is still loading. */
    update(): boolean {
        const loaded = this.source && haveLevelsArrived(this.attributes.script.app, this.config) && this.source.load();
        if (!loaded) return !!this.source;
        this.source = null;
        try {
            this.show(loaded.model);
        } catch (error) {
            this.attributes.report((error as Error).message);
        }
        return false;
    }

    destroy(): void {
        this.view?.destroy();
        this.view = this.source = null;
    }

    private findSource(): void {
        const { entity, config, config: { renderAsset, includeChildren }, attributes } = this;
        const entityOrBuiltIn = drawsMeshes(entity) || includeChildren ? 'entity' : 'primitive';
        const meshSource = renderAsset ? 'asset' : entityOrBuiltIn;
        const choice = { ...config, meshSource, primitive: 'box', collisionMesh: null } as const;
        const report = (message: string): void => attributes.report(message);
        this.preview.restore();
        this.source = new ModelSource(attributes.script.app, entity, choice, false, report, () => this.makeBuiltIn());
        this.source.hidePreview(this.preview);
    }

    private makeBuiltIn(): Model {
        const { app } = this.attributes.script;
        const { mesh, material } = makeCreature(app.graphicsDevice, this.config.creature);
        this.lastBuiltIn = mesh;
        return { ...modelOfMeshes(app, [mesh], [material]), baked: [mesh] };
    }

    private show(model: Model): void {
        const { config, view } = this;
        const { app } = this.attributes.script;
        const styled = { ...model, layers: this.layersOr(model.layers), shadows: allowedShadows(model, config) };
        this.view = new FlockView(app, this.entity, this.flock, buildLevels(this.attributes, config, styled));
        view?.destroy();
        this.shown = config;
        this.isBuiltIn = model.meshes[0] === this.lastBuiltIn;
        this.setLook();
    }

    private layersOr(fallback: readonly number[]): readonly number[] {
        const { attributes, config: { layers } } = this;
        try {
            return layers.length > 0 ? layers.map(name => layerIdOf(attributes.script.app, name)) : fallback;
        } catch (error) {
            attributes.report((error as Error).message);
            return fallback;
        }
    }

    private setLook(): void {
        const { config, config: { beatStyle, beatAngle }, shown, isBuiltIn } = this;
        if (!shown) return;
        const builtInStyle = shown.creature === 'fish' ? 'tail' : 'wings';
        const style = beatStyle === 'auto' && isBuiltIn ? builtInStyle : beatStyle;
        this.view?.setLook({
            ...config,
            forwardAxis: isBuiltIn ? '-z' : shown.forwardAxis,
            distances: [...shown.lods.map(lod => lod.distance), Infinity].slice(0, drawnLodsOf(shown).length + 1),
            wingAngle: style === 'wings' ? beatAngle : 0,
            tailAngle: style === 'tail' ? beatAngle : 0
        });
    }
}
