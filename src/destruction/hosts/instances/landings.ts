// Fall damage for instances. A landing is an impact that the backend reports, so one at rest costs nothing.
import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Slot } from '../../../core/handles';
import { NO_SLOT } from '../../../core/handles';
import { addScaled, copy, dot, load, vector } from '../../../core/vector';
import { setVelocity } from '../../../instances/actions/push';
import type { Collider } from '../../../instances/data/colliders';
import { FROM_ABOVE } from '../../../instances/data/contact-rules';
import type { Contact } from '../../../instances/data/contacts';
import { BodyMode, Flag } from '../../../instances/data/states';
import type { World } from '../../../instances/data/world';
import { isInSolver, ploughs } from '../../../instances/state/predicates';
import { isStanding } from '../../breakables/breakable';
import { damageByImpact, harmlessSpeedOf } from '../../breakables/impact-damage';
import { massOfProp, strikeProp } from '../entity/fall-damage';
import { findProp } from '../entity/prop';
import { MAX_SUPPORT_SPEED } from '../entity/sync-prop';
import type { BreakablePool, BreakablePools, InstanceLanding } from './breakable-pool';
import { foreseeContacts } from './foresee-contacts';
import { compareByPlace, instanceAt, kindAt } from './search';
import { stackFrom } from './stacks';
import { syncPool } from './sync-pool';

/** A contact that takes this share of a falling instance's speed is a landing, as for a prop. */
const LANDING_SHARE = 0.2;

/** Something that comes down on an instance: kilograms, and metres a second. */
interface Blow {
    readonly mass: number;
    readonly speed: number;
    readonly point: Vec3;
    readonly source: Entity;
}

const scratch = vector();

/** During the step. */
export function noteLanding(kind: BreakablePool, contact: Contact): void {
    const { landings, props } = kind.registry, { world } = props.breakables, { table } = world;
    const { slot, other, collider } = contact, lift = dot(contact.normal, world.up);
    if (!kind.isActive || lift <= 0 || (other !== NO_SLOT && ploughs(world, slot, other))) return;
    const handle = table.handles.handleOf(slot), approach = approachOf(world, contact), speed = approach * lift;
    const isStopped = contact.impulse > table.massOf(slot) * approach * LANDING_SHARE;
    if (!isStopped || speed <= (landings.get(handle)?.speed ?? 0)) return;
    const target = other === NO_SLOT
        ? findProp(props, collider!.entity as Entity | null)
        : table.pool[other].isBreakable ? table.handles.handleOf(other) : null;
    if (!target && !isHurtByLandings(kind, slot)) return;
    landings.set(handle, { speed, point: copy(vector(), contact.point), target });
}

/** A pass. Damages the instances that have landed hard, and what they have landed on. */
export function applyInstanceLandings(pools: BreakablePools): void {
    const { landings } = pools, { world } = pools.props.breakables, { table } = world, { handles } = table;
    if (landings.size === 0) return;
    const due = [...landings].filter(([handle]) => handles.slotOf(handle) !== NO_SLOT)
        .sort(([a], [b]) => compareByPlace(table, handles.slotOf(a), handles.slotOf(b)));
    landings.clear();
    pools.all.forEach(syncPool);
    for (const [handle, landing] of due) {
        const slot = handles.slotOf(handle);
        if (slot === NO_SLOT || !table.pool[slot].isBreakable) continue;
        const hasLostSupport = table.has(slot, Flag.LostSupport), keptSpeed = crush(pools, slot, landing);
        if (handles.slotOf(handle) !== slot || !table.pool[slot].isBreakable) continue;
        // It never rested on what it has just broken.
        table.setFlag(slot, Flag.LostSupport, hasLostSupport);
        if (keptSpeed > 0) fallOn(world, slot, keptSpeed);
        land(pools, slot, landing.speed - keptSpeed);
    }
}

/** A pass, before each substep. Damages the instances that props are about to land on. */
export function foreseeLandingsOnInstances(pools: BreakablePools): void {
    const { colliders, up } = pools.props.breakables.world, { movers } = colliders!;
    for (let i = 0; i < movers.length; i++) {
        const isFalling = movers[i].mode === BodyMode.Dynamic && dot(movers[i].velocity, up) < -MAX_SUPPORT_SPEED;
        const prop = isFalling && findProp(pools.props, movers[i].entity as Entity | null);
        if (prop) landOnInstances(pools, movers[i], prop.entity);
    }
}

/** They share its energy. */
function landOnInstances(pools: BreakablePools, body: Collider, source: Entity): void {
    const { table, up } = pools.props.breakables.world, contacts = foreseeContacts(pools, body);
    if (contacts.length === 0) return;
    const beneath = contacts.filter(({ normal }) => dot(normal, up) > FROM_ABOVE);
    for (const { handle, speed, point } of beneath) {
        strikeInstance(pools, table.handles.slotOf(handle), { mass: body.mass / beneath.length, speed, point, source });
    }
}

/** Ammo reports within its step, when the table still has the velocity from before. */
function approachOf(world: World, { slot, normal, speed }: Contact): number {
    return isInSolver(world, slot) ? speed : -dot(load(scratch, world.table.linearVelocity, slot * 3), normal);
}

function isHurtByLandings({ config, registry }: BreakablePool, slot: Slot): boolean {
    return config.fallDamage.enabled || registry.props.breakables.world.table.has(slot, Flag.LostSupport);
}

/** Damages what an instance has landed on. If that breaks, returns the speed that the masses leave the instance. */
function crush(pools: BreakablePools, slot: Slot, { speed, point, target }: InstanceLanding): number {
    if (!target) return 0;
    const { table } = pools.props.breakables.world, mass = table.massOf(slot);
    const blow = { mass, speed, point: copy(new Vec3(), point), source: kindAt(pools, slot).entity };
    if (typeof target === 'number') {
        const brokenMass = strikeInstance(pools, table.handles.slotOf(target), blow);
        return brokenMass && speed * mass / (mass + brokenMass);
    }
    if (!isStanding(target)) return 0;
    const share = mass / (mass + massOfProp(target));
    strikeProp(target, blow);
    return isStanding(target) ? 0 : speed * share;
}

/** It is hurt as by a fall of its own with that much energy. Returns its mass if it breaks, or else 0. */
function strikeInstance(pools: BreakablePools, slot: Slot, { mass, speed, point, source }: Blow): number {
    const { breakables } = pools.props, { table } = breakables.world;
    if (slot === NO_SLOT || !table.pool[slot].isBreakable) return 0;
    const ownMass = table.massOf(slot), equivalent = speed * Math.sqrt(mass / ownMass);
    if (equivalent <= harmlessSpeedOf(kindAt(pools, slot).config)) return 0;
    const instance = instanceAt(pools, slot);
    damageByImpact(breakables, instance, equivalent, 1, { source, point });
    return isStanding(instance) ? 0 : ownMass;
}

/** For an instance that has broken what it landed on. */
function fallOn(world: World, slot: Slot, speed: number): void {
    const { table, up } = world, velocity = load(vector(), table.linearVelocity, slot * 3);
    addScaled(velocity, velocity, up, -speed - dot(velocity, up));
    if (table.has(slot, Flag.Simulates)) setVelocity(world, slot, velocity, false);
}

/** What has fallen along on top of it is stopped in the same substep, with no impact of its own to report. */
function land(pools: BreakablePools, slot: Slot, speed: number): void {
    const { breakables } = pools.props, { world } = breakables;
    const isHurt = (each: Slot): boolean => {
        const kind = kindAt(pools, each);
        return !world.table.isResting(each) && isHurtByLandings(kind, each) && speed > harmlessSpeedOf(kind.config);
    };
    if (!isHurt(slot)) return;
    for (const instance of [...stackFrom(world, slot, isHurt)].map(each => instanceAt(pools, each))) {
        damageByImpact(breakables, instance, speed, -1, {});
    }
}
