// Physics may come after the props do. @playcanvas/react, for one, mounts its scripts, then loads Ammo, and only then
// adds the game's own rigidbody and collision components.
import type { Entity, EventHandle } from 'playcanvas';
import { refreshStructure } from '../structure/show-structure';
import type { PropRegistry } from './prop';
import { entitiesOf, isHoled } from './prop';
import { rebuildProp } from './sync-prop';

/** Notes the props whose bodies may be wrong because their entity, or an ancestor, has got a physics component. */
export function listenForComponents({ breakables, byEntity, propsToRefit }: PropRegistry): EventHandle[] {
    return (['rigidbody', 'collision'] as const).flatMap(type =>
        breakables.app.systems[type]?.on('add', (entity: Entity) => entity.forEach((node) => {
            const prop = byEntity.get(node as Entity);
            if (prop && !(node === entity && prop.body.hasAdded(type))) propsToRefit.add(prop);
        })) ?? []
    );
}

/** Fits those props' bodies again, and those of all props once the app has its physics world. */
export function refitProps(registry: PropRegistry): void {
    const { breakables, byEntity, propsToRefit } = registry;
    if (!registry.hasPhysics && breakables.world.colliders) {
        registry.hasPhysics = true;
        for (const prop of byEntity.values()) {
            // The engine makes no bodies for components that came before its physics world.
            if (isHoled(prop) || (!prop.entity.rigidbody?.body && prop.body.giveWay())) propsToRefit.add(prop);
        }
    }
    if (propsToRefit.size === 0) return;
    for (const prop of propsToRefit) {
        propsToRefit.delete(prop);
        if (prop.isRemoved) continue;
        if (prop.health.state === 'destroyed' || isHoled(prop)) prop.body.disableColliders(entitiesOf(prop));
        else rebuildProp(prop);
        refreshStructure(prop);
    }
}
