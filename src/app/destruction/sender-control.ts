import type { Script } from 'playcanvas';
import type { Schema } from '../../core/schema';
import type { Sender, SenderConfig, SenderOwner } from '../../destruction/senders/sender';
import type { SenderRegistry } from '../../destruction/senders/sender-registry';
import { LiveConfig } from '../../engine/scripts/live-config';
import { ScriptControl } from '../../engine/scripts/script-control';
import { InstancedPhysicsSubsystem } from '../subsystem';
import { destructionOf } from './install';

/** Joins a hit sender's script to the class that does its work. Disabling the script stops that work. */
export class SenderControl<Config extends SenderConfig, Running extends Sender<Config>>
    extends ScriptControl<Running> implements SenderOwner<Config> {
    private readonly liveConfig = new LiveConfig<Config>(this.reader);

    constructor(
        script: Script, schema: Schema,
        private readonly SenderType: new (registry: SenderRegistry, owner: SenderOwner<Config>) => Running
    ) {
        super(script, schema);
    }

    get config(): Config {
        return this.liveConfig.current;
    }

    /** Null while the script is disabled. */
    override start(): Running | null {
        this.reportIfEarly('it hits nothing');
        return this.isEnabled ? super.start() : null;
    }

    report(message: string): void {
        this.reader.report(message);
    }

    protected create(): Running {
        const { runtime } = InstancedPhysicsSubsystem.get(this.script.app);
        return new this.SenderType(destructionOf(runtime).senders, this);
    }

    protected onDisable(): void {
        // A sender may be enabled and disabled again without ever being started.
        this.hasRun = true;
        this.running?.stop();
    }
}
