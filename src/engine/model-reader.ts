// The one reader of what entities draw. Actors and flocks bake its result into meshes, and props fracture it.
import type { AppBase, Entity, GraphNode, Mesh, MeshInstance, ModelComponent, RenderComponent } from 'playcanvas';
import { LAYERID_WORLD, Mat4 } from 'playcanvas';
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

/** An entity and its enabled descendants, without the subtrees whose roots `isExcluded` picks. */
export function subtreeOf(entity: Entity, isExcluded: (entity: Entity) => boolean = () => false): Entity[] {
    const children = enabledChildren(entity).filter(child => !isExcluded(child));
    return [entity, ...children.flatMap(child => subtreeOf(child, isExcluded))];
}

export function drawsMeshes({ render, model }: Entity): boolean {
    return !!(render ?? model);
}

/** The entities' render and model components, enabled or not. */
export function componentsOf(entities: readonly Entity[]): MeshComponent[] {
    return entities.flatMap(({ render, model }) => [render ?? [], model ?? []].flat());
}

/** Whether the components' assets have all loaded. It starts the load of each that has not. */
export function haveLoaded(app: AppBase, components: readonly MeshComponent[]): boolean {
    return components.map(component => isLoaded(app, component)).every(Boolean);
}

export function meshInstancesOf(components: readonly MeshComponent[]): MeshInstance[] {
    return components.flatMap(({ meshInstances }) => meshInstances ?? []).filter(({ mesh }) => mesh?.vertexBuffer);
}

/** The components that make up a model. */
export function shownComponents(entities: readonly Entity[]): MeshComponent[] {
    return shownOrAll(componentsOf(entities), each => each.enabled);
}

/** The mesh instances that make up a model. */
export function shownMeshInstances(components: readonly MeshComponent[]): MeshInstance[] {
    return shownOrAll(meshInstancesOf(components), each => each.visible && each.instancingData?.count !== 0);
}

/** Reads mesh instances as a model in the space of `root`. */
export function readModel(root: Entity, meshInstances: readonly MeshInstance[]): ModelPart[] {
    return meshInstances.map((source) => {
        const transform = transformWithin(root, source.node);
        const copies = instanceMatricesOf(source)?.map(matrix => matrix.mul2(transform, matrix));
        return { source, mesh: source.mesh!, weights: weightsOf(source), transforms: copies ?? [transform] };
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

/** Hiding a part takes it out of a model. Hiding every part only puts the model out of sight, and leaves it whole. */
function shownOrAll<T>(parts: readonly T[], isShown: (part: T) => boolean): T[] {
    return parts.some(isShown) ? parts.filter(isShown) : [...parts];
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
