import type { AppBase, Entity, Mesh, RenderComponent } from 'playcanvas';
import { Asset, Material } from 'playcanvas';
import type { Checks } from '../core/validate';
import { arrayOf, checkBoolean, oneOf } from '../core/validate';
import { assetOf } from './asset-checks';
import { hasFailed, loadMeshes, loadResource } from './assets';
import { enabledChildren } from './entities';
import type { HiddenOriginals } from './hidden-originals';
import type { Model } from './model';
import { modelOfMeshes, modelOfRenders, primitiveMesh } from './model';

/** @enum {string} */
export const MeshSource = { 'This entity': 'entity', 'Render asset': 'asset', 'Primitive': 'primitive' } as const;
export type MeshSource = typeof MeshSource[keyof typeof MeshSource];

/** @enum {string} */
export const PrimitiveType = {
    Box: 'box', Sphere: 'sphere', Capsule: 'capsule', Cylinder: 'cylinder', Cone: 'cone'
} as const;
export type PrimitiveType = typeof PrimitiveType[keyof typeof PrimitiveType];

/** The attributes that choose a model. `InstancedPhysicsActor` documents them. */
export interface ModelChoice {
    readonly meshSource: MeshSource;
    readonly includeChildren: boolean;
    readonly renderAsset: Asset | null;
    readonly primitive: PrimitiveType;
    readonly materials: readonly (Asset | Material | null)[];
    readonly collisionMesh: Asset | null;
}

export const MODEL_CHOICE_CHECKS: Checks<ModelChoice> = {
    meshSource: oneOf(Object.values(MeshSource)),
    includeChildren: checkBoolean,
    renderAsset: assetOf('render'),
    primitive: oneOf(Object.values(PrimitiveType)),
    materials: arrayOf(assetOf('material')),
    collisionMesh: assetOf('render')
};

/** Finds the meshes and materials that a `ModelChoice` names, and loads them. */
export class ModelSource {
    /** The entity whose space the model is in. */
    private readonly root: Entity;
    /** The entities whose render components make up the model. */
    private readonly parts: Entity[];
    private readonly lacksModel: boolean;

    /**
     * @param childrenBecomeInstances - If so, the entity's children are not parts of the model.
     * @param makeFallback - Makes the model for `meshSource: 'primitive'`, and for a source that has no meshes.
     */
    constructor(
        private readonly app: AppBase,
        private readonly entity: Entity,
        private readonly choice: ModelChoice,
        private readonly childrenBecomeInstances: boolean,
        private readonly report: (message: string) => void,
        private readonly makeFallback = (type: PrimitiveType): Model => modelOfMeshes(app, [primitiveMesh(app, type)])
    ) {
        this.root = this.findRoot();
        this.parts = this.findParts(this.root);
        this.lacksModel = choice.meshSource === 'entity' && this.renders.length === 0;
    }

    /** Whether the entity had no render component to take the model from, and has one now. */
    get hasLateModel(): boolean {
        const { entity } = this;
        if (!this.lacksModel || (!entity.render && entity.children.length === 0)) return false;
        return this.findParts(this.findRoot()).some(part => part.render);
    }

    get hasChildren(): boolean {
        return this.root === this.entity && this.renders.some(render => render.entity !== this.entity);
    }

    /** Hides the components that the model is taken from, which were its preview in the Editor. */
    hidePreview(hidden: HiddenOriginals): void {
        if (this.root !== this.entity || this.renders.length === 0) return;
        for (const part of this.parts) hidden.hideComponents(part);
    }

    /** Null while an asset is loading. `collision` is the meshes to fit the collision shape to. */
    load(): { model: Model; collision: readonly Mesh[] } | null {
        const { materials, collisionMesh } = this.choice;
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

    /** If each child is to become an instance, and the entity has no mesh, the first child is the model for all. */
    private findRoot(): Entity {
        const { entity } = this;
        if (!this.childrenBecomeInstances || entity.render) return entity;
        return entity.children[0] as Entity | undefined ?? entity;
    }

    private findParts(root: Entity): Entity[] {
        const { meshSource, includeChildren } = this.choice;
        if (meshSource !== 'entity') return [];
        const addsChildren = includeChildren && !this.childrenBecomeInstances;
        const takesSubtree = !root.render || root !== this.entity || addsChildren;
        return takesSubtree ? enabledSubtree(root) : [root];
    }

    private loadModel(): Model | null {
        const { app, choice: { meshSource, renderAsset, primitive }, renders } = this;
        if (renders.length > 0) return modelOfRenders(app, this.root, renders);
        if (meshSource !== 'asset') return this.makeFallback(meshSource === 'entity' ? 'box' : primitive);

        if (!renderAsset) this.report('renderAsset must be set when meshSource is \'asset\'. Boxes are drawn instead.');
        const meshes = renderAsset && this.loadMeshes('renderAsset', renderAsset);
        if (meshes) return modelOfMeshes(app, meshes);
        return renderAsset && !hasFailed(renderAsset) ? null : this.makeFallback('box');
    }

    private loadMeshes(attribute: string, asset: Asset): Mesh[] | null {
        const meshes = loadMeshes(this.app, asset);
        if (hasFailed(asset)) this.report(`${attribute} '${asset.name}' failed to load.`);
        return meshes;
    }

    /** Undefined while the asset is loading, and null if it has failed. */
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
