// The one reader of what entities draw. Actors and flocks bake its result into meshes, and props fracture it.
// Each break reads its model too, so the lists are built by loops: `flatMap` takes several times as long.
import type { AppBase, Entity, GraphNode, Mesh, MeshInstance, ModelComponent, RenderComponent } from 'playcanvas';
import { LAYERID_WORLD, Mat4, Vec3 } from 'playcanvas';
import { isLoaded } from './assets';
import { enabledChildren } from './entities';
import { instanceMatricesOf } from './mesh-instance-data';

export type MeshComponent = RenderComponent | ModelComponent;

/** A mesh, and all that decides where its vertices are drawn. `readVertices` applies it. */
export interface PosedMesh {
    readonly mesh: Mesh;
    /** A weight for each of the mesh's morph targets. */
    readonly weights: readonly number[];
    /** From the mesh's space to the model's, for each copy that is drawn. Only an instanced mesh has several. */
    readonly transforms: readonly Mat4[];
}

/** One mesh instance of a model, posed as it was when the model was read. A skin is left in its bind pose. */
export interface ModelPart extends PosedMesh {
    /** Has the material, the parameters and the skin, which may change after the model is read. */
    readonly source: MeshInstance;
}

/** What a model takes over from its first component. */
export interface DrawSettings {
    readonly layers: readonly number[];
    readonly castShadows: boolean;
    readonly receiveShadows: boolean;
}

export type Shadows = Omit<DrawSettings, 'layers'>;

const scale = new Vec3();

/** An entity and its enabled descendants, without the subtrees whose roots `isExcluded` picks. */
export function subtreeOf(entity: Entity, isExcluded: (entity: Entity) => boolean = () => false): Entity[] {
    const subtree = [entity];
    for (const child of enabledChildren(entity)) {
        if (!isExcluded(child)) subtree.push(...subtreeOf(child, isExcluded));
    }
    return subtree;
}

export function drawsMeshes({ render, model }: Entity): boolean {
    return !!(render ?? model);
}

/** The entities' render and model components, enabled or not. */
export function componentsOf(entities: readonly Entity[]): MeshComponent[] {
    const components: MeshComponent[] = [];
    for (const { render, model } of entities) {
        if (render) components.push(render);
        if (model) components.push(model);
    }
    return components;
}

/** Whether the components' assets have all loaded. It starts the load of each that has not. */
export function haveLoaded(app: AppBase, components: readonly MeshComponent[]): boolean {
    return components.map(component => isLoaded(app, component)).every(Boolean);
}

export function meshInstancesOf(components: readonly MeshComponent[]): MeshInstance[] {
    const all: MeshInstance[] = [];
    for (const { meshInstances } of components) all.push(...meshInstances ?? []);
    return all.filter(({ mesh }) => mesh?.vertexBuffer);
}

/** The components that make up a model. */
export function shownComponents(entities: readonly Entity[]): MeshComponent[] {
    return shownOrAll(componentsOf(entities), isComponentShown);
}

/** The mesh instances that make up a model. */
export function shownMeshInstances(components: readonly MeshComponent[]): MeshInstance[] {
    // In two steps, so that a model that is scaled to nothing as a whole still has its hidden parts left out.
    return shownOrAll(shownOrAll(meshInstancesOf(components), isVisible), hasSize);
}

/** Whether a mesh instance of a component is drawn, if its entity is enabled. */
export function isShown(component: MeshComponent, meshInstance: MeshInstance): boolean {
    return isComponentShown(component) && isVisible(meshInstance) && hasSize(meshInstance);
}

/** The children that are to become instances. One that has no meshes marks a place, and is not hidden. */
export function shownChildren(parent: Entity): Entity[] {
    return shownOrAll(enabledChildren(parent), (child) => {
        const components = componentsOf(subtreeOf(child));
        const showsMesh = (each: MeshComponent): boolean => meshInstancesOf([each]).some(mesh => isShown(each, mesh));
        return components.some(showsMesh) || meshInstancesOf(components).length === 0;
    });
}

/** Reads mesh instances as a model in the space of `root`. */
export function readModel(root: Entity, meshInstances: readonly MeshInstance[]): ModelPart[] {
    return meshInstances.map((source) => {
        const transform = transformWithin(root, source.node);
        const copies = instanceMatricesOf(source)?.map(matrix => matrix.mul2(transform, matrix));
        const transforms = shownOrAll(copies ?? [transform], leavesArea);
        return { source, mesh: source.mesh!, weights: weightsOf(source), transforms };
    });
}

/** A mesh as an entity would draw it by default. */
export function restPoseOf(mesh: Mesh): PosedMesh {
    return { mesh, weights: mesh.morph?.targets.map(each => each.defaultWeight) ?? [], transforms: [Mat4.IDENTITY] };
}

export function weightsOf({ morphInstance }: MeshInstance): number[] {
    return morphInstance?.morph.targets.map((_, i) => morphInstance.getWeight(i)) ?? [];
}

export function drawSettingsOf(component?: MeshComponent): DrawSettings {
    const { layers = [LAYERID_WORLD], castShadows = true, receiveShadows = true } = component ?? {};
    return { layers: [...layers], castShadows, receiveShadows };
}

/** By whichever names this engine has, since a newer one warns about the old names. */
export function shadowsOf(source: MeshInstance): Shadows {
    const old = source as unknown as { castShadow: boolean; receiveShadow: boolean };
    const { castShadows = old.castShadow, receiveShadows = old.receiveShadow } = source as Partial<Shadows>;
    return { castShadows, receiveShadows };
}

function isComponentShown({ enabled, layers }: MeshComponent): boolean {
    return enabled && layers.length > 0;
}

function isVisible({ visible, instancingData }: MeshInstance): boolean {
    return visible && instancingData?.count !== 0;
}

function hasSize({ node }: MeshInstance): boolean {
    return leavesArea(node.getWorldTransform());
}

/** A mesh that is flattened along one axis can still be seen. */
function leavesArea(transform: Mat4): boolean {
    const { x, y, z } = transform.getScale(scale);
    return x * y + y * z + z * x !== 0;
}

/** Hiding a part takes it out of a model. Hiding every part only puts the model out of sight, and leaves it whole. */
function shownOrAll<T>(parts: readonly T[], isDrawn: (part: T) => boolean): T[] {
    const shown = parts.filter(isDrawn);
    return shown.length > 0 ? shown : [...parts];
}

/** Built from local transforms, so that an identity stays exact. */
function transformWithin(root: GraphNode, node: GraphNode): Mat4 {
    const transform = new Mat4();
    for (let each: GraphNode | null = node; each !== root; each = each.parent) {
        // A mesh instance may be given a node from anywhere.
        if (!each) return transform.mul2(root.getWorldTransform().clone().invert(), transform);
        transform.mul2(each.getLocalTransform(), transform);
    }
    return transform;
}
