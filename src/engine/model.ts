import type { AppBase, GraphNode, Material, Mesh, RenderComponent } from 'playcanvas';
import { Entity, LAYERID_WORLD, Mat4, SEMANTIC_TANGENT } from 'playcanvas';
import { isLoaded } from './assets';
import { bakeTransform } from './meshes';

/** What a pool draws: sub-meshes in one space, and a material for each. */
export interface Model {
    readonly meshes: readonly Mesh[];
    readonly materials: readonly Material[];
    /** The meshes that were made for this model, and are destroyed with it. */
    readonly baked: readonly Mesh[];
    readonly layers: readonly number[];
    readonly castShadows: boolean;
    readonly receiveShadows: boolean;
}

/** Meshes that had no references when a pool first used them. The game made these, and destroys them itself. */
const ownedByGame = new WeakSet<Mesh>();

export function modelOfMeshes(app: AppBase, meshes: readonly Mesh[], materials: readonly Material[] = []): Model {
    return {
        meshes,
        materials: meshes.map((_, i) => materials[i] ?? materials.at(-1) ?? defaultMaterial(app)),
        baked: [],
        layers: [LAYERID_WORLD],
        castShadows: true,
        receiveShadows: true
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

/** The model that render components make up, in the space of `root`. Null while any of it is loading. */
export function modelOfRenders(app: AppBase, root: Entity, renders: readonly RenderComponent[]): Model | null {
    // Every component is asked, since asking starts its loads.
    const loaded = renders.map(render => isLoaded(app, render));
    if (loaded.includes(false)) return null;
    const meshInstances = renders.flatMap(render => render.meshInstances);
    if (meshInstances.length === 0) return null;

    const baked: Mesh[] = [];
    const meshes = renders.flatMap(render => render.meshInstances.map(({ mesh }) => {
        const transform = transformWithin(root, render.entity);
        if (transform.isIdentity()) return mesh!;
        const copy = bakeTransform(mesh!, transform);
        baked.push(copy);
        return copy;
    }));
    const { layers, castShadows, receiveShadows } = renders[0];
    const materials = meshInstances.map(({ material }) => material ?? defaultMaterial(app));
    return { meshes, materials, baked, layers: [...layers], castShadows, receiveShadows };
}

/** The model with each mesh that has tangents replaced by a copy without. Normal maps are then oriented by UVs. */
export function withoutTangents(model: Model): Model {
    const meshes = model.meshes.map(mesh => (
        mesh.vertexBuffer.format.hasTangents ? bakeTransform(mesh, Mat4.IDENTITY, SEMANTIC_TANGENT) : mesh
    ));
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

/** An entity's transform in the space of `root`. Built from local transforms, so that an identity stays exact. */
export function transformWithin(root: GraphNode, entity: GraphNode): Mat4 {
    const transform = new Mat4();
    for (let node = entity; node !== root; node = node.parent!) {
        transform.mul2(node.getLocalTransform(), transform);
    }
    return transform;
}
