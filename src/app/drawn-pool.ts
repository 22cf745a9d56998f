import type { AppBase, Entity, Mesh } from 'playcanvas';
import { distance, length, load, vector } from '../core/vector';
import { readTriangles } from '../engine/meshes';
import type { Model } from '../engine/model';
import { allowedShadows, retainModel, withoutTangents } from '../engine/model';
import { fitShape } from '../geometry/fit-shape';
import type { Shape } from '../geometry/shape';
import { ShapeKind } from '../geometry/shape';
import { addPool, destroyPool, equipPool } from '../instances/actions/pools';
import type { ShapeAxis, ShapeType } from '../instances/data/choices';
import type { Pool } from '../instances/data/pool';
import type { Settings } from '../instances/data/settings';
import type { World } from '../instances/data/world';
import { matrixOverlapsTangents } from '../render/instance-feed';
import { InstanceSink } from '../render/instance-sink';
import type { Renderer } from '../render/renderer';

const KINDS: Record<ShapeType, ShapeKind | null> = {
    auto: null,
    box: ShapeKind.Box,
    sphere: ShapeKind.Sphere,
    capsule: ShapeKind.Capsule,
    cylinder: ShapeKind.Cylinder,
    convexHull: ShapeKind.Hull,
    triangleMesh: ShapeKind.Mesh
};
const AXES: Record<ShapeAxis, number | null> = { auto: null, x: 0, y: 1, z: 2 };

/** Fitted shapes, under the first of their meshes. Pools that share a shape share the backend's copy too. */
const fitted = new WeakMap<Mesh, Map<string, Shape>>();

/** What a drawn pool needs of the runtime. */
export interface PoolContext {
    readonly app: AppBase;
    readonly world: World;
    readonly renderer: Renderer;
}

/** A pool together with the engine resources that draw it. */
export class DrawnPool {
    private release: (() => void) | null = null;

    constructor(private readonly context: PoolContext, readonly pool: Pool, private readonly name: string) {
        addPool(context.world, pool, pool.owner ? (pool.entity as Entity).path : name);
    }

    /** Call once, when the model has loaded. */
    equip(model: Model, shape: Shape, layers: readonly number[]): void {
        const { world, renderer } = this.context, { settings } = this.pool;
        const drawn = matrixOverlapsTangents(renderer.device) ? withoutTangents(model) : model;
        const releaseModel = retainModel({ ...drawn, meshes: [...model.meshes, ...drawn.meshes] });
        const sink = new InstanceSink(renderer, {
            name: this.name,
            meshes: drawn.meshes,
            materials: model.materials,
            parameters: model.parameters,
            layers: layers.length > 0 ? layers : model.layers,
            shadows: allowedShadows(model, settings),
            center: shape.center,
            radius: boundingRadius(model, shape)
        });
        this.release = () => {
            sink.destroy();
            releaseModel();
        };
        equipPool(world, this.pool, shape, sink);
    }

    destroy(): void {
        destroyPool(this.context.world, this.pool);
        this.release?.();
        this.release = null;
    }
}

/** Throws if the meshes have no usable vertices. */
export function shapeFor(meshes: readonly Mesh[], { shape, shapeAxis, shapeOffset, maxHullVertices }: Settings): Shape {
    // The bounds stand in for the vertices, which a game may have changed since.
    const identities = meshes.map(({ id, aabb }) => [id, aabb.center, aabb.halfExtents]);
    const key = JSON.stringify([identities, shape, shapeAxis, shapeOffset, maxHullVertices]);
    const known = fitted.get(meshes[0]) ?? new Map<string, Shape>();
    const options = { kind: KINDS[shape], axis: AXES[shapeAxis], offset: shapeOffset, maxHullPoints: maxHullVertices };
    const result = known.get(key) ?? fitShape(readTriangles(meshes), options);
    fitted.set(meshes[0], known.set(key, result));
    return result;
}

/** From the vertices: the engine's bounds are missing or stale for a mesh that a game built by hand. */
function boundingRadius({ meshes, sphere }: Model, { center }: Shape): number {
    if (sphere) return distance(sphere.center, center) + sphere.radius;
    const { positions } = readTriangles(meshes), point = vector();
    let radius = length(center) * 1e-6;
    for (let i = 0; i < positions.length; i += 3) {
        radius = Math.max(radius, distance(load(point, positions, i), center));
    }
    return radius;
}
