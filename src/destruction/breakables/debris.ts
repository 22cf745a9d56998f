import type { Slot } from '../../core/handles';
import type { Vector } from '../../core/vector';
import { clamp, copy, isZero, vector } from '../../core/vector';
import { addPool, destroyPool } from '../../instances/actions/pools';
import { remaining } from '../../instances/data/budgets';
import type { Contact } from '../../instances/data/contacts';
import type { InstanceReason } from '../../instances/data/events';
import type { Pool, PoolObserver } from '../../instances/data/pool';
import { Flag } from '../../instances/data/states';
import type { World } from '../../instances/data/world';
import { notePoolChanged } from '../../instances/state/pool-changes';
import type { PieceImpact, PieceSplitter } from './piece-splitter';

/** Metres and degrees a second below which debris is at rest. */
export const REST_THRESHOLDS = { linearSpeed: 0.08, angularSpeedDegrees: 25 };
/**
 * Seconds of motion after which those thresholds grow, or one rocking shard would keep its group counted against
 * `maxActiveFractures` indefinitely. A heap creeps in Ammo for far longer than in a solver, and costs more meanwhile.
 */
const SOLVER_HURRY_DELAY = 3;
const SHARED_HURRY_DELAY = 1.5;
const MAX_THRESHOLD_SCALE = 24;

/** All the debris of an app. A group at rest costs nothing until one of its pieces changes state. */
export class DebrisTracker {
    /** Oldest first. */
    readonly groups = new Set<DebrisGroup>();
    /** The groups that count against `maxActiveFractures`. Only those fractures may have dynamic bodies. */
    readonly active = new Set<DebrisGroup>();
    /** The persistent groups that are at rest. They count against `maxSettledDebris`. */
    readonly settled = new Set<DebrisGroup>();
    /** The groups in motion, each with the simulation time at which the motion began. */
    readonly movingSince = new Map<DebrisGroup, number>();
    /** The groups in which a piece has changed state since the last `reviewDebris`. */
    readonly changed: DebrisGroup[] = [];
    /** The pieces that are to be split before the next step. */
    readonly blows: (PieceImpact & { readonly group: DebrisGroup })[] = [];

    constructor(readonly world: World) {}
}

/** The pieces of one break: a pool of instances, each with a shape of its own. */
export class DebrisGroup implements PoolObserver {
    /** Whether the group is in its tracker's `changed` list. */
    isChanged = false;
    /** The same break's unbroken parts, which end with it. */
    extras: DebrisGroup | null = null;
    readonly impactThreshold: number;

    /**
     * @param splitter - Splits its large pieces.
     * @param isFracture - False if the pieces are scattered chunks, which `maxActiveFractures` does not limit.
     * @param onEnd - Frees what draws the pieces.
     */
    constructor(
        readonly tracker: DebrisTracker, readonly pool: Pool, readonly splitter: PieceSplitter,
        readonly isFracture: boolean, readonly isPersistent: boolean, readonly onEnd: () => void
    ) {
        this.impactThreshold = splitter.leastImpulse;
    }

    mayHaveBodies(): boolean {
        return !this.isFracture || tryActivate(this);
    }

    noteChange(): void {
        if (this.isChanged) return;
        this.isChanged = true;
        this.tracker.changed.push(this);
    }

    noteImpact({ slot, impulse, point }: Contact): void {
        this.noteBlow(slot, impulse / this.tracker.world.table.massOf(slot), point);
    }

    noteBlow(slot: Slot, speed: number, point: Vector): void {
        const { world, blows } = this.tracker;
        if (!this.splitter.wouldSplit(slot, speed)) return;
        blows.push({ group: this, handle: world.table.handles.handleOf(slot), speed, point: copy(vector(), point) });
    }
}

export function hasRoomForFracture({ world, active }: DebrisTracker): boolean {
    return remaining(world.budgets.maxActiveFractures, active.size) > 0;
}

/** Adds a group's pool to the world. The pool's id is made from `name`. */
export function addDebrisGroup(group: DebrisGroup, name: string): void {
    const { tracker, pool } = group;
    pool.observer = group;
    addPool(tracker.world, pool, name);
    if (!pool.group.traits.holdsGameBodies) pool.hurryDelay = SOLVER_HURRY_DELAY;
    tracker.groups.add(group);
    group.noteChange();
    if (group.isFracture) tryActivate(group);
}

/** Removes a group and its pieces. A group that has already ended is ignored. */
export function endDebrisGroup(group: DebrisGroup, reason?: InstanceReason): void {
    const { tracker } = group;
    if (!tracker.groups.delete(group)) return;
    tracker.settled.delete(group);
    tracker.movingSince.delete(group);
    destroyPool(tracker.world, group.pool, reason);
    tracker.active.delete(group);
    group.onEnd();
    if (group.extras) endDebrisGroup(group.extras, reason);
}

export function endAllDebris({ groups }: DebrisTracker): void {
    for (const group of groups) endDebrisGroup(group);
}

/** A pass, after auto-stop and lifetimes. Sorts groups into moving, settled and ended, and keeps the budget. */
export function reviewDebris(tracker: DebrisTracker): void {
    while (tracker.changed.length > 0) reviewGroup(tracker.changed.pop()!);
    if (tracker.movingSince.size > 0) tracker.movingSince.forEach(raiseRestThresholds);
    if (hasTooManySettled(tracker)) evictOldestSettled(tracker);
}

/** A pass, before each substep. Splits as many pieces as a frame may show breaks, and only in active groups. */
export function splitStruckPieces({ world, blows }: DebrisTracker): void {
    if (blows.length === 0 || world.step.simulated === 0) return;
    let left = remaining(world.budgets.maxDestructionEventsPerFrame, 0);
    for (const blow of blows.splice(0)) {
        const { group } = blow;
        if (left > 0 && !group.pool.closed && tryActivate(group) && group.splitter.split(blow)) left--;
    }
}

/** Returns whether the group is active, and makes it so if `maxActiveFractures` has room. */
function tryActivate(group: DebrisGroup): boolean {
    const { tracker } = group;
    if (tracker.active.has(group)) return true;
    if (!hasRoomForFracture(tracker)) return false;
    tracker.active.add(group);
    group.noteChange();
    return true;
}

function reviewGroup(group: DebrisGroup): void {
    const { world, active, settled, movingSince } = group.tracker;
    const { members } = group.pool;
    group.isChanged = false;
    if (members.length === 0) {
        endDebrisGroup(group);
    } else if (members.some(slot => world.table.has(slot, Flag.Simulates))) {
        settled.delete(group);
        if (!movingSince.has(group)) movingSince.set(group, world.time);
    } else {
        movingSince.delete(group);
        active.delete(group);
        if (group.isPersistent) settled.add(group);
    }
}

/** For Ammo, which has no `hurryDelay`. They double each second, unless there is no gravity to stop a drift. */
function raiseRestThresholds(movingSince: number, { tracker, pool }: DebrisGroup): void {
    if (!pool.group.traits.holdsGameBodies) return;
    const { time, gravity } = tracker.world;
    const { autoStop } = pool.settings;
    const doublings = time - movingSince - SHARED_HURRY_DELAY;
    const factor = isZero(gravity) ? 1 : clamp(2 ** doublings, 1, MAX_THRESHOLD_SCALE);
    autoStop.linearSpeed = REST_THRESHOLDS.linearSpeed * factor;
    autoStop.angularSpeedDegrees = REST_THRESHOLDS.angularSpeedDegrees * factor;
    notePoolChanged(tracker.world, pool);
}

function hasTooManySettled({ world, settled }: DebrisTracker): boolean {
    return remaining(world.budgets.maxSettledDebris, settled.size) < 0;
}

function evictOldestSettled(tracker: DebrisTracker): void {
    for (const group of tracker.groups) {
        if (!hasTooManySettled(tracker)) return;
        if (!tracker.settled.has(group)) continue;
        tracker.world.totals.debrisEvictions++;
        endDebrisGroup(group, 'expired');
    }
}
