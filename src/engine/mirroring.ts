// The engine has both of these members, but leaves them out of its documented API.
import type { Mat4, MeshInstance } from 'playcanvas';

/** -1 if a matrix mirrors, and otherwise 1. */
export function mirrorSignOf(matrix: Mat4): number {
    return matrix.scaleSign;
}

/** Swaps front and back faces, for a mesh instance whose instancing data mirrors it. */
export function setMirrored(meshInstance: MeshInstance, isMirrored: boolean): void {
    meshInstance.flipFacesFactor = isMirrored ? -1 : 1;
}
