import type { Material } from 'playcanvas';
import { CULLFACE_NONE, StandardMaterial } from 'playcanvas';
import type { InstanceMaterials } from './instance-materials';

/** By `State`, as RGBA bytes with red lowest: yellow, green, red, violet and blue. */
export const STATE_COLORS = [0, 0xff30d0ff, 0xff60d840, 0xff4848ff, 0xffff70d0, 0xffff9838];

/**
 * What instances are drawn in while they are coloured by state. A tint would not do: a state must look
 * the same on any material. Half of its light is its own, so that it shows in a dark scene too.
 */
export class StateView {
    readonly rows: Material;
    readonly pieces: Material;
    private readonly source = new StandardMaterial();

    constructor(private readonly forRows: InstanceMaterials, private readonly forPieces: InstanceMaterials) {
        const { source } = this;
        source.diffuse.set(0.7, 0.7, 0.7);
        source.emissive.set(0.65, 0.65, 0.65);
        source.useFog = source.useSkybox = source.useTonemap = false;
        source.cull = CULLFACE_NONE;
        source.update();
        this.rows = forRows.acquire(source);
        this.pieces = forPieces.acquire(source);
    }

    destroy(): void {
        this.forPieces.release(this.source);
        this.forRows.release(this.source);
        this.source.destroy();
    }
}
