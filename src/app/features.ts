/** The passes of app/frame.ts that a feature provides. */
export type FeaturePass =
    'advanceCollapses' | 'advanceFractureJobs' | 'applyFallDamage' | 'applyInstanceLandings' | 'clearFallSpeeds' |
    'detectLandings' | 'drawIslands' | 'drawStructureLines' | 'followIslands' | 'foreseeInstanceHits' |
    'pollPropLoads' | 'prepareSenders' | 'recordFallSpeeds' | 'releaseUnsupported' | 'resetEffectBudgets' |
    'reviewDebris' | 'runDeferredChanges' | 'settleNewProps' | 'settleStructures' | 'splitStruckPieces' |
    'syncBreakablePools' | 'updateEffects' | 'updateSenders';

/**
 * A feature fills in its passes when a script first needs it. The frame names none of its code, so a bundler can leave
 * that out of a game that has no use for it.
 */
export type FeaturePasses = Partial<Record<FeaturePass, () => void>>;
