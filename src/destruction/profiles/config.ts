// The Editor reads the drop-downs and groups of this file, and shows their comments as tooltips.
import type { Asset, Entity, Material, Mesh, Sound } from 'playcanvas';
import type { Schema } from '../../core/schema';
import { arrayOf, checkNonNegative, checkText, integerIn, oneOf, recordOf, reject } from '../../core/validate';
import { assetOf, checkEntity } from '../../engine/asset-checks';
import { PROFILE_SCHEMA, Profile } from './profile';

/** @enum {string} */
export const ProfileSource = {
    'These fields': 'inspector',
    'Wood': 'wood',
    'Stone': 'stone',
    'Glass': 'glass',
    'Ceramic': 'ceramic',
    'JSON asset': 'asset'
} as const;
export type ProfileSource = typeof ProfileSource[keyof typeof ProfileSource];

/** @enum {string} */
export const IntactPhysics = { Auto: 'auto', Static: 'static', Simulated: 'simulated', None: 'none' } as const;
export type IntactPhysics = typeof IntactPhysics[keyof typeof IntactPhysics];

/** @interface */
export class LootEntry {
    /** What the loot event calls it; with no template either, the pick drops nothing. */
    id = '';

    /**
     * Instantiated where the prop stood.
     * @type {import('playcanvas').Asset}
     * @resource template
     */
    template: Asset | Entity | null = null;

    /**
     * A factor on its chance of being picked.
     * @range [0, 100]
     */
    weight = 1;

    /**
     * The least count that a pick drops.
     * @range [0, 100]
     * @precision 0
     * @step 1
     */
    minCount = 1;

    /**
     * The greatest count that a pick drops.
     * @range [0, 100]
     * @precision 0
     * @step 1
     */
    maxCount = 1;
}

/** A prop's attributes, checked, with their defaults, and with its preset or its JSON profile applied. */
export class PropConfig extends Profile {
    profile: ProfileSource = 'inspector';
    profileAsset: Asset | object | null = null;
    physics: IntactPhysics = 'auto';
    damagedMaterial: Asset | Material | null = null;
    damagedEntity: Entity | null = null;
    anchors: (Entity | null)[] = [];
    innerMaterial: Asset | Material | null = null;
    fracturedModel: Asset | Entity | null = null;
    debrisMeshes: (Asset | Mesh | null)[] = [];
    debrisMaterial: Asset | Material | null = null;
    hitSound: Asset | Sound | null = null;
    breakSound: Asset | Sound | null = null;
    hitEffect: Asset | Entity | null = null;
    breakEffect: Asset | Entity | null = null;
    decalMaterial: Asset | Material | null = null;
    loot: Partial<LootEntry>[] = [];
    saveId = '';
}

/** The types of asset that each asset field takes. */
export const ASSET_TYPES = {
    damagedMaterial: ['material'],
    innerMaterial: ['material'],
    fracturedModel: ['template', 'container'],
    debrisMaterial: ['material'],
    hitSound: ['audio'],
    breakSound: ['audio'],
    hitEffect: ['template'],
    breakEffect: ['template'],
    decalMaterial: ['material']
} satisfies { [K in keyof PropConfig]?: string[] };

export const checkLootCount = integerIn(0, 10000);

/** The fields that a JSON profile may set. */
export const JSON_PROFILE_SCHEMA: Schema = {
    ...PROFILE_SCHEMA,
    ...Object.fromEntries(Object.entries(ASSET_TYPES).map(([key, types]) => [key, assetOf(...types)])),
    physics: oneOf(Object.values(IntactPhysics)),
    debrisMeshes: arrayOf(assetOf('render', 'mesh')),
    loot: arrayOf(recordOf<LootEntry>({
        id: checkText, template: assetOf('template'), weight: checkNonNegative, minCount: checkLootCount,
        maxCount: checkLootCount
    }))
};

/** All the attributes of `DestructibleComponent`. */
export const PROP_SCHEMA: Schema = {
    ...JSON_PROFILE_SCHEMA,
    profile: oneOf(Object.values(ProfileSource)),
    profileAsset: (name, value) => {
        if (typeof value !== 'object') reject(name, value, 'a JSON asset, or the data of one');
    },
    damagedEntity: checkEntity,
    anchors: arrayOf(checkEntity),
    saveId: checkText
};

/** Whether a prop is to be a structure, as far as its attributes say. */
export function wantsStructure({ breakage, mode, physics }: PropConfig): boolean {
    return breakage === 'partial' && mode === 'fracture' && physics !== 'simulated';
}

/** Every asset that a prop may need when it breaks, each with the name of its attribute. */
export function assetsOf(config: PropConfig): [string, unknown][] {
    return [
        ...Object.keys(ASSET_TYPES).map((key): [string, unknown] => [key, config[key as keyof PropConfig]]),
        ...config.debrisMeshes.map((mesh): [string, unknown] => ['debrisMeshes', mesh]),
        ...config.loot.map(({ template }): [string, unknown] => ['loot', template]),
        ['profileAsset', config.profile === 'asset' ? config.profileAsset : null]
    ];
}
