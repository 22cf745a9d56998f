import type { Slot } from '../core/handles';
import { SlotQueue } from '../core/slot-queue';
import type { Vector } from '../core/vector';
import { copy, length, normalize, scale, vector } from '../core/vector';
import { Admission } from './admission';
import type { BodyBackend, Surroundings } from './backend';
import { Bodies } from './bodies';
import type { Budgets } from './budgets';
import { DEFAULT_BUDGETS } from './budgets';
import { Crowding } from './crowding';
import type { MathTypes } from './events';
import { Events } from './events';
import { Flight } from './flight';
import { Governor } from './governor';
import { HeapGuard } from './heap-guard';
import { Hits } from './hits';
import { Impacts } from './impacts';
import { Lifetimes } from './lifetimes';
import { Pools } from './pools';
import { Pushes } from './pushes';
import { Queries } from './queries';
import { Rubble } from './rubble';
import { Safety } from './safety';
import { SpatialIndex } from './spatial-index';
import { Stopping } from './stopping';
import { Supports } from './supports';
import { Flag, InstanceTable, State } from './table';
import { Tasks } from './tasks';
import { Transitions } from './transitions';
import { Tunnels } from './tunnels';

/** Running totals, for statistics. */
export class Totals {
    spawned = 0;
    removed = 0;
    bodyAdds = 0;
    tasks = 0;
    expirations = 0;
    overlapDenials = 0;
    heapDenials = 0;
    solidDenials = 0;
    bodiesShed = 0;
}

/** The instances of one app: a record of the modules that work on them, and the little that all of them share. */
export class World {
    readonly budgets: Budgets = { ...DEFAULT_BUDGETS };
    totals = new Totals();
    /** Simulation seconds. */
    time = 0;
    readonly gravity = vector(0, -9.81, 0);
    /** Against gravity; Y where there is none. */
    readonly up = vector(0, 1, 0);
    /** Null until the engine has a physics world. */
    backend: BodyBackend | null = null;
    surroundings: Surroundings | null = null;

    readonly table = new InstanceTable();
    readonly index = new SpatialIndex(this.table);
    readonly events: Events;
    readonly pools = new Pools(this);
    readonly transitions = new Transitions(this);
    readonly bodies = new Bodies(this);
    readonly admission = new Admission(this);
    readonly crowding = new Crowding(this);
    readonly heapGuard = new HeapGuard(this);
    readonly tunnels = new Tunnels(this);
    readonly governor = new Governor(this);
    readonly tasks = new Tasks(this);
    readonly pushes = new Pushes(this);
    readonly flight = new Flight(this);
    readonly stopping = new Stopping(this);
    readonly safety = new Safety(this);
    readonly lifetimes = new Lifetimes(this);
    readonly rubble = new Rubble(this);
    readonly hits = new Hits(this);
    readonly supports = new Supports(this);
    readonly impacts = new Impacts(this);
    readonly queries = new Queries(this);

    private readonly undrawn = new SlotQueue();

    constructor(math: MathTypes) {
        this.events = new Events(this.table, math);
    }

    setGravity(gravity: Vector): void {
        copy(this.gravity, gravity);
        normalize(scale(this.up, gravity, -1));
    }

    hasWeight(slot: Slot): boolean {
        return this.table.has(slot, Flag.Gravity) && length(this.gravity) > 0;
    }

    heightOf(slot: Slot): number {
        const { up, table: { position } } = this;
        return position[slot * 3] * up.x + position[slot * 3 + 1] * up.y + position[slot * 3 + 2] * up.z;
    }

    markMoved(slot: Slot): void {
        this.index.markMoved(slot);
        this.table.pool[slot].sink?.move(slot);
    }

    markUndrawn(slot: Slot): void {
        this.undrawn.add(slot);
    }

    /** Hands each changed instance to its pool's sink. */
    draw(): void {
        const { undrawn, table } = this;
        while (undrawn.size > 0) {
            const slot = undrawn.shift();
            if (table.state[slot] !== State.Free) table.pool[slot].sink?.draw(slot);
        }
    }
}
