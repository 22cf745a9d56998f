import { remaining } from '../instances/budgets';
import type { InstanceReason } from '../instances/events';
import type { Keeper, Pool } from '../instances/pool';
import { Flag } from '../instances/table';
import type { World } from '../instances/world';

/** The pieces of one broken prop. */
export class DebrisGroup implements Keeper {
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
 * settled. A group is looked at only in a frame in which one of its pieces has changed state.
 */
export class Debris {
    /** Oldest first. */
    readonly groups = new Set<DebrisGroup>();
    readonly active = new Set<DebrisGroup>();
    /** The persistent groups that are at rest. */
    readonly settled = new Set<DebrisGroup>();
    private readonly watched: DebrisGroup[] = [];

    constructor(private readonly world: World) {}

    get hasRoomForFracture(): boolean {
        return remaining(this.world.budgets.maxActiveFractures, this.active.size) > 0;
    }

    add(group: DebrisGroup): void {
        group.pool.keeper = group;
        this.world.pools.add(group.pool);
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
        this.world.pools.destroy(group.pool, reason);
        this.active.delete(group);
        group.onEnd();
    }

    endAll(): void {
        for (const group of this.groups) this.end(group);
    }

    /** Call once a frame, after auto-stop and lifetimes. */
    update(): void {
        while (this.watched.length > 0) this.review(this.watched.pop()!);
        if (remaining(this.world.budgets.maxSettledDebris, this.settled.size) < 0) this.trim();
    }

    private review(group: DebrisGroup): void {
        const { table } = this.world, { members } = group.pool;
        group.changed = false;
        if (members.length === 0) {
            this.end(group);
        } else if (members.some(slot => table.has(slot, Flag.Simulates))) {
            this.settled.delete(group);
        } else {
            this.active.delete(group);
            if (group.persistent) this.settled.add(group);
        }
    }

    private trim(): void {
        for (const group of this.groups) {
            if (remaining(this.world.budgets.maxSettledDebris, this.settled.size) >= 0) return;
            if (this.settled.has(group)) this.end(group, 'expired');
        }
    }
}
