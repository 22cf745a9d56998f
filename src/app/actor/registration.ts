import type { Entity } from 'playcanvas';
import { Mat4 } from 'playcanvas';
import { arrayOf, checkPosition, checkRotation, checkScale, integerIn, recordOf } from '../../core/validate';
import type { HiddenOriginals } from '../../engine/hidden-originals';
import type { Pool } from '../../instances/data/pool';
import type { World } from '../../instances/data/world';
import type { BatchSpawnOptions, HandleArray, StartOptions } from '../spawn-options';
import { START_CHECKS, checkBatch, handleArray } from '../spawn-options';
import { AT_ORIGIN, spawnRange } from '../spawning';
import type { SpawnLayout } from './layouts';

export interface RegisterOptions extends StartOptions {
    /** Instances made in a frame: 1,000 by default, and 0 for all at once. */
    perFrame?: number;
}

export const checkRegisterOptions = recordOf<RegisterOptions>({ ...START_CHECKS, perFrame: integerIn(0) });

const checkParts = recordOf({ position: checkPosition, rotation: checkRotation, scale: checkScale });

export const checkTransforms = arrayOf((name, value) => {
    if (value instanceof Mat4) return;
    checkParts(name, value);
    checkPosition(`${name}.position`, (value as { position?: unknown }).position);
});

/** Turns a layout into instances, some in each frame. */
export class Registration {
    readonly handles: HandleArray;
    /** Resolves when the last instance is made, or the actor stops. */
    readonly done: Promise<HandleArray>;
    private resolve!: (handles: HandleArray) => void;
    private readonly batch: BatchSpawnOptions;
    private readonly perFrame: number;
    private next = 0;

    /**
     * Throws if any transform is unusable.
     *
     * @param replaced - The entities that the instances replace, each of which is hidden as its instance appears.
     */
    constructor(
        layout: SpawnLayout,
        { perFrame = 1000, ...start }: RegisterOptions,
        private readonly replaced: readonly Entity[] = []
    ) {
        const { positions, rotations, scales, colors } = layout;
        this.batch = { positions, rotations, scales, colors, ...start };
        this.handles = handleArray(checkBatch(this.batch));
        this.perFrame = perFrame || Infinity;
        this.done = new Promise(resolve => (this.resolve = resolve));
    }

    /** Spawns one frame's share, and returns whether any are left. `color` is for a layout that has none. */
    advance(world: World, pool: Pool, hidden: HiddenOriginals, color: number): boolean {
        const { handles, next: first } = this;
        this.next = Math.min(first + this.perFrame, handles.length);
        spawnRange(world, pool, { ...AT_ORIGIN, color }, this.batch, handles, first, this.next);
        for (let i = first; i < Math.min(this.next, this.replaced.length); i++) {
            if (handles[i]) hidden.hideEntity(this.replaced[i]);
        }
        if (this.next === handles.length) this.finish();
        return this.next < handles.length;
    }

    finish(): void {
        this.resolve(this.handles);
    }
}
