import type { Slot } from '../core/handles';
import type { BatchStyle } from './batch';
import { Batch } from './batch';
import type { Renderer } from './renderer';

/** Metres on a side. One region is centred on the origin, so that a small scene is one draw. */
const REGION_SIZE = 128;
/** A region with more instances than this is split in four for finer culling, down to `MIN_REGION_SIZE`. */
const SPLIT_COUNT = 8192;
const MIN_REGION_SIZE = 16;

interface Region {
    readonly x: number;
    readonly z: number;
    readonly size: number;
    batch: Batch | null;
    quarters: Region[] | null;
}

/**
 * The batches of a pool's resting instances: one for each region of space, which is culled as a whole. A draw costs
 * the same however few instances are in it, so regions are small only where instances are dense.
 */
export class Regions {
    private readonly roots = new Map<number, Region>();

    constructor(
        private readonly renderer: Renderer, private readonly style: BatchStyle, private readonly mirrored: boolean
    ) {}

    place(slot: Slot): void {
        const { position } = this.renderer.table;
        const x = position[slot * 3], y = position[slot * 3 + 1], z = position[slot * 3 + 2];
        const i = Math.round(x / REGION_SIZE), j = Math.round(y / REGION_SIZE), k = Math.round(z / REGION_SIZE);
        const key = (j * 65536 + k) * 65536 + i;
        let region = this.roots.get(key);
        if (!region) {
            region = makeRegion(i * REGION_SIZE, k * REGION_SIZE, REGION_SIZE);
            this.roots.set(key, region);
        }
        while (region.quarters) region = region.quarters[(x >= region.x ? 1 : 0) + (z >= region.z ? 2 : 0)];

        const batch = region.batch ?? this.createBatch(region, key);
        this.renderer.rows.place(slot, batch);
        if (batch.count > SPLIT_COUNT && region.size > MIN_REGION_SIZE) this.split(region, batch);
    }

    private createBatch(region: Region, key: number): Batch {
        region.batch = new Batch(this.renderer, this.style, this.mirrored, () => {
            region.batch!.destroy();
            region.batch = null;
            if (isEmpty(this.roots.get(key)!)) this.roots.delete(key);
        });
        return region.batch;
    }

    private split(region: Region, batch: Batch): void {
        const { x, z, size } = region;
        region.batch = null;
        region.quarters = [0, 1, 2, 3].map(i =>
            makeRegion(x + (i & 1 ? size : -size) / 4, z + (i & 2 ? size : -size) / 4, size / 2)
        );
        batch.destroy();
        // Each instance is drawn again, which places it in one of the quarters.
        for (const slot of batch.slots.subarray(0, batch.count)) this.renderer.table.pool[slot].sink!.draw(slot);
    }
}

function makeRegion(x: number, z: number, size: number): Region {
    return { x, z, size, batch: null, quarters: null };
}

function isEmpty({ batch, quarters }: Region): boolean {
    return !batch && (quarters?.every(isEmpty) ?? true);
}
