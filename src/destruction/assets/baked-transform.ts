import { Mat4, Quat, Vec3 } from 'playcanvas';
import type { Placement } from './piece-shapes';

const LEAST_SCALE = 1e-6;
/** Shear is rounded to this, so that copies which differ only by rounding share a fracture. */
const SHEAR_STEP = 0.002;

const columns = [new Vec3(), new Vec3(), new Vec3()];
const axes = [new Vec3(), new Vec3(), new Vec3()];
const basis = new Mat4();

/**
 * A prop's world matrix as translation × rotation × scale × `bake`. Pieces carry the first three.
 * The bake goes into the geometry before it is cut: any shear, and the proportions to the nearest
 * power of two, so that a box squashed into a pane breaks like a pane, and similar copies still share.
 */
export class PropPlacement implements Placement {
    readonly position = new Vec3();
    readonly rotation = new Quat();
    readonly scale = new Vec3(1, 1, 1);
    readonly bake = new Mat4();
    private readonly aspect = new Vec3(1, 1, 1);

    /** By which it multiplies the volumes of the baked space. */
    get volumeFactor(): number {
        return Math.abs(this.scale.x * this.scale.y * this.scale.z);
    }

    /** Keeps the bake as it is. */
    follow(matrix: Mat4): void {
        const [x, y, z] = axes, { scale } = this;
        const [first, second, third] = [matrix.getX(columns[0]), matrix.getY(columns[1]), matrix.getZ(columns[2])];
        // A mirroring goes on X.
        x.copy(first).normalize().mulScalar(matrix.scaleSign);
        z.cross(x, second).normalize();
        y.cross(z, x);
        scale.set(x.dot(first), y.dot(second), z.dot(third));
        matrix.getTranslation(this.position);
        if (Math.min(Math.abs(scale.x), scale.y, scale.z) > LEAST_SCALE) {
            axes.forEach((axis, i) => axis.toArray(basis.data, i * 4));
            this.rotation.setFromMat4(basis);
            scale.div(this.aspect);
        } else {
            scale.set(LEAST_SCALE, LEAST_SCALE, LEAST_SCALE);
            axes.forEach(axis => axis.set(0, 0, 0));
        }
    }

    rebake(matrix: Mat4): void {
        const { aspect, scale } = this;
        aspect.set(1, 1, 1);
        this.follow(matrix);
        const sizes = scale.toArray() as number[], largest = Math.max(...sizes.map(Math.abs));
        aspect.fromArray(sizes.map(size => 2 ** Math.round(Math.log2(Math.abs(size) / largest))));
        const { data } = this.bake.setScale(aspect.x, aspect.y, aspect.z);
        for (const [row, column] of [[0, 1], [0, 2], [1, 2]]) {
            const shear = axes[row].dot(columns[column]) / sizes[row];
            data[column * 4 + row] = Math.round(shear / SHEAR_STEP) * SHEAR_STEP * data[row * 5] || 0;
        }
        scale.div(aspect);
    }
}
