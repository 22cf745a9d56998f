import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { addScaled, distance, load, vector } from '../../../core/vector';
import { overlaps } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import { collides } from '../../../instances/data/pool';
import { Zone } from '../../../instances/data/spatial-index';
import { State } from '../../../instances/data/states';
import type { InstanceTable } from '../../../instances/data/table';
import { isVisibleTo } from '../../../instances/state/predicates';
import { Share } from '../heap-account';
import type { PolicyContext } from './context';
import { countExtraManifolds } from './game-pairs';

/** What a body is for. A needed one is static, and something would fall through its place without it. */
export const enum Purpose { Moving, Needed, Nearby }

/** The answer to a request for a body. */
export const enum Reservation { Granted, PlaceTaken, Full }

/** Bytes of Ammo's heap for two bodies whose boxes overlap, and for two that touch, with the solver's rows. */
export const PAIR_BYTES = 1000;
export const TOUCHING_BYTES = 3500;
/** Bytes for a pair of static bodies. Any other gets a manifold. */
const IDLE_PAIR_BYTES = 64;
/** Instances are inside each other if they overlap at this share of their size. */
export const INSIDE_SHARE = 0.75;
/** Static bodies that may share a place. They do no harm, but their pairs grow with the square of their number. */
const MAX_COINCIDENT = 4;
/** A shape whose outer sphere is this many times its inner one is poorly described by either. */
const SLENDER = 3;

const core = new Solid();
const neighbour = new Solid();
const center = vector();
const velocity = vector();
const swept = new Bounds();
const neighbourBounds = new Bounds();

/**
 * Decides whether there is space for a body. Each pair of bodies whose boxes overlap takes some of Ammo's heap, and
 * bodies inside each other make pairs with the square of their number: 200 at one point abort Ammo.
 */
export class PairMemory {
    /** The search under way. */
    private subject = NO_SLOT;
    private isDynamic = false;
    private isBlocked = false;
    private coincident = 0;
    private bytes = 0;
    private room = 0;

    constructor(private readonly context: PolicyContext) {}

    /** Reserves heap for a body at the slot's pose, unless it would be inside another or would not fit. */
    reserve(slot: Slot, purpose: Purpose): Reservation {
        const { context } = this, { world, bodies, heap } = context, { table, totals } = world;
        const hasBody = context.hasBody(slot), bodyBytes = hasBody ? 0 : bodies.bytesFor(slot);
        const isNeeded = purpose === Purpose.Needed;
        this.sweepBounds(slot);
        table.loadSolid(slot, core).shrink(INSIDE_SHARE);

        this.subject = slot;
        this.isDynamic = purpose === Purpose.Moving;
        this.isBlocked = false;
        this.coincident = 0;
        this.room = heap.roomFor(hasBody ? Share.Pairs : isNeeded ? Share.NeededBodies : Share.MovingBodies);
        // Moving bodies give way to a needed one, so its search must count all its pairs.
        const limit = this.room;
        if (isNeeded) this.room += heap.evictable;
        this.bytes = bodyBytes + this.countPairsWithGame() * PAIR_BYTES;
        if (this.bytes <= this.room) world.index.searchBox(Zone.Bodies | Zone.Resting, swept, this.addNeighbour);

        if (this.isBlocked) {
            totals.overlapDenials++;
            return Reservation.PlaceTaken;
        }
        if (this.bytes > this.room || (this.bytes > limit && !heap.makeRoom(this.bytes))) {
            heap.denials++;
            // Otherwise the instance moves as a guest, among others that have bodies, which is ordinary in a pile.
            if (isNeeded || context.group.bodyCount === 0) heap.reportFull();
            return Reservation.Full;
        }
        heap.promise(this.bytes - bodyBytes);
        return Reservation.Granted;
    }

    /** Puts `swept` around the instance's way through the coming step. */
    private sweepBounds(slot: Slot): void {
        const { world: { table }, horizon } = this.context;
        const { min, max } = boundsOf(table, slot, core, swept);
        load(velocity, table.linearVelocity, slot * 3);
        addScaled(center, min, velocity, horizon);
        addScaled(velocity, max, velocity, horizon);
        swept.addSphere(velocity).addSphere(center);
    }

    /** A dynamic body is sure to meet the ground, however small the ground's collider is. */
    private countPairsWithGame(): number {
        const { world, colliders } = this.context;
        const { settings } = world.table.pool[this.subject], { all } = colliders.large;
        let pairs = 0;
        for (let i = 0; i < all.length; i++) {
            if (all[i].bounds.intersects(swept) && collides(settings, all[i].group, all[i].mask)) pairs++;
        }
        return this.isDynamic ? Math.max(pairs, 1) + countExtraManifolds(this.context, this.subject) : pairs;
    }

    private wouldPairWith(other: Slot): boolean {
        const { context, subject } = this, { world } = context, { table } = world;
        const getsProxy = this.isDynamic && table.isSolid(other) && isVisibleTo(world, context.group, other);
        if (other === subject || !(getsProxy || context.hasBody(other))) return false;
        const { collisionGroup, collisionMask } = table.pool[other].settings;
        return collides(table.pool[subject].settings, collisionGroup, collisionMask) &&
            boundsOf(table, other, neighbour, neighbourBounds).intersects(swept);
    }

    private readonly addNeighbour = (other: Slot): boolean => {
        if (!this.wouldPairWith(other)) return true;
        const { table } = this.context.world, { subject } = this;
        const apart = distance(core.position, load(center, table.position, other * 3));
        if (this.isDynamic) {
            const reach = table.radius[subject] + table.radius[other];
            this.bytes += apart < reach ? TOUCHING_BYTES : PAIR_BYTES;
            this.isBlocked = apart < reach * INSIDE_SHARE && overlapsCore(table, other);
        } else {
            const isIdle = !isDriven(table, subject) && !isDriven(table, other);
            this.bytes += table.state[other] === State.Dynamic ? TOUCHING_BYTES : isIdle ? IDLE_PAIR_BYTES : PAIR_BYTES;
            if (apart < Math.min(table.innerRadiusOf(subject), table.innerRadiusOf(other)) / 4) this.coincident++;
            this.isBlocked = this.coincident >= MAX_COINCIDENT;
        }
        return !this.isBlocked && this.bytes <= this.room;
    };
}

/** Whether an instance's body is kinematic, or is about to be. */
function isDriven({ state, pool }: InstanceTable, slot: Slot): boolean {
    return state[slot] < State.Frozen && pool[slot].settings.kinematic;
}

/** Overwrites `solid`. */
function boundsOf(table: InstanceTable, slot: Slot, solid: Solid, out: Bounds): Bounds {
    out.clear();
    if (table.radius[slot] > table.innerRadiusOf(slot) * SLENDER) return table.loadSolid(slot, solid).addTo(out, 0.02);
    return out.addSphere(load(center, table.position, slot * 3), table.radius[slot]);
}

/** A triangle mesh has no inside to be in. */
function overlapsCore(table: InstanceTable, other: Slot): boolean {
    return table.pool[other].canSimulate && overlaps(core, table.loadSolid(other, neighbour).shrink(INSIDE_SHARE));
}
