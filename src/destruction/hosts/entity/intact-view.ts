import type { Entity, Material, MeshInstance } from 'playcanvas';
import { leaveBatchGroup } from '../../../engine/batching';
import type { CloneOf } from '../../../engine/cloning';
import { isBeingDestroyed } from '../../../engine/entities';
import { HiddenOriginals } from '../../../engine/hidden-originals';
import type { MeshComponent } from '../../../engine/model-reader';
import { componentsOf, meshInstancesOf } from '../../../engine/model-reader';
import { resourceOf } from '../../../engine/resources';
import type { PropState } from '../../breakables/health';
import type { PropConfig } from '../../profiles/config';

/** Shows a prop's own model as the prop's state demands: unchanged, damaged, or not at all. */
export class IntactView {
    private readonly hidden = new HiddenOriginals();
    private readonly originalMaterials = new Map<MeshInstance, Material | null>();
    /** The config's `damagedEntity`, which stands in for the model while the prop is damaged. */
    private standIn: Entity | null = null;
    /** The components that are out of their batch groups until the prop is intact again, each with its group's id. */
    private readonly unbatched = new Map<MeshComponent, number>();

    /**
     * @param hasFallen - A static batch would go on showing the prop where it stood.
     * @param isHoled - Its pieces are drawn instead, in the materials that the model has.
     */
    show(
        state: PropState, config: PropConfig, entities: readonly Entity[], hasFallen: boolean, isHoled: boolean
    ): void {
        const standIn = config.damagedEntity?.parent ? config.damagedEntity : null;
        const isDamaged = state === 'damaged' || (isHoled && state === 'destroyed');
        this.showOriginal();
        const material = isDamaged ? resourceOf<Material>(config.damagedMaterial) : null;
        const isHidden = state === 'destroyed' || isHoled || (isDamaged && !!standIn);
        if (material || isHidden || hasFallen) this.leaveBatchGroups(entities);
        else this.rejoinBatchGroups();
        if (material) this.replaceMaterials(entities, material);
        if (standIn) standIn.enabled = isDamaged && !isHoled;
        this.standIn = standIn;
        for (const entity of isHidden ? entities : []) this.hidden.hideModel(entity);
    }

    /** Undoes all that `show` has changed. */
    restore(): void {
        this.showOriginal();
        this.rejoinBatchGroups();
    }

    /** As `restore`, but stays out of the batch groups: the engine builds a whole group again when one joins it. */
    showOriginal(): void {
        this.hidden.restore();
        for (const [meshInstance, material] of this.originalMaterials) {
            if (meshInstance.mesh) meshInstance.material = material;
        }
        this.originalMaterials.clear();
        if (this.standIn?.parent && !isBeingDestroyed(this.standIn)) this.standIn.enabled = false;
        this.standIn = null;
    }

    restoreInClone(cloneOf: CloneOf): void {
        this.hidden.restoreInClone(cloneOf);
        for (const [{ entity, system }, id] of this.unbatched) {
            const counterpart = cloneOf(entity)?.c[system.id!] as MeshComponent | undefined;
            if (counterpart) counterpart.batchGroupId = id;
        }
    }

    private leaveBatchGroups(entities: readonly Entity[]): void {
        for (const component of componentsOf(entities)) {
            if (component.batchGroupId < 0) continue;
            this.unbatched.set(component, component.batchGroupId);
            leaveBatchGroup(component);
        }
    }

    private rejoinBatchGroups(): void {
        for (const [component, id] of this.unbatched) {
            if (componentsOf([component.entity]).includes(component)) component.batchGroupId = id;
        }
        this.unbatched.clear();
    }

    private replaceMaterials(entities: readonly Entity[], material: Material): void {
        for (const meshInstance of meshInstancesOf(componentsOf(entities))) {
            this.originalMaterials.set(meshInstance, meshInstance.material);
            meshInstance.material = material;
        }
    }
}
