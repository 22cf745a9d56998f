import type { Slot } from '../core/handles';
import { spinInPlace } from '../core/quaternion';
import { hashToUnit } from '../core/random';
import { SlotRecords } from '../core/slot-records';
import { SlotSet } from '../core/slot-set';
import { load, save, scale, vector } from '../core/vector';
import { Arc, ArcPlanner, Start } from './arc';
import { Landing } from './landing';
import { Flag, State } from './table';
import type { World } from './world';

/** A flyer's current arc. Times are the world's; `Reached` is that of the pose in the table. */
const enum Field {
    Origin = 0, Velocity = 3, Acceleration = 6, Normal = 9,
    Start = 12, End = 13, Reached = 14, Phase = 15, Bounces = 16, Hops = 17, Stride = 18
}

/** What comes at the end of the arc. */
const enum Phase { Launch, NextArc, Impact, Rest }

/** Seconds. Under Earth's gravity an arc this long bows 8 cm from its chord. */
const ARC_TIME = 0.25;
/** A flyer caught in a corner loses time rather than loop. */
const MAX_ARCS_PER_STEP = 8;

const arc = new Arc();
const angular = vector();

/** Moves the pending instances that have a velocity, along arcs whose ends are predicted. */
export class Flight {
    readonly flyers = new SlotRecords(Field.Stride);
    /** The flyers that have no weight, and so will never land. */
    readonly drifters = new SlotSet();
    private readonly planner: ArcPlanner;
    private readonly landing: Landing;

    constructor(private readonly world: World) {
        this.planner = new ArcPlanner(world);
        this.landing = new Landing(world, this.planner);
    }

    has(slot: Slot): boolean {
        return this.flyers.has(slot);
    }

    /** Starts a pending instance off from the table's pose and velocity, or starts it again. */
    launch(slot: Slot): void {
        const { table, transitions, admission, time } = this.world;
        if (table.has(slot, Flag.Grounded)) transitions.enter(slot, State.Pending);
        admission.cancel(slot);
        const at = this.flyers.obtain(slot), { data } = this.flyers;
        data[at + Field.Start] = data[at + Field.End] = data[at + Field.Reached] = time;
        data[at + Field.Phase] = Phase.Launch;
        data[at + Field.Bounces] = data[at + Field.Hops] = 0;
        if (this.world.hasWeight(slot)) this.drifters.delete(slot);
        else this.drifters.add(slot);
    }

    stop(slot: Slot): void {
        this.flyers.delete(slot);
        this.drifters.delete(slot);
    }

    /** After a change of gravity. */
    relaunchAll(): void {
        for (let i = 0; i < this.flyers.size; i++) this.launch(this.flyers.slots[i]);
    }

    /** Brings every flyer up to the world's time. */
    advance(): void {
        const { flyers, world } = this;
        for (let i = flyers.size - 1; i >= 0; i--) {
            const slot = flyers.slots[i], at = i * Field.Stride;
            if (world.time < flyers.data[at + Field.End] || this.followArcs(slot, at))
                this.moveTo(slot, at, world.time);
            world.supports.follow(slot);
            world.markMoved(slot);
        }
    }

    /** Whether a body could take over now. It would start a little ahead, which must not be inside anything. */
    canHandOver(slot: Slot): boolean {
        const at = this.flyers.find(slot), { data } = this.flyers;
        const phase = data[at + Field.Phase];
        if (phase === Phase.Rest) return false;
        return phase === Phase.Launch || data[at + Field.End] >= this.world.time + this.world.backend!.lag;
    }

    /** Seconds by which a body must start ahead of the table's pose, if the flight is to go on without a jump. */
    leadFor(slot: Slot): number {
        const at = this.flyers.find(slot);
        return at < 0 || this.flyers.data[at + Field.Phase] === Phase.Launch ? 0 : this.world.backend!.lag;
    }

    /** Works through the arcs that have ended. False if the flyer has come to rest. */
    private followArcs(slot: Slot, at: number): boolean {
        const { data } = this.flyers, { time, transitions, stopping } = this.world;
        for (let n = 0; data[at + Field.End] <= time; n++) {
            if (data[at + Field.Phase] !== Phase.Launch) this.moveTo(slot, at, data[at + Field.End]);
            if (n === MAX_ARCS_PER_STEP) data[at + Field.Reached] = data[at + Field.End] = time;
            if (!this.startNextArc(slot, at)) {
                transitions.enter(slot, State.Pending, true);
                stopping.noteLanding(slot);
                return false;
            }
            if (n === MAX_ARCS_PER_STEP) break;
        }
        return true;
    }

    private startNextArc(slot: Slot, at: number): boolean {
        const { data } = this.flyers, { table } = this.world;
        const ended = data[at + Field.Phase];
        load(arc.origin, table.position, slot * 3);
        load(arc.velocity, table.linearVelocity, slot * 3);
        load(arc.normal, data, at + Field.Normal);
        if (ended === Phase.Rest) {
            if (this.landing.claimPlace(slot, arc, ++data[at + Field.Hops])) return false;
            data[at + Field.Bounces] = 0;
        }

        const settles = ended === Phase.Impact && this.landing.bounce(slot, arc, ++data[at + Field.Bounces]);
        if (!settles) {
            // First arcs differ in length, so that the rays of one blast do not all fall due together.
            const duration = ended === Phase.Launch ? ARC_TIME * (0.25 + 0.75 * hashToUnit(slot, 0)) : ARC_TIME;
            this.planner.plan(
                slot,
                arc,
                duration,
                ended === Phase.Launch ? Start.Launch : ended === Phase.Rest ? Start.Hop : Start.Air
            );
            const kept = (1 - table.pool[slot].settings.angularDamping) ** arc.duration;
            save(table.angularVelocity, slot * 3, scale(angular, load(angular, table.angularVelocity, slot * 3), kept));
        }
        save(data, at + Field.Origin, arc.origin);
        save(data, at + Field.Velocity, arc.velocity);
        save(data, at + Field.Acceleration, arc.acceleration);
        save(data, at + Field.Normal, arc.normal);
        data[at + Field.Start] = data[at + Field.End];
        data[at + Field.End] += arc.duration;
        data[at + Field.Phase] = settles ? Phase.Rest : arc.hits ? Phase.Impact : Phase.NextArc;
        return true;
    }

    private moveTo(slot: Slot, at: number, time: number): void {
        const { data } = this.flyers;
        const { position, rotation, linearVelocity, angularVelocity } = this.world.table;
        const t = time - data[at + Field.Start];
        for (let k = 0; k < 3; k++) {
            const velocity = data[at + Field.Velocity + k], gain = data[at + Field.Acceleration + k] * t;
            position[slot * 3 + k] = data[at + Field.Origin + k] + (velocity + gain / 2) * t;
            linearVelocity[slot * 3 + k] = velocity + gain;
        }
        const dt = time - data[at + Field.Reached], w = angularVelocity;
        spinInPlace(rotation, slot * 4, w[slot * 3] * dt, w[slot * 3 + 1] * dt, w[slot * 3 + 2] * dt);
        data[at + Field.Reached] = time;
    }
}
