import type { EventHandle, Script } from 'playcanvas';
import type { Handle } from '../../core/handles';
import type { DamageOptions, DamageResult } from '../../destruction/breakables/damage';
import { checkDamageOptions, unharmedResult } from '../../destruction/breakables/damage';
import { IS_PROP_SCRIPT, propScriptOf } from '../../destruction/hosts/entity/prop';
import type { PoolOwner } from '../../destruction/hosts/instances/breakable-pool';
import { propPresets } from '../../destruction/profiles/apply-profile';
import { PROP_SCHEMA, PropConfig } from '../../destruction/profiles/config';
import type { PresetFields } from '../../destruction/profiles/profile';
import type { CloneOf } from '../../engine/cloning';
import { isAttached } from '../../engine/scripts/names';
import { Presets } from '../../engine/scripts/presets';
import { ScriptControl, controlOf } from '../../engine/scripts/script-control';
import { actorScriptOf } from '../actor-link';
import type { ActorControl } from '../actor/control';
import type { RunningActor } from '../actor/running-actor';
import { InstancedPhysicsSubsystem } from '../subsystem';
import type { Driven, Driver } from './drivers';
import { POOL_DRIVER, PROP_DRIVER } from './drivers';
import { destructionOf } from './install';
import type { DestructionSystem } from './system';

/**
 * Joins a `DestructibleComponent` to its prop, or to its actor's instances if the entity has an actor. Either lasts
 * until the script is destroyed, enabled or not.
 */
export class PropControl extends ScriptControl<Driven> implements PoolOwner {
    /** Creating a prop can run the game's code, which must not start a second one. */
    private hasBegunCreating = false;
    private actorListener: EventHandle | undefined;
    private actorControl: ActorControl | null = null;
    private driver: Driver = PROP_DRIVER;

    constructor(script: Script) {
        super(script, PROP_SCHEMA);
        new Presets(script, this.reader.scriptName, propPresets(message => this.report(message)));
        Object.assign(script, { [IS_PROP_SCRIPT]: true });
    }

    get actor(): RunningActor | null {
        return this.actorControl?.running ?? null;
    }

    get health(): number {
        const running = this.start();
        if (running) this.driver.refresh(running);
        return running?.health.points ?? 0;
    }

    get debrisHandles(): Handle[] {
        return this.running ? this.driver.debrisOf(this.running) : [];
    }

    /** Null if the script was destroyed before it ever started. */
    override start(): Driven | null {
        const running = super.start();
        if (running && !running.isRemoved) this.setActive(this.isEnabled);
        return running;
    }

    async prepare(): Promise<boolean> {
        const running = this.start();
        return !!running && this.driver.prepare(running);
    }

    damage(amount: number, options: DamageOptions): DamageResult {
        checkDamageOptions('options', options);
        // Only damage needs the scene. All other calls also work outside it, as on a template.
        this.reportIfEarly('it takes no damage');
        const running = this.start();
        return running ? this.driver.damage(running, { ...options, amount }) : unharmedResult(0);
    }

    reset(): void {
        const running = this.start();
        if (running) this.driver.reset(running);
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

    protected create(): Driven {
        this.hasBegunCreating = true;
        this.actorListener ??= this.script.entity.script!.on('create', () => this.followActor());
        this.findActor();
        this.driver = this.actorControl ? POOL_DRIVER : PROP_DRIVER;
        return this.driver.create(this.system, this);
    }

    protected onDisable(): void {
        this.setActive(false);
    }

    protected override onClone({ running, driver }: this, cloneOf: CloneOf): void {
        if (running) driver.restoreInClone?.(running, cloneOf);
    }

    protected override listenTo(script: Script): void {
        super.listenTo(script);
        script.on('enable', () => this.setActive(true));
        script.on('destroy', () => {
            this.actorListener?.off();
            this.remove();
        });
    }

    private findActor(): void {
        const script = actorScriptOf(this.script.entity);
        this.actorControl = script ? controlOf(script) : null;
    }

    /** A game may add the actor after this script. */
    private followActor(): void {
        this.findActor();
        if (!this.actorControl || this.driver === POOL_DRIVER) return;
        this.remove();
        this.running = this.create();
        this.setActive(this.isEnabled);
    }

    private get system(): DestructionSystem {
        return destructionOf(InstancedPhysicsSubsystem.get(this.script.app).runtime);
    }

    private setActive(isActive: boolean): void {
        if (this.running) this.driver.setActive(this.running, isActive);
    }

    private remove(): void {
        if (this.running && !this.running.isRemoved) this.driver.remove(this.running, this.system);
    }
}
