// Props, to and from a save. Nothing here fires an event, drops loot or makes a sound.
import { Quat, Vec3 } from 'playcanvas';
import { limit, load } from '../../core/vector';
import { MAX_SPEED, MAX_SPIN } from '../../instances/state/velocity';
import type { SavedMotion, SavedProp } from '../../save/format';
import type { Identified } from '../../save/ids';
import { identify, sortById } from '../../save/ids';
import { noteLostSupport } from '../hosts/entity/fall-damage';
import { settleNewProps } from '../hosts/entity/loading';
import type { Prop, PropRegistry } from '../hosts/entity/prop';
import { isHoled } from '../hosts/entity/prop';
import { clearDecals } from '../hosts/entity/prop-decals';
import { releaseUnsupported } from '../hosts/entity/supports';
import { refreshConfig, releaseProp, syncTransform } from '../hosts/entity/sync-prop';
import { forgetGoneSupports, takeSuspects } from '../hosts/structure/collapse';
import { settleStructures } from '../hosts/structure/damage-structure';
import { refreshStructure } from '../hosts/structure/show-structure';
import { captureHealth, captureMotion, restoreHealth } from './saved-health';
import { captureStructure, putStillIslandsToSleep, restoreStructure } from './saved-structure';

/** In the order of a save. A prop that has never been enabled is a template, and no part of the level. */
export function listProps(registry: PropRegistry): Identified<Prop>[] {
    if (!registry.breakables.world.isStepping) settleNewProps(registry);
    const props = [...registry.byEntity.values()].filter(prop => prop.hasBeenActive);
    return sortById(props.map(prop => identify(prop, prop.owner.script, prop.identity.name, prop.startPlace)));
}

/** A save has no record of supports that have only just gone, so what they held is let fall first. */
export function settleSupports(registry: PropRegistry): void {
    if (registry.breakables.world.isStepping) return;
    releaseUnsupported(registry);
    settleStructures(registry);
}

export function captureProp({ item: prop, name, place }: Identified<Prop>): SavedProp {
    refreshConfig(prop);
    const { health, body, entity, config, loot, registry } = prop;
    const isDestroyed = health.state === 'destroyed', moving = !isDestroyed && body.dynamic;
    return {
        name,
        place,
        isDestroyed,
        isReleased: !isDestroyed && prop.hasLostSupport,
        isSuspect: !isDestroyed && registry.falls.suspects.has(prop),
        health: captureHealth(health),
        loot: config.loot.length > 0 ? loot.capture() : null,
        motion: moving
            ? captureMotion(
                    entity.getLocalPosition(), entity.getLocalRotation(), moving.linearVelocity, moving.angularVelocity)
            : null,
        structure: captureStructure(prop)
    };
}

/** Its debris must have been removed. Call `finishRestoringProps` after the last. */
export function restoreProp(prop: Prop, saved: SavedProp): void {
    const { host, health, body, registry: { breakables, falls } } = prop;
    refreshConfig(prop);
    breakables.heldDamage = breakables.heldDamage.filter(held => held.breakable !== prop);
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
    if (saved.isSuspect) falls.suspects.add(prop);
    else falls.suspects.delete(prop);
}

/** The props that a load destroys had let fall what they held when they first broke. */
export function finishRestoringProps(registry: PropRegistry): void {
    const { falls, structures } = registry;
    falls.goneSupports.length = 0;
    falls.landed.clear();
    takeSuspects(registry).forEach(forgetGoneSupports);
    structures.suspects.clear();
}

function makeWhole(prop: Prop): void {
    // A reset would keep the footing, in order to fall again.
    if (prop.structure) prop.structure.footing = null;
    prop.goneSupports.length = 0;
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
