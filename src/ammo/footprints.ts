import { Bounds } from '../core/bounds';
import { distance, load, vector } from '../core/vector';
import type { Footprint } from '../instances/backend';
import type { Memory } from './memory';
import type { NativeBody } from './types';
import { CollisionFlag } from './types';

/** Metres across. Anything smaller can pair with too few instances at once to matter. */
const LARGE = 4;

const corner = vector();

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
        const bounds = this.measure(native, new Bounds());
        if (distance(bounds.min, bounds.max) < LARGE) return;
        const proxy = native.getBroadphaseHandle();
        const group = proxy.get_m_collisionFilterGroup(), mask = proxy.get_m_collisionFilterMask();
        this.memory.wordOfResult(proxy);
        const isStatic =
            (native.getCollisionFlags() & (CollisionFlag.Static | CollisionFlag.Kinematic)) === CollisionFlag.Static;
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
        const { min, max } = this.measure(entry.native, entry.bounds);
        entry.moved ||= distance(min, entry.before.min) + distance(max, entry.before.max) > 0;
    }

    private measure(native: NativeBody, out: Bounds): Bounds {
        const { memory } = this, { ammo, vectors } = memory;
        native.getAabb(vectors[0], vectors[1]);
        out.clear().addSphere(load(corner, ammo.HEAPF32, memory.wordOf(vectors[0])));
        return out.addSphere(load(corner, ammo.HEAPF32, memory.wordOf(vectors[1])));
    }
}
