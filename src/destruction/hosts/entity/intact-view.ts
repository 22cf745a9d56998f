import type { Entity, Material, MeshInstance } from 'playcanvas';
import type { PropState } from '../../breakables/health';
import { isGoing } from '../../../engine/entities';
import { Hidden } from '../../../engine/hidden';
import type { PropConfig } from '../../profiles/config';
import { Parts } from '../../assets/model-parts';
import { resourceOf } from '../../../engine/resources';

/** Shows a prop's model as its state demands: as it is, damaged, or not at all. */
export class IntactLook {
    readonly hidden = new Hidden();
    private readonly originals = new Map<MeshInstance, Material | null>();
    private standIn: Entity | null = null;

    /** Puts back what it has changed. */
    restore(): void {
        this.hidden.restore();
        for (const [meshInstance, material] of this.originals) {
            if (meshInstance.mesh) meshInstance.material = material;
        }
        this.originals.clear();
        if (this.standIn?.parent && !isGoing(this.standIn)) this.standIn.enabled = false;
        this.standIn = null;
    }

    show(state: PropState, config: PropConfig, entities: readonly Entity[]): void {
        const { damagedMaterial, damagedEntity: given } = config, damagedEntity = given?.parent ? given : null;
        this.restore();
        const material = state === 'damaged' ? resourceOf<Material>(damagedMaterial) : null;
        for (const meshInstance of material ? Parts.drawnBy(entities) : []) {
            this.originals.set(meshInstance, meshInstance.material);
            meshInstance.material = material!;
        }
        if (damagedEntity) damagedEntity.enabled = state === 'damaged';
        this.standIn = damagedEntity;
        if (state === 'destroyed' || (state === 'damaged' && damagedEntity)) {
            for (const entity of entities) this.hidden.hideModel(entity);
        }
    }
}
