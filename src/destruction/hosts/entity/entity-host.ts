import type { Entity } from 'playcanvas';
import { ZERO } from '../../../core/vector';
import { fireSafely } from '../../../instances/data/events';
import type { BreakableHost, HostMotion } from '../../breakables/breakable';
import { runOutsideStep } from '../../breakables/deferred';
import { dropLoot } from '../loot-drops';
import { damageStructure } from '../structure/damage-structure';
import { isPartial, mustWait, restoreFooting } from '../structure/partial-props';
import { dropStructure } from '../structure/show-structure';
import { centerOfMass } from './intact-body';
import type { Prop } from './prop';
import { entitiesOf, findProp, isHoled } from './prop';
import { addDecal, clearDecals } from './prop-decals';
import { pushProp } from './push-prop';
import { chooseAssetsForBreak, rebuildProp, refreshConfig, showModel, syncStanding, syncTransform } from './sync-prop';

/** The host of every prop. */
export const ENTITY_HOST: BreakableHost<Prop> = {
    refreshConfig,
    syncTransform,
    mustWait: prop => isPartial(prop) && mustWait(prop),
    damageParts: (prop, input) => (isPartial(prop) ? damageStructure(prop, input) : null),
    owns: (prop, { entity }) => findProp(prop.registry, entity as Entity | null) === prop,
    beforeDamage,
    motionOf,
    push: pushProp,
    showState,
    addDecal,
    dropLoot: (prop, picks) => dropLoot(prop.registry.breakables, prop, picks),
    restore,
    fire
};

function beforeDamage(prop: Prop, isLethal: boolean): void {
    if (isLethal) chooseAssetsForBreak(prop);
}

function motionOf({ body, registry }: Prop): HostMotion {
    const { carrier } = body;
    const mass = body.dynamic?.mass ?? 0;
    if (carrier?.type === 'dynamic') {
        const { linearVelocity, angularVelocity } = carrier;
        return { mass, linearVelocity, angularVelocity, pivot: centerOfMass(carrier) };
    }
    // The engine knows no velocity of a kinematic body, but the plugin measures one.
    const { world } = registry.breakables;
    const mover = carrier && world.colliders?.movers.find(each => each.entity === carrier.entity);
    if (!mover) return { mass, linearVelocity: ZERO, angularVelocity: ZERO, pivot: ZERO };
    return { mass, linearVelocity: mover.velocity, angularVelocity: mover.spin, pivot: mover.solid.position };
}

function showState(prop: Prop): void {
    const { health, body } = prop;
    const entities = entitiesOf(prop);
    if (health.state === 'destroyed') body.saveBreakPosition();
    showModel(prop, entities);
    if (health.state === 'damaged' && !isHoled(prop)) return;
    if (health.state === 'destroyed' || !isHoled(prop)) clearDecals(prop);
    syncStanding(prop);
    runOutsideStep(prop.registry.breakables, () => {
        if (prop.isRemoved) return;
        if (health.state === 'destroyed' || isHoled(prop)) body.disableColliders(entities);
        else body.enableColliders();
    });
}

function restore(prop: Prop): void {
    const { body, entity } = prop, footing = prop.structure?.footing;
    dropStructure(prop);
    if (body.returnToResetPose() && body.isReleased) prop.registry.falls.suspects.add(prop);
    body.isReleased = prop.hasLostSupport = false;
    const position = entity.getPosition().clone();
    const rotation = entity.getRotation().clone();
    showState(prop);
    // A destroyed prop's components are not kept up to date, so they may lack changes that were made meanwhile.
    rebuildProp(prop);
    if (footing) restoreFooting(prop, footing);
    runOutsideStep(prop.registry.breakables, () => {
        if (!prop.isRemoved) body.stopAt(position, rotation);
    });
}

/** Fires on the prop's script, and then on `sim.destruction`, whose listeners get the script as a first argument. */
function fire({ owner: { script }, registry }: Prop, event: string, args: unknown[]): void {
    fireSafely(script, event, args);
    fireSafely(registry.emitter, event, [script, ...args]);
}
