import type { Slot } from '../core/handles';
import { SlotSet } from '../core/slot-set';
import { Admission } from './admission';
import type { BodyBackend } from './data/backend';
import { Governor } from './governor';
import { HeapGuard } from './heap-guard';
import type { Pool } from './data/pool';
import { Rubble } from './rubble';
import { BodyMode, Flag, State } from './data/table';
import { Tasks } from './tasks';
import { Tunnels } from './tunnels';
import type { World } from './data/world';

/**
 * One physics world, the engine's or a worker's, with the modules that decide what it holds. Each pool's
 * instances move in one realm. At rest they can borrow bodies in another.
 */
export class Realm {
    /** Null until the engine has a physics world. */
    backend: BodyBackend | null = null;
    /** Its dynamic instances that are awake, and its pending ones that fly. */
    readonly awake = new SlotSet();
    readonly flyers = new SlotSet();
    /** Bodies of every mode. */
    bodyCount = 0;
    /** Seconds by which the coming step is expected to take bodies beyond their poses in the table. */
    stepTime = 1 / 60;
    /** Seconds since auto-stop last looked at its awake instances. */
    unwatchedTime = 0;

    readonly admission: Admission;
    readonly tasks: Tasks;
    readonly rubble: Rubble;
    readonly governor: Governor;
    readonly heapGuard: HeapGuard;
    readonly tunnels: Tunnels;

    constructor(private readonly world: World, readonly isShared: boolean) {
        this.admission = new Admission(world, this);
        this.tasks = new Tasks(world, this);
        this.rubble = new Rubble(world, this);
        this.governor = new Governor(world, this);
        this.heapGuard = new HeapGuard(world, this);
        this.tunnels = new Tunnels(world, this);
    }

    owns(slot: Slot): boolean {
        return this.world.table.pool[slot].realm === this;
    }

    /** Whether the instance has a body here, its own or a borrowed one. */
    holds(slot: Slot): boolean {
        return this.owns(slot) ? this.world.table.body[slot] !== BodyMode.None : this.rubble.hasLent(slot);
    }

    /** Whether what moves here can touch the instance. Rubble is solid between the engine's world and any worker's. */
    meets(slot: Slot): boolean {
        const { table } = this.world, { realm } = table.pool[slot];
        return realm === this || ((this.isShared || realm.isShared) && table.isResting(slot));
    }

    /** Takes in the result of a step. */
    readResults(): void {
        this.world.bodies.readPoses(this);
        this.tunnels.afterStep();
    }

    /**
     * Takes all its bodies away. Its instances carry on from their poses in the table, in `heir`, which may be
     * itself.
     */
    evacuate(heir: Realm): void {
        this.rubble.takeAllBack();
        for (const pool of this.world.pools.all) {
            if (pool.realm === this) this.rehouse(pool, heir);
        }
    }

    private rehouse(pool: Pool, heir: Realm): void {
        const { table, bodies, transitions, flight } = this.world;
        const flying = pool.members.filter((slot) => {
            if (table.state[slot] === State.Dynamic) bodies.shed(slot);
            if (table.state[slot] === State.Disabled) transitions.enter(slot, State.Pending);
            const flies = flight.has(slot);
            for (const realm of [this, heir]) realm.rubble.takeBack(slot);
            this.admission.cancel(slot);
            flight.stop(slot);
            return flies;
        });
        pool.realm = heir;
        for (const slot of pool.members) transitions.enter(slot, table.state[slot], table.has(slot, Flag.Grounded));
        for (const slot of flying) flight.launch(slot);
    }
}
