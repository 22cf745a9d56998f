// Props, to and from a save. Nothing here fires an event, drops loot or makes a sound.
import { Quat, Vec3 } from 'playcanvas';
import { limit, load } from '../../core/vector';
import { captureBoxes, restoreBoxes } from '../../instances/actions/saved-supports';
import { MAX_SPEED, MAX_SPIN } from '../../instances/state/velocity';
import type { SavedMotion, SavedProp } from '../../save/format';
import type { Identified } from '../../save/ids';
import { sortById } from '../../save/ids';
import type { Breakable } from '../breakables/breakable';
import { noteLostSupport } from '../hosts/entity/fall-damage';
import { settleNewProps } from '../hosts/entity/loading';
import type { Prop, PropRegistry } from '../hosts/entity/prop';
import { isHoled } from '../hosts/entity/prop';
import { clearDecals } from '../hosts/entity/prop-decals';
import { loadsOfGoneSupports } from '../hosts/entity/supports';
import { refreshConfig, releaseProp, syncTransform } from '../hosts/entity/sync-prop';
import { findSuspects } from '../hosts/structure/gone-supports';
import { isPartial } from '../hosts/structure/partial-props';
import { refreshStructure } from '../hosts/structure/show-structure';
import type { Remains } from './remains';
import { identifyProp } from './remains';
import { captureHealth, restoreHealth } from './saved-health';
import { captureMotion } from './saved-motion';
import { captureStructure, putStillIslandsToSleep, restoreStructure } from './saved-structure';

/** In the order of a save. A prop that has never been enabled is a template, and no part of the level. */
export function listProps(registry: PropRegistry): Identified<Prop>[] {
    if (!registry.breakables.world.isStepping) settleNewProps(registry);
    const props = [...registry.byEntity.values()].filter(prop => prop.hasBeenActive);
    return sortById(props.map(identifyProp));
}

/** Includes the broken props whose entities are gone, which have no `item`. It changes nothing that a game can see. */
export function captureProps(registry: PropRegistry, remains: Remains): (SavedProp & { item?: Prop })[] {
    const living = listProps(registry), loads = loadsOfGoneSupports(registry);
    findSuspects(registry);
    return sortById([...living.map(each => captureProp(each, loads.has(each.item))), ...remains.listGraves(living)]);
}

/** The props' debris must have been removed first. */
export function restoreProps(
    registry: PropRegistry, saved: readonly SavedProp[], props: readonly (Prop | null)[]
): void {
    const { breakables, falls, structures } = registry, restored = new Set<Breakable | null>(props);
    const forEach = (restore: (prop: Prop, record: SavedProp) => void): void =>
        props.forEach((prop, i) => prop && !prop.isRemoved && restore(prop, saved[i]));
    breakables.heldDamage = breakables.heldDamage.filter(held => !restored.has(held.breakable));
    // Enabling an entity can run the game's code.
    breakables.dispatcher.hold(() => forEach(restoreProp));
    // The props that a load destroys had let fall what they held when they first broke.
    falls.goneSupports.length = structures.goneSupports.length = 0;
    falls.landed.clear();
    forEach(restoreSupportChecks);
}

/** @param isUnsupported - Whether it rested on something that has only just gone. */
function captureProp(id: Identified<Prop>, isUnsupported: boolean): SavedProp & Identified<Prop> {
    const { item: prop } = id;
    refreshConfig(prop);
    const { health, body, entity, config, loot, registry: { falls, structures } } = prop;
    const isDestroyed = health.state === 'destroyed', moving = !isDestroyed && body.dynamic;
    const isSuspect = (isUnsupported && !moving) || falls.suspects.has(prop) || structures.suspects.has(prop);
    return {
        ...id,
        isDestroyed,
        isReleased: !isDestroyed && (prop.hasLostSupport || (isUnsupported && !!moving)),
        isSuspect: !isDestroyed && isSuspect,
        health: captureHealth(health),
        loot: config.loot.length > 0 ? loot.capture() : null,
        motion: moving
            ? captureMotion(
                    entity.getLocalPosition(), entity.getLocalRotation(), moving.linearVelocity, moving.angularVelocity)
            : null,
        structure: captureStructure(prop),
        goneSupports: isDestroyed ? null : captureBoxes(prop.goneSupports)
    };
}

function restoreProp(prop: Prop, saved: SavedProp): void {
    const { host, health, body } = prop;
    refreshConfig(prop);
    prop.debris = prop.partsAtBreak = null;
    const isTouched = health.state !== 'intact' || prop.hasLostSupport || prop.structure;
    health.restore();
    prop.impact.endsAt = 0;
    clearDecals(prop);
    if (isTouched) makeWhole(prop);

    if (saved.loot) prop.loot.restore(saved.loot);
    if (saved.isDestroyed) health.set(0);
    else restoreHealth(health, saved.health);
    if (saved.isReleased && body.dynamic) noteLostSupport(prop);
    else if (saved.isReleased && prop.config.physics === 'auto' && !saved.structure) releaseProp(prop);
    if (saved.motion && body.dynamic) move(prop, saved.motion);
    if (saved.structure) restoreStructure(prop, saved.structure);
    if (health.state !== 'intact' || isHoled(prop)) host.showState(prop);
    refreshStructure(prop);
    if (saved.structure) putStillIslandsToSleep(prop, saved.structure);
}

/** Restores what the next step has yet to check about a prop's supports. */
function restoreSupportChecks(prop: Prop, saved: SavedProp): void {
    const { falls, structures } = prop.registry;
    falls.suspects.delete(prop);
    structures.suspects.delete(prop);
    if (saved.isSuspect) (isPartial(prop) ? structures : falls).suspects.add(prop);
    prop.goneSupports.length = 0;
    for (const box of restoreBoxes(saved.goneSupports)) prop.goneSupports.push(box);
}

function makeWhole(prop: Prop): void {
    // A reset would keep the footing, in order to fall again.
    if (prop.structure) prop.structure.footing = null;
    prop.host.restore!(prop);
}

function move(prop: Prop, { position, rotation, velocities }: SavedMotion): void {
    const { entity } = prop, body = prop.body.dynamic!;
    entity.setLocalPosition(new Vec3(position));
    entity.setLocalRotation(new Quat(rotation));
    body.teleport(entity.getPosition().clone(), entity.getRotation().clone());
    // The way through world space has rounded them.
    entity.setLocalPosition(new Vec3(position));
    entity.setLocalRotation(new Quat(rotation));
    const velocityAt = (at: number, max: number): Vec3 =>
        limit(velocities ? load(new Vec3(), velocities, at) : new Vec3(), max) as Vec3;
    body.linearVelocity = velocityAt(0, MAX_SPEED);
    body.angularVelocity = velocityAt(3, MAX_SPIN);
    if (syncTransform(prop)) prop.registry.breakables.index.update(prop);
}
