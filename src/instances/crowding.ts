import { Bounds } from '../core/bounds';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { IndexedHeap } from '../core/indexed-heap';
import { addScaled, distance, length, load, vector } from '../core/vector';
import { overlaps } from '../geometry/collide';
import { Solid } from '../geometry/solid';
import { collides } from './pool';
import { Zone } from './spatial-index';
import { BodyMode, Flag, State } from './table';
import type { World } from './world';

/** Bytes of Ammo's heap for two bodies whose boxes overlap, and for two that touch, with the solver's rows. */
const PAIR_BYTES = 1000;
const TOUCHING_BYTES = 3500;
/** Bytes for a pair of which neither body moves. */
const IDLE_PAIR_BYTES = 64;
/** Instances are on top of each other if they overlap at this share of their size. */
const CORE = 0.75;
/** Static bodies that may share a place. They do no harm, but their pairs grow with the square. */
const MAX_TWINS = 4;

const self = new Solid();
const neighbour = new Solid();
const start = vector();
const end = vector();
const center = vector();
const velocity = vector();
const swept = new Bounds();
const otherSwept = new Bounds();
const region = new Bounds();

/**
 * Keeps overlapping pairs from filling Ammo's heap, which would abort it for good. The backend
 * measures what is in use; this predicts what the next step would add.
 */
export class Crowding {
    /** Seconds that a step is expected to simulate. */
    stepTime = 1 / 60;
    private subject = NO_SLOT;
    private moves = false;
    private blocker = NO_SLOT;
    private twins = 0;
    private bytes = 0;
    private room = 0;
    private readonly byHeight = new IndexedHeap();

    constructor(private readonly world: World) {}

    /** Whether the last claim failed on an instance that is not about to leave. */
    get blockerIsSettled(): boolean {
        return this.blocker !== NO_SLOT && this.world.bodies.isSettled(this.blocker);
    }

    /** Reserves heap for a body at the slot's pose. False if it would be inside another, or would not fit. */
    claim(slot: Slot): boolean {
        const { table } = this.world;
        return this.reserve(slot, table.has(slot, Flag.Simulates));
    }

    /** As `claim`, for a static body. */
    claimStatic(slot: Slot): boolean {
        return this.reserve(slot, false);
    }

    /** Whether the last claim failed only because the place is taken. */
    get wasBlocked(): boolean {
        return this.blocker !== NO_SLOT;
    }

    /** Whether a held instance right beneath this one still has no body, so that this one would fall through it. */
    liesOnWaiting(slot: Slot): boolean {
        const { table, index, flight } = this.world;
        const below = this.world.heightOf(slot) - table.innerRadiusOf(slot);
        let found = false;
        index.searchBox(
            Zone.Waiting,
            region.clear().addSphere(load(start, table.position, slot * 3), table.radius[slot] / 2),
            (other) => {
                found = !flight.has(other) && !!table.pool[other].sink && this.world.heightOf(other) < below;
                return !found;
            }
        );
        return found;
    }

    /** Takes bodies away, before a step, until its pairs are sure to fit. */
    guard(): void {
        const { table, bodies: { awake } } = this.world;
        const { heap } = this.world.backend!;
        if (heap.forPairs < 0) this.shedFromTop();

        // Bullet pairs a body with everything along its path, so speed multiplies pairs in a single step.
        const { linearVelocity: v, radius } = table;
        for (let i = awake.size - 1; i >= 0; i--) {
            const slot = awake.slots[i], at = slot * 3;
            const travel = Math.sqrt(v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]) * this.stepTime;
            if (travel <= radius[slot]) continue;
            this.begin(slot, true, 0, heap.forPairs);
            region.clear().addSphere(swept.min, travel).addSphere(swept.max, travel);
            this.world.index.searchBox(Zone.Bodies, region, this.weighPath);
            if (this.bytes <= this.room) heap.promise(this.bytes);
            else this.world.bodies.shed(slot);
        }
    }

    private reserve(slot: Slot, moves: boolean): boolean {
        const { table, index, totals } = this.world;
        const backend = this.world.backend!;
        const hasBody = table.body[slot] !== BodyMode.None;
        const { heap } = backend;
        // A new body may well be touching the ground, which the index knows nothing of.
        const bytes = hasBody ? 0 : backend.bytesFor(slot) + (moves ? PAIR_BYTES : IDLE_PAIR_BYTES);
        this.begin(slot, moves, bytes, hasBody ? heap.forPairs : heap.forBodies);
        table.loadSolid(slot, self).shrink(CORE);
        if (this.bytes <= this.room) index.searchBox(Zone.Bodies | Zone.Resting, swept, this.weighNeighbour);

        if (this.blocker !== NO_SLOT) totals.overlapDenials++;
        else if (this.bytes > this.room) totals.heapDenials++;
        else heap.promise(this.bytes);
        return this.blocker === NO_SLOT && this.bytes <= this.room;
    }

    private begin(slot: Slot, moves: boolean, bytes: number, room: number): void {
        this.subject = slot;
        this.moves = moves;
        this.bytes = bytes;
        this.room = room;
        this.blocker = NO_SLOT;
        this.twins = 0;
        this.sweepBounds(slot, swept);
        load(start, this.world.table.position, slot * 3);
        addScaled(end, start, velocity, this.stepTime);
    }

    /** Leaves `center` at the end of the path, and `velocity` at the slot's. */
    private sweepBounds(slot: Slot, out: Bounds): Bounds {
        const { position, linearVelocity, radius } = this.world.table;
        out.clear().addSphere(load(center, position, slot * 3), radius[slot]);
        return out.addSphere(
            addScaled(center, center, load(velocity, linearVelocity, slot * 3), this.stepTime),
            radius[slot]
        );
    }

    private pairsWith(other: Slot): boolean {
        const { pool } = this.world.table;
        const { collisionGroup, collisionMask } = pool[other].settings;
        return other !== this.subject && collides(pool[this.subject].settings, collisionGroup, collisionMask);
    }

    private readonly weighNeighbour = (other: Slot): boolean => {
        const { table } = this.world;
        const hasBody = table.body[other] !== BodyMode.None;
        if (!this.pairsWith(other) || !(hasBody || (this.moves && table.isSolid(other)))) return true;
        const apart = distance(start, load(center, table.position, other * 3));
        const reach = table.radius[this.subject] + table.radius[other];

        if (this.moves) {
            this.bytes += apart < reach ? TOUCHING_BYTES : PAIR_BYTES;
            if (apart < reach * CORE && this.coresOverlap(other)) this.blocker = other;
        } else {
            this.bytes += table.state[other] === State.Dynamic ? TOUCHING_BYTES : IDLE_PAIR_BYTES;
            if (apart < Math.min(table.radius[this.subject], table.radius[other]) / 8 && ++this.twins >= MAX_TWINS) {
                this.blocker = other;
            }
        }
        return this.blocker === NO_SLOT && this.bytes <= this.room;
    };

    private coresOverlap(other: Slot): boolean {
        const { table } = this.world;
        table.loadSolid(other, neighbour);
        // A triangle mesh has no inside to be in.
        return table.pool[other].canSimulate && overlaps(self, neighbour.shrink(CORE));
    }

    private readonly weighPath = (other: Slot): boolean => {
        if (!this.pairsWith(other) || !this.sweepBounds(other, otherSwept).intersects(swept)) return true;
        const { radius } = this.world.table;
        const cost =
            distance(end, center) < (radius[this.subject] + radius[other]) * CORE ? TOUCHING_BYTES : PAIR_BYTES;
        // A pair of fast bodies is met from both sides.
        this.bytes += length(velocity) * this.stepTime > radius[other] ? cost / 2 : cost;
        return this.bytes <= this.room;
    };

    /** From the top, so that nothing is left lying on what goes. */
    private shedFromTop(): void {
        const { byHeight, world } = this;
        const { bodies } = world, backend = world.backend!;
        for (let i = 0; i < bodies.awake.size; i++)
            byHeight.set(bodies.awake.slots[i], -world.heightOf(bodies.awake.slots[i]));
        const excess = Math.ceil(-backend.heap.forPairs / (TOUCHING_BYTES * 2));
        for (let n = 0; byHeight.size > 0; n++) {
            const slot = byHeight.pop();
            if (n >= excess) continue;
            bodies.shed(slot);
            world.rubble.takeBack(slot);
        }
        backend.reap(true);
    }
}
