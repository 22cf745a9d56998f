// Forces, impulses and velocities. They go into the table at once, so they read back, and are simply the instance's
// starting velocity if it has no body yet.
import type { Slot } from '../../core/handles';
import { quaternion } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ZERO, accumulate, copy, cross, limit, save, subtract, vector } from '../../core/vector';
import { Flag, State } from '../data/states';
import type { World } from '../data/world';
import { refreshBody } from '../state/bodies';
import { catchUpWithBody } from '../state/body-pose';
import { loadBodyPose } from '../state/body-pose';
import { queueSleep, queueVelocity } from '../state/commands';
import { groupOf, isSettled } from '../state/predicates';
import { forgetRest } from '../state/rest';
import { setState } from '../state/set-state';
import { watchSupport } from '../state/supports';
import { MAX_SPEED, MAX_SPIN, addVelocity, toVelocityChanges } from '../state/velocity';
import { reviveInstance } from './convert';
import { launch } from './guests';

/** What a push does to a stored instance. */
export const enum StoredPolicy { Skip, Count, Revive }

const linear = vector();
const angular = vector();
const limited = vector();
const moment = vector();
const rotation = quaternion();

/** Whether a push reaches the instance, which is revived if the policy says so. The push moves it if it simulates. */
export function reachWithPush(world: World, slot: Slot, stored: StoredPolicy): boolean {
    const { table } = world;
    if (table.state[slot] !== State.Stored) return table.has(slot, Flag.Simulates);
    if (stored === StoredPolicy.Skip || !table.pool[slot].canSimulate) return false;
    return stored === StoredPolicy.Count || reviveInstance(world, slot, 'explicit');
}

export function setVelocity(world: World, slot: Slot, velocity: Vector, isAngular: boolean): void {
    const { table } = world;
    limit(copy(limited, velocity), isAngular ? MAX_SPIN : MAX_SPEED);
    if (table.state[slot] === State.Dynamic) queueVelocity(world, slot, limited, isAngular);
    save(isAngular ? table.angularVelocity : table.linearVelocity, slot * 3, limited);
    // It must also override the impulses that are waiting for the mass.
    if (!table.pool[slot].sink) pushWhenLoaded(world, slot, limited, ZERO, v => setVelocity(world, slot, v, isAngular));
    markDisturbed(world, slot);
}

export function changeVelocity(world: World, slot: Slot, linearChange: Vector, angularChange: Vector): void {
    const { table } = world;
    addVelocity(table, slot, linearChange, angularChange);
    if (table.state[slot] === State.Dynamic) {
        groupOf(world, slot).commands.changeVelocity(slot, linearChange, angularChange);
    }
    markDisturbed(world, slot);
}

export function applyImpulse(world: World, slot: Slot, impulse: Vector, angularImpulse: Vector): void {
    const { table } = world;
    if (!table.pool[slot].sink) {
        pushWhenLoaded(world, slot, impulse, angularImpulse, (j, l) => applyImpulse(world, slot, j, l));
        return;
    }
    copy(linear, impulse);
    copy(angular, angularImpulse);
    toVelocityChanges(world, slot, linear, angular);
    changeVelocity(world, slot, linear, angular);
}

/** Acts until the end of the coming step. */
export function applyForce({ forces }: World, slot: Slot, force: Vector, torque: Vector): void {
    const at = forces.obtain(slot);
    accumulate(forces.data, at, force);
    accumulate(forces.data, at + 3, torque);
}

/** The moment about the centre of mass of a push at a world point. The result is reused. */
export function momentOf(world: World, slot: Slot, push: Vector, point: Vector | undefined): Vector {
    if (!point) return ZERO;
    loadBodyPose(world, slot, moment, rotation);
    subtract(moment, point, moment);
    return cross(moment, moment, push);
}

export function wakeInstance(world: World, slot: Slot): void {
    changeVelocity(world, slot, ZERO, ZERO);
}

export function sleepInstance(world: World, slot: Slot): void {
    const { table } = world;
    catchUpWithBody(world, slot);
    world.forces.delete(slot);
    table.halt(slot);
    table.setFlag(slot, Flag.PutToSleep, true);
    if (table.state[slot] === State.Dynamic) queueSleep(world, slot);
    else setState(world, slot, State.Pending, table.has(slot, Flag.Grounded));
}

export function setInstanceGravity(world: World, slot: Slot, enabled: boolean): void {
    const { table } = world;
    table.setFlag(slot, Flag.Gravity, enabled);
    refreshBody(world, slot);
    if (table.has(slot, Flag.Simulates)) wakeInstance(world, slot);
}

/** The instance has been pushed, and so is no longer at rest. */
export function markDisturbed(world: World, slot: Slot): void {
    const { table } = world;
    if (table.state[slot] === State.Dynamic && isSettled(world, slot)) watchSupport(world, slot);
    table.setFlag(slot, Flag.PutToSleep, false);
    table.stillTime[slot] = 0;
    forgetRest(world, slot);
    if (table.state[slot] === State.Pending && (world.guests.has(slot) || table.isMoving(slot))) launch(world, slot);
}

/** Calls `push` with copies of two vectors once the pool's mesh has loaded, if the instance still simulates then. */
function pushWhenLoaded(
    { table }: World, slot: Slot, a: Vector, b: Vector, push: (a: Vector, b: Vector) => void
): void {
    const handle = table.handles.handleOf(slot);
    const first = copy(vector(), a), second = copy(vector(), b);
    table.pool[slot].earlyPushes.add(() => {
        if (table.handles.slotOf(handle) === slot && table.has(slot, Flag.Simulates)) push(first, second);
    });
}
