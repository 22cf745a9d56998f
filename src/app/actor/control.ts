import type { Script } from 'playcanvas';
import { Entity } from 'playcanvas';
import type { Handle } from '../../core/handles';
import { NO_HANDLE } from '../../core/handles';
import { afterCall } from '../../core/method-hooks';
import { recordOf, reject } from '../../core/validate';
import type { CloneOf } from '../../engine/cloning';
import { skipIdleUpdates } from '../../engine/idle-scripts';
import { shownChildren } from '../../engine/model-reader';
import { isFromScene } from '../../engine/scene-attributes';
import { watchAttributeUse } from '../../engine/scripts/attribute-use';
import { WhileEnabledControl } from '../../engine/scripts/script-control';
import { EVENTS } from '../../instances/data/events';
import { notePoolChanged } from '../../instances/state/pool-changes';
import { IS_ACTOR_SCRIPT } from '../actor-link';
import type { Runtime } from '../runtime';
import type { BatchSpawnOptions, HandleArray, SpawnOptions } from '../spawn-options';
import { BATCH_CHECKS, SPAWN_CHECKS, checkBatch, handleArray } from '../spawn-options';
import { InstancedPhysicsSubsystem } from '../subsystem';
import { ACTOR_SCHEMA } from './config';
import type { SpawnLayout, TransformLike } from './layouts';
import { layoutOfEntities, layoutOfTransforms } from './layouts';
import type { RegisterOptions } from './registration';
import { checkRegisterOptions, checkTransforms } from './registration';
import { RunningActor } from './running-actor';

const checkSpawnOptions = recordOf<SpawnOptions>(SPAWN_CHECKS);
const checkBatchOptions = recordOf<BatchSpawnOptions>(BATCH_CHECKS);

/** Starts, restarts and stops an actor, and checks the calls of `InstancedPhysicsActor`, which documents them. */
export class ActorControl extends WhileEnabledControl<RunningActor> {
    rotaIndex = -1;
    dueIndex = -1;
    /** Null unless the actor is on the runtime's rota. */
    private runtime: Runtime | null = null;
    private watched: Script | null = null;
    private lastSpawnFrame = -1;
    private isBuilding = false;
    private isFromScene: boolean;

    constructor(script: Script) {
        super(script, ACTOR_SCHEMA);
        Object.assign(script, { [IS_ACTOR_SCRIPT]: true });
        this.isFromScene = isFromScene(script, this.reader.scriptName);
    }

    /** Call when the script is enabled. Builds, if `buildOnStart` is set. */
    begin(): void {
        try {
            if (this.upToDate()?.buildsOnStart) this.build();
        } catch (error) {
            this.reader.report(`spawnMode: nothing was built. ${(error as Error).message}`);
        }
    }

    /** In place of an update: see `reviewActors`. Returns whether there is more to do in the next frame. */
    review(): boolean {
        try {
            const isBusy = !!this.upToDate()?.update();
            this.followListeners();
            if (this.running) skipIdleUpdates(this.script.entity.script!);
            return isBusy;
        } catch (error) {
            this.reader.report((error as Error).message);
            return false;
        }
    }

    spawn(options: SpawnOptions): Handle {
        checkSpawnOptions('options', options);
        return this.readyToSpawn()?.spawn(options) ?? NO_HANDLE;
    }

    spawnBatch(options: BatchSpawnOptions): HandleArray {
        checkBatchOptions('options', options);
        const handles = handleArray(checkBatch(options));
        this.upToDate()?.spawnBatch(options, handles);
        return handles;
    }

    build(): HandleArray {
        // Removing the last build's instances fires events, and a listener may ask for the build that is under way.
        if (this.isBuilding) return handleArray(0);
        this.isBuilding = true;
        try {
            this.running?.removeLastBuild();
            return this.upToDate()?.build(this.isFromScene) ?? handleArray(0);
        } finally {
            this.isBuilding = false;
        }
    }

    register(transforms: readonly TransformLike[], options: RegisterOptions): Promise<HandleArray> {
        checkTransforms('transforms', transforms);
        checkRegisterOptions('options', options);
        return this.registerLayout(layoutOfTransforms(transforms), options);
    }

    registerChildren(parent: Entity, options: RegisterOptions): Promise<HandleArray> {
        if (!(parent instanceof Entity)) reject('parent', parent, 'an Entity');
        checkRegisterOptions('options', options);
        if (parent === this.script.entity) this.dropChildrenFromModel();
        const children = shownChildren(parent);
        return this.registerLayout(layoutOfEntities(children), options, children);
    }

    override passTo(script: Script): this {
        // Forwarding adds a listener, and an event that has no listener must go on costing nothing.
        const events = Object.values(EVENTS).filter(name => this.script.hasEvent(name));
        if (this.running) this.running.pool.owner = script;
        super.passTo(script, events);
        if (this.runtime) this.watchScript();
        return this;
    }

    /** @param childrenBecomeInstances - Whatever the spawn mode, the entity's children are not parts of the model. */
    protected create(childrenBecomeInstances = false): RunningActor | null {
        const { runtime } = InstancedPhysicsSubsystem.get(this.script.app);
        if (runtime.destroyed) return null;
        if (!this.runtime) runtime.actorRota.add(this);
        this.runtime = runtime;
        this.watchScript();
        return new RunningActor(runtime, this.reader, childrenBecomeInstances);
    }

    protected override onDisable(): void {
        this.runtime?.actorRota.delete(this);
        this.runtime = null;
        super.onDisable();
    }

    protected override onClone(original: this, cloneOf: CloneOf): void {
        this.isFromScene = original.isFromScene;
        original.running?.restoreInClone(cloneOf);
    }

    /** Not from the constructor, after which a subclass's fields would replace the watched ones. */
    private watchScript(): void {
        const { script } = this;
        this.askForReview();
        if (script === this.watched) return;
        this.watched = script;
        watchAttributeUse(script, Object.keys(ACTOR_SCHEMA), () => this.askForReview());
        for (const name of ['on', 'once'] as const) afterCall(script, name, () => this.followListeners());
    }

    private askForReview(): void {
        this.runtime?.actorRota.mark(this);
    }

    private followListeners(): void {
        if (this.running) notePoolChanged(this.runtime!.world, this.running.pool);
    }

    /** The running actor, with the attributes as they are now. Null if the script is disabled. */
    private upToDate(): RunningActor | null {
        this.running?.retune();
        if (this.running?.needsRestart) this.stop();
        this.reportIfEarly('it spawns nothing');
        return this.start();
    }

    /** As `upToDate`, but reads the attributes only for a frame's first spawn: reading costs more than a spawn. */
    private readyToSpawn(): RunningActor | null {
        const { frame } = this.script.app;
        if (frame === this.lastSpawnFrame && this.running && this.running.instanceCount > 0) return this.running;
        this.lastSpawnFrame = frame;
        return this.upToDate();
    }

    private registerLayout(layout: SpawnLayout, options: RegisterOptions, replaced?: Entity[]): Promise<HandleArray> {
        this.askForReview();
        return this.upToDate()?.register(layout, options, replaced) ?? Promise.resolve(handleArray(layout.count));
    }

    /** The entity's children are about to become instances, so they cannot also be parts of the instances' model. */
    private dropChildrenFromModel(): void {
        const running = this.upToDate();
        if (!running?.modelHasChildren) return;
        if (running.instanceCount > 0) {
            throw new Error(
                'The actor\'s children cannot be registered: they are the model of its instances. Call clear() first.'
            );
        }
        this.stop();
        if (this.isEnabled) this.running = this.create(true);
    }
}
