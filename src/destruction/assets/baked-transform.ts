import { Mat4, Quat, Vec3 } from 'playcanvas';
import { mirrorSignOf } from '../../engine/mirroring';

const MIN_SCALE = 1e-6;
/** Shear is rounded to a multiple of this, so that copies which differ only by rounding share a fracture. */
const SHEAR_STEP = 0.002;
/** The cells of a matrix that hold shear, as row and column. */
const SHEAR_CELLS = [[0, 1], [0, 2], [1, 2]];

/** The columns of the last matrix that was split, and the orthonormal axes that were made from them. */
const columns = [new Vec3(), new Vec3(), new Vec3()];
const axes = [new Vec3(), new Vec3(), new Vec3()];
const basis = new Mat4();

/**
 * A breakable's world matrix, split into translation × rotation × scale × `bake`. Each piece is an instance, and
 * carries the first three. The bake is applied to the geometry before that is fractured, which gives the model's
 * "baked space". The bake holds any shear, and the proportions to the nearest power of two, so that a box squashed
 * into a pane breaks like a pane, while copies of similar proportions still share one fracture.
 */
export class BakedTransform {
    readonly position = new Vec3();
    readonly rotation = new Quat();
    readonly scale = new Vec3(1, 1, 1);
    readonly bake = new Mat4();
    /** The part of the world scale that is in the bake. */
    private readonly bakedScale = new Vec3(1, 1, 1);

    /** The factor from a volume in baked space to the volume in the world. */
    get volumeFactor(): number {
        return Math.abs(this.scale.x * this.scale.y * this.scale.z);
    }

    clone(): BakedTransform {
        return new BakedTransform().copy(this);
    }

    copy(other: BakedTransform): this {
        for (const key of ['position', 'scale', 'bakedScale'] as const) this[key].copy(other[key]);
        this.rotation.copy(other.rotation);
        this.bake.copy(other.bake);
        return this;
    }

    /** Sets position, rotation and scale from a world matrix, and keeps the bake. */
    setFromMatrix(matrix: Mat4): void {
        const { scale } = this;
        const [x, y, z] = axes;
        matrix.getX(columns[0]);
        matrix.getY(columns[1]);
        matrix.getZ(columns[2]);
        // A mirroring goes on X.
        x.copy(columns[0]).normalize().mulScalar(mirrorSignOf(matrix));
        z.cross(x, columns[1]).normalize();
        y.cross(z, x);
        scale.set(x.dot(columns[0]), y.dot(columns[1]), z.dot(columns[2]));
        matrix.getTranslation(this.position);
        if (Math.min(Math.abs(scale.x), scale.y, scale.z) > MIN_SCALE) {
            axes.forEach((axis, i) => axis.toArray(basis.data, i * 4));
            this.rotation.setFromMat4(basis);
            scale.div(this.bakedScale);
        } else {
            scale.set(MIN_SCALE, MIN_SCALE, MIN_SCALE);
            axes.forEach(axis => axis.set(0, 0, 0));
        }
    }

    /** Sets all four parts from a world matrix. Geometry that was read with the old bake no longer fits. */
    rebake(matrix: Mat4): void {
        const { bakedScale, scale } = this;
        bakedScale.set(1, 1, 1);
        this.setFromMatrix(matrix);
        const sizes = scale.toArray() as number[];
        const largest = Math.max(...sizes.map(Math.abs));
        bakedScale.fromArray(sizes.map(size => nearestPowerOfTwo(Math.abs(size) / largest)));
        const { data } = this.bake.setScale(bakedScale.x, bakedScale.y, bakedScale.z);
        for (const [row, column] of SHEAR_CELLS) {
            const shear = axes[row].dot(columns[column]) / sizes[row];
            const rowScale = data[row * 4 + row];
            // The `|| 0` turns -0 and NaN into 0.
            data[column * 4 + row] = Math.round(shear / SHEAR_STEP) * SHEAR_STEP * rowScale || 0;
        }
        scale.div(bakedScale);
    }
}

function nearestPowerOfTwo(value: number): number {
    return 2 ** Math.round(Math.log2(value));
}
