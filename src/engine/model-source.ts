import type { AppBase, Entity, Mesh, RenderComponent } from 'playcanvas';
import { Asset, Material } from 'playcanvas';
import type { Hidden } from './hidden';
import { enabledChildren } from './entities';
import type { Model } from './model';
import { hasFailed, loadMeshes, loadResource } from './assets';
import { modelOfMeshes, modelOfRenders, primitiveMesh } from './model';
import type { ActorConfig, PrimitiveType } from '../app/actor/config';

type ModelChoice = Pick<
    ActorConfig, 'meshSource' | 'includeChildren' | 'renderAsset' | 'primitive' | 'materials' | 'collisionMesh'
>;

/** Where an actor's mesh and materials come from, and whether they have arrived. */
export class ModelSource {
    /** The entity whose space the model is in, and those that it is made of. */
    private readonly root: Entity;
    private readonly parts: Entity[];
    private readonly lacksModel: boolean;

    constructor(
        private readonly app: AppBase, private readonly entity: Entity, private readonly config: ModelChoice,
        private readonly forChildren: boolean, private readonly report: (message: string) => void,
        private readonly makeStandIn = (type: PrimitiveType): Model => modelOfMeshes(app, [primitiveMesh(app, type)])
    ) {
        this.root = this.findRoot();
        this.parts = this.findParts(this.root);
        this.lacksModel = config.meshSource === 'entity' && this.renders.length === 0;
    }

    /** Whether the entity had no render component to take the model from, and has one now. */
    get hasLateModel(): boolean {
        const { entity } = this;
        if (!this.lacksModel || (!entity.render && entity.children.length === 0)) return false;
        return this.findParts(this.findRoot()).some(part => part.render);
    }

    get usesChildren(): boolean {
        return this.root === this.entity && this.renders.some(render => render.entity !== this.entity);
    }

    /** The model was the preview in the Editor. */
    hidePreview(hidden: Hidden): void {
        if (this.root !== this.entity || this.renders.length === 0) return;
        for (const part of this.parts) hidden.hideComponents(part);
    }

    /** Null while something is loading. `collision` is what the shape is to be fitted to. */
    load(): { model: Model; collision: readonly Mesh[] } | null {
        const { materials, collisionMesh } = this.config;
        const overrides = materials.map(each => (each instanceof Asset ? this.loadMaterial(each) : each));
        const collision = collisionMesh && this.loadMeshes('collisionMesh', collisionMesh);
        if (overrides.includes(undefined) || (collisionMesh && !collision && !hasFailed(collisionMesh))) return null;

        const model = this.loadModel();
        if (!model) return null;
        const overridden = model.materials.map((own, i) => overrides[i] ?? own);
        return { model: { ...model, materials: overridden }, collision: collision ?? model.meshes };
    }

    private get renders(): RenderComponent[] {
        return this.parts.flatMap(part => part.render ?? []);
    }

    /** Children that are each to become an instance are not parts of one: the first stands for all. */
    private findRoot(): Entity {
        const { entity } = this;
        return this.forChildren && !entity.render ? entity.children[0] as Entity | undefined ?? entity : entity;
    }

    private findParts(root: Entity): Entity[] {
        const { meshSource, includeChildren } = this.config;
        if (meshSource !== 'entity') return [];
        const whole = !root.render || root !== this.entity || (includeChildren && !this.forChildren);
        return whole ? enabledSubtree(root) : [root];
    }

    private loadModel(): Model | null {
        const { app, config: { meshSource, renderAsset, primitive }, renders } = this;
        if (renders.length > 0) return modelOfRenders(app, this.root, renders);
        if (meshSource !== 'asset') return this.makeStandIn(meshSource === 'entity' ? 'box' : primitive);

        if (!renderAsset) this.report('renderAsset must be set when meshSource is \'asset\'. Boxes are drawn instead.');
        const meshes = renderAsset && this.loadMeshes('renderAsset', renderAsset);
        if (meshes) return modelOfMeshes(app, meshes);
        return renderAsset && !hasFailed(renderAsset) ? null : this.makeStandIn('box');
    }

    private loadMeshes(attribute: string, asset: Asset): Mesh[] | null {
        const meshes = loadMeshes(this.app, asset);
        if (hasFailed(asset)) this.report(`${attribute} '${asset.name}' failed to load.`);
        return meshes;
    }

    /** Undefined while it is loading. */
    private loadMaterial(asset: Asset): Material | null | undefined {
        const material = loadResource(this.app, asset);
        if (material instanceof Material) return material;
        if (!hasFailed(asset)) return undefined;
        this.report(`materials has '${asset.name}', which failed to load.`);
        return null;
    }
}

function enabledSubtree(entity: Entity): Entity[] {
    return [entity, ...enabledChildren(entity).flatMap(enabledSubtree)];
}
