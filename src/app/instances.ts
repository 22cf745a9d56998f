import { Color, EventHandler, Quat, Vec3 } from 'playcanvas';
import { channelOf, checkColor, packColor } from '../core/color';
import type { Handle, Slot } from '../core/handles';
import { NO_HANDLE, NO_SLOT } from '../core/handles';
import { loadQuaternion, quaternion } from '../core/quaternion';
import {
    MAX_MAGNITUDE, checkBoolean, checkNonNegative, checkPosition, checkRotation, checkVector, numberIn
} from '../core/validate';
import { ZERO, load, vector } from '../core/vector';
import { disableInstance, enableInstance, reviveInstance, storeInstance } from '../instances/actions/convert';
import { loosenRegion } from '../instances/actions/loosen';
import {
    applyForce, applyImpulse, momentOf, reachWithPush, setInstanceGravity, setVelocity, sleepInstance, wakeInstance
} from '../instances/actions/push';
import { applyRadialImpulse } from '../instances/actions/radial-impulse';
import { removeInstance } from '../instances/actions/remove';
import { teleportInstance } from '../instances/actions/teleport';
import type { StopAction } from '../instances/data/choices';
import { MESH_CANNOT_SIMULATE, checkAction } from '../instances/data/settings';
import type { InstanceState } from '../instances/data/states';
import { Flag, STATE_NAMES, State } from '../instances/data/states';
import type { InstanceTable } from '../instances/data/table';
import type { World } from '../instances/data/world';
import { loadBodyPose } from '../instances/state/body-pose';
import { markUndrawn } from '../instances/state/changes';
import { groupOf, isAsleep } from '../instances/state/predicates';
import { cancelTimer, startTimer, timeLeft, timerActionOf } from '../instances/state/timers';
import type { InstanceOwner } from './actor-link';
import type { PoolChoice, PushOptions, RadialImpulseOptions, StoredOptions } from './instance-options';
import {
    checkChosenBatch, checkChosenSpawn, checkPushOptions, checkRadialOptions, checkStoredOptions, storedPolicy
} from './instance-options';
import type { Runtime } from './runtime';
import type { BatchSpawnOptions, HandleArray, SpawnOptions } from './spawn-options';
import { checkBatch, checkLifetime, handleArray } from './spawn-options';
import { AT_ORIGIN, spawnOne, spawnRange } from './spawning';

const checkStrength = numberIn(-MAX_MAGNITUDE);
const NO_OPTIONS = {};
const center = vector();
const turn = quaternion();

/**
 * Spawns instances and works on them by handle: `sim.instances`. It also fires the events of every
 * instance of the app, which are the `EVENT_` constants of `InstancedPhysicsActor`.
 *
 * A bad argument throws before anything changes. A dead handle gives `false` or `null`. Otherwise a
 * command returns whether the instance is now as asked. Any call is safe from anywhere, collision
 * callbacks and these events included.
 *
 * @example
 * const id = sim.instances.spawn({ mesh, materials: [material], position, lifetime: 10 });
 * sim.instances.applyImpulse(id, new Vec3(0, 500, 0));
 */
export class Instances extends EventHandler {
    private readonly world: World;
    private readonly table: InstanceTable;
    private readonly runtime: Runtime;

    /** @internal */
    constructor(runtime: Runtime) {
        super();
        this.runtime = runtime;
        this.world = runtime.world;
        this.table = runtime.world.table;
        this.world.events.subsystem = this;
    }

    /** Returns 0 if the limit of 1,000,000 instances is reached, or the given actor is disabled. */
    spawn(options: SpawnOptions & PoolChoice): Handle {
        checkChosenSpawn('options', options);
        const { mesh, materials, settings, pool, ...own } = options;
        if (typeof pool === 'object') return pool.spawn(own);
        if (this.runtime.destroyed) return NO_HANDLE;
        const target = this.runtime.loosePools.obtain([mesh!].flat(), materials ?? [], settings, pool !== 'new');
        return spawnOne(this.world, target, AT_ORIGIN, own);
    }

    /** Spawns many at once from flat arrays, and returns their handles in the same order. */
    spawnBatch(options: BatchSpawnOptions & PoolChoice): HandleArray {
        checkChosenBatch('options', options);
        const { mesh, materials, settings, pool, ...own } = options;
        if (typeof pool === 'object') return pool.spawnBatch(own);
        const handles = handleArray(checkBatch(own));
        if (this.runtime.destroyed) return handles;
        const target = this.runtime.loosePools.obtain([mesh!].flat(), materials ?? [], settings, pool !== 'new');
        spawnRange(this.world, target, AT_ORIGIN, own, handles);
        return handles;
    }

    /** Whether it lives, in whatever state. */
    isValid(id: Handle): boolean {
        return this.slotOf(id) !== NO_SLOT;
    }

    getState(id: Handle): InstanceState | null {
        const slot = this.slotOf(id);
        return slot === NO_SLOT ? null : STATE_NAMES[this.table.state[slot]];
    }

    /** The instance's actor; null if its pool has none. */
    getOwner(id: Handle): InstanceOwner | null {
        const slot = this.slotOf(id);
        return slot === NO_SLOT ? null : this.table.pool[slot].owner as InstanceOwner | null;
    }

    /** Of the mesh's pivot, where it is drawn. */
    getPosition(id: Handle, out: Vec3 = new Vec3()): Vec3 | null {
        const slot = this.slotOf(id);
        return slot === NO_SLOT ? null : this.table.getPivot(slot, out);
    }

    getRotation(id: Handle, out: Quat = new Quat()): Quat | null {
        const slot = this.slotOf(id);
        return slot === NO_SLOT ? null : loadQuaternion(out, this.table.rotation, slot * 4);
    }

    /** Relative to the mesh, so with the scale of the actor's entity in it. */
    getScale(id: Handle, out: Vec3 = new Vec3()): Vec3 | null {
        return this.read(id, this.table.scale, out);
    }

    /** Of the centre of mass, in metres a second. */
    getLinearVelocity(id: Handle, out: Vec3 = new Vec3()): Vec3 | null {
        return this.read(id, this.table.linearVelocity, out);
    }

    /** In radians a second. */
    getAngularVelocity(id: Handle, out: Vec3 = new Vec3()): Vec3 | null {
        return this.read(id, this.table.angularVelocity, out);
    }

    /** In kilograms. */
    getMass(id: Handle): number | null {
        const slot = this.slotOf(id);
        return slot === NO_SLOT ? null : this.table.massOf(slot);
    }

    getColor(id: Handle, out: Color = new Color()): Color | null {
        const slot = this.slotOf(id);
        if (slot === NO_SLOT) return null;
        const rgba = this.table.color[slot];
        return out.set(channelOf(rgba, 0), channelOf(rgba, 1), channelOf(rgba, 2), channelOf(rgba, 3));
    }

    /** Multiplies the material's colour. */
    setColor(id: Handle, color: Color): boolean {
        checkColor('color', color);
        const slot = this.slotOf(id);
        if (slot === NO_SLOT) return false;
        this.table.color[slot] = packColor(color.r, color.g, color.b, color.a);
        markUndrawn(this.world, slot);
        return true;
    }

    /** Undefined if it has none. Like all of an instance, it is gone by `instance:postremove`. */
    getUserValue(id: Handle): unknown {
        const slot = this.slotOf(id);
        return slot === NO_SLOT ? null : this.table.userValues.get(slot);
    }

    setUserValue(id: Handle, value: unknown): boolean {
        const slot = this.slotOf(id);
        if (slot !== NO_SLOT) this.table.userValues.set(slot, value);
        return slot !== NO_SLOT;
    }

    /** Seconds left; Infinity if it has no timer. */
    getLifetime(id: Handle): number | null {
        const slot = this.slotOf(id);
        return slot === NO_SLOT ? null : timeLeft(this.world, slot);
    }

    /** Counts from now; Infinity cancels the timer. The action stays as it was unless one is given. */
    setLifetime(id: Handle, seconds: number, action?: StopAction): boolean {
        checkLifetime('seconds', seconds);
        if (action !== undefined) checkAction('action', action);
        const { world } = this, slot = this.slotOf(id);
        if (slot === NO_SLOT) return false;
        const hasTimer = timeLeft(world, slot) !== Infinity;
        const present = hasTimer ? timerActionOf(world, slot) : this.table.pool[slot].settings.lifetime.action;
        if (seconds === Infinity) cancelTimer(world, slot);
        else startTimer(world, slot, seconds, action ?? present);
        return true;
    }

    /** Keeps the velocities and the state, unless the place is taken: then the instance waits as 'pending'. */
    teleport(id: Handle, position: Vec3, rotation?: Quat): boolean {
        checkPosition('position', position);
        if (rotation !== undefined) checkRotation('rotation', rotation);
        const slot = this.slotOf(id);
        if (slot === NO_SLOT) return false;
        if (!rotation) loadBodyPose(this.world, slot, center, turn);
        teleportInstance(this.world, slot, position, rotation ?? turn);
        return true;
    }

    /** Metres a second. It revives a stored instance, as a push does. */
    setLinearVelocity(id: Handle, velocity: Vec3, options: StoredOptions = NO_OPTIONS): boolean {
        return this.setVelocity(id, velocity, options, false);
    }

    /** Radians a second. It revives a stored instance, as a push does. */
    setAngularVelocity(id: Handle, velocity: Vec3, options: StoredOptions = NO_OPTIONS): boolean {
        return this.setVelocity(id, velocity, options, true);
    }

    /** Newtons, for this frame. Returns whether it reached the instance; disabled and frozen ones ignore pushes. */
    applyForce(id: Handle, force: Vec3, options: PushOptions = NO_OPTIONS): boolean {
        checkVector('force', force);
        checkPushOptions('options', options);
        const { world } = this, slot = this.slotOf(id);
        if (!this.reach(slot, options)) return false;
        if (this.simulates(slot)) applyForce(world, slot, force, momentOf(world, slot, force, options.point));
        return true;
    }

    /** Newton seconds. An instance that has no body yet keeps it. */
    applyImpulse(id: Handle, impulse: Vec3, options: PushOptions = NO_OPTIONS): boolean {
        checkVector('impulse', impulse);
        checkPushOptions('options', options);
        const { world } = this, slot = this.slotOf(id);
        if (!this.reach(slot, options)) return false;
        if (this.simulates(slot)) applyImpulse(world, slot, impulse, momentOf(world, slot, impulse, options.point));
        return true;
    }

    /** Newton metres, for this frame. */
    applyTorque(id: Handle, torque: Vec3, options: StoredOptions = NO_OPTIONS): boolean {
        checkVector('torque', torque);
        checkStoredOptions('options', options);
        const slot = this.slotOf(id);
        if (!this.reach(slot, options)) return false;
        if (this.simulates(slot)) applyForce(this.world, slot, ZERO, torque);
        return true;
    }

    /** Newton metre seconds. */
    applyTorqueImpulse(id: Handle, impulse: Vec3, options: StoredOptions = NO_OPTIONS): boolean {
        checkVector('impulse', impulse);
        checkStoredOptions('options', options);
        const slot = this.slotOf(id);
        if (!this.reach(slot, options)) return false;
        if (this.simulates(slot)) applyImpulse(this.world, slot, ZERO, impulse);
        return true;
    }

    /**
     * Throws every instance whose centre of mass is within `radius` away from `origin`, or with a
     * negative strength toward it. Returns how many it reached.
     */
    applyRadialImpulse(
        origin: Vec3, radius: number, strength: number, options: RadialImpulseOptions = NO_OPTIONS
    ): number {
        checkPosition('origin', origin);
        checkNonNegative('radius', radius);
        checkStrength('strength', strength);
        checkRadialOptions('options', options);
        if (strength !== 0) this.runtime.flocks.startle(origin, radius);
        return applyRadialImpulse(this.world, {
            origin: new Vec3().copy(origin),
            radius,
            strength,
            linearFalloff: options.falloff !== 'none',
            velocityChange: options.velocityChange ?? false,
            stored: storedPolicy(options)
        });
    }

    /** False for an instance that does not simulate. */
    isSleeping(id: Handle): boolean {
        const slot = this.slotOf(id);
        if (!this.simulates(slot)) return false;
        if (this.table.has(slot, Flag.PutToSleep)) return true;
        return isAsleep(this.world, slot) && !groupOf(this.world, slot).commands.has(slot);
    }

    /** Stops a simulating instance until something touches or pushes it. */
    sleep(id: Handle): boolean {
        const slot = this.slotOf(id);
        if (this.simulates(slot)) sleepInstance(this.world, slot);
        return this.simulates(slot);
    }

    wake(id: Handle): boolean {
        const slot = this.slotOf(id);
        if (this.simulates(slot)) wakeInstance(this.world, slot);
        return this.simulates(slot);
    }

    /**
     * Wakes the sleeping instances and revives the stored ones that reach into a sphere, for changes
     * to the world that the plugin cannot see. Returns how many there were.
     */
    wakeRegion(center: Vec3, radius: number): number {
        checkPosition('center', center);
        checkNonNegative('radius', radius);
        return loosenRegion(this.world, center, radius);
    }

    setGravity(id: Handle, enabled: boolean): boolean {
        checkBoolean('enabled', enabled);
        const slot = this.slotOf(id);
        if (slot !== NO_SLOT) setInstanceGravity(this.world, slot, enabled);
        return slot !== NO_SLOT;
    }

    /** Off makes it 'disabled'. On also revives a stored instance, but not a frozen one. */
    setSimulating(id: Handle, simulating: boolean): boolean {
        checkBoolean('simulating', simulating);
        const slot = this.slotOf(id);
        if (slot === NO_SLOT) return false;
        if (!simulating) return disableInstance(this.world, slot);
        if (!this.table.pool[slot].canSimulate) throw new TypeError(MESH_CANNOT_SIMULATE);
        return this.table.state[slot] !== State.Frozen && this.revive(id);
    }

    /** Frees its body and moves it to a static batch. It keeps its handle, and a blast can revive it. */
    store(id: Handle): boolean {
        const slot = this.slotOf(id);
        return slot !== NO_SLOT && storeInstance(this.world, slot, State.Stored, 'explicit');
    }

    /** As `store`, but only `revive` moves it again. */
    freeze(id: Handle): boolean {
        const slot = this.slotOf(id);
        return slot !== NO_SLOT && storeInstance(this.world, slot, State.Frozen, 'explicit');
    }

    /** Makes a stored, frozen or disabled instance simulate again. A triangle mesh only gets its body back. */
    revive(id: Handle): boolean {
        const slot = this.slotOf(id);
        if (slot === NO_SLOT) return false;
        if (this.table.state[slot] >= State.Frozen) return reviveInstance(this.world, slot, 'explicit');
        return !this.table.pool[slot].canSimulate || enableInstance(this.world, slot);
    }

    remove(id: Handle): boolean {
        const slot = this.slotOf(id);
        if (slot !== NO_SLOT) removeInstance(this.world, slot, 'explicit');
        return slot !== NO_SLOT;
    }

    private slotOf(id: Handle): Slot {
        return this.table.handles.slotOf(id);
    }

    private simulates(slot: Slot): boolean {
        return slot !== NO_SLOT && this.table.has(slot, Flag.Simulates);
    }

    private reach(slot: Slot, options: StoredOptions): boolean {
        return slot !== NO_SLOT && reachWithPush(this.world, slot, storedPolicy(options));
    }

    private read(id: Handle, column: Float32Array, out: Vec3): Vec3 | null {
        const slot = this.slotOf(id);
        return slot === NO_SLOT ? null : load(out, column, slot * 3);
    }

    private setVelocity(id: Handle, velocity: Vec3, options: StoredOptions, isAngular: boolean): boolean {
        checkVector('velocity', velocity);
        checkStoredOptions('options', options);
        const slot = this.slotOf(id);
        if (!this.reach(slot, options)) return false;
        if (this.simulates(slot)) setVelocity(this.world, slot, velocity, isAngular);
        return true;
    }
}
