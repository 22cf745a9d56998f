import type { Handle, Slot } from '../core/handles';
import { NO_SLOT } from '../core/handles';
import { loadQuaternion, quaternion, rotate } from '../core/quaternion';
import { hashToVector } from '../core/random';
import { SlotRecords } from '../core/slot-records';
import type { Vector } from '../core/vector';
import {
    ZERO, accumulate, addScaled, copy, cross, distance, isZero, limit, load, normalize, save, scale, set, subtract,
    vector
} from '../core/vector';
import { inertiaOf } from '../geometry/shape';
import { Zone } from './data/spatial-index';
import { Flag, State } from './data/table';
import type { World } from './data/world';

/** Metres and radians a second. Faster pushes are cut down to these, which keeps Bullet's sums finite. */
const MAX_SPEED = 1e4;
const MAX_SPIN = 1e3;

/** What a push does to a stored instance. */
export const enum StoredPolicy { Skip, Count, Revive }

export interface Blast {
    readonly origin: Vector;
    readonly radius: number;
    readonly strength: number;
    readonly linearFalloff: boolean;
    /** `strength` is in metres a second, whatever the mass. */
    readonly velocityChange: boolean;
    readonly stored: StoredPolicy;
}

const linear = vector();
const angular = vector();
const moment = vector();
const inertia = vector();
const scratch = vector();
const turn = quaternion();

/**
 * Forces, impulses and velocities. They go into the table at once, so they read back, and are
 * simply the instance's starting velocity if it has no body yet.
 */
export class Pushes {
    /** The force and the torque that act until the end of the coming step. */
    private readonly forces = new SlotRecords(6);

    constructor(private readonly world: World) {}

    /** Whether a push reaches the instance, reviving it if the policy says so. It moves if it then simulates. */
    reach(slot: Slot, stored: StoredPolicy): boolean {
        const { table, supports } = this.world;
        if (table.state[slot] !== State.Stored) return table.has(slot, Flag.Simulates);
        if (stored === StoredPolicy.Skip || !table.pool[slot].canSimulate) return false;
        return stored === StoredPolicy.Count || supports.revive(slot, 'explicit');
    }

    setVelocity(slot: Slot, velocity: Vector, isAngular: boolean): void {
        const { table } = this.world, { tasks } = table.pool[slot].realm;
        limit(copy(scratch, velocity), isAngular ? MAX_SPIN : MAX_SPEED);
        if (table.state[slot] === State.Dynamic) tasks.setVelocity(slot, scratch, isAngular);
        save(isAngular ? table.angularVelocity : table.linearVelocity, slot * 3, scratch);
        // It must also override the impulses that are waiting for the mass.
        if (!table.pool[slot].sink) this.replayLater(slot, scratch, ZERO, v => this.setVelocity(slot, v, isAngular));
        this.stir(slot);
    }

    changeVelocity(slot: Slot, linearChange: Vector, angularChange: Vector): void {
        const { table } = this.world, { tasks } = table.pool[slot].realm;
        this.addVelocity(slot, linearChange, angularChange);
        if (table.state[slot] === State.Dynamic) tasks.changeVelocity(slot, linearChange, angularChange);
        this.stir(slot);
    }

    /** `twist` is an angular impulse. */
    applyImpulse(slot: Slot, impulse: Vector, twist: Vector): void {
        if (!this.world.table.pool[slot].sink) {
            this.replayLater(slot, impulse, twist, (j, l) => this.applyImpulse(slot, j, l));
            return;
        }
        this.toVelocities(slot, impulse, twist);
        this.changeVelocity(slot, linear, angular);
    }

    applyForce(slot: Slot, force: Vector, torque: Vector): void {
        const at = this.forces.obtain(slot);
        accumulate(this.forces.data, at, force);
        accumulate(this.forces.data, at + 3, torque);
    }

    /** The moment of a push at a world point, about the centre of mass. The result is reused. */
    momentOf(slot: Slot, push: Vector, point: Vector | undefined): Vector {
        if (!point) return ZERO;
        return cross(moment, subtract(moment, point, load(scratch, this.world.table.position, slot * 3)), push);
    }

    /** Returns how many instances the blast reached. */
    applyBlast(blast: Blast): number {
        const { table, index } = this.world;
        const targets: Handle[] = [];
        index.searchNear(Zone.All, blast.origin, blast.radius, (slot) => {
            const inside = distance(load(scratch, table.position, slot * 3), blast.origin) <= blast.radius;
            if (inside) targets.push(table.handles.handleOf(slot));
            return blast.radius;
        });

        let reached = 0;
        for (const handle of targets) {
            const slot = table.handles.slotOf(handle);
            if (slot === NO_SLOT || !this.reach(slot, blast.stored)) continue;
            reached++;
            if (table.has(slot, Flag.Simulates)) this.throwFrom(slot, blast);
        }
        return reached;
    }

    sleep(slot: Slot): void {
        const { table, transitions } = this.world, { tasks } = table.pool[slot].realm;
        this.forces.delete(slot);
        table.halt(slot);
        table.setFlag(slot, Flag.PutToSleep, true);
        if (table.state[slot] === State.Dynamic) tasks.sleep(slot);
        else transitions.enter(slot, State.Pending, table.has(slot, Flag.Grounded));
    }

    /** Turns the frame's forces into impulses, so that they do the same at any frame rate. */
    commitForces(dt: number): void {
        const { forces, world: { table } } = this;
        while (forces.size > 0) {
            const slot = forces.slots[forces.size - 1], at = forces.find(slot);
            scale(moment, load(moment, forces.data, at + 3), dt);
            scale(scratch, load(scratch, forces.data, at), dt);
            forces.delete(slot);
            if (table.state[slot] !== State.Dynamic) {
                this.applyImpulse(slot, scratch, moment);
                continue;
            }
            const mass = table.massOf(slot);
            table.pool[slot].realm.tasks.spread(
                slot,
                limit(scratch, mass * MAX_SPEED),
                limit(moment, mass * table.radius[slot] ** 2 * MAX_SPIN)
            );
            this.stir(slot);
        }
    }

    dropForces(): void {
        while (this.forces.size > 0) this.forces.delete(this.forces.slots[0]);
    }

    cancel(slot: Slot): void {
        this.forces.delete(slot);
    }

    /** Adds an impulse to the table's velocities, and does no more. */
    absorb(slot: Slot, impulse: Vector, twist: Vector): void {
        this.toVelocities(slot, impulse, twist);
        this.addVelocity(slot, linear, angular);
    }

    /** Adds to the table's velocities, and does no more. */
    addVelocity(slot: Slot, linearChange: Vector, angularChange: Vector): void {
        const { linearVelocity, angularVelocity } = this.world.table, at = slot * 3;
        save(
            linearVelocity,
            at,
            limit(addScaled(inertia, load(inertia, linearVelocity, at), linearChange, 1), MAX_SPEED)
        );
        save(
            angularVelocity,
            at,
            limit(addScaled(inertia, load(inertia, angularVelocity, at), angularChange, 1), MAX_SPIN)
        );
    }

    private throwFrom(slot: Slot, { origin, radius, strength, linearFalloff, velocityChange }: Blast): void {
        const { table, up } = this.world;
        const away = normalize(subtract(moment, load(moment, table.position, slot * 3), origin));
        if (away < 1e-6) {
            // At the very origin: upward, and each a little differently, so that they part.
            normalize(addScaled(moment, hashToVector(moment, slot, 0), up, 3));
        }
        scale(moment, moment, strength * (linearFalloff && radius > 0 ? Math.max(1 - away / radius, 0) : 1));
        if (velocityChange) this.changeVelocity(slot, moment, ZERO);
        else this.applyImpulse(slot, moment, ZERO);
    }

    /** Sets `linear` and `angular` to what an impulse does to the instance. */
    private toVelocities(slot: Slot, impulse: Vector, twist: Vector): void {
        const { table } = this.world;
        const mass = table.massOf(slot);
        scale(linear, impulse, 1 / mass);
        if (isZero(copy(angular, twist))) return;
        inertiaOf(inertia, table.shapeOf(slot), load(inertia, table.scale, slot * 3), mass);
        const { x, y, z } = rotate(angular, loadQuaternion(turn, table.rotation, slot * 4), twist, -1);
        rotate(angular, turn, set(angular, x / inertia.x, y / inertia.y, z / inertia.z));
    }

    /** Whatever was at rest no longer is. */
    private stir(slot: Slot): void {
        const { table, flight, bodies, supports, stopping } = this.world;
        if (table.state[slot] === State.Dynamic && bodies.isSettled(slot)) supports.watch(slot);
        table.setFlag(slot, Flag.PutToSleep, false);
        table.stillTime[slot] = 0;
        stopping.forget(slot);
        if (flight.has(slot)) flight.launch(slot);
        else if (table.state[slot] === State.Pending) table.pool[slot].realm.admission.enqueue(slot);
    }

    private replayLater(slot: Slot, a: Vector, b: Vector, push: (a: Vector, b: Vector) => void): void {
        const { table } = this.world;
        const handle = table.handles.handleOf(slot), first = copy(vector(), a), second = copy(vector(), b);
        table.pool[slot].earlyPushes.push(() => {
            if (table.handles.slotOf(handle) === slot && table.has(slot, Flag.Simulates)) push(first, second);
        });
    }
}
