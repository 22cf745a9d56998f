import type { Material } from 'playcanvas';
import { CULLFACE_NONE, StandardMaterial } from 'playcanvas';
import type { InstanceMaterials } from './instance-materials';

/** By `State`, as RGBA bytes with red lowest: yellow, green, red, violet and blue. */
export const STATE_COLORS = [0, 0xff30d0ff, 0xff60d840, 0xff4848ff, 0xffff70d0, 0xffff9838];

/**
 * The material that all instances are drawn in while they are coloured by state. Tinting their own would not do, since
 * a state must look the same on any material. About half of the colour is emissive, so that it shows in a dark scene.
 */
export class StateView {
    private readonly source = new StandardMaterial();
    private readonly copies = new Map<InstanceMaterials, Material>();

    constructor() {
        const { source } = this;
        source.diffuse.set(0.7, 0.7, 0.7);
        source.emissive.set(0.65, 0.65, 0.65);
        source.useFog = source.useSkybox = source.useTonemap = false;
        source.cull = CULLFACE_NONE;
        source.update();
    }

    /** The copy of the material that has one feed's shader code. */
    derivedBy(materials: InstanceMaterials): Material {
        if (!this.copies.has(materials)) this.copies.set(materials, materials.acquire(this.source));
        return this.copies.get(materials)!;
    }

    destroy(): void {
        for (const materials of this.copies.keys()) materials.release(this.source);
        this.source.destroy();
    }
}
