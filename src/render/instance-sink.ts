import type { Material } from 'playcanvas';
import type { Slot } from '../core/handles';
import type { PoseSink } from '../instances/data/pool';
import { State } from '../instances/data/states';
import { WHITE } from '../instances/data/table';
import type { BatchStyle } from './batch';
import { Batch } from './batch';
import { Regions } from './regions';
import type { Renderer } from './renderer';

/**
 * Draws a pool by hardware instancing: one batch for the instances that can move, and batches by
 * region for those at rest: stored, frozen or asleep in the solver. Mirrored instances have a second set of both.
 */
export class InstanceSink implements PoseSink {
    private readonly style: BatchStyle & { materials: readonly Material[] };
    private readonly sources: readonly Material[];
    /** This and `regions` have two entries: for plain instances, and for mirrored ones. */
    private readonly moving: (Batch | null)[] = [null, null];
    private readonly regions: Regions[];
    /** The game's own materials are drawn until an instance has a colour, or a scale that is uneven or negative. */
    private usesDerivedMaterials = false;
    private hasDrawn = false;

    constructor(private readonly renderer: Renderer, style: BatchStyle) {
        this.style = { ...style };
        this.sources = style.materials;
        this.regions = [false, true].map(mirrored => new Regions(renderer, this.style, mirrored));
        renderer.warmUp(this.createMovingBatch(0));
    }

    draw(slot: Slot): void {
        const { table } = this.renderer, { scale, color, state } = table;
        const x = scale[slot * 3], y = scale[slot * 3 + 1], z = scale[slot * 3 + 2];
        // An instance brings the shaders that it needs.
        if (!this.hasDrawn) this.renderer.warmingUp.delete(this.moving[0]!);
        this.hasDrawn = true;
        if (!this.usesDerivedMaterials) {
            const isUniform = x >= 0 && Math.abs(x - y) + Math.abs(x - z) <= x * 1e-4;
            if (color[slot] !== WHITE || !isUniform) this.deriveMaterials();
        }
        const mirroring = x * y * z < 0 ? 1 : 0;
        // A pending instance rests only until it gets its body.
        if (table.isResting(slot) && state[slot] !== State.Pending) this.regions[mirroring].place(slot);
        else this.renderer.rows.place(slot, this.moving[mirroring] ?? this.createMovingBatch(mirroring));
    }

    move(slot: Slot): void {
        this.renderer.rows.update(slot);
    }

    moveAll(): void {
        this.moving[0]?.updateAll();
        this.moving[1]?.updateAll();
    }

    erase(slot: Slot): void {
        this.renderer.rows.remove(slot);
    }

    destroy(): void {
        for (const batch of this.ownBatches()) batch.destroy();
        if (this.usesDerivedMaterials) this.sources.forEach(source => this.renderer.materials.release(source));
    }

    private createMovingBatch(mirroring: number): Batch {
        const batch = new Batch(this.renderer, this.style, mirroring === 1, () => {
            batch.destroy();
            this.moving[mirroring] = null;
        });
        this.moving[mirroring] = batch;
        return batch;
    }

    private ownBatches(): Batch[] {
        return [...this.renderer.batches].filter((batch): batch is Batch => batch.style === this.style);
    }

    private deriveMaterials(): void {
        this.usesDerivedMaterials = true;
        this.style.materials = this.sources.map(source => this.renderer.materials.acquire(source));
        for (const batch of this.ownBatches()) batch.applyMaterials();
    }
}
