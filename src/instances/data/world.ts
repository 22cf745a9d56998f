import type { Slot } from '../../core/handles';
import { SlotQueue } from '../../core/slot-queue';
import type { Vector } from '../../core/vector';
import { copy, dot, length, normalize, scale, vector } from '../../core/vector';
import type { Surroundings, VisibleBodies } from './backend';
import { Bodies } from '../bodies';
import type { Budgets } from './budgets';
import { DEFAULT_BUDGETS } from './budgets';
import { Crowding } from '../crowding';
import type { MathTypes } from './events';
import { Events } from './events';
import { Flight } from '../flight';
import { Hits } from '../hits';
import { Impacts } from '../impacts';
import { Lifetimes } from '../lifetimes';
import { collides } from './pool';
import { Pools } from '../pools';
import { Pushes } from '../pushes';
import { Queries } from '../queries';
import { Realm } from '../realm';
import { Safety } from '../safety';
import type { Settings } from './settings';
import { SpatialIndex } from './spatial-index';
import { Stopping } from '../stopping';
import { Supports } from '../supports';
import { Flag, InstanceTable, State } from './table';
import { Transitions } from '../transitions';

/** A contact holds an instance up if its normal has this much of an upward part. */
const UPWARD = 0.15;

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
    /** Broken props whose debris was removed for `maxSettledDebris`. */
    debrisEvictions = 0;
}

/** The instances of one app: a record of the modules that work on them, and the little that all of them share. */
export class World {
    readonly budgets: Budgets = { ...DEFAULT_BUDGETS };
    totals = new Totals();
    /** What this frame has used of the budgets that all the realms share. */
    readonly spent = { bodyAdds: 0, tasks: 0 };
    /** Simulation seconds. */
    time = 0;
    readonly gravity = vector(0, -9.81, 0);
    /** Against gravity; Y where there is none. */
    readonly up = vector(0, 1, 0);
    /** Null until the engine has a physics world. */
    surroundings: Surroundings | null = null;
    visibleBodies: VisibleBodies | null = null;

    readonly table = new InstanceTable();
    readonly index = new SpatialIndex(this.table);
    readonly events: Events;
    readonly pools = new Pools(this);
    readonly transitions = new Transitions(this);
    readonly bodies = new Bodies(this);
    readonly crowding = new Crowding(this);
    readonly pushes = new Pushes(this);
    readonly flight = new Flight(this);
    readonly stopping = new Stopping(this);
    readonly safety = new Safety(this);
    readonly lifetimes = new Lifetimes(this);
    readonly hits = new Hits(this);
    readonly supports = new Supports(this);
    readonly impacts = new Impacts(this);
    readonly queries = new Queries(this);

    /** The engine's own physics world, and then all of them. */
    readonly shared = new Realm(this, true);
    readonly realms = [this.shared];
    /** Chooses where a new pool's instances move. */
    realmFor: (settings: Pick<Settings, 'simulation' | 'workerGroup'>) => Realm = () => this.shared;

    private readonly undrawn = new SlotQueue();

    constructor(math: MathTypes) {
        this.events = new Events(this.table, math);
    }

    setGravity(gravity: Vector): void {
        copy(this.gravity, gravity);
        normalize(scale(this.up, gravity, -1));
    }

    realmOf(slot: Slot): Realm {
        return this.table.pool[slot].realm;
    }

    /** Whether an instance, when it moves, can touch another. */
    meets(slot: Slot, other: Slot): boolean {
        const { pool } = this.table, { collisionGroup, collisionMask } = pool[other].settings;
        return collides(pool[slot].settings, collisionGroup, collisionMask) && pool[slot].realm.meets(other);
    }

    hasWeight(slot: Slot): boolean {
        return this.table.has(slot, Flag.Gravity) && length(this.gravity) > 0;
    }

    /** Whether a contact with this normal bears weight. */
    holdsUp(normal: Vector): boolean {
        return dot(normal, this.up) > UPWARD;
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
