import type { Mesh } from 'playcanvas';

/** Keeps the engine from destroying a mesh together with its last mesh instance. The caller must destroy the mesh. */
export function retainMesh(mesh: Mesh): void {
    mesh.incRefCount();
}
