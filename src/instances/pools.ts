import type { Handle, Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { logWarning } from '../core/log';
import type { Quaternion } from '../core/quaternion';
import { IDENTITY, loadQuaternion, quaternion } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { ONE, ZERO, load, vector } from '../core/vector';
import type { Shape } from '../geometry/shape';
import type { StopAction } from './data/choices';
import type { InstanceReason } from './data/events';
import type { Pool, PoseSink } from './data/pool';
import type { Settings } from './data/settings';
import { Zone } from './data/spatial-index';
import { Flag, MAX_INSTANCES, State, WHITE } from './data/table';
import type { World } from './data/world';

/** A new instance, with every default filled in. Callers reuse one. */
export class Birth {
    position: Vector = ZERO;
    rotation: Quaternion = IDENTITY;
    scale: Vector = ONE;
    linearVelocity: Vector = ZERO;
    angularVelocity: Vector = ZERO;
    color = WHITE;
    piece = 0;
    userValue: unknown = undefined;
    simulate = true;
    stored = false;
    /** Seconds; Infinity for no timer. */
    lifetime = Infinity;
    lifetimeAction: StopAction = 'remove';
}

const scratch = vector();
const turn = quaternion();

/** The pools of a world, from their first instance to their end. */
export class Pools {
    readonly all: Pool[] = [];
    private warnedFull = false;

    constructor(private readonly world: World) {}

    add(pool: Pool): void {
        pool.realm = this.world.realmFor(pool.settings);
        this.all.push(pool);
    }

    /** NO_SLOT if the pool is closed or the table is full. */
    spawn(pool: Pool, birth: Birth): Slot {
        const { table, transitions, lifetimes } = this.world;
        if (pool.closed) return NO_SLOT;
        const slot = table.allocate(pool);
        if (slot === NO_SLOT) return this.warnFull();

        const simulates = birth.simulate && !birth.stored;
        table.flags[slot] = (simulates ? Flag.Simulates : 0) | (pool.settings.gravity ? Flag.Gravity : 0);
        table.color[slot] = birth.color;
        table.piece[slot] = birth.piece;
        table.setScale(slot, birth.scale);
        table.setPose(slot, birth.position, birth.rotation);
        // A free row's velocities are zero.
        if (birth.linearVelocity !== ZERO || birth.angularVelocity !== ZERO) {
            this.world.pushes.addVelocity(slot, birth.linearVelocity, birth.angularVelocity);
        }
        if (birth.userValue !== undefined) table.userValues.set(slot, birth.userValue);

        transitions.enter(slot, birth.stored ? State.Stored : State.Pending);
        if (birth.lifetime !== Infinity) lifetimes.schedule(slot, birth.lifetime, birth.lifetimeAction);
        this.world.totals.spawned++;
        return slot;
    }

    /** Gives a pool what its mesh determines, and starts the instances that were waiting for it. */
    equip(pool: Pool, shape: Shape, sink: PoseSink): void {
        const { table, transitions } = this.world;
        pool.shape = shape;
        pool.sink = sink;
        for (const slot of pool.members) {
            // With no shape, the centre was the pivot.
            table.setScale(slot, load(scratch, table.scale, slot * 3));
            load(scratch, table.position, slot * 3);
            table.setPose(slot, scratch, loadQuaternion(turn, table.rotation, slot * 4));
            transitions.enter(slot, table.state[slot]);
        }
        for (const push of pool.earlyPushes.splice(0)) push();
    }

    /** Applies new settings to the instances that exist. */
    reconfigure(pool: Pool, settings: Settings): void {
        const { table, bodies, stopping, index } = this.world;
        const gravityChanged = settings.gravity !== pool.settings.gravity;
        pool.settings = settings;
        if (gravityChanged) pool.members.forEach(slot => bodies.setGravity(slot, settings.gravity));
        index.forEach(Zone.Bodies, (slot) => {
            if (table.pool[slot] !== pool) return;
            pool.realm.backend!.refresh(slot);
            if (bodies.isAsleep(slot)) stopping.watchSleeper(slot);
        });
    }

    handlesOf(pool: Pool): Handle[] {
        return pool.members.map(slot => this.world.table.handles.handleOf(slot));
    }

    /** Removes the instances that the pool has now; those that listeners spawn meanwhile stay. */
    clear(pool: Pool, reason: InstanceReason = 'explicit'): void {
        const { table, transitions } = this.world;
        for (const handle of this.handlesOf(pool)) {
            const slot = table.handles.slotOf(handle);
            if (slot !== NO_SLOT) transitions.remove(slot, reason);
        }
    }

    destroy(pool: Pool, reason?: InstanceReason): void {
        if (pool.closed) return;
        pool.closed = true;
        this.clear(pool, reason);
        this.all.splice(this.all.indexOf(pool), 1);
    }

    private warnFull(): Slot {
        if (!this.warnedFull) {
            logWarning(`There can be ${MAX_INSTANCES.toLocaleString('en')} instances at most. ` +
                'Spawns return 0 until some are removed.');
        }
        this.warnedFull = true;
        return NO_SLOT;
    }
}
