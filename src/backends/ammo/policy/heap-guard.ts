import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { IndexedHeap } from '../../../core/indexed-heap';
import type { Floats, Vector } from '../../../core/vector';
import { addScaled, clamp, dot, length, load, subtract, vector } from '../../../core/vector';
import { evictBody } from '../../../instances/actions/guests';
import { collides } from '../../../instances/data/pool';
import { Zone } from '../../../instances/data/spatial-index';
import { State } from '../../../instances/data/states';
import { canTouch, groupOf, heightOf } from '../../../instances/state/predicates';
import { setState } from '../../../instances/state/set-state';
import { speedOf } from '../../../instances/state/velocity';
import type { AmmoCollider } from '../collider';
import { Share } from '../heap-account';
import type { LargeCollider } from '../large-colliders';
import { LARGE } from '../large-colliders';
import type { PolicyContext } from './context';
import { countExtraManifolds } from './game-pairs';
import type { Obstacles } from './obstacles';
import { INSIDE_SHARE, PAIR_BYTES, TOUCHING_BYTES } from './pair-memory';
import type { StaticProxies } from './static-proxies';

/** Metres added to the rank of a static body, which puts it after every dynamic one. */
const AFTER_DYNAMIC = 1e7;
/** Metres of radius. A smaller body covers too few of the game's colliders to matter. */
const WIDE = 2;

const end = vector();
const otherEnd = vector();
const scratch = vector();
const gap = vector();
const swept = new Bounds();
const otherSwept = new Bounds();
const region = new Bounds();

/**
 * Evicts bodies before a step whose new pairs would not fit Ammo's heap. Pairs mostly come a few at a time, and are
 * measured; this foresees the ways in which thousands can come at once.
 */
export class HeapGuard {
    /** The search under way. */
    private subject = NO_SLOT;
    private bytes = 0;
    private readonly byHeight = new IndexedHeap();

    constructor(
        private readonly context: PolicyContext, private readonly proxies: StaticProxies,
        private readonly obstacles: Obstacles
    ) {}

    makeRoomForStep(): void {
        if (this.context.group.bodyCount === 0) return;
        this.reserveForLargeColliders();
        this.reserveForArrivals();
        this.evictFromTop(0, Share.Pairs);
        this.reserveForFastBodies();
        this.reserveForManyShapes();
    }

    /** Has moving instances give way to what the game needs. */
    makeRoom(bytes: number): void {
        const { world, bodies } = this.context;
        if (!world.isStepping && bodies.dynamicCount > 0) this.evictFromTop(bytes, Share.NeededBodies);
    }

    /** Call when the game has added a body. A level adds many between two steps, so this leaves room for one more. */
    followGame(): void {
        const { heap, bodies } = this.context;
        if (bodies.dynamicCount === 0) return;
        const taken = heap.survey();
        if (this.room < taken) this.makeRoom(taken);
    }

    private get room(): number {
        return this.context.heap.roomFor(Share.Pairs);
    }

    /** Seconds from the table's poses, which trail the bodies, to the end of the coming step. */
    private get reach(): number {
        return this.context.horizon + this.context.world.step.lag;
    }

    /** A large trigger that arrives, or a sheet of bodies that falls into one. */
    private reserveForLargeColliders(): void {
        const { world: { index }, group, heap, colliders: { large: { all } } } = this.context;
        if (group.bodyCount * all.length * PAIR_BYTES < this.room) return;
        this.bytes = 0;
        for (let i = 0; i < all.length; i++) {
            const collider = all[i], { min, max } = collider.bounds;
            if (collider.moved) {
                index.searchBox(Zone.Bodies, collider.bounds, this.addPairWithCollider, collider);
            } else if (group.awake.size > 0) {
                // A collider that has not moved can gain only the bodies that are about to enter it.
                region.clear().addSphere(min, 1).addSphere(max, 1);
                index.searchBox(Zone.Bodies, region, this.addPairWithCollider, collider);
            }
        }
        heap.promise(this.bytes);
    }

    private readonly addPairWithCollider = (slot: Slot, { group, mask, bounds, before }: LargeCollider): boolean => {
        const { table } = this.context.world, pool = table.pool[slot];
        if (pool.group !== this.context.group || !collides(pool.settings, group, mask)) return true;
        // The body's inner sphere stands for where it was, which errs toward counting a pair again.
        otherSwept.clear().addSphere(load(scratch, table.position, slot * 3), table.innerRadiusOf(slot));
        if (!before.intersects(otherSwept) && this.sweep(slot, swept, end).intersects(bounds)) this.bytes += PAIR_BYTES;
        return true;
    };

    /** Props that are put down in a heap of small bodies. */
    private reserveForArrivals(): void {
        const { world: { index }, heap, colliders: { arrivals } } = this.context;
        if (arrivals.size === 0) return;
        this.bytes = 0;
        for (const collider of arrivals) {
            if (collider.radius * 2 >= LARGE) continue;
            index.searchBox(Zone.Bodies, collider.solid.addTo(region.clear()), this.addPairWithArrival, collider);
        }
        heap.promise(this.bytes);
    }

    private readonly addPairWithArrival = (slot: Slot, { group, mask }: AmmoCollider): boolean => {
        const pool = this.context.world.table.pool[slot];
        if (pool.group === this.context.group && collides(pool.settings, group, mask)) this.bytes += TOUCHING_BYTES;
        return true;
    };

    /** Bullet pairs a body with everything along its path, so speed multiplies pairs in a single step. */
    private reserveForFastBodies(): void {
        const { world, group: { awake }, horizon } = this.context, { reach } = this;
        const { linearVelocity: v, radius } = world.table;
        for (let i = awake.size - 1; i >= 0; i--) {
            const slot = awake.slots[i], at = slot * 3;
            const speed = Math.sqrt(v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]);
            if (speed * horizon <= radius[slot]) continue;
            this.subject = slot;
            this.bytes = 0;
            this.sweep(slot, swept, end);
            region.clear().addSphere(swept.min, speed * reach).addSphere(swept.max, speed * reach);
            world.index.searchBox(Zone.Bodies, region, this.addPairOnPath);
            this.promiseOrEvict(slot, this.bytes);
        }
    }

    /** A wide body can land on hundreds of small colliders at once, and any body can enter many meshes of a level. */
    private reserveForManyShapes(): void {
        const { context } = this, { awake } = context.group, { radius } = context.world.table;
        const mayFillHeap = awake.size * (this.obstacles.mostMeshes - 1) * PAIR_BYTES > Math.max(this.room, 0);
        for (let i = awake.size - 1; i >= 0; i--) {
            const slot = awake.slots[i], isWide = radius[slot] > WIDE;
            if (!isWide && !mayFillHeap) continue;
            this.promiseOrEvict(slot, countExtraManifolds(context, slot) * (isWide ? TOUCHING_BYTES : PAIR_BYTES));
        }
    }

    private promiseOrEvict(slot: Slot, bytes: number): void {
        if (bytes <= Math.max(this.room, 0)) this.context.heap.promise(bytes);
        else evictBody(this.context.world, slot);
    }

    private readonly addPairOnPath = (other: Slot): boolean => {
        const { world, horizon } = this.context, { subject } = this, { radius } = world.table;
        if (other === subject || !canTouch(world, subject, other)) return true;
        if (!this.sweep(other, otherSwept, otherEnd).intersects(swept)) return true;
        const gapLeft = closestApproach(world.table.position, subject, other);
        const willTouch = gapLeft < (radius[subject] + radius[other]) * INSIDE_SHARE;
        const cost = willTouch ? TOUCHING_BYTES : PAIR_BYTES;
        // A pair of fast bodies is met from both sides.
        const isFast = speedOf(world.table, other) * horizon > radius[other];
        this.bytes += isFast ? cost / 2 : cost;
        return this.bytes <= this.room;
    };

    /** The box around a body's path through the step, whose end it writes to `to`. */
    private sweep(slot: Slot, out: Bounds, to: Vector): Bounds {
        const { position, linearVelocity, radius } = this.context.world.table;
        load(to, position, slot * 3);
        out.clear().addSphere(to, radius[slot]);
        load(scratch, linearVelocity, slot * 3);
        addScaled(to, to, scratch, this.reach);
        return out.addSphere(to, radius[slot]);
    }

    /**
     * From the top, so that nothing is left lying on a body that goes. Static bodies go last, and only for pairs.
     * What is freed is measured in turns, since it may lie in holes that are too small to be of use.
     */
    private evictFromTop(bytes: number, share: Share): void {
        const { byHeight } = this, { world, group, bodies, heap } = this.context;
        if (heap.roomFor(share) >= bytes) return;
        world.index.forEach(Zone.Bodies, (slot) => {
            const isDynamic = world.table.state[slot] === State.Dynamic;
            if (groupOf(world, slot) !== group || !(isDynamic || share === Share.Pairs)) return;
            byHeight.set(slot, (isDynamic ? 0 : AFTER_DYNAMIC) - heightOf(world, slot));
        });
        for (let least = 1; byHeight.size > 0 && heap.roomFor(share) < bytes; least *= 2) {
            const before = group.bodyCount, lacking = (bytes - heap.roomFor(share)) / heap.evictable;
            for (let n = Math.max(before * lacking, least); n > 0 && byHeight.size > 0; n--) this.evict(byHeight.pop());
            bodies.store.freeRetired(true);
            heap.keepPairs(group.bodyCount / before);
        }
        while (byHeight.size > 0) byHeight.pop();
    }

    private evict(slot: Slot): void {
        const { world } = this.context;
        if (world.table.state[slot] === State.Dynamic) evictBody(world, slot);
        else setState(world, slot, State.Pending);
        this.proxies.remove(slot);
    }
}

/** The least distance between two bodies on their ways to `end` and `otherEnd`. */
function closestApproach(positions: Floats, slot: Slot, other: Slot): number {
    subtract(gap, load(gap, positions, slot * 3), load(scratch, positions, other * 3));
    const change = subtract(scratch, subtract(scratch, end, otherEnd), gap), squared = dot(change, change);
    return length(addScaled(gap, gap, change, squared > 0 ? clamp(-dot(gap, change) / squared, 0, 1) : 0));
}
