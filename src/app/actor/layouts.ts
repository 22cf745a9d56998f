import type { Entity, Quat } from 'playcanvas';
import { Mat4, Vec3 } from 'playcanvas';
import { IDENTITY, saveQuaternion } from '../../core/quaternion';
import { ONE, ZERO, multiply, save } from '../../core/vector';
import { Transform, decompose, worldTransformOf } from '../../engine/transforms';
import type { Shape } from '../../geometry/shape';
import { scaledHalfExtents } from '../../geometry/shape';
import { MAX_INSTANCES } from '../../instances/data/table';
import type { GridLayout, InstanceTransform } from './config';

/** A world transform, as `register` takes it. */
export type TransformLike = Mat4 | { position: Vec3; rotation?: Quat; scale?: Vec3 };

/** World transforms in the arrays that a batch spawn takes. Scales are relative to the mesh. */
export class SpawnLayout {
    readonly positions: Float32Array;
    readonly rotations: Float32Array;
    readonly scales: Float32Array;
    colors: Float32Array | undefined;

    constructor(readonly count: number) {
        this.positions = new Float32Array(count * 3);
        this.rotations = new Float32Array(count * 4);
        this.scales = new Float32Array(count * 3);
    }

    set(index: number, { position, rotation, scale }: Exclude<TransformLike, Mat4>): void {
        save(this.positions, index * 3, position);
        saveQuaternion(this.rotations, index * 4, rotation ?? IDENTITY);
        save(this.scales, index * 3, scale ?? ONE);
    }
}

/** The least spacing of `spacedGridLayout`, as a multiple of the shape's size. */
const MIN_SPACING = 1.1;

const actorTransform = new Transform();
const instanceTransform = new Transform();
const matrix = new Mat4();

/** The spacing is in metres whatever the entity's scale, which only sizes the instances. */
export function gridLayout(entity: Entity, { rows, columns, layers, spacing, centered }: GridLayout): SpawnLayout {
    worldTransformOf(actorTransform, entity);
    // One instance over the limit is enough to bring the limit's warning.
    const layout = new SpawnLayout(Math.min(rows * columns * layers, MAX_INSTANCES + 1));
    const { position } = instanceTransform;
    const shift = centered ? 0.5 : 0;
    for (let i = 0; i < layout.count; i++) {
        const column = i % columns;
        const row = Math.floor(i / columns) % rows;
        const layer = Math.floor(i / (columns * rows));
        position.set(column - (columns - 1) * shift, layer, row - (rows - 1) * shift);
        multiply(position, position, spacing);
        actorTransform.rotation.transformVector(position, position);
        position.add(actorTransform.position);
        layout.set(i, { position, rotation: actorTransform.rotation, scale: actorTransform.scale });
    }
    return layout;
}

/** As `gridLayout`, with the spacing widened along each axis on which the shape would not fit. */
export function spacedGridLayout(entity: Entity, grid: GridLayout, shape: Shape): SpawnLayout {
    worldTransformOf(actorTransform, entity);
    const halfExtents = scaledHalfExtents(new Vec3(), shape, actorTransform.scale);
    const spacing = new Vec3();
    for (const axis of ['x', 'y', 'z'] as const) {
        spacing[axis] = Math.max(halfExtents[axis] * 2 * MIN_SPACING, grid.spacing[axis]);
    }
    return gridLayout(entity, { ...grid, spacing });
}

export function manualLayout(entity: Entity, transforms: readonly Partial<InstanceTransform>[]): SpawnLayout {
    const layout = new SpawnLayout(transforms.length);
    const colors = new Float32Array(transforms.length * 4).fill(1);
    layout.colors = colors;
    transforms.forEach(({ position = ZERO, rotation = ZERO, scale = ONE, color }, i) => {
        instanceTransform.rotation.setFromEulerAngles(rotation.x, rotation.y, rotation.z);
        matrix.setTRS(position as Vec3, instanceTransform.rotation, scale as Vec3);
        matrix.mul2(entity.getWorldTransform(), matrix);
        layout.set(i, decompose(instanceTransform, matrix));
        if (color) colors.set([color.r, color.g, color.b, color.a ?? 1], i * 4);
    });
    return layout;
}

export function layoutOfEntities(entities: readonly Entity[]): SpawnLayout {
    const layout = new SpawnLayout(entities.length);
    entities.forEach((entity, i) => layout.set(i, worldTransformOf(instanceTransform, entity)));
    return layout;
}

export function layoutOfTransforms(transforms: readonly TransformLike[]): SpawnLayout {
    const layout = new SpawnLayout(transforms.length);
    transforms.forEach((transform, i) =>
        layout.set(i, transform instanceof Mat4 ? decompose(instanceTransform, transform) : transform)
    );
    return layout;
}
