import { Bounds } from '../../core/bounds';
import { distance } from '../../core/vector';
import type { Footprint } from '../../instances/data/backend';
import { BodyMode } from '../../instances/data/table';
import type { Memory } from './memory';
import { readBounds, readFilter, readMode } from './native-body';
import type { NativeBody } from './types';

/** Metres across. Anything smaller can pair with too few instances at once to matter. */
const LARGE = 4;

interface Entry extends Footprint {
    readonly native: NativeBody;
    readonly isStatic: boolean;
    moved: boolean;
}

/** The broadphase boxes of the game's large bodies and triggers, each of which pairs with every body inside it. */
export class Footprints {
    readonly all: Entry[] = [];

    constructor(private readonly memory: Memory) {}

    add(native: NativeBody): void {
        const bounds = readBounds(this.memory, native, new Bounds());
        if (distance(bounds.min, bounds.max) < LARGE) return;
        const { group, mask } = readFilter(this.memory, native), isStatic = readMode(native) === BodyMode.Static;
        this.all.push({ native, group, mask, bounds, before: new Bounds(), isStatic, moved: true });
    }

    remove(native: NativeBody): void {
        const index = this.all.findIndex(entry => entry.native === native);
        if (index >= 0) this.all.splice(index, 1);
    }

    /** A static body has been moved. */
    touch(native: NativeBody): void {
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

    private follow(entry: Entry): void {
        const { min, max } = readBounds(this.memory, entry.native, entry.bounds);
        entry.moved ||= distance(min, entry.before.min) + distance(max, entry.before.max) > 0;
    }
}
