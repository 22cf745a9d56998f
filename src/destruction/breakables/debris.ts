import { clamp, isZero } from '../../core/vector';
import { addPool, destroyPool } from '../../instances/actions/pools';
import { remaining } from '../../instances/data/budgets';
import type { InstanceReason } from '../../instances/data/events';
import type { Pool, PoolObserver } from '../../instances/data/pool';
import { Flag } from '../../instances/data/states';
import type { World } from '../../instances/data/world';

/** Metres and degrees a second below which debris is at rest. */
export const REST = { linearSpeed: 0.08, angularSpeedDegrees: 25 };
/**
 * After this many seconds of motion those double each second, up to a limit: a rocking shard must not hold a
 * fracture.
 */
const PATIENCE = 3;
const MAX_IMPATIENCE = 24;

/** The pieces of one broken prop. */
export class DebrisGroup implements PoolObserver {
    /** Whether it is waiting to be looked at. */
    changed = false;

    /** @param onEnd - Frees what draws it. */
    constructor(
        private readonly debris: Debris, readonly pool: Pool, readonly isFracture: boolean,
        readonly persistent: boolean, readonly onEnd: () => void
    ) {}

    mayHaveBodies(): boolean {
        return !this.isFracture || this.debris.reserve(this);
    }

    noteChange(): void {
        if (!this.changed) this.debris.watch(this);
    }
}

/**
 * All the debris of an app: who holds one of `maxActiveFractures`, and what is kept once it has
 * settled. A group at rest costs nothing until one of its pieces changes state.
 */
export class Debris {
    /** Oldest first. */
    readonly groups = new Set<DebrisGroup>();
    readonly active = new Set<DebrisGroup>();
    /** The persistent groups that are at rest. */
    readonly settled = new Set<DebrisGroup>();
    /** The groups in motion, each with when that began. */
    private readonly moving = new Map<DebrisGroup, number>();
    private readonly watched: DebrisGroup[] = [];

    constructor(private readonly world: World) {}

    get hasRoomForFracture(): boolean {
        return remaining(this.world.budgets.maxActiveFractures, this.active.size) > 0;
    }

    add(group: DebrisGroup): void {
        group.pool.observer = group;
        addPool(this.world, group.pool, 'debris');
        this.groups.add(group);
        group.noteChange();
        if (group.isFracture) this.reserve(group);
    }

    /** Whether the group has one of `maxActiveFractures`, which it takes if one is free. */
    reserve(group: DebrisGroup): boolean {
        if (this.active.has(group)) return true;
        if (!this.hasRoomForFracture) return false;
        this.active.add(group);
        group.noteChange();
        return true;
    }

    watch(group: DebrisGroup): void {
        group.changed = true;
        this.watched.push(group);
    }

    end(group: DebrisGroup, reason?: InstanceReason): void {
        if (!this.groups.delete(group)) return;
        this.settled.delete(group);
        this.moving.delete(group);
        destroyPool(this.world, group.pool, reason);
        this.active.delete(group);
        group.onEnd();
    }

    endAll(): void {
        for (const group of this.groups) this.end(group);
    }

    /** Call once a frame, after auto-stop and lifetimes. */
    update(): void {
        while (this.watched.length > 0) this.review(this.watched.pop()!);
        if (this.moving.size > 0) this.moving.forEach(this.hurry);
        if (remaining(this.world.budgets.maxSettledDebris, this.settled.size) < 0) this.trim();
    }

    private review(group: DebrisGroup): void {
        const { table } = this.world, { members } = group.pool;
        group.changed = false;
        if (members.length === 0) {
            this.end(group);
        } else if (members.some(slot => table.has(slot, Flag.Simulates))) {
            this.settled.delete(group);
            if (!this.moving.has(group)) this.moving.set(group, this.world.time);
        } else {
            this.moving.delete(group);
            this.active.delete(group);
            if (group.persistent) this.settled.add(group);
        }
    }

    /** What has no weight is left to drift. */
    private readonly hurry = (since: number, { pool: { settings: { autoStop } } }: DebrisGroup): void => {
        const { time, gravity } = this.world;
        const factor = isZero(gravity) ? 1 : clamp(2 ** (time - since - PATIENCE), 1, MAX_IMPATIENCE);
        autoStop.linearSpeed = REST.linearSpeed * factor;
        autoStop.angularSpeedDegrees = REST.angularSpeedDegrees * factor;
    };

    private trim(): void {
        for (const group of this.groups) {
            if (remaining(this.world.budgets.maxSettledDebris, this.settled.size) >= 0) return;
            if (!this.settled.has(group)) continue;
            this.world.totals.debrisEvictions++;
            this.end(group, 'expired');
        }
    }
}
