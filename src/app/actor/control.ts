import type { Entity, Script } from 'playcanvas';
import type { CloneOf } from '../../engine/cloning';
import { isFromScene } from '../../engine/scene-attributes';
import type { HandleArray } from '../spawn-options';
import { handleArray } from '../spawn-options';
import { InstancedPhysicsSubsystem } from '../subsystem';
import { AttributeReader } from '../../engine/scripts/attributes';
import { reportEarlyCall } from '../../engine/scripts/early-call';
import { ACTOR_SCHEMA } from './config';
import type { Layout } from './layouts';
import type { RegisterOptions } from './registration';
import { RunningActor } from './running-actor';

/** Starts, restarts and stops an actor. It outlives the script, which a hot swap replaces. */
export class ActorControl {
    running: RunningActor | null = null;
    private readonly reader: AttributeReader;
    private lastSpawnFrame = -1;
    private building = false;
    private hasRun = false;
    private isFromScene: boolean;

    constructor(script: Script, scriptName: string) {
        this.reader = new AttributeReader(script, scriptName, ACTOR_SCHEMA);
        this.isFromScene = isFromScene(script, scriptName);
    }

    /** For the actor of a clone. */
    imitate(original: ActorControl, cloneOf: CloneOf): void {
        this.isFromScene = original.isFromScene;
        original.running?.restoreInClone(cloneOf);
    }

    passTo(script: Script): void {
        this.reader.script = script;
        if (this.running) this.running.pool.owner = script;
    }

    /** When the script is enabled. */
    begin(): void {
        try {
            if (this.upToDate()?.buildsOnStart) this.build();
        } catch (error) {
            this.reader.report(`spawnMode: nothing was built. ${(error as Error).message}`);
        }
    }

    stop(): void {
        const { running } = this;
        this.running = null;
        running?.stop();
    }

    /** The running actor, with the attributes as they are now. Null if the script is disabled. */
    upToDate(): RunningActor | null {
        if (this.running?.retune()) this.stop();
        return this.running ?? this.start(false);
    }

    /** As `upToDate`, but for the first of a frame's spawns only: reading attributes costs more than a spawn. */
    readyToSpawn(): RunningActor | null {
        const { frame } = this.reader.script.app;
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
        this.start(true);
    }

    /** Other scripts may spawn before this one's initialize() has run. */
    private start(forChildren: boolean): RunningActor | null {
        const { script } = this.reader, { app, entity } = script;
        // A destroyed entity has no script component left to ask.
        if (!entity.script) return null;
        if (!script.enabled) {
            if (!this.hasRun) reportEarlyCall(this.reader, 'it spawns nothing');
            return null;
        }
        this.hasRun = true;
        const { runtime } = InstancedPhysicsSubsystem.get(app);
        return runtime.destroyed ? null : (this.running = new RunningActor(runtime, this.reader, forChildren));
    }
}
