import type { AppBase, Entity, Mat4, Material, Mesh, MeshInstance } from 'playcanvas';
import { enabledChildren } from '../../engine/entities';
import { countTriangles, readPart } from '../../engine/meshes';
import { isLoaded } from '../../engine/assets';
import { defaultMaterial, transformWithin } from '../../engine/model';
import type { GeometryPart } from '../../geometry/geometry-part';

/** An entity and its enabled descendants, less those that `isForeign` picks out, with theirs. */
export function subtreeOf(entity: Entity, isForeign: (entity: Entity) => boolean = () => false): Entity[] {
    const children = enabledChildren(entity).filter(child => !isForeign(child));
    return [entity, ...children.flatMap(child => subtreeOf(child, isForeign))];
}

/** Starts the loads that are missing. */
export function haveLoaded(app: AppBase, entities: readonly Entity[]): boolean {
    return entities.map(({ render }) => !render || isLoaded(app, render)).every(Boolean);
}

/** The meshes that some entities draw, in the space of a root. */
export class Parts {
    readonly meshInstances: MeshInstance[];
    readonly meshes: Mesh[];
    /** Parts that had the same material when they were collected have the same number. */
    readonly materialOf: number[];
    private readonly transforms: Mat4[];

    /** @param bake - Applied after each part's own transform. */
    constructor(root: Entity, entities: readonly Entity[], bake: Mat4) {
        this.meshInstances = Parts.drawnBy(entities);
        this.meshes = this.meshInstances.map(({ mesh }) => mesh!);
        const materials = [...new Set(this.meshInstances.map(({ material }) => material))];
        this.materialOf = this.meshInstances.map(({ material }) => materials.indexOf(material));
        this.transforms = this.meshInstances.map(({ node }) => {
            const transform = transformWithin(root, node);
            return transform.mul2(bake, transform);
        });
    }

    static drawnBy(entities: readonly Entity[]): MeshInstance[] {
        return entities
            .flatMap(({ render, model }) => [render, model])
            .flatMap(component => (component?.enabled ? component.meshInstances ?? [] : []))
            .filter(({ mesh }) => !!mesh?.vertexBuffer && countTriangles(mesh) > 0);
    }

    /** The same for copies of one model. The bounds stand in for vertices, which a game may have changed since. */
    get key(): string {
        return this.meshes.map(({ id, aabb }, i) =>
            `${id} ${aabb.halfExtents} ${this.materialOf[i]} ${this.transforms[i].data}`).join(';');
    }

    get triangleCount(): number {
        return this.meshes.reduce((sum, mesh) => sum + countTriangles(mesh), 0);
    }

    /** One for each number in `materialOf`, as they are now. */
    materials(app: AppBase): Material[] {
        const materials: (Material | null)[] = [];
        this.materialOf.forEach((number, i) => (materials[number] ??= this.meshInstances[i].material));
        return (materials.length > 0 ? materials : [null]).map(material => material ?? defaultMaterial(app));
    }

    read(): GeometryPart[] {
        return this.meshes.map((mesh, i) => readPart(mesh, this.transforms[i]));
    }

    /** The corners of the engine's bounds, for a model that is not worth reading. */
    readBounds(): number[] {
        return this.meshes.flatMap(({ aabb }, i) => {
            const box = aabb.clone();
            box.setFromTransformedAabb(aabb, this.transforms[i]);
            return [...box.getMin().toArray(), ...box.getMax().toArray()];
        });
    }
}
