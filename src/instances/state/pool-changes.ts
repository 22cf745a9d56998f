// Keeps up the short lists of pools that the passes walk, so that no frame visits a pool in which nothing happens.
import type { Pool } from '../data/pool';
import type { World } from '../data/world';

/** Call when a pool comes or goes, and when its settings, its origin or its listeners may have changed. */
export function notePoolChanged({ events, impacts, tetheredPools, solverGroups }: World, pool: Pool): void {
    pool.hasImpactListener = !pool.closed && events.wants(pool, 'impact');
    pool.impactThreshold = Math.min(
        pool.hasImpactListener ? pool.settings.events.impactThreshold : Infinity,
        pool.closed ? Infinity : pool.observer?.impactThreshold ?? Infinity);
    setMember(impacts.listeningPools, pool, pool.wantsImpacts);
    setMember(tetheredPools, pool, !pool.closed && pool.settings.safety.limitDistance);
    for (let i = 0; i < solverGroups.length; i++) solverGroups[i].backend?.refreshPool(pool);
}

function setMember(pools: Set<Pool>, pool: Pool, isMember: boolean): void {
    if (isMember) pools.add(pool);
    else pools.delete(pool);
}
