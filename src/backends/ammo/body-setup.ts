import type { Slot } from '../../core/handles';
import { loadQuaternion, quaternion, spin } from '../../core/quaternion';
import { ZERO, addScaled, isZero, length, load, save, vector } from '../../core/vector';
import { inertiaOf } from '../../geometry/shape';
import type { Step } from '../../instances/data/backend';
import type { CcdSettings } from '../../instances/data/policies';
import { BodyMode, Flag } from '../../instances/data/states';
import type { InstanceTable } from '../../instances/data/table';
import { SLEEP_SPEED } from '../../instances/state/supports';
import type { Body } from './body-store';
import type { Memory } from './memory';
import { Activation, CollisionFlag } from './types';

/** Bullet's flag that keeps the world from overwriting a body's gravity. */
const OWN_GRAVITY = 1;
/**
 * Radians a second, as for an entity. Any stricter, and Bullet's own jitter keeps a stack on a slope awake. A small
 * body goes by the speed of its rim.
 */
const SLEEP_SPIN = 1;
/** With no weight there is no jitter to allow for, and Bullet's thresholds would stop a drifting body dead. */
const WEIGHTLESS_SLEEP = 0.01;
/** Seconds. However weak its gravity, a body that has fallen for this long is too fast to sleep. */
const FALL_TIME = 0.5;
/** The sphere that CCD sweeps, as a share of the largest one inside the shape. */
const SWEPT_SHARE = 0.8;

const position = vector();
const size = vector();
const inertia = vector();
const linear = vector();
const angular = vector();
const rotation = quaternion();

export function sweptRadiusOf(table: InstanceTable, slot: Slot): number {
    return table.innerRadiusOf(slot) * SWEPT_SHARE;
}

/** Copies what the instance table says into Bullet's bodies. */
export class BodySetup {
    constructor(private readonly memory: Memory, private readonly table: InstanceTable, private readonly step: Step) {}

    /** Converts in place, which costs far less than leaving the world and entering it again. */
    applyMode(slot: Slot, body: Body, mode: BodyMode): void {
        body.mode = mode;
        this.applyProperties(slot, body);
        const { native } = body;
        if (mode === BodyMode.Dynamic) {
            native.setCollisionFlags(0);
            native.forceActivationState(Activation.Active);
            native.activate();
        } else {
            native.setCollisionFlags(CollisionFlag.Static);
            native.forceActivationState(Activation.Sleeping);
        }
        this.applyPose(slot, body, 0);
        // After the pose is set, since a kinematic body would take that change for a movement.
        if (mode === BodyMode.Kinematic) {
            native.setCollisionFlags(CollisionFlag.Static | CollisionFlag.Kinematic);
            // Until it sleeps, a kinematic body keeps all that is near it awake.
            native.activate(true);
        }
    }

    applyProperties(slot: Slot, body: Body): void {
        const { memory, table } = this, { native } = body;
        const { settings } = table.pool[slot], shape = table.shapeOf(slot);
        native.setFriction(settings.friction);
        native.setRollingFriction(settings.rollingFriction);
        native.setRestitution(settings.restitution);
        if (body.mode !== BodyMode.Dynamic) {
            native.setMassProps(0, memory.vector(ZERO));
            native.updateInertiaTensor();
            return;
        }
        const mass = table.massOf(slot);
        const gravity = table.has(slot, Flag.Gravity) ? this.step.gravity : ZERO;
        load(size, table.scale, slot * 3);
        inertiaOf(inertia, shape, size, mass);
        native.setMassProps(mass, memory.vector(inertia));
        native.updateInertiaTensor();
        native.setFlags?.(OWN_GRAVITY);
        native.setGravity(memory.vector(gravity));
        native.setDamping(settings.linearDamping, settings.angularDamping);
        const sleepSpeed = Math.min(SLEEP_SPEED, length(gravity) * FALL_TIME);
        if (isZero(gravity)) native.setSleepingThresholds(WEIGHTLESS_SLEEP, WEIGHTLESS_SLEEP);
        else native.setSleepingThresholds(sleepSpeed, Math.max(SLEEP_SPIN, SLEEP_SPEED / table.radius[slot]));
        native.setCcdSweptSphereRadius(sweptRadiusOf(table, slot));
        this.applyCcd(slot, body, true);
    }

    /** Call once a dynamic body has entered the world, which gives it the world's gravity if Ammo has no `setFlags`. */
    keepWeightless(slot: Slot, { native }: Body): void {
        if (!this.table.has(slot, Flag.Gravity)) native.setGravity(this.memory.vector(ZERO));
    }

    /** Bullet itself compares each substep's motion with the threshold, so a speed gained in a collision counts too. */
    applyCcd(slot: Slot, { native }: Body, on: boolean): void {
        native.setCcdMotionThreshold(on ? this.ccdThreshold(slot, this.table.pool[slot].settings.ccd) : 0);
    }

    /** Puts the body where the table's pose and velocity will be in `lead` seconds. */
    applyPose(slot: Slot, body: Body, lead: number): void {
        const { table, memory } = this;
        this.applyVelocity(slot, body);
        load(position, table.position, slot * 3);
        loadQuaternion(rotation, table.rotation, slot * 4);
        if (lead > 0) {
            addScaled(position, position, linear, lead);
            spin(rotation, angular, lead);
        }
        const pose = memory.pose(position, rotation);
        // `setCenterOfMassTransform` also resets the previous pose, from which a kinematic body gets its velocity.
        if (body.native.getCollisionFlags() & CollisionFlag.Kinematic) body.native.setWorldTransform(pose);
        else body.native.setCenterOfMassTransform(pose);
    }

    applyVelocity(slot: Slot, { word }: Body): void {
        const { table, memory: { ammo, layout } } = this;
        save(ammo.HEAPF32, word + layout.linearVelocity, load(linear, table.linearVelocity, slot * 3));
        save(ammo.HEAPF32, word + layout.angularVelocity, load(angular, table.angularVelocity, slot * 3));
    }

    /** Metres in a substep beyond which the path is swept; 0 for never. */
    private ccdThreshold(slot: Slot, { mode, minSpeed }: CcdSettings): number {
        const always = 1e-6;
        if (mode === 'off') return 0;
        if (mode === 'simulating') return this.table.innerRadiusOf(slot) / 2;
        return mode === 'all' ? always : Math.max(minSpeed * this.step.substepTime, always);
    }
}
