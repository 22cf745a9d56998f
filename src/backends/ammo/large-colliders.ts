import { Bounds } from '../../core/bounds';
import { distance } from '../../core/vector';
import { BodyMode } from '../../instances/data/states';
import type { Memory } from './memory';
import { readBounds, readFilter, readMode } from './native-body';
import type { NativeBody } from './types';

/** Metres across. Anything smaller gains few pairs in a step, unless it is teleported. */
export const LARGE = 4;

/** One of the game's large bodies or triggers. */
export interface LargeCollider {
    readonly native: NativeBody;
    readonly group: number;
    readonly mask: number;
    readonly isStatic: boolean;
    /** Its box in the broadphase, now and as of the last step. `before` is empty for a new collider. */
    readonly bounds: Bounds;
    readonly before: Bounds;
    moved: boolean;
}

/** The broadphase boxes of the game's large bodies and triggers, each of which pairs with every body inside it. */
export class LargeColliders {
    readonly all: LargeCollider[] = [];

    constructor(private readonly memory: Memory) {}

    add(native: NativeBody): void {
        const bounds = readBounds(this.memory, native, new Bounds());
        if (distance(bounds.min, bounds.max) < LARGE) return;
        const { group, mask } = readFilter(this.memory, native);
        const isStatic = readMode(native) === BodyMode.Static;
        this.all.push({ native, group, mask, bounds, before: new Bounds(), isStatic, moved: true });
    }

    remove(native: NativeBody): void {
        const index = this.all.findIndex(entry => entry.native === native);
        if (index >= 0) this.all.splice(index, 1);
    }

    /** A static body has been moved. */
    noteMoved(native: NativeBody): void {
        const entry = this.all.find(each => each.native === native);
        if (entry) this.follow(entry);
    }

    beforeStep(): void {
        for (let i = 0; i < this.all.length; i++) {
            if (!this.all[i].isStatic) this.follow(this.all[i]);
        }
    }

    afterStep(): void {
        for (let i = 0; i < this.all.length; i++) {
            const entry = this.all[i];
            if (entry.moved) entry.before.clear().addSphere(entry.bounds.min).addSphere(entry.bounds.max);
            entry.moved = false;
        }
    }

    private follow(entry: LargeCollider): void {
        const { min, max } = readBounds(this.memory, entry.native, entry.bounds);
        entry.moved ||= distance(min, entry.before.min) + distance(max, entry.before.max) > 0;
    }
}
