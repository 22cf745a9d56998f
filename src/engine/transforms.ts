import type { GraphNode } from 'playcanvas';
import { Mat4, Quat, Vec3 } from 'playcanvas';

export class Transform {
    readonly position = new Vec3();
    readonly rotation = new Quat();
    readonly scale = new Vec3(1, 1, 1);
}

/** The cosine of the angle between two axes that still counts as square. */
const MAX_SKEW = 0.01;

const basis = new Mat4();
const signs = new Vec3();
const axes = [new Vec3(), new Vec3(), new Vec3()];

/** Splits a matrix into position, rotation and scale. Unlike the engine, it keeps a mirroring, as a negative X. */
export function decompose(out: Transform, matrix: Mat4): Transform {
    return decomposeWithSigns(out, matrix, signs.set(matrix.scaleSign, 1, 1));
}

/** As `decompose`, for a node's world transform. A mirroring stays on the axis that has the negative local scale. */
export function worldTransformOf(out: Transform, node: GraphNode): Transform {
    signs.set(1, 1, 1);
    for (let each: GraphNode | null = node; each; each = each.parent) signs.mul(each.getLocalScale());
    signs.set(Math.sign(signs.x), Math.sign(signs.y), Math.sign(signs.z));
    return decomposeWithSigns(out, node.getWorldTransform(), signs);
}

/** Whether a matrix's axes are out of square by enough to see, which position, rotation and scale cannot express. */
export function isSheared(matrix: Mat4): boolean {
    matrix.getX(axes[0]).normalize();
    matrix.getY(axes[1]).normalize();
    matrix.getZ(axes[2]).normalize();
    return axes.some((axis, i) => Math.abs(axis.dot(axes[(i + 1) % 3])) > MAX_SKEW);
}

function decomposeWithSigns(out: Transform, matrix: Mat4, sign: Vec3): Transform {
    const { x, y, z } = matrix.getScale(out.scale).mul(sign);
    matrix.getTranslation(out.position);
    [x, y, z].forEach((size, column) => {
        for (let at = column * 4; at < column * 4 + 3; at++) basis.data[at] = matrix.data[at] / size;
    });
    out.rotation.setFromMat4(basis);
    return out;
}
