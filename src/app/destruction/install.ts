import { AmmoCompounds } from '../../backends/ammo/compounds';
import { advanceFractureJobs } from '../../destruction/assets/fracture-cache';
import type { DamageOutcome } from '../../destruction/breakables/breakable';
import { reviewDebris, splitStruckPieces } from '../../destruction/breakables/debris';
import { runDeferredChanges } from '../../destruction/breakables/deferred';
import { resetEffectBudgets } from '../../destruction/breakables/effect-budgets';
import { createBreakableWorld, destroyBreakableWorld } from '../../destruction/breakables/lifecycle';
import type { RadialDamage } from '../../destruction/breakables/radial-damage';
import { applyRadialDamage } from '../../destruction/breakables/radial-damage';
import { updateEffects } from '../../destruction/breakables/show-effects';
import { FractureJobs } from '../../destruction/fracture/jobs';
import fractureWorker from '../../destruction/fracture/worker?worker';
import { raycastBareProps } from '../../destruction/hosts/entity/bare-props';
import { applyFallDamage } from '../../destruction/hosts/entity/fall-damage';
import { clearFallSpeeds, detectLandings, recordFallSpeeds } from '../../destruction/hosts/entity/landings';
import { createPropRegistry, destroyPropRegistry } from '../../destruction/hosts/entity/lifecycle';
import { LineOfSight } from '../../destruction/hosts/entity/line-of-sight';
import { pollPropLoads, settleNewProps } from '../../destruction/hosts/entity/loading';
import { releaseUnsupported } from '../../destruction/hosts/entity/supports';
import { BreakablePools } from '../../destruction/hosts/instances/breakable-pool';
import { applyInstanceLandings, noteLanding } from '../../destruction/hosts/instances/landings';
import { damageInstance, healthOfInstance, instanceAt, slotsNear } from '../../destruction/hosts/instances/search';
import { removeBreakablePool, syncBreakablePools, syncPool } from '../../destruction/hosts/instances/sync-pool';
import { settleStructures } from '../../destruction/hosts/structure/damage-structure';
import { drawStructureLines } from '../../destruction/hosts/structure/debug-view';
import { advanceCollapses, drawIslands, followIslands } from '../../destruction/hosts/structure/islands';
import { DestructionSaves } from '../../destruction/saving/destruction-saves';
import {
    SenderRegistry, foreseeInstanceHits, prepareSenders, updateSenders
} from '../../destruction/senders/sender-registry';
import type { CompoundBodies } from '../../engine/compound-bodies';
import type { FeaturePasses } from '../features';
import type { Runtime } from '../runtime';
import type { DestructionSystem } from './system';

/**
 * An app's destruction, which is created and joined to the frame when a script first needs it. Only those scripts
 * import this file, so a bundler leaves destruction and fracture out of a game that has none of them.
 */
export function destructionOf(runtime: Runtime): DestructionSystem {
    if (!runtime.destructionSystem) {
        runtime.destructionSystem = createSystem(runtime);
        Object.assign(runtime.features, passesOf(runtime, runtime.destructionSystem));
    }
    return runtime.destructionSystem;
}

function createSystem(runtime: Runtime): DestructionSystem {
    const { app, world, heap, renderer, pluginRoot, destruction } = runtime;
    const fractureJobs = new FractureJobs(fractureWorker);
    const breakables = createBreakableWorld({ app, world, heap, renderer, pluginRoot, fractureJobs });
    const props = createPropRegistry(breakables, destruction, compoundsOf(runtime));
    const pools = new BreakablePools(props, noteLanding);
    const senders = new SenderRegistry(props, pools);
    return {
        breakables,
        props,
        pools,
        saves: new DestructionSaves(pools),
        senders,
        applyRadialDamage: damage => damageInRadius(pools, damage),
        damageInstance: (id, input) => damageInstance(pools, id, input),
        getInstanceHealth: id => healthOfInstance(pools, id),
        raycastBareProps: (start, end, accepts) => raycastBareProps(props, start, end, accepts),
        destroy: () => {
            breakables.isDestroyed = true;
            senders.active.clear();
            senders.colliding.clear();
            [...pools.all].forEach(removeBreakablePool);
            destroyPropRegistry(props);
            destroyBreakableWorld(breakables);
        }
    };
}

/** A game may load its physics late. */
function compoundsOf(runtime: Runtime): () => CompoundBodies | null {
    let compounds: AmmoCompounds | null = null;
    return () => compounds ??= runtime.sharedBackend && new AmmoCompounds(runtime.sharedBackend.bodies, runtime.heap);
}

/** Fills the frame's slots. frame.ts decides their order. */
function passesOf(runtime: Runtime, { breakables, props, pools, senders }: DestructionSystem): FeaturePasses {
    return {
        advanceCollapses: () => advanceCollapses(props),
        advanceFractureJobs: () => advanceFractureJobs(breakables.cache),
        applyFallDamage: () => applyFallDamage(props),
        applyInstanceLandings: () => applyInstanceLandings(pools),
        clearFallSpeeds: () => clearFallSpeeds(props),
        detectLandings: () => detectLandings(props),
        drawIslands: () => drawIslands(props),
        drawStructureLines: () => runtime.showsStructures && drawStructureLines(props, runtime.lines),
        followIslands: () => followIslands(props),
        foreseeInstanceHits: () => foreseeInstanceHits(senders),
        pollPropLoads: () => pollPropLoads(props),
        prepareSenders: () => prepareSenders(senders),
        recordFallSpeeds: () => recordFallSpeeds(props),
        releaseUnsupported: () => releaseUnsupported(props),
        resetEffectBudgets: () => resetEffectBudgets(breakables.budgets),
        reviewDebris: () => reviewDebris(breakables.debris),
        runDeferredChanges: () => runDeferredChanges(breakables),
        settleNewProps: () => settleNewProps(props),
        settleStructures: () => settleStructures(props),
        splitStruckPieces: () => splitStruckPieces(breakables.debris),
        syncBreakablePools: () => syncBreakablePools(pools),
        updateEffects: () => updateEffects(breakables),
        updateSenders: () => updateSenders(senders)
    };
}

function damageInRadius(pools: BreakablePools, damage: RadialDamage): DamageOutcome[] {
    const { origin, radius, options } = damage, { props } = pools, { breakables } = props;
    if (breakables.isDestroyed) return [];
    pools.all.forEach(syncPool);
    const instances = slotsNear(pools, origin, radius).map(slot => instanceAt(pools, slot));
    const shielding = options.lineOfSight ? new LineOfSight(props, origin, options.source) : null;
    return applyRadialDamage(breakables, [...breakables.index.near(origin, radius), ...instances], damage, shielding);
}
