import type { AppBase, Material, Mesh, RenderComponent, Vec3 } from 'playcanvas';
import { Entity, LAYERID_WORLD, SEMANTIC_TANGENT } from 'playcanvas';
import type { ModelPart, PosedMesh, Shadows } from './model-reader';
import { restPoseOf, shadowsOf } from './model-reader';
import { ParameterSet } from './parameters';
import { bakeMesh, isUnposed } from './vertices';

/** What a pool or a flock draws: sub-meshes in one space, and a material and shadows for each. */
export interface Model {
    readonly meshes: readonly Mesh[];
    readonly materials: readonly Material[];
    readonly shadows: readonly Shadows[];
    readonly layers: readonly number[];
    /** These two are for each sub-mesh, if the model was read from entities, and otherwise empty. */
    readonly parts: readonly ModelPart[];
    readonly parameters: readonly ParameterSet[];
    /** The meshes that were made for this model, and are destroyed with it. */
    readonly baked: readonly Mesh[];
    /** Around all its vertices, if that is known without reading them. */
    readonly sphere?: { readonly center: Vec3; readonly radius: number };
}

/** Meshes that had no references when a pool first used them. The game made these, and destroys them itself. */
const ownedByGame = new WeakSet<Mesh>();

export function modelOfMeshes(app: AppBase, meshes: readonly Mesh[], materials: readonly Material[] = []): Model {
    return {
        meshes,
        materials: meshes.map((_, i) => materials[i] ?? materials.at(-1) ?? defaultMaterial(app)),
        shadows: meshes.map(() => ({ castShadows: true, receiveShadows: true })),
        layers: [LAYERID_WORLD],
        parts: [],
        parameters: [],
        baked: []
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

export function modelOfParts(app: AppBase, parts: readonly ModelPart[], layers: readonly number[]): Model {
    const materials = parts.map(({ source }) => source.material ?? defaultMaterial(app));
    const parameters = parts.map(({ source }) => ParameterSet.following(source));
    const shadows = parts.map(({ source }) => shadowsOf(source));
    return { ...modelOfPoses(app, parts, materials), parts, parameters, shadows, layers: [...layers] };
}

/** The shadows of a model's sub-meshes, less those that a script has switched off. */
export function allowedShadows({ shadows }: Model, allowed: Shadows): Shadows[] {
    return shadows.map(({ castShadows, receiveShadows }) => ({
        castShadows: castShadows && allowed.castShadows,
        receiveShadows: receiveShadows && allowed.receiveShadows
    }));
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
