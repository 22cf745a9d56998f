import type { Script } from 'playcanvas';
import type { FlockObstacle } from '../../src/subsystem/flock-obstacles';
import { AttributeReader } from '../attributes';
import type { FlockPreset } from './config';
import { FLOCK_SCHEMA, FlockConfig } from './config';
import { applyPreset, isPreset } from './presets';

/** What the game has asked of a flock. It outlives a disabling, and the script, which a hot swap replaces. */
export class FlockTuning {
    readonly reader: AttributeReader;
    /** Those that were added from code. */
    readonly obstacles: FlockObstacle[] = [];
    /** The preset whose values the attributes have been given. */
    private preset: FlockPreset = 'none';
    private config = new FlockConfig();

    constructor(script: Script, scriptName: string) {
        this.reader = new AttributeReader(script, scriptName, FLOCK_SCHEMA);
    }

    /** For a clone, whose attributes are copied too. */
    copy(original: FlockTuning): void {
        this.preset = original.preset;
        this.obstacles.push(...original.obstacles);
    }

    /** A scene stores the default of every attribute that the preset had filled in. */
    reapplyPreset(script: Script): void {
        applyPreset(script, this.preset, 'none');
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
        return (this.config = config);
    }
}
