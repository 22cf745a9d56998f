import { Mat4, Quat, Vec3 } from 'playcanvas';
import type { Slot } from '../../../core/handles';
import { rotate } from '../../../core/quaternion';
import { length, load, multiply, vector } from '../../../core/vector';
import { Solid } from '../../../geometry/solid';
import { StoredPolicy, applyImpulse, momentOf, reachWithPush } from '../../../instances/actions/push';
import { removeInstance } from '../../../instances/actions/remove';
import { fireSafely } from '../../../instances/data/events';
import { Flag } from '../../../instances/data/states';
import type { World } from '../../../instances/data/world';
import { loadBodyPose } from '../../../instances/state/body-pose';
import type { BreakableHost, HostMotion } from '../../breakables/breakable';
import { fitBox } from '../../breakables/breakable';
import type { DamageInput } from '../../breakables/damage';
import { kickOf } from '../../breakables/kick';
import { noteGoneAnchors } from '../entity/prop';
import { MAX_SUPPORT_SPEED } from '../entity/sync-prop';
import { dropLoot } from '../loot-drops';
import type { BreakablePool } from './breakable-pool';
import { BreakableInstance } from './breakable-pool';
import { markUnsupported } from './stacks';
import { syncPool } from './sync-pool';

const center = new Vec3();
const rotation = new Quat();
const scale = new Vec3();
const offset = new Vec3();
const matrix = new Mat4();

/** The host of every breakable instance. */
const INSTANCE_HOST: BreakableHost<BreakableInstance> = {
    refreshConfig,
    syncTransform,
    mustWait: ({ kind }) => !kind.assets,
    motionOf,
    push,
    showState,
    dropLoot: (instance, picks) => dropLoot(instance.kind.registry.props.breakables, instance, picks),
    fire
};

/** The breakable for one of a pool's instances, in the place where that is now. */
export function breakableAt(kind: BreakablePool, slot: Slot): BreakableInstance {
    if (!kind.hit.has(slot)) {
        const handle = worldOf(kind).table.handles.handleOf(slot);
        kind.hit.set(slot, new BreakableInstance(kind, slot, handle, INSTANCE_HOST));
    }
    const instance = kind.hit.get(slot)!;
    instance.isActive = kind.isActive;
    syncTransform(instance);
    return instance;
}

function refreshConfig(instance: BreakableInstance): void {
    syncPool(instance.kind);
    instance.isActive = instance.kind.isActive && !instance.isRemoved;
}

/** It returns false, because the world's index finds instances, and they stay out of that of the breakables. */
function syncTransform(instance: BreakableInstance): boolean {
    const { kind, slot } = instance, world = worldOf(kind), { table } = world;
    if (instance.isRemoved) return false;
    instance.color = table.color[slot];
    instance.userValue = table.userValues.get(slot);
    loadBodyPose(world, slot, center, rotation);
    if (!kind.assets) {
        instance.box.setSphere(center, 0);
        return false;
    }
    const sizeClass = kind.assets.classOf(load(scale, table.scale, slot * 3));
    rotate(offset, rotation, multiply(offset, table.shapeOf(slot).center, scale));
    instance.assets = sizeClass.assets;
    instance.transform.copy(sizeClass.transform).setFromMatrix(matrix.setTRS(center.sub(offset), rotation, scale));
    fitBox(instance);
    return false;
}

function motionOf({ kind, slot }: BreakableInstance): HostMotion {
    const world = worldOf(kind), { table } = world, pivot = vector();
    loadBodyPose(world, slot, pivot, rotation);
    return {
        mass: table.massOf(slot),
        linearVelocity: load(vector(), table.linearVelocity, slot * 3),
        angularVelocity: load(vector(), table.angularVelocity, slot * 3),
        pivot
    };
}

/** A stored instance is revived. */
function push(instance: BreakableInstance, input: DamageInput): void {
    const { kind, slot, box } = instance, world = worldOf(kind), { table } = world;
    if (instance.isRemoved || !kind.assets) return;
    const point = input.addedVelocity ? undefined : input.point;
    const leverArm = point ? new Vec3().sub2(point, load(center, table.position, slot * 3)) : Vec3.ZERO;
    const impulse = kickOf(input, table.massOf(slot), box, leverArm);
    if (impulse.lengthSq() === 0 || !reachWithPush(world, slot, StoredPolicy.Revive)) return;
    if (table.has(slot, Flag.Simulates)) applyImpulse(world, slot, impulse, momentOf(world, slot, impulse, point));
}

function showState(instance: BreakableInstance): void {
    const { kind, slot } = instance, world = worldOf(kind), { props } = kind.registry;
    if (instance.isRemoved || instance.health.state !== 'destroyed') return;
    if (instance.debris) kind.debrisScales.set(instance.debris, load(vector(), world.table.scale, slot * 3));
    const wasSupport = length(load(offset, world.table.linearVelocity, slot * 3)) <= MAX_SUPPORT_SPEED;
    if (wasSupport) markUnsupported(world, slot);
    if (wasSupport && world.colliders && props.byEntity.size > 0) {
        const solids = [world.table.loadSolid(slot, new Solid())];
        props.falls.goneSupports.push(solids);
        noteGoneAnchors(props, solids);
    }
    removeInstance(world, slot, 'broken');
}

/** As for a prop, with the handle as a last argument. */
function fire({ owner: { script }, kind, handle }: BreakableInstance, event: string, args: unknown[]): void {
    fireSafely(script, event, [...args, handle]);
    fireSafely(kind.registry.props.emitter, event, [script, ...args, handle]);
}

function worldOf({ registry }: BreakablePool): World {
    return registry.props.breakables.world;
}
