import type { Entity, Material, MeshInstance } from 'playcanvas';
import type { CloneOf } from '../../../engine/cloning';
import { isBeingDestroyed } from '../../../engine/entities';
import { HiddenOriginals } from '../../../engine/hidden-originals';
import { resourceOf } from '../../../engine/resources';
import { meshInstancesOf } from '../../assets/model-parts';
import type { PropState } from '../../breakables/health';
import type { PropConfig } from '../../profiles/config';

/** Shows a prop's own model as the prop's state demands: unchanged, damaged, or not at all. */
export class IntactView {
    private readonly hidden = new HiddenOriginals();
    private readonly originalMaterials = new Map<MeshInstance, Material | null>();
    /** The config's `damagedEntity`, which stands in for the model while the prop is damaged. */
    private standIn: Entity | null = null;

    show(state: PropState, config: PropConfig, entities: readonly Entity[]): void {
        const standIn = config.damagedEntity?.parent ? config.damagedEntity : null;
        const isDamaged = state === 'damaged';
        this.restore();
        const material = isDamaged ? resourceOf<Material>(config.damagedMaterial) : null;
        if (material) this.replaceMaterials(entities, material);
        if (standIn) standIn.enabled = isDamaged;
        this.standIn = standIn;
        if (state === 'destroyed' || (isDamaged && standIn)) {
            for (const entity of entities) this.hidden.hideModel(entity);
        }
    }

    /** Undoes all that `show` has changed. */
    restore(): void {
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
    }

    private replaceMaterials(entities: readonly Entity[], material: Material): void {
        for (const meshInstance of meshInstancesOf(entities)) {
            this.originalMaterials.set(meshInstance, meshInstance.material);
            meshInstance.material = material;
        }
    }
}
