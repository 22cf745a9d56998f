import { Color } from 'playcanvas';
import { drawsMeshes, subtreeOf } from '../engine/model-reader';
import type { AttributeReader } from '../engine/scripts/attributes';
import { FlockConfig, FlockLod } from './config';
import type { FlockObstacle } from './obstacle-options';

/**
 * `AttributeReader` compares a long list only by identity and length. A flock compares these by entry too, which costs
 * less than one of its steps.
 */
const LONG_LISTS = ['obstacles', 'targets', 'predators'] as const;
const NO_ITEMS: readonly unknown[] = [];

/** A flock's attributes, with its preset applied, and the obstacles that code has added. They outlast a disabling. */
export class FlockAttributes {
    readonly addedObstacles: FlockObstacle[] = [];
    /** The last that was read. */
    private config: FlockConfig | null = null;
    /** `LONG_LISTS`, as they were last read. */
    private lists: (readonly unknown[])[] = [];

    /** Copies of the entries of `lods`, as they were last read. */
    private lods: Partial<FlockLod>[] = [];

    constructor(readonly reader: AttributeReader) {}

    /** For a clone, whose attributes are copied too. */
    copy(original: FlockAttributes): void {
        this.addedObstacles.push(...original.addedObstacles);
    }

    /** Whether any attribute has changed since the last `read`. */
    changed(): boolean {
        for (let i = 0; i < this.lists.length; i++) {
            const list = this.listOf(LONG_LISTS[i]);
            const before = this.lists[i];
            for (let k = 0; k < list.length; k++) {
                if (!Object.is(list[k], before[k])) return true;
            }
        }
        return this.haveLodsChanged() || this.reader.changed();
    }

    /** The attributes, checked. A wrong one is reported, and keeps its last good value. */
    read(): FlockConfig {
        const { reader } = this;
        const last = Object.assign(new FlockConfig(), reader.readPreset(), this.config);
        const config = reader.read(last, 'It is ignored.');
        this.includeAnimatedChildren(config);
        // The two are set one at a time, as by sliders, and may cross on the way.
        config.minSpeed = Math.min(config.minSpeed, config.maxSpeed);
        // A copy, since the game may later write a wrong value into its own Color.
        const { r, g, b, a } = config.color;
        config.color = new Color(r, g, b, a);
        config.lods = config.lods.map(wholeLod).sort((near, far) => near.distance - far.distance);
        this.lods = this.listOf('lods').map(lod => ({ ...lod as object }));
        this.lists = LONG_LISTS.map(key => [...this.listOf(key)]);
        this.config = config;
        return config;
    }

    /**
     * A model that has a skeleton is nearly always a tree of entities, and a clip is of no use to the built-in one. The
     * attribute itself is set, so that the children stay the model when the clip goes, in a clone too.
     */
    private includeAnimatedChildren(config: FlockConfig): void {
        const { reader, reader: { script, script: { entity } } } = this;
        const lacksModel = config.animation && !config.renderAsset && !drawsMeshes(entity);
        if (!lacksModel || !subtreeOf(entity).some(drawsMeshes)) return;
        (script as Partial<FlockConfig>).includeChildren = config.includeChildren = true;
        reader.changed();
    }

    private haveLodsChanged(): boolean {
        const lods = this.listOf('lods') as readonly (Partial<FlockLod> | null)[];
        for (let i = 0; i < this.lods.length; i++) {
            const { renderAsset, distance, material } = this.lods[i], lod = lods[i];
            if (lod?.renderAsset !== renderAsset || lod?.material !== material) return true;
            if (!Object.is(lod?.distance, distance)) return true;
        }
        return false;
    }

    private listOf(key: keyof FlockConfig): readonly unknown[] {
        const list = (this.reader.script as Partial<FlockConfig>)[key];
        return Array.isArray(list) ? list : NO_ITEMS;
    }
}

function wholeLod({ renderAsset = null, distance = new FlockLod().distance, material = null }: FlockLod): FlockLod {
    return { renderAsset, distance, material };
}
