import type { Slot } from '../../core/handles';
import { NO_SLOT } from '../../core/handles';
import { IntQueue } from '../../core/int-queue';
import { SlotRecords } from '../../core/slot-records';
import type { SlotSet } from '../../core/slot-set';
import type { Vector } from '../../core/vector';
import { load, save, vector } from '../../core/vector';
import { findPrincipalInertia } from '../../geometry/inertia';
import type { SolverGroup } from '../../instances/data/group';
import { VELOCITIES_ONLY } from '../../instances/data/pose-row';
import type { World } from '../../instances/data/world';
import type { CommandWriter } from './command-writer';
import { BodyState } from './command-writer';
import { readMotion, readProperties, wantedHolding } from './describe-instance';
import { Holding, Holdings, canBeAimed, isDynamic } from './holdings';
import { Header, Op } from './layout';
import type { Materials } from './materials';
import { BodyShape } from './shapes/body-shape';
import type { ShapeRegistry } from './shapes/shape-registry';

/** What has happened to an instance since the last commands. With none of these, only its kind of body is checked. */
export const enum Change {
    None = 0,
    /** Whatever the solver says of the body is out of date. */
    Replaced = 1,
    /** The solver's pose of it is out of date, but not its velocities. */
    Moved = 2,
    Refreshed = 4,
    Pushed = 8,
    Forced = 16
}

const enum ChangeField { Changes, Force = 1, Torque = 4, Stride = 7 }

/** In place of the seconds of a slide that has not begun. */
const NEW_SLIDE = -1;
/** Seconds. Sums of steps are not exact. */
const ROUNDING = 1e-6;

const state = new BodyState();
const shape = new BodyShape();
const size = vector();

/**
 * Keeps a solver's bodies in line with the instance table. Changes to one instance are folded into one record, and its
 * data are read only when the commands are written, so the queue is bounded however long a worker takes.
 */
export class InstanceBodies {
    readonly holdings: Holdings;
    private readonly changes = new SlotRecords(ChangeField.Stride);
    /** The instances that are to follow the solver's poses again, once its answer to their commands has come. */
    private readonly written = new IntQueue();
    /** The kinematic instances that their bodies have yet to reach, each with the seconds that are left for that. */
    private readonly slides = new SlotRecords(1);
    /** The last full `Put` of the commands that are being written. `shape` still describes it. */
    private lastPut = NO_SLOT;

    constructor(
        private readonly world: World, private readonly group: SolverGroup, private readonly commands: CommandWriter,
        private readonly materials: Materials, private readonly shapes: ShapeRegistry
    ) {
        this.holdings = new Holdings(materials, shapes);
    }

    get changed(): SlotSet {
        return this.changes;
    }

    changesOf(slot: Slot): Change {
        const at = this.changes.find(slot);
        return at < 0 ? Change.None : this.changes.data[at + ChangeField.Changes];
    }

    isFollowed(slot: Slot): boolean {
        return (this.world.table.follows[slot] & ~VELOCITIES_ONLY) === this.group.id;
    }

    /** Returns where the slot's record starts. */
    note(slot: Slot, change: Change): number {
        const at = this.changes.obtain(slot), { follows } = this.world.table;
        this.changes.data[at + ChangeField.Changes] |= change;
        if (this.isFollowed(slot)) follows[slot] = this.followsAfter(slot, follows[slot]);
        return at;
    }

    noteForce(slot: Slot, force: Vector, torque: Vector): void {
        const at = this.note(slot, Change.Forced);
        save(this.changes.data, at + ChangeField.Force, force);
        save(this.changes.data, at + ChangeField.Torque, torque);
    }

    /** Call when the solver has run the commands that were written, before its poses are taken. */
    resumeFollowing(): void {
        const { written, holdings, world: { table: { follows } } } = this;
        while (written.size > 0) {
            const slot = written.shift(), holding = holdings.of(slot);
            const mayMove = isDynamic(holding) || holding === Holding.Revivable;
            const next = mayMove ? this.followsAfter(slot, this.group.id) : 0;
            if (next !== 0) follows[slot] = next;
        }
    }

    /** Goes by slot, since the order in which the changes were noted depends on where frames have ended. */
    writeCommands(): void {
        const { changes } = this;
        if (changes.size === 0) return;
        const order = changes.slots.slice(0, changes.size).sort();
        this.lastPut = NO_SLOT;
        for (let i = 0; i < order.length; i++) this.write(order[i], changes.find(order[i]));
        changes.clear();
    }

    /**
     * Sends kinematic bodies after their instances. The game moves those by the frame, so a body that went all the way
     * in each step would stutter, and shake its load.
     * @param seconds - The time that the coming steps simulate.
     * @param behind - Seconds by which their end trails the frame.
     */
    writeSlides(seconds: number, behind: number): void {
        const { slides, slides: { slots, data }, world: { table } } = this;
        for (let i = slides.size - 1; i >= 0; i--) {
            const span = data[i] === NEW_SLIDE ? seconds + behind : Math.max(data[i], seconds);
            this.commands.aim(slots[i], readMotion(state, table, slots[i], 0), seconds / span);
            data[i] = span - seconds;
            if (data[i] < ROUNDING) slides.delete(slots[i]);
        }
    }

    remove(slot: Slot): void {
        if (this.holdings.of(slot) === Holding.None) return;
        this.slides.delete(slot);
        if (this.isFollowed(slot)) this.world.table.follows[slot] = 0;
        this.commands.add(Op.Remove, slot, Header.Words);
        this.holdings.delete(slot);
    }

    private followsAfter(slot: Slot, follows: number): number {
        const changes = this.changesOf(slot);
        return changes & Change.Replaced ? 0 : changes & Change.Moved ? follows | VELOCITIES_ONLY : follows;
    }

    private write(slot: Slot, at: number): void {
        const { holdings, commands, changes: { data } } = this, changes = data[at + ChangeField.Changes];
        if (holdings.of(slot) === Holding.Revived) holdings.change(slot, Holding.Awake);
        const held = holdings.of(slot), isStill = (changes & (Change.Replaced | Change.Moved)) === 0;
        const wanted = wantedHolding(this.world, this.group, slot, held !== Holding.None && isStill);
        const isSameKind = wanted === held || (isDynamic(wanted) && isDynamic(held));

        if (wanted === Holding.None) this.remove(slot);
        else if (!isSameKind || changes & Change.Replaced || !(isStill || canBeAimed(wanted))) this.put(slot, wanted);
        else this.update(slot, held, changes);

        if (changes & Change.Forced && isDynamic(wanted)) {
            const force = load(state.velocity, data, at + ChangeField.Force);
            commands.addMotion(Op.Force, slot, force, load(state.angularVelocity, data, at + ChangeField.Torque));
        }
    }

    private put(slot: Slot, holding: Holding): void {
        const { table, guests } = this.world, material = this.materials.acquire(table.pool[slot]);
        this.slides.delete(slot);
        if (this.isFollowed(slot)) table.follows[slot] = 0;
        // A follower that moves starts where it was before Ammo's step, or it would be a wall for one of the solver's.
        const follows = holding === Holding.Follower && this.world.awake.has(slot) && table.isMoving(slot);
        const lead = this.leadOf(slot, holding) - (follows ? this.world.step.substepTime : 0);
        if (lead === 0 && this.isLikeLastPut(slot, holding)) {
            this.shapes.retain(shape.id);
            this.commands.putAnother(slot, table);
        } else {
            this.shapes.acquire(shape, table.shapeOf(slot), load(size, table.scale, slot * 3));
            readMotion(state, table, slot, lead);
            readProperties(state, table, slot, holding).material = material.id;
            this.commands.addBody(Op.Put, slot, state, shape);
            this.lastPut = slot;
        }
        this.holdings.add(slot, holding, material, shape.id);
        this.written.push(slot);
        if (follows) this.update(slot, holding, Change.Moved);
        if (guests.has(slot)) guests.data[guests.find(slot)] = 0;
    }

    private isLikeLastPut(slot: Slot, holding: Holding): boolean {
        const last = this.lastPut, { pool, piece, flags, scale } = this.world.table, a = slot * 3, b = last * 3;
        return last !== NO_SLOT && pool[slot] === pool[last] && piece[slot] === piece[last] &&
            flags[slot] === flags[last] && holding === this.holdings.of(last) &&
            scale[a] === scale[b] && scale[a + 1] === scale[b + 1] && scale[a + 2] === scale[b + 2];
    }

    private update(slot: Slot, holding: Holding, changes: Change): void {
        const { commands, world: { table } } = this;
        readMotion(state, table, slot, this.leadOf(slot, holding));
        if (changes & Change.Moved) this.aim(slot, holding);
        if (changes & Change.Refreshed) {
            this.lastPut = NO_SLOT;
            findPrincipalInertia(shape, table.shapeOf(slot), load(size, table.scale, slot * 3));
            commands.addBody(Op.Refresh, slot, readProperties(state, table, slot, holding), shape);
        }
        if (changes & Change.Pushed && isDynamic(holding)) {
            commands.addMotion(Op.Push, slot, state.velocity, state.angularVelocity);
            this.holdings.change(slot, Holding.Awake);
        }
    }

    /** Sends a body toward the pose in `state`. */
    private aim(slot: Slot, holding: Holding): void {
        if (holding !== Holding.Kinematic) return this.commands.aim(slot, state);
        const at = this.slides.obtain(slot);
        this.slides.data[at] = NEW_SLIDE;
    }

    /** The table has the drawn pose, which trails a body of Ammo's, and one that Ammo has just given up. */
    private leadOf(slot: Slot, holding: Holding): number {
        const { guests, step } = this.world;
        if (holding === Holding.Follower) return step.lag;
        return guests.has(slot) ? guests.data[guests.find(slot)] : 0;
    }
}
