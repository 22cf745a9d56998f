// The engine builds a whole batch group again when one member leaves. This cuts the member out of its batch instead.
import type { Batch, MeshInstance } from 'playcanvas';
import { typedIndices } from './meshes';
import type { MeshComponent } from './model-reader';

interface Batcher {
    /** The ids of the groups that are to be built again. */
    readonly _dirtyGroups: number[];
    getBatches(groupId: number): Batch[];
}

/** Takes a component out of its batch group, so that it draws its own mesh instances. */
export function leaveBatchGroup(component: MeshComponent): void {
    const { batchGroupId, meshInstances } = component;
    const batcher = component.system.app.batcher as unknown as Batcher;
    const dirtyGroups = batcher._dirtyGroups;
    const dirtyCount = dirtyGroups.length;
    component.batchGroupId = -1;
    if (dirtyGroups.length === dirtyCount) return;
    if (batcher.getBatches(batchGroupId).every(batch => cutOut(batch, meshInstances ?? []))) dirtyGroups.pop();
}

/** Returns false if the game has changed the batch's members since it was built, so that their places are unknown. */
function cutOut(batch: Batch, leaving: readonly MeshInstance[]): boolean {
    const members = batch.origMeshInstances;
    if (!leaving.some(each => members.includes(each))) return true;
    const mesh = batch.meshInstance!.mesh!, [primitive] = mesh.primitive;
    const counts = members.map(each => (each.visible ? each.mesh?.primitive[0].count ?? NaN : 0));
    if (counts.reduce((sum, count) => sum + count) !== primitive.count) return false;

    // A batch has its members' indices one after another.
    const indices = typedIndices(mesh.indexBuffer[0]);
    for (let i = members.length - 1, end = primitive.count; i >= 0; end -= counts[i--]) {
        if (!leaving.includes(members[i])) continue;
        indices.copyWithin(end - counts[i], end, primitive.count);
        primitive.count -= counts[i];
        members.splice(i, 1);
    }
    mesh.indexBuffer[0].unlock();
    // The engine fits a dynamic batch's bounds to its members in every frame, and expects at least one.
    if (members.length === 0) batch.meshInstance!.visible = batch.dynamic = false;
    return true;
}
