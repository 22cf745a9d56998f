// What body an instance should have in a solver, read from the table.
import type { Slot } from '../../core/handles';
import { loadQuaternion, spin } from '../../core/quaternion';
import { addScaled, length, load, multiply, vector } from '../../core/vector';
import type { SimulationGroup } from '../../instances/data/group';
import { BodyMode, Flag, State } from '../../instances/data/states';
import type { InstanceTable } from '../../instances/data/table';
import type { World } from '../../instances/data/world';
import { isVisibleTo } from '../../instances/state/predicates';
import type { BodyState } from './command-writer';
import { Holding } from './holdings';
import { Role, Trait } from './layout';

/** The role and the traits of each kind of body. */
const ROLES: Record<Holding, readonly [Role, number]> = {
    [Holding.None]: [Role.Static, 0],
    [Holding.Awake]: [Role.Dynamic, 0],
    [Holding.Asleep]: [Role.Dynamic, Trait.PutToSleep],
    [Holding.Revived]: [Role.Dynamic, 0],
    [Holding.Kinematic]: [Role.Collider, 0],
    [Holding.Follower]: [Role.Collider, Trait.StandIn | Trait.Foreign | Trait.Blockable],
    [Holding.Revivable]: [Role.Static, Trait.StandIn | Trait.Revivable],
    [Holding.Foreign]: [Role.Static, Trait.StandIn | Trait.Foreign],
    [Holding.Fixed]: [Role.Static, Trait.StandIn]
};

const pivot = vector();

/** @param isHeld - Whether it has a body already. One that is not solid keeps that, to hold up what stopped on it. */
export function wantedHolding(world: World, group: SimulationGroup, slot: Slot, isHeld: boolean): Holding {
    const { table } = world, state = table.state[slot];
    if (state === State.Free || !table.pool[slot].sink) return Holding.None;
    const pool = table.pool[slot], isOwn = pool.group === group;
    // The solver of this thread also serves the instances that wait for Ammo.
    const servesAmmo = group === world.fastGroup && pool.group === world.sharedGroup;

    if (isOwn ? state === State.Dynamic : servesAmmo && world.guests.has(slot)) {
        return table.has(slot, Flag.PutToSleep | Flag.Grounded) ? Holding.Asleep : Holding.Awake;
    }
    if (isOwn && table.body[slot] === BodyMode.Kinematic) return Holding.Kinematic;
    if (servesAmmo && (state === State.Dynamic || state === State.Disabled)) return Holding.Follower;
    const isObstacle = table.isResting(slot) && isVisibleTo(world, group, slot) && (isHeld || table.isSolid(slot));
    if (!isObstacle) return Holding.None;
    if (!pool.canSimulate || !(state === State.Stored || table.has(slot, Flag.Simulates))) return Holding.Fixed;
    return state === State.Stored && (isOwn || servesAmmo) ? Holding.Revivable : Holding.Foreign;
}

/** @param lead - Seconds by which the body is to be ahead of the table's pose. */
export function readMotion(out: BodyState, table: InstanceTable, slot: Slot, lead: number): BodyState {
    load(out.position, table.position, slot * 3);
    loadQuaternion(out.rotation, table.rotation, slot * 4);
    load(out.velocity, table.linearVelocity, slot * 3);
    load(out.angularVelocity, table.angularVelocity, slot * 3);
    if (lead !== 0) {
        addScaled(out.position, out.position, out.velocity, lead);
        spin(out.rotation, out.angularVelocity, lead);
    }
    return out;
}

/** All but the motion and the material. */
export function readProperties(out: BodyState, table: InstanceTable, slot: Slot, holding: Holding): BodyState {
    const { canSimulate, settings } = table.pool[slot], kind = ROLES[holding];
    // Only a collider can be a mesh.
    out.role = canSimulate ? kind[0] : Role.Collider;
    out.traits = kind[1] | (table.has(slot, Flag.Gravity) ? Trait.HasWeight : 0);
    if (!table.has(slot, Flag.Simulates)) out.traits &= ~Trait.Blockable;
    out.mass = table.massOf(slot);
    out.pivotDistance = length(multiply(pivot, table.shapeOf(slot).center, load(pivot, table.scale, slot * 3)));
    out.group = settings.collisionGroup;
    out.mask = settings.collisionMask;
    return out;
}
