import { Bounds } from '../core/bounds';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { IndexedHeap } from '../core/indexed-heap';
import type { Vector } from '../core/vector';
import { addScaled, distance, length, load, vector } from '../core/vector';
import type { Footprint } from './data/backend';
import { CORE, PAIR_BYTES, TOUCHING_BYTES } from './crowding';
import { collides } from './data/pool';
import type { Realm } from './realm';
import { Zone } from './data/spatial-index';
import { State } from './data/table';
import type { World } from './data/world';

const end = vector();
const otherEnd = vector();
const scratch = vector();
const swept = new Bounds();
const otherSwept = new Bounds();
const region = new Bounds();

/**
 * Takes bodies away before a step whose new pairs would not fit Ammo's heap. Pairs mostly come a
 * few at a time, and are measured; this foresees the ways in which thousands can come at once.
 */
export class HeapGuard {
    private subject = NO_SLOT;
    private footprint: Footprint | null = null;
    private bytes = 0;
    private readonly byHeight = new IndexedHeap();

    constructor(private readonly world: World, private readonly realm: Realm) {}

    update(): void {
        const { heap } = this.realm.backend!;
        this.weighFootprints();
        if (heap.forPairs < 0) this.shedFromTop();
        this.weighFastBodies();
    }

    /** A large trigger that arrives, or a sheet of bodies that falls into one. */
    private weighFootprints(): void {
        const { index, surroundings } = this.world, { realm } = this, { heap } = this.realm.backend!;
        const { all } = surroundings!.footprints;
        if (realm.bodyCount * all.length * PAIR_BYTES < heap.forPairs) return;
        this.bytes = 0;
        for (let i = 0; i < all.length; i++) {
            const { min, max } = (this.footprint = all[i]).bounds;
            // One that has not moved can gain only those that are still outside it.
            if (all[i].moved) index.searchBox(Zone.Bodies, all[i].bounds, this.weighEntry);
            else if (realm.awake.size > 0) {
                index.searchBox(Zone.Bodies, region.clear().addSphere(min, 1).addSphere(max, 1), this.weighEntry);
            }
        }
        heap.promise(this.bytes);
    }

    private readonly weighEntry = (slot: Slot): boolean => {
        const { table } = this.world, { group, mask, bounds, before } = this.footprint!;
        if (!this.realm.owns(slot) || !collides(table.pool[slot].settings, group, mask)) return true;
        // Its centre stands for where it was, which errs toward counting a pair again.
        otherSwept.clear().addSphere(load(scratch, table.position, slot * 3), table.innerRadiusOf(slot));
        if (!before.intersects(otherSwept) && this.sweep(slot, swept, end).intersects(bounds)) this.bytes += PAIR_BYTES;
        return true;
    };

    /** Bullet pairs a body with everything along its path, so speed multiplies pairs in a single step. */
    private weighFastBodies(): void {
        const { table: { linearVelocity: v, radius }, bodies, index } = this.world, { awake, stepTime } = this.realm;
        const { heap } = this.realm.backend!;
        for (let i = awake.size - 1; i >= 0; i--) {
            const slot = awake.slots[i], at = slot * 3;
            const travel = Math.sqrt(v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]) * stepTime;
            if (travel <= radius[slot]) continue;
            this.subject = slot;
            this.bytes = 0;
            this.sweep(slot, swept, end);
            region.clear().addSphere(swept.min, travel).addSphere(swept.max, travel);
            index.searchBox(Zone.Bodies, region, this.weighPath);
            if (this.bytes <= Math.max(heap.forPairs, 0)) heap.promise(this.bytes);
            else bodies.shed(slot);
        }
    }

    private readonly weighPath = (other: Slot): boolean => {
        const { world, subject } = this, { radius, linearVelocity } = world.table;
        if (other === subject || !world.meets(subject, other)) return true;
        if (!this.sweep(other, otherSwept, otherEnd).intersects(swept)) return true;
        const willTouch = distance(end, otherEnd) < (radius[subject] + radius[other]) * CORE;
        const cost = willTouch ? TOUCHING_BYTES : PAIR_BYTES;
        // A pair of fast bodies is met from both sides.
        const isFast = length(load(scratch, linearVelocity, other * 3)) * this.realm.stepTime > radius[other];
        this.bytes += isFast ? cost / 2 : cost;
        return this.bytes <= this.realm.backend!.heap.forPairs;
    };

    /** The box around a body's path through the step, which ends at `to`. */
    private sweep(slot: Slot, out: Bounds, to: Vector): Bounds {
        const { position, linearVelocity, radius } = this.world.table;
        out.clear().addSphere(load(to, position, slot * 3), radius[slot]);
        addScaled(to, to, load(scratch, linearVelocity, slot * 3), this.realm.stepTime);
        return out.addSphere(to, radius[slot]);
    }

    /** From the top, so that nothing is left lying on what goes. */
    private shedFromTop(): void {
        const { byHeight, world, realm } = this, { bodies, table } = world, backend = realm.backend!;
        world.index.forEach(Zone.Bodies, slot => realm.owns(slot) && byHeight.set(slot, -world.heightOf(slot)));
        const each = backend.heap.used / Math.max(realm.bodyCount, 1);
        while (byHeight.size > 0) {
            const slot = byHeight.pop();
            if (backend.heap.forPairs >= 0) continue;
            if (table.state[slot] === State.Dynamic) bodies.shed(slot);
            else world.transitions.enter(slot, State.Pending);
            realm.rubble.takeBack(slot);
            backend.heap.promise(-each);
        }
        backend.reap(true);
    }
}
