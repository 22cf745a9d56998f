import type { Script } from 'playcanvas';
import { Color } from 'playcanvas';
import type { FlockObstacle } from '../flock-obstacles';
import type { AttributeReader } from '../../engine/scripts/attributes';
import type { FlockPreset } from './config';
import { FlockConfig } from './config';
import { applyPreset, isPreset } from './presets';

/** These may be longer than the reader compares entry by entry. Each step walks them anyway. */
const LONG_LISTS = ['obstacles', 'targets', 'predators'] as const;
const NO_ITEMS: readonly unknown[] = [];

/** What the game has asked of a flock. It outlives a disabling, and the script, which a hot swap replaces. */
export class FlockTuning {
    /** Those that were added from code. */
    readonly obstacles: FlockObstacle[] = [];
    /** The preset whose values the attributes have been given. */
    private preset: FlockPreset = 'none';
    private config = new FlockConfig();
    /** `LONG_LISTS`, as they were last read. */
    private lists: (readonly unknown[])[] = [];

    constructor(readonly reader: AttributeReader) {}

    /** For a clone, whose attributes are copied too. */
    copy(original: FlockTuning): void {
        this.preset = original.preset;
        this.obstacles.push(...original.obstacles);
    }

    /** A scene stores the default of every attribute that the preset had filled in. */
    reapplyPreset(script: Script): void {
        applyPreset(script, this.preset, 'none');
    }

    /** Whether an attribute has changed since they were last read. */
    changed(): boolean {
        for (let i = 0; i < this.lists.length; i++) {
            const list = this.listAt(i), before = this.lists[i];
            for (let k = 0; k < list.length; k++) {
                if (!Object.is(list[k], before[k])) return true;
            }
        }
        return this.reader.changed();
    }

    /** The attributes. A wrong one is reported, and stays as it was. */
    read(): FlockConfig {
        const { reader } = this, last = { ...this.config }, { preset } = reader.script as Partial<FlockConfig>;
        if (preset !== this.preset && isPreset(preset)) {
            applyPreset(reader.script, preset, this.preset);
            applyPreset(last, preset, this.preset);
            this.preset = preset;
        }
        const config = reader.read(Object.assign(new FlockConfig(), last), 'It is ignored.');
        if (config.minSpeed > config.maxSpeed) {
            const { minSpeed, maxSpeed } = config;
            reader.report(`minSpeed must be at most maxSpeed, ${maxSpeed}, but is ${minSpeed}. Both are ignored.`);
            Object.assign(config, { minSpeed: Math.min(last.minSpeed, last.maxSpeed), maxSpeed: last.maxSpeed });
        }
        // The game may yet spoil its own colour in place.
        const { r, g, b, a } = config.color;
        config.color = new Color(r, g, b, a);
        this.lists = LONG_LISTS.map((_, i) => [...this.listAt(i)]);
        return (this.config = config);
    }

    private listAt(index: number): readonly unknown[] {
        const list = (this.reader.script as Partial<FlockConfig>)[LONG_LISTS[index]];
        return Array.isArray(list) ? list : NO_ITEMS;
    }
}
