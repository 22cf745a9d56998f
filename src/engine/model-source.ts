import type { AppBase, Entity, Mesh, MeshInstance } from 'playcanvas';
import { Asset, Material } from 'playcanvas';
import type { Checks } from '../core/validate';
import { arrayOf, checkBoolean, oneOf } from '../core/validate';
import { assetOf } from './asset-checks';
import { cannotLoad, findAsset, loadMeshes, loadResource } from './assets';
import type { HiddenOriginals } from './hidden-originals';
import type { Model } from './model';
import { modelOfMeshes, modelOfParts, modelOfPoses, primitiveMesh } from './model';
import type { MeshComponent } from './model-reader';
import {
    componentsOf, drawsMeshes, haveLoaded, meshInstancesOf, readModel, restPoseOf, shownChildren, shownComponents,
    shownMeshInstances, subtreeOf
} from './model-reader';

/** @enum {string} */
export const MeshSource = { 'This entity': 'entity', 'Render asset': 'asset', 'Primitive': 'primitive' } as const;
export type MeshSource = typeof MeshSource[keyof typeof MeshSource];

/** @enum {string} */
export const PrimitiveType = {
    Box: 'box', Sphere: 'sphere', Capsule: 'capsule', Cylinder: 'cylinder', Cone: 'cone'
} as const;
export type PrimitiveType = typeof PrimitiveType[keyof typeof PrimitiveType];

/** The attributes that choose a model. `InstancedPhysicsActor` documents them. */
interface ModelChoice {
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
    /** The entities whose components make up the model. */
    private readonly entities: Entity[];
    /** Those of their components that were shown before `hidePreview`. */
    private readonly components: MeshComponent[];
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
        this.entities = this.findEntities(this.root);
        this.components = shownComponents(this.entities);
        this.lacksModel = choice.meshSource === 'entity' && this.components.length === 0;
    }

    /** Whether the entity had no component to take the model from, and has one now. */
    get hasLateModel(): boolean {
        const { entity } = this;
        if (!this.lacksModel || (!drawsMeshes(entity) && entity.children.length === 0)) return false;
        return this.findEntities(this.findRoot()).some(drawsMeshes);
    }

    get hasChildren(): boolean {
        return !this.isFirstChild && this.components.some(({ entity }) => entity !== this.entity);
    }

    /** Whether the model is that of the first of the children that become instances. */
    get isFirstChild(): boolean {
        return this.root !== this.entity;
    }

    /** Hides the components that the model is taken from, which were its preview in the Editor. */
    hidePreview(hidden: HiddenOriginals): void {
        if (this.isFirstChild || this.components.length === 0) return;
        for (const entity of this.entities) hidden.hideComponents(entity);
    }

    /** Null while an asset is loading. `collision` is the meshes to fit the collision shape to. */
    load(): { model: Model; collision: readonly Mesh[] } | null {
        const { materials, collisionMesh } = this.choice;
        const overrides = materials.map(each => (each instanceof Asset ? this.loadMaterial(each) : each));
        const collision = collisionMesh && this.loadMeshes('collisionMesh', collisionMesh);
        const awaitsCollision = collisionMesh && !collision && !cannotLoad(this.app, collisionMesh);
        if (overrides.includes(undefined) || awaitsCollision) return null;

        const shown = this.loadShown();
        const model = shown && this.loadModel(shown);
        if (!model) return null;
        // A sub-mesh keeps its slot in `materials`, whichever others are hidden.
        const all = meshInstancesOf(componentsOf(this.entities));
        const overridden = model.materials.map((own, i) => overrides[shown[i] ? all.indexOf(shown[i]) : i] ?? own);
        return { model: { ...model, materials: overridden }, collision: collision ?? model.meshes };
    }

    /** If each child is to become an instance, and the entity has no mesh, the first child is the model for all. */
    private findRoot(): Entity {
        const { entity } = this;
        if (!this.childrenBecomeInstances || drawsMeshes(entity)) return entity;
        return shownChildren(entity)[0] ?? entity.children[0] ?? entity;
    }

    private findEntities(root: Entity): Entity[] {
        const { meshSource, includeChildren } = this.choice;
        if (meshSource !== 'entity') return [];
        const addsChildren = includeChildren && !this.childrenBecomeInstances;
        const takesSubtree = !drawsMeshes(root) || root !== this.entity || addsChildren;
        return takesSubtree ? subtreeOf(root) : [root];
    }

    /** The mesh instances of the components. Null while they load, or have none and may yet be given some. */
    private loadShown(): MeshInstance[] | null {
        const { app, components } = this;
        if (!haveLoaded(app, components)) return null;
        const assets = components.flatMap(({ type, asset }) => (type === 'asset' ? findAsset(app, asset) ?? [] : []));
        const failed = assets.filter(asset => cannotLoad(app, asset)), shown = shownMeshInstances(components);
        for (const { name } of failed) this.report(`the model's asset '${name}' failed to load.`);
        return shown.length > 0 || components.length === 0 || failed.length > 0 ? shown : null;
    }

    private loadModel(shown: MeshInstance[]): Model | null {
        const { app, choice: { meshSource, renderAsset, primitive } } = this;
        if (shown.length > 0) return modelOfParts(app, readModel(this.root, shown), this.components[0].layers);
        // Code that names an asset or a primitive, for an entity that draws nothing, need not set `meshSource` too.
        const isFromAsset = meshSource === 'asset' || (meshSource === 'entity' && !!renderAsset);
        if (!isFromAsset) return this.makeFallback(primitive);

        if (!renderAsset) this.report('renderAsset must be set when meshSource is \'asset\'. Boxes are drawn instead.');
        const meshes = renderAsset && this.loadMeshes('renderAsset', renderAsset);
        if (meshes) return modelOfPoses(app, meshes.map(restPoseOf));
        return renderAsset && !cannotLoad(app, renderAsset) ? null : this.makeFallback('box');
    }

    private loadMeshes(attribute: string, asset: Asset): Mesh[] | null {
        const meshes = loadMeshes(this.app, asset);
        if (cannotLoad(this.app, asset)) this.report(`${attribute} '${asset.name}' failed to load.`);
        return meshes;
    }

    /** Undefined while the asset is loading, and null if it has failed. */
    private loadMaterial(asset: Asset): Material | null | undefined {
        const material = loadResource(this.app, asset);
        if (material instanceof Material) return material;
        if (!cannotLoad(this.app, asset)) return undefined;
        this.report(`materials has '${asset.name}', which failed to load.`);
        return null;
    }
}
