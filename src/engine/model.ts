import type { AppBase, Material, Mesh, RenderComponent } from 'playcanvas';
import { Entity, SEMANTIC_TANGENT } from 'playcanvas';
import type { DrawSettings, ModelPart, PosedMesh } from './model-reader';
import { drawSettingsOf, restPoseOf } from './model-reader';
import { ParameterSet } from './parameters';
import { bakeMesh, isUnposed } from './vertices';

/** What a pool or a flock draws: sub-meshes in one space, and a material for each. */
export interface Model extends DrawSettings {
    readonly meshes: readonly Mesh[];
    readonly materials: readonly Material[];
    /** For each sub-mesh, if the model was read from entities. Otherwise empty. */
    readonly parameters: readonly ParameterSet[];
    /** The meshes that were made for this model, and are destroyed with it. */
    readonly baked: readonly Mesh[];
}

/** Meshes that had no references when a pool first used them. The game made these, and destroys them itself. */
const ownedByGame = new WeakSet<Mesh>();

export function modelOfMeshes(app: AppBase, meshes: readonly Mesh[], materials: readonly Material[] = []): Model {
    return {
        meshes,
        materials: meshes.map((_, i) => materials[i] ?? materials.at(-1) ?? defaultMaterial(app)),
        parameters: [],
        baked: [],
        ...drawSettingsOf()
    };
}

/** The mesh of one of the engine's primitives. The engine keeps it for as long as the device lives. */
export function primitiveMesh(app: AppBase, type: RenderComponent['type']): Mesh {
    const entity = new Entity('primitive', app);
    const render = entity.addComponent('render', { type }) as RenderComponent;
    const { mesh } = render.meshInstances[0];
    entity.destroy();
    return mesh!;
}

export function modelOfPoses(app: AppBase, poses: readonly PosedMesh[], materials?: readonly Material[]): Model {
    const meshes = poses.map(posed => (isUnposed(posed) ? posed.mesh : bakeMesh(posed)));
    return { ...modelOfMeshes(app, meshes, materials), baked: meshes.filter((mesh, i) => mesh !== poses[i].mesh) };
}

export function modelOfParts(app: AppBase, parts: readonly ModelPart[], settings: DrawSettings): Model {
    const materials = parts.map(({ source }) => source.material ?? defaultMaterial(app));
    const parameters = parts.map(({ source }) => ParameterSet.following(source));
    return { ...modelOfPoses(app, parts, materials), parameters, ...settings };
}

/** The model with each mesh that has tangents replaced by a copy without. Normal maps are then oriented by UVs. */
export function withoutTangents(model: Model): Model {
    const strip = (mesh: Mesh): Mesh => bakeMesh({ ...restPoseOf(mesh), weights: [] }, SEMANTIC_TANGENT);
    const meshes = model.meshes.map(mesh => (mesh.vertexBuffer.format.hasTangents ? strip(mesh) : mesh));
    const copies = meshes.filter(mesh => !model.meshes.includes(mesh));
    return { ...model, meshes, baked: [...model.baked, ...copies] };
}

/**
 * Adds a reference to each of a model's meshes, and returns a function that drops them. As in the engine, a mesh is
 * destroyed with its last reference, unless the game made the mesh and never gave it to the engine.
 */
export function retainModel({ meshes, baked }: Model): () => void {
    const unique = [...new Set(meshes)];
    const refCounted = unique.filter(mesh => baked.includes(mesh) || (mesh.refCount > 0 && !ownedByGame.has(mesh)));
    for (const mesh of unique) {
        if (!refCounted.includes(mesh)) ownedByGame.add(mesh);
        mesh.incRefCount();
    }
    return () => {
        for (const mesh of unique) mesh.decRefCount();
        for (const mesh of refCounted) {
            if (mesh.refCount < 1) mesh.destroy();
        }
    };
}

export function defaultMaterial(app: AppBase): Material {
    return app.systems.render!.defaultMaterial;
}
