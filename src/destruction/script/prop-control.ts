import type { Script } from 'playcanvas';
import { PROP_SCHEMA, PropConfig } from '../profiles/config';
import type { PropOwner, Prop } from '../hosts/entity/prop';
import { PROP_SCRIPT } from '../hosts/entity/prop';
import { propsOf } from '../../app/props-of';
import { InstancedPhysicsSubsystem } from '../../app/subsystem';
import { AttributeReader } from '../../engine/scripts/attributes';
import { reportEarlyCall } from '../../engine/scripts/early-call';

/** Joins a prop to its script. It outlives the script, which a hot swap replaces. */
export class PropControl implements PropOwner {
    /** Null until the script has been enabled, or used. */
    prop: Prop | null = null;
    private readonly reader: AttributeReader;
    private starting = false;
    private hasRun = false;

    constructor(script: Script) {
        this.reader = new AttributeReader(script, PROP_SCRIPT, PROP_SCHEMA);
    }

    get script(): Script {
        return this.reader.script;
    }

    set script(script: Script) {
        this.reader.script = script;
    }

    /** Other scripts may damage a prop before its own initialize() has run. Null if it went before it ever started. */
    start(): Prop | null {
        const { script } = this;
        if (!this.prop && !this.starting && script.entity.script?.get(PROP_SCRIPT) === script) {
            this.starting = true;
            this.prop = propsOf(InstancedPhysicsSubsystem.get(script.app).runtime).create(this);
        }
        if (this.prop && !this.prop.gone) this.prop.setActive(script.enabled);
        this.hasRun ||= !!script.entity.script && script.enabled;
        return this.prop;
    }

    /** Call before damage. All else works outside the scene, as on a template. */
    reportIfEarly(): void {
        if (!this.hasRun) reportEarlyCall(this.reader, 'it takes no damage');
    }

    changed(): boolean {
        return this.reader.changed();
    }

    read(): PropConfig {
        return this.reader.read(new PropConfig());
    }

    report(message: string): void {
        this.reader.report(message);
    }
}
