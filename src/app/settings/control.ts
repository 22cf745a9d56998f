import type { Script } from 'playcanvas';
import { WhileEnabledControl } from '../../engine/scripts/script-control';
import { InstancedPhysicsSubsystem } from '../subsystem';
import { SETTINGS_SCRIPT_SCHEMA, defaultSettingsConfig } from './config';
import { RunningSettings } from './running-settings';

/** Keeps the attributes of a settings script in force while the script is enabled. */
export class SettingsControl extends WhileEnabledControl<RunningSettings> {
    constructor(script: Script) {
        super(script, SETTINGS_SCRIPT_SCHEMA);
    }

    apply(): void {
        this.start()?.apply(this.reader.read(defaultSettingsConfig()));
    }

    update(): void {
        if (this.reader.changed()) this.apply();
    }

    protected create(): RunningSettings {
        return new RunningSettings(InstancedPhysicsSubsystem.get(this.script.app));
    }
}
