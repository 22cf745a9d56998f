import type { AppBase, GraphNode, Material, Mesh, RenderComponent } from 'playcanvas';
import { Entity, LAYERID_WORLD, Mat4, SEMANTIC_TANGENT } from 'playcanvas';
import { isLoaded } from './assets';
import { bakeTransform } from './meshes';

/** What a pool draws: sub-meshes in one space, and a material for each. */
export interface Model {
    readonly meshes: readonly Mesh[];
    readonly materials: readonly Material[];
    /** The meshes that were made for this model, and go with it. */
    readonly baked: readonly Mesh[];
    readonly layers: readonly number[];
    readonly castShadows: boolean;
    readonly receiveShadows: boolean;
}

/** Meshes that nothing of the engine's referred to when a pool first took them. */
const gamesOwn = new WeakSet<Mesh>();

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

/** The engine's own primitive, which it keeps for as long as the device lives. */
export function primitiveMesh(app: AppBase, type: RenderComponent['type']): Mesh {
    const entity = new Entity('primitive', app);
    const { mesh } = (entity.addComponent('render', { type }) as RenderComponent).meshInstances[0];
    entity.destroy();
    return mesh!;
}

/** The model that render components make up, in the space of `root`. Null while any of it is loading. */
export function modelOfRenders(app: AppBase, root: Entity, renders: readonly RenderComponent[]): Model | null {
    if (!renders.map(render => isLoaded(app, render)).every(Boolean)) return null;
    const meshInstances = renders.flatMap(render => render.meshInstances);
    if (meshInstances.length === 0) return null;

    const baked: Mesh[] = [];
    const meshes = renders.flatMap(render => render.meshInstances.map(({ mesh }) => {
        const transform = transformWithin(root, render.entity);
        return transform.isIdentity() ? mesh! : baked[baked.push(bakeTransform(mesh!, transform)) - 1];
    }));
    const { layers, castShadows, receiveShadows } = renders[0];
    const materials = meshInstances.map(({ material }) => material ?? defaultMaterial(app));
    return { meshes, materials, baked, layers: [...layers], castShadows, receiveShadows };
}

/** With copies of the meshes that have tangents. The engine then orients normal maps by the UVs. */
export function withoutTangents(model: Model): Model {
    const meshes = model.meshes.map(mesh => (
        mesh.vertexBuffer.format.hasTangents ? bakeTransform(mesh, Mat4.IDENTITY, SEMANTIC_TANGENT) : mesh
    ));
    return { ...model, meshes, baked: [...model.baked, ...meshes.filter(mesh => !model.meshes.includes(mesh))] };
}

/**
 * Keeps a model's meshes alive, and returns a function that lets go of them. The engine destroys a
 * mesh with its last user; one that the game made and never gave to the engine is the game's to destroy.
 */
export function retainModel({ meshes, baked }: Model): () => void {
    const unique = [...new Set(meshes)];
    const managed = unique.filter(mesh => baked.includes(mesh) || (mesh.refCount > 0 && !gamesOwn.has(mesh)));
    for (const mesh of unique) {
        if (!managed.includes(mesh)) gamesOwn.add(mesh);
        mesh.incRefCount();
    }
    return () => {
        for (const mesh of unique) mesh.decRefCount();
        for (const mesh of managed) {
            if (mesh.refCount < 1) mesh.destroy();
        }
    };
}

export function defaultMaterial(app: AppBase): Material {
    return app.systems.render!.defaultMaterial;
}

/** From local transforms, so that it is exactly the identity where nothing is transformed. */
export function transformWithin(root: GraphNode, entity: GraphNode): Mat4 {
    const transform = new Mat4();
    for (let node = entity; node !== root; node = node.parent!) {
        transform.mul2(node.getLocalTransform(), transform);
    }
    return transform;
}
