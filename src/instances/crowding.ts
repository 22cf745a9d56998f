import { Bounds } from '../core/bounds';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { addScaled, distance, load, vector } from '../core/vector';
import { overlaps } from '../geometry/collide';
import { Solid } from '../geometry/solid';
import { collides } from './data/pool';
import type { Realm } from './realm';
import { Zone } from './data/spatial-index';
import { Flag, State } from './data/table';
import type { World } from './data/world';

/** Bytes of Ammo's heap for two bodies whose boxes overlap, and for two that touch, with the solver's rows. */
export const PAIR_BYTES = 1000;
export const TOUCHING_BYTES = 3500;
/** Bytes for a pair of which neither body moves. */
const IDLE_PAIR_BYTES = 64;
/** Instances are on top of each other if they overlap at this share of their size. */
export const CORE = 0.75;
/** Static bodies that may share a place. They do no harm, but their pairs grow with the square. */
const MAX_TWINS = 4;
/** A shape whose outer sphere is this many times its inner one is poorly described by either. */
const SLENDER = 3;

const self = new Solid();
const neighbour = new Solid();
const center = vector();
const scratch = vector();
const swept = new Bounds();
const region = new Bounds();

/** Decides whether there is space for a body: among the others, and with its pairs in Ammo's heap. */
export class Crowding {
    private realm!: Realm;
    private subject = NO_SLOT;
    private moves = false;
    private blocker = NO_SLOT;
    private twins = 0;
    private bytes = 0;
    private room = 0;

    constructor(private readonly world: World) {}

    /** Whether the last claim failed because the place is taken. */
    get wasBlocked(): boolean {
        return this.blocker !== NO_SLOT;
    }

    /** Whether it failed on an instance that is not about to leave. */
    get blockerIsSettled(): boolean {
        return this.wasBlocked && this.world.bodies.isSettled(this.blocker);
    }

    /** Reserves heap for a body at the slot's pose. False if it would be inside another, or would not fit. */
    claim(slot: Slot): boolean {
        return this.reserve(this.world.realmOf(slot), slot, this.world.table.has(slot, Flag.Simulates));
    }

    /** As `claim`, for a static body in any realm. */
    claimStatic(realm: Realm, slot: Slot): boolean {
        return this.reserve(realm, slot, false);
    }

    /** Whether a held instance right beneath this one still has no body, so that this one would fall through it. */
    liesOnWaiting(slot: Slot): boolean {
        const { table, index, flight } = this.world;
        const below = this.world.heightOf(slot) - table.innerRadiusOf(slot);
        let found = false;
        region.clear().addSphere(load(center, table.position, slot * 3), table.radius[slot] / 2);
        index.searchBox(Zone.Waiting, region, (other) => {
            found = !flight.has(other) && !!table.pool[other].sink && table.pool[slot].realm.owns(other) &&
                this.world.heightOf(other) < below;
            return !found;
        });
        return found;
    }

    private reserve(realm: Realm, slot: Slot, moves: boolean): boolean {
        const { table, index, totals } = this.world, backend = realm.backend!;
        const hasBody = realm.holds(slot);
        const { min, max } = this.boundsOf(slot, self, swept);
        load(scratch, table.linearVelocity, slot * 3);
        addScaled(center, min, scratch, realm.stepTime);
        swept.addSphere(addScaled(scratch, max, scratch, realm.stepTime)).addSphere(center);
        table.loadSolid(slot, self).shrink(CORE);

        this.realm = realm;
        this.subject = slot;
        this.moves = moves;
        this.blocker = NO_SLOT;
        this.twins = 0;
        this.room = hasBody ? backend.heap.forPairs : backend.heap.forBodies;
        this.bytes = (hasBody ? 0 : backend.bytesFor(slot)) + this.pairsWithGame() * PAIR_BYTES;
        if (this.bytes <= this.room) index.searchBox(Zone.Bodies | Zone.Resting, swept, this.weighNeighbour);

        if (this.wasBlocked) totals.overlapDenials++;
        else if (this.bytes > this.room) totals.heapDenials++;
        else backend.heap.promise(this.bytes);
        return !this.wasBlocked && this.bytes <= this.room;
    }

    /** A moving body is sure to meet the ground, however small that is. */
    private pairsWithGame(): number {
        const { settings } = this.world.table.pool[this.subject], { all } = this.world.surroundings!.footprints;
        let pairs = 0;
        for (let i = 0; i < all.length; i++) {
            if (all[i].bounds.intersects(swept) && collides(settings, all[i].group, all[i].mask)) pairs++;
        }
        return Math.max(pairs, this.moves ? 1 : 0);
    }

    /** Overwrites `solid`. */
    private boundsOf(slot: Slot, solid: Solid, out: Bounds): Bounds {
        const { table } = this.world;
        if (table.radius[slot] > table.innerRadiusOf(slot) * SLENDER) {
            return table.loadSolid(slot, solid).addTo(out.clear(), 0.02);
        }
        return out.clear().addSphere(load(center, table.position, slot * 3), table.radius[slot]);
    }

    private readonly weighNeighbour = (other: Slot): boolean => {
        const { table } = this.world, { subject, realm } = this;
        const willHaveBody = realm.holds(other) || (this.moves && table.isSolid(other) && realm.meets(other));
        const { collisionGroup, collisionMask } = table.pool[other].settings;
        if (other === subject || !willHaveBody) return true;
        if (!collides(table.pool[subject].settings, collisionGroup, collisionMask)) return true;
        if (!this.boundsOf(other, neighbour, region).intersects(swept)) return true;
        const apart = distance(self.position, load(center, table.position, other * 3));
        const reach = table.radius[subject] + table.radius[other];

        if (this.moves) {
            this.bytes += apart < reach ? TOUCHING_BYTES : PAIR_BYTES;
            if (apart < reach * CORE && this.coresOverlap(other)) this.blocker = other;
        } else {
            this.bytes += table.state[other] === State.Dynamic ? TOUCHING_BYTES : IDLE_PAIR_BYTES;
            const isTwin = apart < Math.min(table.innerRadiusOf(subject), table.innerRadiusOf(other)) / 4;
            if (isTwin && ++this.twins >= MAX_TWINS) this.blocker = other;
        }
        return !this.wasBlocked && this.bytes <= this.room;
    };

    /** A triangle mesh has no inside to be in. */
    private coresOverlap(other: Slot): boolean {
        const { table } = this.world;
        return table.pool[other].canSimulate && overlaps(self, table.loadSolid(other, neighbour).shrink(CORE));
    }
}
