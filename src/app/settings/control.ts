import type { Script } from 'playcanvas';
import { Presets } from '../../engine/scripts/presets';
import { WhileEnabledControl } from '../../engine/scripts/script-control';
import { InstancedPhysicsSubsystem } from '../subsystem';
import { SETTINGS_PRESETS, SETTINGS_SCRIPT_SCHEMA, defaultSettingsConfig } from './config';
import { RunningSettings } from './running-settings';

/** Keeps the attributes of a settings script in force while the script is enabled. */
export class SettingsControl extends WhileEnabledControl<RunningSettings> {
    constructor(script: Script) {
        super(script, SETTINGS_SCRIPT_SCHEMA);
        new Presets(script, this.reader.scriptName, SETTINGS_PRESETS);
    }

    apply(): void {
        const { reader } = this;
        this.start()?.apply(reader.read({ ...defaultSettingsConfig(), ...reader.readPreset() }));
    }

    update(): void {
        if (this.reader.changed()) this.apply();
    }

    protected create(): RunningSettings {
        return new RunningSettings(InstancedPhysicsSubsystem.get(this.script.app));
    }
}
