import { Bounds } from '../core/bounds';
import type { Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { SlotQueue } from '../core/slot-queue';
import { SlotRecords } from '../core/slot-records';
import { addScaled, distance, dot, length, load, save, scale, vector } from '../core/vector';
import { gapBetween } from '../geometry/collide';
import { Solid } from '../geometry/solid';
import type { Collider } from './data/backend';
import { remaining } from './data/budgets';
import { collides } from './data/pool';
import type { Realm } from './realm';
import { Zone } from './data/spatial-index';
import { BodyMode, State } from './data/table';
import type { World } from './data/world';

/** Steps for which a loan lasts, and after which a mover renews the loans around it. */
const LEASE = 16;
const RENEWAL = 12;
/** Metres that a slow instance may wander before it looks around again. */
const MAX_SLACK = 0.15;
/** Metres around the game's bodies, which feel for the ground with rays. */
const COLLIDER_MARGIN = 0.5;

/** The steps until which a loan lasts, and until which one of the game's bodies needs it. */
const enum Loan { End, GameNeed, Stride }

/** Where a mover last looked around, and the step by which it must again. */
const enum Look { Center = 0, Due = 3, Stride = 4 }

const NO_MOVERS: readonly Collider[] = [];

const position = vector();
const velocity = vector();
const scratch = vector();
const ball = new Solid();
const moving = new Solid();
const region = new Bounds();

/**
 * Makes resting instances solid in one realm, by lending them static bodies while something moves nearby. All
 * the work is the movers': each renews the loans around it, and a loan that is not renewed ends.
 */
export class Rubble {
    private readonly loans = new SlotRecords(Loan.Stride);
    private readonly looks = new SlotRecords(Look.Stride);
    /** Instances that came to rest since the last step, perhaps where a mover has already looked. */
    private readonly arrivals = new SlotQueue();
    /** What the current search found. Lending changes the index, so it has to wait for the search to end. */
    private readonly nearby: Slot[] = [];
    private nearbyCount = 0;
    private subject = NO_SLOT;
    private step = 0;

    constructor(private readonly world: World, private readonly realm: Realm) {}

    get loanCount(): number {
        return this.loans.size;
    }

    hasLent(slot: Slot): boolean {
        return this.loans.has(slot);
    }

    /** An instance has come to rest. It keeps its body, as a loan, if anything may be leaning on it. */
    receive(slot: Slot): void {
        const { table, bodies, budgets } = this.world, { realm } = this;
        const anythingMoves = realm.awake.size > 0 || this.gameMovers.length > 0;
        if (anythingMoves) this.arrivals.add(slot);
        if (!realm.owns(slot)) return;
        const keeps = anythingMoves && table.body[slot] !== BodyMode.None &&
            remaining(budgets.maxSolidBodies, bodies.loanCount) > 0;
        bodies.setMode(slot, keeps ? BodyMode.Static : BodyMode.None);
        if (keeps) this.loans.add(slot);
    }

    /** Drops the records of a slot. One of the realm's own keeps its body, which may be about to move. */
    forget(slot: Slot): void {
        if (this.realm.owns(slot)) this.loans.delete(slot);
        else this.takeBack(slot);
        this.looks.delete(slot);
    }

    takeBack(slot: Slot): void {
        if (this.loans.delete(slot) >= 0) this.setLent(slot, false);
    }

    takeAllBack(): void {
        while (this.loans.size > 0) this.takeBack(this.loans.slots[0]);
    }

    /** Call before a step. */
    update(): void {
        const { index, bodies } = this.world, { awake } = this.realm;
        this.step++;
        const anyArrived = this.arrivals.size > 0;
        this.alertNeighbours();
        if (!index.hasResting) return;

        const movers = this.gameMovers;
        for (let i = 0; i < movers.length; i++) {
            const parked = movers[i].mode === BodyMode.Kinematic && !movers[i].moving;
            if (!parked || anyArrived || this.step % RENEWAL === 0) this.surroundCollider(movers[i], parked);
        }
        for (let i = awake.size - 1; i >= 0; i--) {
            const slot = awake.slots[i];
            // Without a body it lands on rubble all the same, only less exactly.
            if (this.mustLook(slot) && !this.surround(slot)) bodies.shed(slot);
        }
        for (let i = this.loans.size - 1; i >= 0; i--) {
            if (this.loans.data[i * Loan.Stride + Loan.End] < this.step) this.takeBack(this.loans.slots[i]);
        }
    }

    /** Lends bodies all around a moving instance. False if some had to be refused. */
    surround(slot: Slot): boolean {
        const { table, index, hits } = this.world;
        if (!index.hasResting) return true;
        load(position, table.position, slot * 3);
        scale(velocity, load(velocity, table.linearVelocity, slot * 3), this.realm.stepTime * 2);
        const slack = this.slackOf(slot);
        this.nearbyCount = 0;
        index.searchPath(Zone.Resting, position, velocity, table.radius[slot] + slack, this.collect);

        const at = this.looks.obtain(slot);
        save(this.looks.data, at + Look.Center, position);
        this.looks.data[at + Look.Due] = this.step + RENEWAL;

        // All or none: movers that each held half of what they need would starve each other.
        if (this.keepBlockers(slot) > Math.max(this.room, 0)) {
            this.world.totals.solidDenials++;
            return false;
        }
        for (let i = 0; i < this.nearbyCount; i++) {
            if (!this.lend(this.nearby[i])) return false;
            hits.considerInstance(slot, this.nearby[i], slack);
        }
        return true;
    }

    private get room(): number {
        const { bodies, budgets } = this.world;
        return Math.min(bodies.room, remaining(budgets.maxSolidBodies, bodies.loanCount));
    }

    /** A worker has only mirrors of them, which nothing can block. */
    private get gameMovers(): readonly Collider[] {
        return (this.realm.isShared && this.world.surroundings?.movers) || NO_MOVERS;
    }

    private setLent(slot: Slot, lent: boolean): void {
        const { bodies } = this.world, mode = lent ? BodyMode.Static : BodyMode.None;
        if (this.realm.owns(slot)) bodies.setMode(slot, mode);
        else bodies.change(this.realm, slot, lent ? BodyMode.None : BodyMode.Static, mode);
    }

    /** Cuts `nearby` down to what blocks the mover, and returns how many of those have no body yet. */
    private keepBlockers(mover: Slot): number {
        const { table } = this.world, { stepTime } = this.realm;
        const { collisionGroup, collisionMask } = table.pool[mover].settings;
        const swing =
            length(load(scratch, table.angularVelocity, mover * 3)) * table.radius[mover] * stepTime * RENEWAL;
        const margin = this.slackOf(mover) + length(velocity) + swing;
        let kept = 0, missing = 0;
        for (let i = 0; i < this.nearbyCount; i++) {
            const slot = this.nearby[i];
            if (slot === mover || !this.blocks(slot, collisionGroup, collisionMask)) continue;
            // The sphere around a crate holds far more gravel than the crate can touch.
            const isMuchLarger = table.radius[mover] > table.radius[slot] * 3;
            if (isMuchLarger && !this.isNear(slot, table.loadSolid(mover, moving), margin)) continue;
            this.nearby[kept++] = slot;
            if (!this.loans.has(slot)) missing++;
        }
        this.nearbyCount = kept;
        return missing;
    }

    private surroundCollider(collider: Collider, parked: boolean): void {
        const { index, hits, up } = this.world;
        const { solid } = collider;
        const margin = COLLIDER_MARGIN + length(collider.velocity) * this.realm.stepTime * 2;
        this.nearbyCount = 0;
        index.searchBox(Zone.Resting, solid.addTo(region.clear(), margin), this.collectAll);

        // One that stands still needs only what it stands on, not the load that it carries.
        const feet = parked ? addScaled(scratch, solid.position, up, -solid.extent(scale(scratch, up, -1))) : null;
        const ceiling = feet ? dot(feet, up) : Infinity;
        for (let i = 0; i < this.nearbyCount; i++) {
            const slot = this.nearby[i];
            if (!this.blocks(slot, collider.group, collider.mask) || this.world.heightOf(slot) > ceiling) continue;
            if (!this.isNear(slot, solid, margin)) continue;
            if (this.lend(slot) || (this.makeRoom() && this.lend(slot))) this.renewForGame(slot);
            hits.considerCollider(collider, slot);
        }
    }

    private isNear(slot: Slot, solid: Solid, margin: number): boolean {
        const { table } = this.world;
        ball.setSphere(load(position, table.position, slot * 3), table.radius[slot]);
        return gapBetween(ball, solid, scratch, margin) <= margin;
    }

    /** One that is not solid still holds up what was on it when it stopped. */
    private blocks(slot: Slot, group: number, mask: number): boolean {
        const { table } = this.world;
        const pool = table.pool[slot];
        return (this.loans.has(slot) || table.isSolid(slot)) && !!pool.sink && this.realm.meets(slot) &&
            collides(pool.settings, group, mask);
    }

    private lend(slot: Slot): boolean {
        const { crowding, totals } = this.world;
        if (!this.loans.has(slot)) {
            const affordable = this.room > 0;
            if (!affordable || !crowding.claimStatic(this.realm, slot)) {
                // Where others already fill the place, it is solid without one more.
                if (affordable && crowding.wasBlocked) return true;
                totals.solidDenials++;
                return false;
            }
            this.setLent(slot, true);
        }
        const at = this.loans.obtain(slot);
        this.loans.data[at + Loan.End] = this.step + LEASE;
        return true;
    }

    private renewForGame(slot: Slot): void {
        const at = this.loans.find(slot);
        if (at >= 0) this.loans.data[at + Loan.GameNeed] = this.step + LEASE;
    }

    /** The game's bodies come before any instance, which can do without a body. */
    private makeRoom(): boolean {
        const { loans, world: { bodies }, realm: { awake } } = this;
        for (let i = loans.size - 1; i >= 0; i--) {
            if (loans.data[i * Loan.Stride + Loan.GameNeed] >= this.step) continue;
            this.arrivals.add(loans.slots[i]);
            this.takeBack(loans.slots[i]);
            return true;
        }
        if (bodies.room > 0 || awake.size === 0) return false;
        const evicted = awake.slots[awake.size - 1];
        bodies.shed(evicted);
        this.takeBack(evicted);
        return true;
    }

    private slackOf(slot: Slot): number {
        return Math.min(this.world.table.radius[slot] / 2, MAX_SLACK);
    }

    private mustLook(slot: Slot): boolean {
        const { table } = this.world;
        const at = this.looks.find(slot), { data } = this.looks;
        if (at < 0 || data[at + Look.Due] <= this.step) return true;
        const wandered = distance(load(position, table.position, slot * 3), load(scratch, data, at + Look.Center));
        const ahead = length(load(velocity, table.linearVelocity, slot * 3)) * this.realm.stepTime * 2;
        return wandered + ahead > this.slackOf(slot);
    }

    /** Makes the movers near each arrival look again. */
    private alertNeighbours(): void {
        const { table, index } = this.world;
        while (this.arrivals.size > 0) {
            const slot = this.subject = this.arrivals.shift();
            if (this.realm.awake.size === 0 || table.state[slot] === State.Free || !table.isResting(slot)) continue;
            region.clear().addSphere(load(position, table.position, slot * 3), table.radius[slot] + MAX_SLACK * 2);
            index.searchBox(Zone.Bodies, region, this.alert);
        }
    }

    private readonly alert = (mover: Slot): boolean => {
        const { table, supports } = this.world;
        this.looks.delete(mover);
        const touching = distance(position, load(scratch, table.position, mover * 3)) <
            table.radius[mover] + table.radius[this.subject];
        const isUnder = touching && this.world.heightOf(mover) < this.world.heightOf(this.subject);
        if (isUnder && table.state[mover] === State.Dynamic) supports.watch(mover);
        return true;
    };

    private readonly collect = (slot: Slot): number => {
        this.nearby[this.nearbyCount++] = slot;
        return 1;
    };

    private readonly collectAll = (slot: Slot): boolean => this.collect(slot) === 1;
}
