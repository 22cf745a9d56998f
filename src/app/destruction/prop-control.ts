import type { EventHandle, Script } from 'playcanvas';
import type { Handle } from '../../core/handles';
import { applyDamage, resetBreakable } from '../../destruction/breakables/apply-damage';
import type { DamageOptions, DamageResult } from '../../destruction/breakables/damage';
import { checkDamageOptions, unharmedResult } from '../../destruction/breakables/damage';
import { createProp, removeProp, restoreInClone, setPropActive } from '../../destruction/hosts/entity/lifecycle';
import { prepareProp } from '../../destruction/hosts/entity/loading';
import { IS_PROP_SCRIPT, Prop, propScriptOf } from '../../destruction/hosts/entity/prop';
import { refreshConfig } from '../../destruction/hosts/entity/sync-prop';
import type { PoolOwner } from '../../destruction/hosts/instances/breakable-pool';
import { BreakablePool } from '../../destruction/hosts/instances/breakable-pool';
import {
    createBreakablePool, healInstances, preparePool, removeBreakablePool, setPoolActive, syncPool
} from '../../destruction/hosts/instances/sync-pool';
import { propPresets } from '../../destruction/profiles/apply-profile';
import { PROP_SCHEMA, PropConfig } from '../../destruction/profiles/config';
import type { PresetFields } from '../../destruction/profiles/profile';
import type { CloneOf } from '../../engine/cloning';
import { isAttached } from '../../engine/scripts/names';
import { Presets } from '../../engine/scripts/presets';
import { ScriptControl, controlOf } from '../../engine/scripts/script-control';
import { handlesOf } from '../../instances/actions/pools';
import { actorScriptOf } from '../actor-link';
import type { ActorControl } from '../actor/control';
import type { RunningActor } from '../actor/running-actor';
import { InstancedPhysicsSubsystem } from '../subsystem';
import { destructionOf } from './install';

/**
 * Joins a `DestructibleComponent` to its prop, or to its actor's instances if the entity has an actor. Either lasts
 * until the script is destroyed, enabled or not.
 */
export class PropControl extends ScriptControl<Prop | BreakablePool> implements PoolOwner {
    /** Creating a prop can run the game's code, which must not start a second one. */
    private hasBegunCreating = false;
    private actorListener: EventHandle | undefined;
    private actorControl: ActorControl | null = null;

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
        if (running instanceof BreakablePool) syncPool(running);
        else if (running) refreshConfig(running);
        return running?.health.points ?? 0;
    }

    get debrisHandles(): Handle[] {
        const group = this.running instanceof Prop ? this.running.debris : null;
        return [group, group?.extras].flatMap(each => (each ? handlesOf(each.tracker.world, each.pool) : []));
    }

    /** Null if the script was destroyed before it ever started. */
    override start(): Prop | BreakablePool | null {
        const running = super.start();
        if (running && !running.isRemoved) this.setActive(this.isEnabled);
        return running;
    }

    async prepare(): Promise<boolean> {
        const running = this.start();
        return running instanceof BreakablePool ? preparePool(running) : !!running && prepareProp(running);
    }

    damage(amount: number, options: DamageOptions): DamageResult {
        checkDamageOptions('options', options);
        // Only damage needs the scene. All other calls also work outside it, as on a template.
        this.reportIfEarly('it takes no damage');
        const running = this.start();
        if (running instanceof Prop) return applyDamage(running.registry.breakables, running, { ...options, amount });
        if (running) this.report('each of its actor\'s instances has health of its own. Call damageInstance().');
        return unharmedResult(running?.health.points ?? 0);
    }

    reset(): void {
        const running = this.start();
        if (running instanceof Prop) resetBreakable(running.registry.breakables, running);
        else if (running) healInstances(running);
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

    protected create(): Prop | BreakablePool {
        this.hasBegunCreating = true;
        const { app, entity } = this.script;
        const { props, pools } = destructionOf(InstancedPhysicsSubsystem.get(app).runtime);
        this.actorListener ??= entity.script!.on('create', () => this.followActor());
        this.findActor();
        return this.actorControl ? createBreakablePool(pools, this) : createProp(props, this);
    }

    protected onDisable(): void {
        this.setActive(false);
    }

    protected override onClone({ running }: this, cloneOf: CloneOf): void {
        if (running instanceof Prop) restoreInClone(running, cloneOf);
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
        if (!this.actorControl || !(this.running instanceof Prop)) return;
        this.remove();
        this.running = this.create();
        this.setActive(this.isEnabled);
    }

    private setActive(isActive: boolean): void {
        const { running } = this;
        if (running instanceof BreakablePool) setPoolActive(running, isActive);
        else if (running) setPropActive(running, isActive);
    }

    private remove(): void {
        const { running } = this;
        if (running instanceof BreakablePool) removeBreakablePool(running);
        else if (running) removeProp(running);
    }
}
