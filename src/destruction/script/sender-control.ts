import type { Script } from 'playcanvas';
import type { Schema } from '../../core/schema';
import { checkText } from '../../core/validate';
import { checkEntity } from '../../engine/asset-checks';
import { whenCloned } from '../../engine/cloning';
import type { Props } from '../breakables/props';
import type { Sender, SenderConfig, SenderOwner } from '../senders/sender';
import { HIT_EVENT } from '../senders/sender';
import { propsOf } from '../../app/props-of';
import { InstancedPhysicsSubsystem } from '../../app/subsystem';
import { AttributeReader, copyAttributes, forwardEvents } from '../../engine/scripts/attributes';
import { reportEarlyCall } from '../../engine/scripts/early-call';
import { LiveConfig } from '../../engine/scripts/live-config';

export const SENDER_SCHEMA: Schema = { damageType: checkText, source: checkEntity };

/** Joins a hit sender's script to the class that does its work. Make it after the script's attributes. */
export class SenderControl<Config extends SenderConfig, Work extends Sender<Config>>
    implements SenderOwner<Config> {
    private readonly reader: AttributeReader;
    private readonly live: LiveConfig<Config>;
    /** Null until it is first needed. */
    work: Work | null = null;
    private hasBeenDisabled = false;

    constructor(
        script: Script, name: string, schema: Schema,
        private readonly Type: new (props: Props, owner: SenderOwner<Config>) => Work
    ) {
        this.reader = new AttributeReader(script, name, schema);
        this.live = new LiveConfig(this.reader);
        whenCloned(script, name, (original, cloneOf) => copyAttributes(script, original, schema, cloneOf));
        this.listen();
    }

    get script(): Script {
        return this.reader.script;
    }

    get config(): Config {
        return this.live.current;
    }

    /** Null while the script is disabled. */
    get running(): Work | null {
        const { script } = this;
        if (!this.hasBeenDisabled) reportEarlyCall(this.reader, 'it hits nothing');
        if (!script.entity.script || !script.enabled) return null;
        return (this.work ??= new this.Type(propsOf(InstancedPhysicsSubsystem.get(script.app).runtime), this));
    }

    report(message: string): void {
        this.reader.report(message);
    }

    /** For a hot swap. */
    passTo(script: Script): this {
        copyAttributes(script, this.script, this.reader.schema);
        forwardEvents(script, this.script, [HIT_EVENT]);
        this.reader.script = script;
        this.listen();
        return this;
    }

    private listen(): void {
        this.script.on('disable', () => {
            this.hasBeenDisabled = true;
            this.work?.stop();
        });
    }
}
