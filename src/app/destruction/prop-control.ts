import type { Script } from 'playcanvas';
import type { Handle } from '../../core/handles';
import { applyDamage, resetBreakable } from '../../destruction/breakables/apply-damage';
import type { DamageOptions, DamageResult } from '../../destruction/breakables/damage';
import { checkDamageOptions, unharmedResult } from '../../destruction/breakables/damage';
import { createProp, removeProp, restoreInClone, setPropActive } from '../../destruction/hosts/entity/lifecycle';
import { prepareProp } from '../../destruction/hosts/entity/loading';
import type { Prop, PropOwner } from '../../destruction/hosts/entity/prop';
import { IS_PROP_SCRIPT, propScriptOf } from '../../destruction/hosts/entity/prop';
import { refreshConfig } from '../../destruction/hosts/entity/sync-prop';
import { propPresets } from '../../destruction/profiles/apply-profile';
import { PROP_SCHEMA, PropConfig } from '../../destruction/profiles/config';
import type { PresetFields } from '../../destruction/profiles/profile';
import type { CloneOf } from '../../engine/cloning';
import { isAttached } from '../../engine/scripts/names';
import { Presets } from '../../engine/scripts/presets';
import { ScriptControl } from '../../engine/scripts/script-control';
import { handlesOf } from '../../instances/actions/pools';
import { InstancedPhysicsSubsystem } from '../subsystem';
import { destructionOf } from './install';

/** Joins a `DestructibleComponent` to its prop. The prop lasts until the script is destroyed, enabled or not. */
export class PropControl extends ScriptControl<Prop> implements PropOwner {
    /** Creating a prop can run the game's code, which must not start a second one. */
    private hasBegunCreating = false;

    constructor(script: Script) {
        super(script, PROP_SCHEMA);
        new Presets(script, this.reader.scriptName, propPresets(message => this.report(message)));
        Object.assign(script, { [IS_PROP_SCRIPT]: true });
    }

    get health(): number {
        const prop = this.start();
        if (!prop) return 0;
        refreshConfig(prop);
        return prop.health.points;
    }

    get debrisHandles(): Handle[] {
        const group = this.running?.debris;
        return group ? handlesOf(group.tracker.world, group.pool) : [];
    }

    /** Null if the script was destroyed before it ever started. */
    override start(): Prop | null {
        const prop = super.start();
        if (prop && !prop.isRemoved) setPropActive(prop, this.isEnabled);
        return prop;
    }

    async prepare(): Promise<boolean> {
        const prop = this.start();
        return !!prop && prepareProp(prop);
    }

    damage(amount: number, options: DamageOptions): DamageResult {
        checkDamageOptions('options', options);
        // Only damage needs the scene. All other calls also work outside it, as on a template.
        this.reportIfEarly('it takes no damage');
        const prop = this.start();
        return prop ? applyDamage(prop.registry.breakables, prop, { ...options, amount }) : unharmedResult(0);
    }

    reset(): void {
        const prop = this.start();
        if (prop) resetBreakable(prop.registry.breakables, prop);
    }

    haveAttributesChanged(): boolean {
        return this.reader.changed();
    }

    readAttributes(): PropConfig {
        const { reader, script } = this, config = reader.read(Object.assign(new PropConfig(), reader.readPreset()));
        // A thickness that was rejected leaves the prop solid, whatever its preset.
        const { thickness = config.thickness } = script as Partial<PresetFields>;
        if (thickness !== config.thickness) config.thickness = 0;
        return config;
    }

    report(message: string): void {
        this.reader.report(message);
    }

    protected override canStart(): boolean {
        const { script, reader } = this;
        if (this.hasBegunCreating || !isAttached(script)) return false;
        const isOnly = propScriptOf(script.entity) === script;
        if (!isOnly) reader.report('another script has made its entity a prop. Remove one of the two.');
        return isOnly;
    }

    protected create(): Prop {
        this.hasBegunCreating = true;
        const { runtime } = InstancedPhysicsSubsystem.get(this.script.app);
        return createProp(destructionOf(runtime).props, this);
    }

    protected onDisable(): void {
        if (this.running) setPropActive(this.running, false);
    }

    protected override onClone({ running }: this, cloneOf: CloneOf): void {
        if (running) restoreInClone(running, cloneOf);
    }

    protected override listenTo(script: Script): void {
        super.listenTo(script);
        script.on('enable', () => {
            if (this.running) setPropActive(this.running, true);
        });
        script.on('destroy', () => {
            if (this.running) removeProp(this.running);
        });
    }
}
