import { Bounds } from '../core/bounds';
import type { Slot } from '../core/handles';
import { SlotQueue } from '../core/slot-queue';
import { SlotRecords } from '../core/slot-records';
import type { Vector } from '../core/vector';
import { ZERO, addScaled, dot, length, load, save, scale, vector } from '../core/vector';
import { overlaps, sweep } from '../geometry/collide';
import { ShapeKind } from '../geometry/shape';
import { Solid } from '../geometry/solid';
import type { Collider, Contact, ContactListener } from './data/backend';
import { Zone } from './data/spatial-index';
import { BodyMode, Flag, State } from './data/table';
import type { World } from './data/world';

/** A stored instance is tested at this share of its size, so that lying on it or brushing it is no hit. */
const CORE = 0.9;
/** A blow is from above if its normal has this much of an upward part. */
const FROM_ABOVE = 0.7;
/** Metres a second. Slower than this, only a steady push counts. */
const LEAST_SPEED = 0.05;

const striker = new Solid();
const target = new Solid();
const velocity = vector();
const path = vector();
const normal = vector();
const region = new Bounds();

/**
 * Revives stored instances that are hit hard. A hit is foreseen, and the instance revived before
 * the step: afterwards the striker would already have stopped dead against a static body.
 */
export class Hits implements ContactListener {
    listening = false;
    private readonly struck = new SlotQueue();
    /** The striker's velocity, for those of them that will be refused a body to take the blow with. */
    private readonly blows = new SlotRecords(3);
    private readonly ploughs = new SlotQueue();

    constructor(private readonly world: World) {}

    /** @param slack - Metres that the mover may go before it is considered again. */
    considerInstance(mover: Slot, slot: Slot, slack: number): void {
        const { table } = this.world;
        // One that is revived in another realm would let its striker through.
        if (table.pool[mover].realm !== table.pool[slot].realm) return;
        if (!this.canRevive(slot) || length(load(velocity, table.linearVelocity, mover * 3)) < LEAST_SPEED) return;
        const massRatio = table.massOf(mover) / table.massOf(slot);
        if (this.isHard(slot, length(velocity) * massRatio)) {
            const { stepTime } = table.pool[mover].realm;
            this.foresee(table.loadSolid(mover, striker), velocity, massRatio, slack, stepTime, slot);
        }
    }

    considerCollider(collider: Collider, slot: Slot): void {
        const { table, shared: { stepTime } } = this.world;
        if (!collider.moving || !this.canRevive(slot)) return;
        if (collider.mode === BodyMode.Dynamic) {
            const massRatio = collider.mass / table.massOf(slot);
            if (length(collider.velocity) >= LEAST_SPEED) {
                this.foresee(collider.solid, collider.velocity, massRatio, 0, stepTime, slot);
            }
            return;
        }
        if (!collider.isExact) return;
        // Nothing stops a kinematic body, so it is enough to look back along the way that it has come.
        scale(path, collider.velocity, -stepTime);
        const isHit = sweep(collider.solid, path, table.loadSolid(slot, target).shrink(CORE), normal) <= 1;
        if (isHit) this.strike(slot, collider.velocity);
    }

    /** A kinematic instance has been moved. */
    notePlough(slot: Slot): void {
        this.ploughs.add(slot);
        this.world.stopping.noteCarried(slot, this.world.time);
    }

    /** A steady push has no speed to foresee: a car that starts against rubble, or shoves some ahead of it. */
    onContact({ slot, collider, normal: push, impulse }: Contact): void {
        if (!this.canRevive(slot)) return;
        const sideways = dot(push, this.world.up) > -FROM_ABOVE;
        // A kinematic mesh or compound is known only by its box, so it has to be seen to touch.
        const isHit = collider?.mode === BodyMode.Kinematic
            ? collider.moving && !collider.isExact
            : sideways && impulse > 0 && this.isHard(slot, impulse / this.world.table.massOf(slot));
        if (isHit) this.strike(slot, collider?.velocity ?? ZERO);
    }

    /** Call before a step, once the movers have been considered. */
    carryOut(): void {
        const { table, transitions, supports, bodies } = this.world;
        this.listening = bodies.loanCount > 0 && (this.ploughs.size > 0 || this.anyColliderMoves());
        while (this.ploughs.size > 0) this.plough(this.ploughs.shift());
        while (this.struck.size > 0) {
            const slot = this.struck.shift(), at = this.blows.find(slot);
            const blow = at < 0 ? null : load(vector(), this.blows.data, at);
            this.blows.delete(slot);
            if (!this.canRevive(slot)) continue;
            if (table.state[slot] === State.Stored && !transitions.revive(slot, 'hit')) continue;
            supports.watch(slot);
            if (table.state[slot] === State.Pending) table.pool[slot].realm.admission.admitNow(slot);
            if (blow && table.state[slot] === State.Pending) this.knockAway(slot, blow);
        }
    }

    private strike(slot: Slot, motion: Vector): void {
        this.struck.add(slot);
        if (this.world.table.pool[slot].mayHaveBodies) return;
        const at = this.blows.obtain(slot);
        save(this.blows.data, at, motion);
    }

    /** Sends it flying ahead of the striker, which would otherwise stop dead against it. */
    private knockAway(slot: Slot, blow: Vector): void {
        const { pushes, flight, up } = this.world;
        pushes.addVelocity(slot, addScaled(blow, blow, up, length(blow) / 2), ZERO);
        flight.launch(slot);
    }

    private anyColliderMoves(): boolean {
        const { movers } = this.world.surroundings!;
        for (let i = 0; i < movers.length; i++) {
            if (movers[i].moving) return true;
        }
        return false;
    }

    private plough(mover: Slot): void {
        const { table, index } = this.world;
        if (table.body[mover] !== BodyMode.Kinematic) return;
        const isMesh = table.loadSolid(mover, striker).shape.kind === ShapeKind.Mesh;
        index.searchBox(Zone.Resting, striker.addTo(region.clear()), (slot) => {
            if (!this.canRevive(slot) || !table.pool[mover].realm.meets(slot)) return true;
            table.loadSolid(slot, target).shrink(CORE);
            if (isMesh ? overlaps(target, striker) : overlaps(striker, target)) this.struck.add(slot);
            return true;
        });
    }

    private foresee(
        solid: Solid, motion: Vector, massRatio: number, slack: number, stepTime: number, slot: Slot
    ): void {
        const { table, up } = this.world;
        const reach = slack + table.radius[slot] * (1 - CORE);
        addScaled(path, scale(path, motion, stepTime * 2), motion, reach / length(motion));
        if (sweep(solid, path, table.loadSolid(slot, target).shrink(CORE), normal) > 1) return;
        // The ground takes the weight of a blow from above; only its speed can dislodge anything.
        const leverage = dot(normal, up) > FROM_ABOVE ? Math.min(massRatio, 1) : massRatio;
        const closing = -dot(motion, normal);
        if (closing >= LEAST_SPEED && this.isHard(slot, closing * leverage)) this.strike(slot, motion);
    }

    /** One that lies waiting for a body is in the striker's way just as a stored one is. */
    private canRevive(slot: Slot): boolean {
        const { table } = this.world;
        if (table.has(slot, Flag.Grounded)) return table.has(slot, Flag.Simulates);
        return table.state[slot] === State.Stored && table.isSolid(slot) && table.pool[slot].canSimulate;
    }

    private isHard(slot: Slot, speed: number): boolean {
        return speed >= this.world.table.pool[slot].settings.rubble.reviveSpeed;
    }
}
