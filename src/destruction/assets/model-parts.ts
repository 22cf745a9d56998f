import type { AppBase, Entity, Mat4, Material, Mesh, MeshInstance } from 'playcanvas';
import { isLoaded } from '../../engine/assets';
import { enabledChildren } from '../../engine/entities';
import { countTriangles, readPart } from '../../engine/meshes';
import { defaultMaterial, transformWithin } from '../../engine/model';
import type { GeometryPart } from '../../geometry/geometry-part';

/** An entity and its enabled descendants, without the subtrees whose roots `isExcluded` picks. */
export function subtreeOf(entity: Entity, isExcluded: (entity: Entity) => boolean = () => false): Entity[] {
    const children = enabledChildren(entity).filter(child => !isExcluded(child));
    return [entity, ...children.flatMap(child => subtreeOf(child, isExcluded))];
}

/** Whether the entities' render assets have all loaded. It starts the load of each that has not. */
export function haveLoaded(app: AppBase, entities: readonly Entity[]): boolean {
    return entities.map(({ render }) => !render || isLoaded(app, render)).every(Boolean);
}

/** The mesh instances with which some entities draw triangles. */
export function meshInstancesOf(entities: readonly Entity[]): MeshInstance[] {
    return entities
        .flatMap(({ render, model }) => [render, model])
        .flatMap(component => (component?.enabled ? component.meshInstances ?? [] : []))
        .filter(({ mesh }) => !!mesh?.vertexBuffer && countTriangles(mesh) > 0);
}

/** The meshes that some entities draw, each with its transform into the baked space of a root entity. */
export class ModelParts {
    readonly meshInstances: MeshInstance[];
    readonly meshes: Mesh[];
    /** Each part's material index. Parts share an index if they shared a material when they were collected. */
    readonly materialOf: number[];
    private readonly transforms: Mat4[];

    /** @param bake - Applied after each part's own transform. See `BakedTransform`. */
    constructor(root: Entity, entities: readonly Entity[], bake: Mat4) {
        this.meshInstances = meshInstancesOf(entities);
        this.meshes = this.meshInstances.map(({ mesh }) => mesh!);
        const materials = [...new Set(this.meshInstances.map(({ material }) => material))];
        this.materialOf = this.meshInstances.map(({ material }) => materials.indexOf(material));
        this.transforms = this.meshInstances.map(({ node }) => {
            const transform = transformWithin(root, node);
            return transform.mul2(bake, transform);
        });
    }

    /** The same for all copies of one model. It includes the bounds, to notice a game's edits to a mesh's vertices. */
    get key(): string {
        return this.meshes
            .map(({ id, aabb }, i) => `${id} ${aabb.halfExtents} ${this.materialOf[i]} ${this.transforms[i].data}`)
            .join(';');
    }

    get triangleCount(): number {
        return this.meshes.reduce((sum, mesh) => sum + countTriangles(mesh), 0);
    }

    /** The present material for each index in `materialOf`. There is always at least one. */
    materials(app: AppBase): Material[] {
        const materials: (Material | null)[] = [null];
        this.materialOf.forEach((index, part) => {
            materials[index] ??= this.meshInstances[part].material;
        });
        return materials.map(material => material ?? defaultMaterial(app));
    }

    read(): GeometryPart[] {
        return this.meshes.map((mesh, i) => readPart(mesh, this.transforms[i]));
    }

    /** Two opposite corners of each part's bounding box, as x, y, z, for a model whose vertices cannot be used. */
    readBounds(): number[] {
        return this.meshes.flatMap(({ aabb }, i) => {
            const box = aabb.clone();
            box.setFromTransformedAabb(aabb, this.transforms[i]);
            return [...box.getMin().toArray(), ...box.getMax().toArray()];
        });
    }
}
