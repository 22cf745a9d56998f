import type { Entity, Script } from 'playcanvas';
import type { CloneOf } from '../../engine/cloning';
import { isFromScene } from '../../engine/scene-attributes';
import { WhileEnabledControl } from '../../engine/scripts/script-control';
import { EVENTS } from '../../instances/data/events';
import type { HandleArray } from '../spawn-options';
import { handleArray } from '../spawn-options';
import { InstancedPhysicsSubsystem } from '../subsystem';
import { ACTOR_SCHEMA } from './config';
import type { Layout } from './layouts';
import type { RegisterOptions } from './registration';
import { RunningActor } from './running-actor';

/** Starts, restarts and stops an actor. */
export class ActorControl extends WhileEnabledControl<RunningActor> {
    private lastSpawnFrame = -1;
    private building = false;
    private isFromScene: boolean;

    constructor(script: Script, scriptName: string) {
        super(script, scriptName, ACTOR_SCHEMA);
        this.isFromScene = isFromScene(script, scriptName);
    }

    override passTo(script: Script): this {
        // An event that has no listener costs nothing, and has to stay so.
        const events = Object.values(EVENTS).filter(name => this.script.hasEvent(name));
        if (this.running) this.running.pool.owner = script;
        return super.passTo(script, events);
    }

    /** When the script is enabled. */
    begin(): void {
        try {
            if (this.upToDate()?.buildsOnStart) this.build();
        } catch (error) {
            this.reader.report(`spawnMode: nothing was built. ${(error as Error).message}`);
        }
    }

    /** The running actor, with the attributes as they are now. Null if the script is disabled. */
    upToDate(): RunningActor | null {
        if (this.running?.retune()) this.stop();
        this.reportIfEarly('it spawns nothing');
        return this.start();
    }

    /** As `upToDate`, but for the first of a frame's spawns only: reading attributes costs more than a spawn. */
    readyToSpawn(): RunningActor | null {
        const { frame } = this.script.app;
        if (frame === this.lastSpawnFrame && this.running && this.running.pool.members.length > 0) return this.running;
        this.lastSpawnFrame = frame;
        return this.upToDate();
    }

    build(): HandleArray {
        // A listener to the old build's removal has asked for what is happening already.
        if (this.building) return handleArray(0);
        this.building = true;
        try {
            this.running?.unbuild();
            return this.upToDate()?.build(this.isFromScene) ?? handleArray(0);
        } finally {
            this.building = false;
        }
    }

    register(layout: Layout, options: RegisterOptions, standIns?: Entity[]): Promise<HandleArray> {
        return this.upToDate()?.register(layout, options, standIns) ?? Promise.resolve(handleArray(layout.count));
    }

    /** The entity's children are about to become instances, so they cannot also be the parts of one. */
    freeChildren(): void {
        if (!this.upToDate()?.usesChildren) return;
        if (this.running!.pool.members.length > 0) {
            throw new Error(
                'The actor\'s children cannot be registered: they are the model of its instances. Call clear() first.'
            );
        }
        this.stop();
        if (this.isEnabled) this.running = this.create(true);
    }

    protected create(forChildren = false): RunningActor | null {
        const { runtime } = InstancedPhysicsSubsystem.get(this.script.app);
        return runtime.destroyed ? null : new RunningActor(runtime, this.reader, forChildren);
    }

    protected override onClone(original: this, cloneOf: CloneOf): void {
        this.isFromScene = original.isFromScene;
        original.running?.restoreInClone(cloneOf);
    }
}
