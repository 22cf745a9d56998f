import type { Material } from 'playcanvas';
import type { Slot } from '../core/handles';
import type { PoseSink } from '../instances/data/pool';
import { State, WHITE } from '../instances/data/table';
import type { BatchStyle } from './batch';
import { Batch } from './batch';
import { Regions } from './regions';
import type { Renderer } from './renderer';

/**
 * Draws a pool by hardware instancing: one batch for the instances that can move, and batches by
 * region for the stored and frozen ones. Mirrored instances have a second set of both.
 */
export class InstanceSink implements PoseSink {
    private readonly style: BatchStyle & { materials: readonly Material[] };
    private readonly sources: readonly Material[];
    private readonly moving: (Batch | null)[] = [null, null];
    private readonly regions: Regions[];
    /** Until an instance needs more than the engine's instancing offers, the game's own materials are drawn. */
    private derived = false;

    constructor(private readonly renderer: Renderer, style: BatchStyle) {
        this.style = { ...style };
        this.sources = style.materials;
        this.regions = [false, true].map(mirrored => new Regions(renderer, this.style, mirrored));
    }

    draw(slot: Slot): void {
        const { scale, color, state } = this.renderer.table;
        const x = scale[slot * 3], y = scale[slot * 3 + 1], z = scale[slot * 3 + 2];
        if (!this.derived && (color[slot] !== WHITE || x < 0 || Math.abs(x - y) + Math.abs(x - z) > x * 1e-4)) {
            this.deriveMaterials();
        }
        const side = x * y * z < 0 ? 1 : 0;
        if (state[slot] >= State.Frozen) this.regions[side].place(slot);
        else this.renderer.place(slot, this.moving[side] ?? this.openMoving(side));
    }

    move(slot: Slot): void {
        this.renderer.move(slot);
    }

    erase(slot: Slot): void {
        this.renderer.erase(slot);
    }

    destroy(): void {
        for (const batch of this.ownBatches()) batch.destroy();
        if (this.derived) this.sources.forEach(source => this.renderer.materials.release(source));
    }

    private openMoving(side: number): Batch {
        return (this.moving[side] = new Batch(this.renderer, this.style, side === 1, () => {
            this.moving[side]!.destroy();
            this.moving[side] = null;
        }));
    }

    private ownBatches(): Batch[] {
        return [...this.renderer.batches].filter((batch): batch is Batch => batch.style === this.style);
    }

    private deriveMaterials(): void {
        this.derived = true;
        this.style.materials = this.sources.map(source => this.renderer.materials.acquire(source));
        for (const batch of this.ownBatches()) batch.takeMaterials();
    }
}
