import type { Script } from 'playcanvas';
import type { Schema } from '../../core/schema';
import type { CloneOf } from '../cloning';
import { whenCloned } from '../cloning';
import { isBeingEnabled, isSelfEnabled } from '../entities';
import { assignFromScene } from '../scene-attributes';
import { AttributeReader, copyAttributes } from './attributes';
import { answerToClassName, isAttached, scriptNameOf } from './names';

/** A script's control, for its clone or its replacement, which may come from another load of the bundle. */
const CONTROL = Symbol.for('playcanvas-instanced-physics control');

/**
 * Joins a script to the object that does the script's work, called `running` here. A hot swap replaces the script
 * and keeps the control, so the work carries on.
 *
 * A script keeps its control in a field declared after its attributes: `#control`, which no field of a game's subclass
 * can replace.
 */
export abstract class ScriptControl<Running extends object> {
    readonly reader: AttributeReader;
    /** Null until `start` has made it. */
    running: Running | null = null;
    /** Whether the script has been enabled at some time. No call after that time is early. */
    protected hasRun = false;
    private onEnable: (() => void) | null = null;
    private isAheadOfEngine = false;

    constructor(script: Script, schema: Schema) {
        const scriptName = scriptNameOf(script);
        this.reader = new AttributeReader(script, scriptName, schema);
        whenCloned(script, scriptName, (original, cloneOf) => {
            copyAttributes(script, original, schema, cloneOf);
            this.onClone?.(controlOf(original), cloneOf);
        });
        answerToClassName(script);
        this.listenTo(script);
    }

    get script(): Script {
        return this.reader.script;
    }

    /** Calls `onEnable` now, and each time that the script is enabled again. Only the first call counts. */
    initialize(onEnable: () => void): void {
        if (this.onEnable) return;
        this.onEnable = onEnable;
        onEnable();
    }

    /** Returns `running`, and makes it first if need be: other scripts may call before `initialize()` has run. */
    start(): Running | null {
        if (!this.isAheadOfEngine && isAboutToStart(this.script)) this.runAheadOfEngine();
        if (!this.hasRun && this.isEnabled) {
            this.hasRun = true;
            this.reader.reportUnknown();
        }
        if (!this.running && this.canStart()) this.running = this.create();
        return this.running;
    }

    /** For a hot swap: gives this control's script to the control of the `old` script, and returns that control. */
    takeOver(old: Script, events?: readonly string[]): this {
        return controlOf<this>(old).passTo(this.script, events);
    }

    /**
     * For a hot swap: makes `script` this control's script, and copies the attributes to it. Other scripts still
     * hold the old script, so the new one passes `events` on to the old one.
     */
    passTo(script: Script, events: readonly string[] = []): this {
        const old = this.script;
        if (script === old) return this;
        copyAttributes(script, old, this.reader.schema);
        for (const name of events) script.on(name, (...args) => old.fire(name, ...args));
        this.reader.script = script;
        this.listenTo(script);
        return this;
    }

    /**
     * Reports a call that has to be dropped because the script has never been enabled: its entity is not in the scene
     * yet. A call on a script that the game has switched off is not reported.
     *
     * @param consequence - The start of the message, such as 'it spawns nothing'.
     */
    reportIfEarly(consequence: string): void {
        if (this.hasRun) return;
        const { reader, script } = this;
        const { app, entity } = script;
        if (!entity.script || script.enabled || entity.root === app.root) return;
        reader.report(`${consequence} until its entity is in the scene.`);
    }

    protected get isEnabled(): boolean {
        // A destroyed entity has no script component left to ask.
        return !!this.script.entity.script && (this.script.enabled || isAboutToStart(this.script));
    }

    protected canStart(): boolean {
        return this.isEnabled;
    }

    /** Makes `running`. Null if it cannot be made, as when the app has been destroyed. */
    protected abstract create(): Running | null;

    /** The engine also disables a script before destroying it. */
    protected abstract onDisable(): void;

    /** Called on the control of a clone, once the attributes have been copied from the original's script. */
    protected onClone?(original: this, cloneOf: CloneOf): void;

    /**
     * Subscribes to the first script, and to each that a hot swap brings: `initialize()` would not do, since a swap
     * skips it. The first call comes before a subclass's fields are set.
     */
    protected listenTo(script: Script): void {
        Object.assign(script, { [CONTROL]: this });
        script.on('enable', () => this.onEnable?.());
        script.on('disable', () => this.onDisable());
    }

    private runAheadOfEngine(): void {
        this.isAheadOfEngine = true;
        assignFromScene(this.script);
        // If the game switches the entity off before the engine has reached it, no event says so.
        this.script.app.once('update', () => {
            this.isAheadOfEngine = false;
            if (!this.isEnabled) this.onDisable();
        });
    }
}

/** The engine enables a tree one entity at a time, so an ancestor's `initialize` may call a script that is next. */
function isAboutToStart(script: Script): boolean {
    const { app, entity } = script;
    if (entity.enabled || !entity.script?.enabled) return false;
    return isSelfEnabled(script) && isAttached(script) && entity.root === app.root && isBeingEnabled(entity);
}

export function controlOf<Control>(script: Script): Control {
    return (script as Script & { [CONTROL]: Control })[CONTROL];
}

/** The control of a script whose work lasts only while the script is enabled, and starts afresh each time. */
export abstract class WhileEnabledControl<Running extends { stop(): void }> extends ScriptControl<Running> {
    stop(): void {
        const { running } = this;
        this.running = null;
        running?.stop();
    }

    protected onDisable(): void {
        this.stop();
    }
}
