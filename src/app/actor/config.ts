import type { Asset, Material } from 'playcanvas';
import { Color, Vec3 } from 'playcanvas';
import { checkColor } from '../../core/color';
import type { Schema } from '../../core/schema';
import {
    arrayOf, checkBoolean, checkPosition, checkScale, checkText, checkVector, integerIn, oneOf, recordOf
} from '../../core/validate';
import type { MeshSource, PrimitiveType } from '../../engine/model-source';
import { MODEL_CHOICE_CHECKS } from '../../engine/model-source';
import { SETTINGS_SCHEMA, Settings } from '../../instances/data/settings';
import { MAX_INSTANCES } from '../../instances/data/table';

/** @enum {string} */
export const SpawnMode = { Auto: 'auto', Manual: 'manual', Grid: 'grid', Children: 'children' } as const;
export type SpawnMode = typeof SpawnMode[keyof typeof SpawnMode];

/** @interface */
export class InstanceTransform {
    /** Where the instance is, in metres, as if it were a child of this entity. */
    position = new Vec3(0, 0, 0);

    /** Its Euler angles, in degrees. */
    rotation = new Vec3(0, 0, 0);

    /** Its size, as a factor for each axis; a negative one mirrors it. */
    scale = new Vec3(1, 1, 1);

    /** Multiplies the material's colour. */
    color = new Color(1, 1, 1, 1);
}

/** @interface */
export class GridLayout {
    /**
     * The count of instances along the entity's Z.
     * @range [0, 1000]
     * @precision 0
     * @step 1
     */
    rows = 5;

    /**
     * The count of instances along the entity's X.
     * @range [0, 1000]
     * @precision 0
     * @step 1
     */
    columns = 5;

    /**
     * The count of instances along the entity's Y.
     * @range [0, 1000]
     * @precision 0
     * @step 1
     */
    layers = 1;

    /** From one instance to the next along each axis, in metres. */
    spacing = new Vec3(1.5, 1.5, 1.5);

    /** Centres the rows and columns on the entity; layers always build upward from it. */
    centered = true;
}

/** An actor's attributes, checked, with their defaults. */
export class ActorConfig extends Settings {
    meshSource: MeshSource = 'entity';
    includeChildren = false;
    renderAsset: Asset | null = null;
    primitive: PrimitiveType = 'box';
    materials: (Asset | Material | null)[] = [];
    collisionMesh: Asset | null = null;
    spawnMode: SpawnMode = 'auto';
    buildOnStart = true;
    saveId = '';
    transforms: Partial<InstanceTransform>[] = [];
    grid = new GridLayout();
}

const checkCount = integerIn(0, MAX_INSTANCES);

export const ACTOR_SCHEMA: Schema = {
    ...SETTINGS_SCHEMA,
    ...MODEL_CHOICE_CHECKS,
    spawnMode: oneOf(Object.values(SpawnMode)),
    buildOnStart: checkBoolean,
    saveId: checkText,
    transforms: arrayOf(recordOf<InstanceTransform>({
        position: checkPosition, rotation: checkVector, scale: checkScale, color: checkColor
    })),
    grid: { rows: checkCount, columns: checkCount, layers: checkCount, spacing: checkPosition, centered: checkBoolean }
};

/** The attributes that are built into a pool's batches and bodies, and so cannot change while it has instances. */
export const STRUCTURAL = [
    'meshSource',
    'includeChildren',
    'renderAsset',
    'primitive',
    'materials',
    'castShadows',
    'receiveShadows',
    'layers',
    'shape',
    'shapeAxis',
    'shapeOffset',
    'maxHullVertices',
    'collisionMesh',
    'simulation',
    'workerGroup',
    'kinematic',
    'collisionGroup',
    'collisionMask'
] as const;

export function sameStructure(a: ActorConfig, b: ActorConfig): boolean {
    const describe = (config: ActorConfig): string =>
        JSON.stringify(STRUCTURAL.map(key => [config[key]].flat().map(value => (value as Asset | null)?.id ?? value)));
    return describe(a) === describe(b);
}
