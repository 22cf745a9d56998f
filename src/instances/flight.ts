import type { Slot } from '../core/handles';
import { spinInPlace } from '../core/quaternion';
import { hashToUnit } from '../core/random';
import { SlotRecords } from '../core/slot-records';
import { SlotSet } from '../core/slot-set';
import { load, save } from '../core/vector';
import { Arc, ArcPlanner, Start } from './arc';
import { Landing } from './landing';
import { Claim, Places } from './places';
import { Flag, State } from './data/table';
import type { World } from './data/world';

/** A flyer's current arc. Times are the world's; `Reached` is that of the pose in the table. */
const enum Field {
    Origin = 0, Velocity = 3, Acceleration = 6, Normal = 9,
    Start = 12, End = 13, Reached = 14, Phase = 15, Bounces = 16, Hops = 17, HitsInstance = 18, Stride = 19
}

/** What comes at the end of the arc. */
const enum Phase { Launch, NextArc, Impact, Rest }

/** Seconds. Under Earth's gravity an arc this long bows 8 cm from its chord. */
const ARC_TIME = 0.25;
/** A flyer caught in a corner loses time rather than loop. */
const MAX_ARCS_PER_STEP = 8;
/** Flyers that are advanced together: few enough that their arcs stay in the cache from one pass to the next. */
const BLOCK = 128;

const arc = new Arc();

/** Moves the pending instances that have a velocity, along arcs whose ends are predicted. */
export class Flight {
    readonly flyers = new SlotRecords(Field.Stride);
    /** The flyers that have no weight, and so will never land. */
    readonly drifters = new SlotSet();
    private readonly planner: ArcPlanner;
    private readonly landing: Landing;
    private readonly places: Places;

    constructor(private readonly world: World) {
        this.planner = new ArcPlanner(world);
        this.landing = new Landing(world, this.planner);
        this.places = new Places(world, this.planner);
    }

    has(slot: Slot): boolean {
        return this.flyers.has(slot);
    }

    /** Starts a pending instance off from the table's pose and velocity, or starts it again. */
    launch(slot: Slot): void {
        const { table, transitions, time } = this.world, realm = this.world.realmOf(slot);
        if (table.has(slot, Flag.Grounded)) transitions.enter(slot, State.Pending);
        realm.admission.cancel(slot);
        realm.flyers.add(slot);
        const at = this.flyers.obtain(slot), { data } = this.flyers;
        data[at + Field.Start] = data[at + Field.End] = data[at + Field.Reached] = time;
        data[at + Field.Phase] = Phase.Launch;
        data[at + Field.Bounces] = data[at + Field.Hops] = 0;
        if (this.world.hasWeight(slot)) this.drifters.delete(slot);
        else this.drifters.add(slot);
    }

    stop(slot: Slot): void {
        this.flyers.delete(slot);
        this.world.realmOf(slot).flyers.delete(slot);
        this.drifters.delete(slot);
    }

    /** After a change of gravity. */
    relaunchAll(): void {
        for (let i = 0; i < this.flyers.size; i++) this.launch(this.flyers.slots[i]);
    }

    /** Brings every flyer up to the world's time. */
    advance(): void {
        // From the end, since the last flyer takes the place of one that lands.
        for (let end = this.flyers.size; end > 0; end -= BLOCK) this.advanceBlock(Math.max(end - BLOCK, 0), end);
    }

    /** Whether a body could take over now. It would start a little ahead, which must not be inside anything. */
    canHandOver(slot: Slot): boolean {
        const at = this.flyers.find(slot), { data } = this.flyers;
        const phase = data[at + Field.Phase], { admission, backend } = this.world.realmOf(slot);
        if (phase === Phase.Rest || admission.isDenied(slot)) return false;
        return phase === Phase.Launch || data[at + Field.End] >= this.world.time + backend!.lag + backend!.latency;
    }

    /**
     * Flies on for as long as a new body takes to move, and returns the seconds by which that body must start
     * ahead of the table's pose. Then the flight goes on without a jump.
     */
    handOver(slot: Slot): number {
        const at = this.flyers.find(slot);
        const index = at / Field.Stride;
        const { lag, latency } = this.world.realmOf(slot).backend!;
        if (at < 0 || this.flyers.data[at + Field.Phase] === Phase.Launch) return 0;
        if (latency > 0) this.moveTo(index, index + 1, this.world.time + latency);
        return lag;
    }

    private advanceBlock(first: number, end: number): void {
        const { flyers, world } = this, { time, supports } = world;
        for (let i = end - 1; i >= first; i--) {
            if (flyers.data[i * Field.Stride + Field.End] <= time) this.followArcs(flyers.slots[i], i * Field.Stride);
        }
        end = Math.min(end, flyers.size);
        this.moveTo(first, end, time);
        for (let i = first; i < end; i++) {
            supports.follow(flyers.slots[i]);
            world.markMoved(flyers.slots[i]);
        }
    }

    /** Works through the arcs that have ended, up to one that has not, or to rest. */
    private followArcs(slot: Slot, at: number): void {
        const { data } = this.flyers, { time, transitions, stopping, supports } = this.world;
        const index = at / Field.Stride;
        for (let n = 0; n <= MAX_ARCS_PER_STEP && data[at + Field.End] <= time; n++) {
            if (data[at + Field.Phase] !== Phase.Launch) this.moveTo(index, index + 1, data[at + Field.End]);
            if (n === MAX_ARCS_PER_STEP) data[at + Field.Reached] = data[at + Field.End] = time;
            if (this.startNextArc(slot, at)) continue;
            supports.follow(slot);
            transitions.enter(slot, State.Pending, true);
            stopping.noteLanding(slot);
            return;
        }
    }

    private startNextArc(slot: Slot, at: number): boolean {
        const { data } = this.flyers, { table } = this.world;
        const ended = data[at + Field.Phase];
        load(arc.origin, table.position, slot * 3);
        load(arc.velocity, table.linearVelocity, slot * 3);
        load(arc.normal, data, at + Field.Normal);
        arc.hitsInstance = data[at + Field.HitsInstance] === 1;
        let settles = ended === Phase.Impact && this.landing.bounce(slot, arc, ++data[at + Field.Bounces]);
        if (ended === Phase.Rest) {
            const claim = this.places.claim(slot, arc, ++data[at + Field.Hops]);
            if (claim === Claim.Stays) return false;
            settles = claim === Claim.Glides;
            data[at + Field.Bounces] = 0;
        }
        if (!settles) {
            // First arcs differ in length, so that the rays of one blast do not all fall due together.
            const duration = ended === Phase.Launch ? ARC_TIME * (0.25 + 0.75 * hashToUnit(slot, 0)) : ARC_TIME;
            const from = ended === Phase.Launch ? Start.Launch : ended === Phase.Rest ? Start.Hop : Start.Air;
            this.planner.plan(slot, arc, duration, from);
        }
        save(data, at + Field.Origin, arc.origin);
        save(data, at + Field.Velocity, arc.velocity);
        save(data, at + Field.Acceleration, arc.acceleration);
        save(data, at + Field.Normal, arc.normal);
        data[at + Field.HitsInstance] = Number(arc.hitsInstance);
        data[at + Field.Start] = data[at + Field.End];
        data[at + Field.End] += arc.duration;
        data[at + Field.Phase] = settles ? Phase.Rest : arc.hits ? Phase.Impact : Phase.NextArc;
        return true;
    }

    /** Writes the poses that the flyers from `first` up to `end` have at a time on their current arcs. */
    private moveTo(first: number, end: number, time: number): void {
        const { data, slots } = this.flyers;
        const { position, rotation, linearVelocity: v, angularVelocity: w } = this.world.table;
        for (let i = first; i < end; i++) {
            const at = i * Field.Stride, p = slots[i] * 3;
            const t = time - data[at + Field.Start], dt = time - data[at + Field.Reached];
            const vx = data[at + Field.Velocity], gainX = data[at + Field.Acceleration] * t;
            const vy = data[at + Field.Velocity + 1], gainY = data[at + Field.Acceleration + 1] * t;
            const vz = data[at + Field.Velocity + 2], gainZ = data[at + Field.Acceleration + 2] * t;
            position[p] = data[at + Field.Origin] + (vx + gainX / 2) * t;
            position[p + 1] = data[at + Field.Origin + 1] + (vy + gainY / 2) * t;
            position[p + 2] = data[at + Field.Origin + 2] + (vz + gainZ / 2) * t;
            v[p] = vx + gainX;
            v[p + 1] = vy + gainY;
            v[p + 2] = vz + gainZ;
            spinInPlace(rotation, slots[i] * 4, w[p] * dt, w[p + 1] * dt, w[p + 2] * dt);
            data[at + Field.Reached] = time;
        }
    }
}
