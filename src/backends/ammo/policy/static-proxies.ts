import { Bounds } from '../../../core/bounds';
import type { Slot } from '../../../core/handles';
import { SlotQueue } from '../../../core/slot-queue';
import { SlotRecords } from '../../../core/slot-records';
import { distance, length, load, save, scale, vector } from '../../../core/vector';
import { gapBetween } from '../../../geometry/collide';
import { Solid } from '../../../geometry/solid';
import { evictBody } from '../../../instances/actions/guests';
import { remaining } from '../../../instances/data/budgets';
import { collides } from '../../../instances/data/pool';
import { Zone } from '../../../instances/data/spatial-index';
import { BodyMode, State } from '../../../instances/data/states';
import { changeBody, countProxies, roomForBodies, setBodyMode } from '../../../instances/state/bodies';
import { groupOf, heightOf, isVisibleTo, ploughs } from '../../../instances/state/predicates';
import { watchSupport } from '../../../instances/state/supports';
import { speedOf } from '../../../instances/state/velocity';
import type { AmmoCollider } from '../collider';
import { Bearers } from './bearers';
import type { PolicyContext } from './context';
import type { HitPrediction } from './hit-prediction';
import { heightOfBottom, isLightDebris } from './light-debris';
import type { PairMemory } from './pair-memory';
import { Purpose, Reservation } from './pair-memory';

/** Steps for which a proxy lasts, and after which a mover renews the proxies around it. */
const LIFETIME = 16;
const RENEWAL = 12;
/** Metres that a slow instance may wander before it searches its surroundings again. */
const MAX_SLACK = 0.15;
/** Metres around the game's bodies, which feel for the ground with rays. */
const COLLIDER_MARGIN = 0.5;
/** Metres around them within which an instance may be bearing them. */
const BEARING_MARGIN = 0.05;

/** The steps until which a proxy lasts, and until which one of the game's bodies needs it. */
const enum ProxyField { Expiry, NeededByGame, Stride }

/** Where a mover last searched its surroundings, and the step by which it must again. */
const enum SearchField { Center = 0, Due = 3, Stride = 4 }

const position = vector();
const travel = vector();
const scratch = vector();
const ball = new Solid();
const moverSolid = new Solid();
const region = new Bounds();

/**
 * Makes resting instances solid in the engine's world. Even a body at rest costs Bullet time and heap, so a resting
 * instance has a static body, its proxy, only while something moves nearby. All the work is the movers': each renews
 * the proxies around it, and a proxy that is not renewed goes.
 */
export class StaticProxies {
    private readonly proxies = new SlotRecords(ProxyField.Stride);
    private readonly searches = new SlotRecords(SearchField.Stride);
    /** Instances that came to rest since the last step, perhaps where a mover has already searched. */
    private readonly newlyResting = new SlotQueue();
    /** What the current search has found. Adding a proxy has to wait until the search has ended. */
    private readonly nearby: Slot[] = [];
    private nearbyCount = 0;
    private step = 0;
    /** The last step in which the game's bodies were found to have all the proxies that the budgets allow. */
    private spentStep = 0;
    private readonly bearers: Bearers;

    constructor(
        private readonly context: PolicyContext, private readonly pairMemory: PairMemory,
        private readonly hits: HitPrediction
    ) {
        this.bearers = new Bearers(context.world.table, slot => this.makeSolidForGame(slot, Purpose.Needed));
    }

    get count(): number {
        return this.proxies.size;
    }

    has(slot: Slot): boolean {
        return this.proxies.has(slot);
    }

    /** An instance has come to rest. Its body becomes its proxy, if anything may be leaning on it. */
    addResting(slot: Slot): void {
        const { world, group, colliders } = this.context;
        if (!world.table.isResting(slot)) return;
        const anythingMoves = group.awake.size > 0 || colliders.movers.length > 0;
        if (anythingMoves) this.newlyResting.add(slot);
        if (!this.owns(slot)) return;
        const keepsBody = anythingMoves && world.table.body[slot] !== BodyMode.None && this.roomForProxies > 0;
        setBodyMode(world, slot, keepsBody ? BodyMode.Static : BodyMode.None);
        if (keepsBody) this.proxies.add(slot);
    }

    /** Drops the records of a slot. An instance of this group keeps its body, which may be about to move. */
    forget(slot: Slot): void {
        if (this.owns(slot)) this.proxies.delete(slot);
        else this.remove(slot);
        this.searchAgain(slot);
    }

    /** Makes a mover search its surroundings before its next step. */
    searchAgain(mover: Slot): void {
        this.searches.delete(mover);
    }

    remove(slot: Slot): void {
        if (this.proxies.delete(slot) >= 0) this.setBody(slot, BodyMode.Static, BodyMode.None);
    }

    removeAll(): void {
        while (this.proxies.size > 0) this.remove(this.proxies.slots[0]);
    }

    /** Call before a step. */
    update(): void {
        const { world, group: { awake }, colliders: { movers, sleepers } } = this.context;
        this.step++;
        const anyCameToRest = this.newlyResting.size > 0;
        this.alertMoversNearNewlyResting();
        if (!world.index.hasAny(Zone.Resting)) return;

        for (let i = 0; i < movers.length; i++) {
            const isParked = movers[i].mode === BodyMode.Kinematic && !movers[i].moving;
            if (!isParked || anyCameToRest || this.step % RENEWAL === 0) this.surroundCollider(movers[i], isParked);
        }
        // A character feels for the ground with a ray even while its body sleeps.
        for (let i = 0; i < sleepers.length && this.step % RENEWAL === 0; i++) {
            if (sleepers[i].isUpright) this.surroundCollider(sleepers[i], true);
        }
        for (let i = awake.size - 1; i >= 0; i--) {
            const slot = awake.slots[i];
            // A mover that cannot have its proxies becomes a guest of the solver, where rubble is solid without them.
            if (this.mustSearch(slot) && !this.surroundInstance(slot)) evictBody(world, slot);
        }
        this.removeExpired();
    }

    /** Gives proxies to the resting instances all around a moving one. False if some had to be refused. */
    surroundInstance(mover: Slot): boolean {
        const { world: { table, index, totals }, horizon } = this.context;
        if (!index.hasAny(Zone.Resting)) return true;
        const slack = this.slackOf(mover);
        load(position, table.position, mover * 3);
        load(travel, table.linearVelocity, mover * 3);
        scale(travel, travel, horizon * 2);
        this.nearbyCount = 0;
        index.searchPath(Zone.Resting, position, travel, table.radius[mover] + slack, this.collectOnPath);

        const at = this.searches.obtain(mover);
        save(this.searches.data, at + SearchField.Center, position);
        this.searches.data[at + SearchField.Due] = this.step + RENEWAL;

        // All or none: movers that each held half of what they need would starve each other.
        if (this.keepBlockers(mover) > Math.max(this.room, 0)) {
            totals.solidDenials++;
            return false;
        }
        for (let i = 0; i < this.nearbyCount; i++) {
            if (!this.makeSolid(this.nearby[i], Purpose.Nearby)) return false;
            this.hits.considerInstance(mover, this.nearby[i], slack, horizon);
        }
        return true;
    }

    private get roomForProxies(): number {
        const { world } = this.context;
        return remaining(world.budgets.maxSolidBodies, countProxies(world));
    }

    private get room(): number {
        return Math.min(roomForBodies(this.context.world), this.roomForProxies);
    }

    private owns(slot: Slot): boolean {
        return groupOf(this.context.world, slot) === this.context.group;
    }

    private setBody(slot: Slot, from: BodyMode, to: BodyMode): void {
        const { world, group } = this.context;
        if (this.owns(slot)) setBodyMode(world, slot, to);
        else changeBody(group, slot, from, to);
    }

    private removeExpired(): void {
        const { proxies } = this;
        for (let i = proxies.size - 1; i >= 0; i--) {
            if (proxies.data[i * ProxyField.Stride + ProxyField.Expiry] < this.step) this.remove(proxies.slots[i]);
        }
    }

    /** Cuts `nearby` down to what blocks the mover, and returns how many of those have no proxy yet. */
    private keepBlockers(mover: Slot): number {
        const { world, world: { table }, horizon } = this.context;
        const { collisionGroup, collisionMask } = table.pool[mover].settings;
        const spin = length(load(scratch, table.angularVelocity, mover * 3));
        const swing = spin * table.radius[mover] * horizon * RENEWAL;
        const margin = this.slackOf(mover) + length(travel) + swing;
        let kept = 0, missing = 0;
        for (let i = 0; i < this.nearbyCount; i++) {
            const slot = this.nearby[i];
            if (slot === mover || !this.blocks(slot, collisionGroup, collisionMask)) continue;
            if (ploughs(world, mover, slot)) {
                this.hits.considerInstance(mover, slot, this.slackOf(mover), horizon);
                continue;
            }
            // The sphere around a crate holds far more gravel than the crate can touch.
            const isMuchLarger = table.radius[mover] > table.radius[slot] * 3;
            if (isMuchLarger && !this.isNear(slot, table.loadSolid(mover, moverSolid), margin)) continue;
            this.nearby[kept++] = slot;
            if (!this.proxies.has(slot)) missing++;
        }
        this.nearbyCount = kept;
        return missing;
    }

    private surroundCollider(collider: AmmoCollider, isParked: boolean): void {
        const { world } = this.context, { solid } = collider, horizon = this.context.horizonOf(collider);
        const ahead = length(collider.velocity) * horizon * 2, margin = COLLIDER_MARGIN + ahead;
        this.nearbyCount = 0;
        world.index.searchBox(Zone.Resting, solid.addTo(region.clear(), margin), this.collectInBox);

        const bottom = heightOfBottom(world, solid);
        let kept = 0, isShort = false;
        for (let i = 0; i < this.nearbyCount; i++) {
            const slot = this.nearby[i], isUnderfoot = heightOf(world, slot) <= bottom;
            // A collider that stands still needs only what it stands on, not the load that it carries.
            if (!this.blocks(slot, collider.group, collider.mask) || (isParked && !isUnderfoot)) continue;
            if (!this.isNear(slot, solid, margin)) continue;
            // A proxy would trap a character, who cannot gain the speed for a hit while pressed against it.
            if (!isUnderfoot && isLightDebris(world, collider, slot) && this.hits.canRevive(slot)) {
                this.hits.considerKick(collider, slot, horizon);
                continue;
            }
            this.nearby[kept++] = slot;
            if (!this.makeSolidForGame(slot, Purpose.Nearby)) isShort = true;
            this.hits.considerCollider(collider, slot, horizon);
        }
        this.nearbyCount = kept;
        if (isShort && collider.mode === BodyMode.Dynamic) this.bear(collider, BEARING_MARGIN + ahead);
    }

    /** No budget lets one of the game's bodies sink: of all that is `nearby`, its bearers get proxies regardless. */
    private bear(collider: AmmoCollider, reach: number): void {
        for (let i = 0; i < this.nearbyCount; i++) {
            const slot = this.nearby[i];
            this.bearers.consider(collider, slot, reach, this.proxies.has(slot));
        }
        this.bearers.finish();
    }

    private isNear(slot: Slot, solid: Solid, margin: number): boolean {
        const { table } = this.context.world;
        ball.setSphere(load(position, table.position, slot * 3), table.radius[slot]);
        return gapBetween(ball, solid, scratch, margin) <= margin;
    }

    /** An instance that is not solid keeps the proxy that it stopped with, to hold up what was on it then. */
    private blocks(slot: Slot, collisionGroup: number, collisionMask: number): boolean {
        const { world, group } = this.context, { sink, settings } = world.table.pool[slot];
        return (this.proxies.has(slot) || world.table.isSolid(slot)) && !!sink && isVisibleTo(world, group, slot) &&
            collides(settings, collisionGroup, collisionMask);
    }

    /** Adds a proxy, or renews one. Returns whether the instance's place is solid now. */
    private makeSolid(slot: Slot, purpose: Purpose): boolean {
        if (!this.proxies.has(slot)) {
            const isAllowed = purpose === Purpose.Needed || this.room > 0;
            const reservation = isAllowed ? this.pairMemory.reserve(slot, purpose) : Reservation.Full;
            if (reservation === Reservation.Full) {
                this.context.world.totals.solidDenials++;
                return false;
            }
            // Other bodies fill the place already.
            if (reservation !== Reservation.Granted) return true;
            this.setBody(slot, BodyMode.None, BodyMode.Static);
        }
        const at = this.proxies.obtain(slot);
        this.proxies.data[at + ProxyField.Expiry] = this.step + LIFETIME;
        return true;
    }

    private makeSolidForGame(slot: Slot, purpose: Purpose): boolean {
        if (!this.makeSolid(slot, purpose) && !(this.makeRoomForGame() && this.makeSolid(slot, purpose))) return false;
        const at = this.proxies.find(slot);
        if (at >= 0) this.proxies.data[at + ProxyField.NeededByGame] = this.step + LIFETIME;
        return true;
    }

    /** Frees one body. The game's bodies come before any instance, which can do without a body. */
    private makeRoomForGame(): boolean {
        const { proxies } = this, { world, group: { awake } } = this.context;
        for (let i = this.spentStep === this.step ? -1 : proxies.size - 1; i >= 0; i--) {
            if (proxies.data[i * ProxyField.Stride + ProxyField.NeededByGame] >= this.step) continue;
            this.newlyResting.add(proxies.slots[i]);
            this.remove(proxies.slots[i]);
            return true;
        }
        this.spentStep = this.step;
        if (roomForBodies(world) > 0 || awake.size === 0) return false;
        const evicted = awake.slots[awake.size - 1];
        evictBody(world, evicted);
        this.remove(evicted);
        return true;
    }

    private slackOf(mover: Slot): number {
        return Math.min(this.context.world.table.radius[mover] / 2, MAX_SLACK);
    }

    private mustSearch(mover: Slot): boolean {
        const { world: { table }, horizon } = this.context;
        const at = this.searches.find(mover), { data } = this.searches;
        if (at < 0 || data[at + SearchField.Due] <= this.step) return true;
        load(position, table.position, mover * 3);
        const wandered = distance(position, load(scratch, data, at + SearchField.Center));
        const ahead = speedOf(table, mover) * horizon * 2;
        return wandered + ahead > this.slackOf(mover);
    }

    private alertMoversNearNewlyResting(): void {
        const { world: { table, index }, group } = this.context;
        while (this.newlyResting.size > 0) {
            const slot = this.newlyResting.shift();
            if (group.awake.size === 0 || table.state[slot] === State.Free || !table.isResting(slot)) continue;
            load(position, table.position, slot * 3);
            region.clear().addSphere(position, table.radius[slot] + MAX_SLACK * 2);
            index.searchBox(Zone.Bodies, region, this.alertMover, slot);
        }
    }

    /** `position` is that of the resting instance, which may be lying on the mover. */
    private readonly alertMover = (mover: Slot, resting: Slot): boolean => {
        const { world } = this.context, { table } = world;
        this.searchAgain(mover);
        load(scratch, table.position, mover * 3);
        const isTouching = distance(position, scratch) < table.radius[mover] + table.radius[resting];
        const isUnder = isTouching && heightOf(world, mover) < heightOf(world, resting);
        if (isUnder && table.state[mover] === State.Dynamic) watchSupport(world, mover);
        return true;
    };

    private readonly collectInBox = (slot: Slot): boolean => {
        this.nearby[this.nearbyCount++] = slot;
        return true;
    };

    /** Returns the fraction of the path that is still of interest: all of it. */
    private readonly collectOnPath = (slot: Slot): number => {
        this.collectInBox(slot);
        return 1;
    };
}
