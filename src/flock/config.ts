import type { Asset, Material, Vec3 } from 'playcanvas';
import { AnimTrack, Color, Entity } from 'playcanvas';
import { checkColor } from '../core/color';
import { sameItems } from '../core/lists';
import type { Schema } from '../core/schema';
import type { Check } from '../core/validate';
import { arrayOf, checkBoolean, checkPosition, checkText, numberIn, oneOf, recordOf, reject } from '../core/validate';
import { assetOf, checkEntity } from '../engine/asset-checks';
import { MODEL_CHOICE_CHECKS } from '../engine/model-source';
import { SETTINGS_SCHEMA } from '../instances/data/settings';
import { FLOCK_CHECKS, FlockSettings } from './sim/settings';
import { Creature } from './view/creatures';
import { ForwardAxis } from './view/flock-view';

/** @enum {string} */
export const FlockPreset = { None: 'none', Starlings: 'starlings', Fish: 'fish', Insects: 'insects' } as const;
export type FlockPreset = typeof FlockPreset[keyof typeof FlockPreset];

/** @enum {string} */
export const BeatStyle = { Auto: 'auto', Wings: 'wings', Tail: 'tail', None: 'none' } as const;
export type BeatStyle = typeof BeatStyle[keyof typeof BeatStyle];

/** A target or a predator. An empty slot of the inspector is null. */
export type EntityOrPoint = Entity | Vec3 | null;

/** @interface */
export class FlockLod {
    /**
     * The meshes to draw from this distance on; if empty, agents that far away are not drawn.
     * @type {import('playcanvas').Asset}
     * @resource render
     */
    renderAsset: Asset | null = null;

    /**
     * From the camera, in metres.
     * @range [0, 1000]
     */
    distance = 30;

    /**
     * For all its meshes; if empty, they take the materials of the flock's model in turn.
     * @type {import('playcanvas').Asset}
     * @resource material
     */
    material: Asset | Material | null = null;
}

/** A flock's attributes, checked, with their defaults. */
export class FlockConfig extends FlockSettings {
    preset: FlockPreset = 'none';
    avoidStatic = true;
    obstacles: (Entity | null)[] = [];
    obstacleTag = '';
    targets: EntityOrPoint[] = [];
    predators: EntityOrPoint[] = [];
    startledByImpulses = false;
    creature: Creature = 'bird';
    renderAsset: Asset | null = null;
    includeChildren = false;
    materials: (Asset | Material | null)[] = [];
    animation: Asset | AnimTrack | null = null;
    frightAnimation: Asset | AnimTrack | null = null;
    animationSpeed = 1;
    /** Once read, these are whole, and in order of distance. */
    lods: FlockLod[] = [];
    forwardAxis: ForwardAxis = '-z';
    color = new Color(1, 1, 1, 1);
    colorVariation = 0.25;
    banking = 1;
    beatStyle: BeatStyle = 'auto';
    beatAngle = 35;
    beatRate = 5;
    castShadows = true;
    receiveShadows = true;
    layers: string[] = [];
    saveId = '';
}

const checkEntityOrPoint: Check = (name, value) => {
    if (typeof value !== 'object') reject(name, value, 'an Entity or a Vec3');
    if (value !== null && !(value instanceof Entity)) checkPosition(name, value);
};

const checkClip: Check = (name, value) => {
    if (!(value instanceof AnimTrack)) assetOf('animation')(name, value);
};

const MAX_LODS = 16;

const checkLods: Check = (name, value) => {
    arrayOf(recordOf<FlockLod>({ renderAsset, distance: numberIn(0), material: assetOf('material') }))(name, value);
    if ((value as unknown[]).length > MAX_LODS) reject(name, value, `an array of at most ${MAX_LODS}`);
};

const { renderAsset, includeChildren, materials } = MODEL_CHOICE_CHECKS;
const { castShadows, receiveShadows, layers } = SETTINGS_SCHEMA;

/** The attributes that are built into the flock's batch, so that a change to one needs a new batch. */
const MODEL_SCHEMA: Schema = {
    creature: oneOf(Object.values(Creature)),
    renderAsset, includeChildren, materials, castShadows, receiveShadows, layers
};

export const FLOCK_SCHEMA: Schema = {
    ...FLOCK_CHECKS,
    ...MODEL_SCHEMA,
    animation: checkClip,
    frightAnimation: checkClip,
    animationSpeed: numberIn(0, 1000),
    lods: checkLods,
    preset: oneOf(Object.values(FlockPreset)),
    avoidStatic: checkBoolean,
    obstacles: arrayOf(checkEntity),
    obstacleTag: checkText,
    targets: arrayOf(checkEntityOrPoint),
    predators: arrayOf(checkEntityOrPoint),
    startledByImpulses: checkBoolean,
    forwardAxis: oneOf(Object.values(ForwardAxis)),
    color: checkColor,
    colorVariation: numberIn(0, 1),
    banking: numberIn(0, 100),
    beatStyle: oneOf(Object.values(BeatStyle)),
    beatAngle: numberIn(0, 90),
    beatRate: numberIn(0, 1000),
    saveId: checkText
};

export function sameModel(a: FlockConfig, b: FlockConfig): boolean {
    const keys = Object.keys(MODEL_SCHEMA) as (keyof FlockConfig)[];
    return keys.every(key => sameItems([a[key]].flat(), [b[key]].flat())) &&
        sameItems(levelAssetsOf(a), levelAssetsOf(b));
}

/** The levels that come before the first that has no model. */
export function drawnLodsOf({ lods }: FlockConfig): FlockLod[] {
    const end = lods.findIndex(lod => !lod.renderAsset);
    return end < 0 ? lods : lods.slice(0, end);
}

/** The clips, and what the levels are made of. */
export function levelAssetsOf(config: FlockConfig): unknown[] {
    const ofLods = drawnLodsOf(config).flatMap(lod => [lod.renderAsset, lod.material]);
    return [config.animation, config.frightAnimation, ...ofLods];
}
