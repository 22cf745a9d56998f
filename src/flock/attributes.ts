import { Color } from 'playcanvas';
import type { AttributeReader } from '../engine/scripts/attributes';
import { FlockConfig } from './config';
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

    constructor(readonly reader: AttributeReader) {}

    /** For a clone, whose attributes are copied too. */
    copy(original: FlockAttributes): void {
        this.addedObstacles.push(...original.addedObstacles);
    }

    /** Whether any attribute has changed since the last `read`. */
    changed(): boolean {
        for (let i = 0; i < this.lists.length; i++) {
            const list = this.listAt(i);
            const before = this.lists[i];
            for (let k = 0; k < list.length; k++) {
                if (!Object.is(list[k], before[k])) return true;
            }
        }
        return this.reader.changed();
    }

    /** The attributes, checked. A wrong one is reported, and keeps its last good value. */
    read(): FlockConfig {
        const { reader } = this;
        const last = Object.assign(new FlockConfig(), reader.readPreset(), this.config);
        const config = reader.read(last, 'It is ignored.');
        // The two are set one at a time, as by sliders, and may cross on the way.
        config.minSpeed = Math.min(config.minSpeed, config.maxSpeed);
        // A copy, since the game may later write a wrong value into its own Color.
        const { r, g, b, a } = config.color;
        config.color = new Color(r, g, b, a);
        this.lists = LONG_LISTS.map((_, i) => [...this.listAt(i)]);
        this.config = config;
        return config;
    }

    private listAt(index: number): readonly unknown[] {
        const list = (this.reader.script as Partial<FlockConfig>)[LONG_LISTS[index]];
        return Array.isArray(list) ? list : NO_ITEMS;
    }
}
