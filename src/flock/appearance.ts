import type { Entity } from 'playcanvas';
import { HiddenOriginals } from '../engine/hidden-originals';
import { layerIdOf } from '../engine/layers';
import type { Model } from '../engine/model';
import { allowedShadows, modelOfMeshes } from '../engine/model';
import { drawsMeshes } from '../engine/model-reader';
import { ModelSource } from '../engine/model-source';
import type { AttributeReader } from '../engine/scripts/attributes';
import type { FlockConfig } from './config';
import { sameModel } from './config';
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
    private isBuiltIn = false;

    constructor(private readonly flock: Flock, private readonly attributes: AttributeReader) {
        this.entity = attributes.script.entity;
    }

    configure(config: FlockConfig): void {
        const isNew = !this.config || !sameModel(config, this.config);
        this.config = config;
        if (isNew) this.findSource();
        this.update();
        this.setLook();
    }

    /** Call in each frame. Shows the model once it has loaded. */
    update(): void {
        const loaded = this.source?.load();
        if (!loaded) return;
        this.source = null;
        try {
            this.show(loaded.model);
        } catch (error) {
            this.attributes.report((error as Error).message);
        }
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
        this.isBuiltIn = false;
        this.source = new ModelSource(attributes.script.app, entity, choice, false, report, () => this.makeBuiltIn());
        this.source.hidePreview(this.preview);
    }

    private makeBuiltIn(): Model {
        const { app } = this.attributes.script;
        const { mesh, material } = makeCreature(app.graphicsDevice, this.config.creature);
        this.isBuiltIn = true;
        return { ...modelOfMeshes(app, [mesh], [material]), baked: [mesh] };
    }

    private show(model: Model): void {
        const { config, view } = this;
        const { app } = this.attributes.script;
        this.view = new FlockView(app, this.entity, this.flock, {
            ...model,
            layers: this.layersOr(model.layers),
            shadows: allowedShadows(model, config)
        });
        view?.destroy();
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
        const { config, config: { beatStyle, beatAngle, creature }, isBuiltIn } = this;
        const builtInStyle = creature === 'fish' ? 'tail' : 'wings';
        const style = beatStyle === 'auto' && isBuiltIn ? builtInStyle : beatStyle;
        this.view?.setLook({
            ...config,
            forwardAxis: isBuiltIn ? '-z' : config.forwardAxis,
            wingAngle: style === 'wings' ? beatAngle : 0,
            tailAngle: style === 'tail' ? beatAngle : 0
        });
    }
}
