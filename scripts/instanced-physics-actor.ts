import type { Asset, Entity, Material } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { InstanceTransform, SpawnMode } from '../src/app/actor/config';
import { GridLayout } from '../src/app/actor/config';
import { ActorControl } from '../src/app/actor/control';
import type { TransformLike } from '../src/app/actor/layouts';
import type { RegisterOptions } from '../src/app/actor/registration';
import type { BatchSpawnOptions, HandleArray, SpawnOptions } from '../src/app/spawn-options';
import type { Handle } from '../src/core/handles';
import type { MeshSource, PrimitiveType } from '../src/engine/model-source';
import type { ShapeAxis, ShapeType, Simulation } from '../src/instances/data/choices';
import { EVENTS } from '../src/instances/data/events';
import {
    AutoStopSettings, CcdSettings, EventSettings, LifetimeSettings, RubbleSettings, SafetySettings
} from '../src/instances/data/policies';
import { PluginScript } from './plugin-script';

/**
 * Simulates and draws many copies of one model, with no entity for each. Its instances last for as
 * long as it is enabled. It fires the events of its own instances, and `sim.instances` those of all.
 *
 * @example
 * const actor = entity.script.create(InstancedPhysicsActor, { properties: {
 *     autoStop: { enabled: true }
 * } });
 * const id = actor.spawn({ position: new Vec3(0, 5, 0) });
 */
export class InstancedPhysicsActor extends PluginScript {
    static override scriptName = 'instancedPhysicsActor';

    /** `(id, reason, position, rotation)`, while the handle is still valid. */
    static readonly EVENT_PREREMOVE = EVENTS.preRemove;
    /** `(id, reason, position, rotation)`, at the end of the frame. It is a handle's last event. */
    static readonly EVENT_POSTREMOVE = EVENTS.postRemove;
    /** `(id, reason, position, rotation, state)`, before an instance is stored, frozen or revived. */
    static readonly EVENT_PRECONVERT = EVENTS.preConvert;
    /** `(id, reason, position, rotation, state)`, at the end of the frame. */
    static readonly EVENT_POSTCONVERT = EVENTS.postConvert;
    /** `(id, simulating)`, before an instance's physics is switched on or off. */
    static readonly EVENT_PRESIMULATIONCHANGE = EVENTS.preSimulationChange;
    /** `(id, simulating)`, at the end of the frame. */
    static readonly EVENT_POSTSIMULATIONCHANGE = EVENTS.postSimulationChange;
    /** `(id, impact)`, at the end of the frame. */
    static readonly EVENT_IMPACT = EVENTS.impact;

    /**
     * Where the mesh comes from; this entity's own serves as the preview, and is hidden at run time.
     * @attribute
     * @type {MeshSource}
     */
    meshSource: MeshSource = 'entity';

    /**
     * Makes the children's meshes part of the model, as they always are if this entity has none.
     * @attribute
     * @visibleif {meshSource === 'entity' && spawnMode !== 'children'}
     */
    includeChildren = false;

    /**
     * The meshes to draw. They are plain white until you fill in Materials, below.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource render
     * @visibleif {meshSource === 'asset'}
     */
    renderAsset: Asset | null = null;

    /**
     * The primitive to draw, at this entity's scale.
     * @attribute
     * @type {PrimitiveType}
     * @visibleif {meshSource === 'primitive'}
     */
    primitive: PrimitiveType = 'box';

    /**
     * Choose Fast for many instances: the game's bodies push them, and feel only those at rest. Worker is Fast on
     * another thread. Shared world costs far more, and the game feels them all.
     * @attribute
     * @type {Simulation}
     */
    simulation: Simulation = 'shared';

    /**
     * The number of the worker; each has a thread of its own, and none collides with another.
     * @attribute
     * @range [0, 15]
     * @precision 0
     * @step 1
     * @visibleif {simulation === 'worker'}
     */
    workerGroup = 0;

    /**
     * What a build spawns: a list of transforms, a grid, or an instance in place of each child. Auto is
     * the grid, so that there is something to see; choose Manual if your scripts do the spawning.
     * @attribute
     * @type {SpawnMode}
     */
    spawnMode: SpawnMode = 'auto';

    /**
     * The instances to build, relative to this entity.
     * @attribute
     * @type {InstanceTransform[]}
     * @visibleif {spawnMode === 'manual' || (spawnMode === 'auto' && transforms.length > 0)}
     */
    transforms: Partial<InstanceTransform>[] = [];

    /**
     * The grid to build.
     * @attribute
     * @type {GridLayout}
     * @visibleif {spawnMode === 'grid' || (spawnMode === 'auto' && !transforms.length)}
     */
    grid: GridLayout = new GridLayout();

    /**
     * The collision shape, fitted to the mesh; Auto takes a primitive if the mesh is one, or else a convex hull.
     * @attribute
     * @type {ShapeType}
     */
    shape: ShapeType = 'auto';

    /**
     * The axis that the shape runs along; Auto takes the one that suits the mesh.
     * @attribute
     * @type {ShapeAxis}
     * @visibleif {shape === 'capsule' || shape === 'cylinder'}
     */
    shapeAxis: ShapeAxis = 'auto';

    /**
     * New instances move under physics; if off, they only block others.
     * @attribute
     */
    simulate = true;

    /**
     * Instances that code teleports push what is in their way, and carry what is on them.
     * @attribute
     * @visibleif {!simulate}
     */
    kinematic = false;

    /**
     * The mass of every instance, in kilograms; 0 takes it from the density and the shape's volume.
     * @attribute
     * @range [0, 10000]
     * @visibleif {shape !== 'triangleMesh'}
     */
    mass = 0;

    /**
     * The density, in kilograms a cubic metre.
     * @attribute
     * @range [1, 20000]
     * @visibleif {shape !== 'triangleMesh' && mass === 0}
     */
    density = 1000;

    /**
     * The coefficient of friction, which is multiplied by that of what the instance touches.
     * @attribute
     * @range [0, 2]
     */
    friction = 0.5;

    /**
     * The fraction of its speed that a bounce keeps, which is multiplied by that of what the instance hits.
     * @attribute
     * @range [0, 1]
     */
    restitution = 0;

    /**
     * Stops simulating instances that have come to rest.
     * @attribute
     * @type {AutoStopSettings}
     * @visibleif {shape !== 'triangleMesh'}
     */
    autoStop: AutoStopSettings = new AutoStopSettings();

    /**
     * Limits how long instances last.
     * @attribute
     * @type {LifetimeSettings}
     */
    lifetime: LifetimeSettings = new LifetimeSettings();

    /**
     * Builds when the script is enabled, rather than waiting for a call of build.
     * @attribute
     */
    buildOnStart = true;

    /**
     * Replaces the material of each sub-mesh in turn; an empty slot keeps it.
     * @attribute
     * @type {import('playcanvas').Asset[]}
     * @resource material
     */
    materials: (Asset | Material | null)[] = [];

    /**
     * Instances cast shadows, if the preview does.
     * @attribute
     */
    castShadows = true;

    /**
     * Instances receive shadows, if the preview does.
     * @attribute
     */
    receiveShadows = true;

    /**
     * The names of the layers to draw in; if empty, the preview's, or World.
     * @attribute
     * @type {string[]}
     */
    layers: string[] = [];

    /**
     * The greatest count of vertices in a convex hull; fewer are faster and coarser.
     * @attribute
     * @range [4, 256]
     * @precision 0
     * @step 1
     * @visibleif {shape === 'auto' || shape === 'convexHull'}
     */
    maxHullVertices = 100;

    /**
     * A simpler mesh to fit the shape to, in place of the one that is drawn.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource render
     */
    collisionMesh: Asset | null = null;

    /**
     * Moves the shape, and the centre of mass with it, in metres at scale 1.
     * @attribute
     */
    shapeOffset = new Vec3(0, 0, 0);

    /**
     * Gravity pulls on the instances.
     * @attribute
     * @visibleif {shape !== 'triangleMesh'}
     */
    gravity = true;

    /**
     * A factor on the mass that the density gives.
     * @attribute
     * @range [0.01, 100]
     * @visibleif {shape !== 'triangleMesh' && mass === 0}
     */
    massScale = 1;

    /**
     * The fraction of its speed that an instance loses in a second.
     * @attribute
     * @range [0, 1]
     * @visibleif {shape !== 'triangleMesh'}
     */
    linearDamping = 0;

    /**
     * The fraction of its spin that an instance loses in a second.
     * @attribute
     * @range [0, 1]
     * @visibleif {shape !== 'triangleMesh'}
     */
    angularDamping = 0;

    /**
     * The coefficient of rolling friction. Round shapes have a slight resistance even at 0.
     * @attribute
     * @range [0, 1]
     * @visibleif {shape !== 'box' && shape !== 'triangleMesh'}
     */
    rollingFriction = 0;

    /**
     * The collision groups that instances are in, as bits.
     * @attribute
     * @range [0, 65535]
     * @precision 0
     * @step 1
     */
    collisionGroup = 1;

    /**
     * The collision groups that instances collide with, as bits.
     * @attribute
     * @range [0, 65535]
     * @precision 0
     * @step 1
     */
    collisionMask = 65535;

    /**
     * Catches instances that run away, whether or not auto-stop is on.
     * @attribute
     * @type {SafetySettings}
     * @visibleif {shape !== 'triangleMesh'}
     */
    safety: SafetySettings = new SafetySettings();

    /**
     * Continuous collision detection, for fast instances.
     * @attribute
     * @title CCD
     * @type {CcdSettings}
     * @visibleif {simulation === 'shared' && shape !== 'triangleMesh'}
     */
    ccd: CcdSettings = new CcdSettings();

    /**
     * How stored and frozen instances meet what moves.
     * @attribute
     * @type {RubbleSettings}
     */
    rubble: RubbleSettings = new RubbleSettings();

    /**
     * Which events instances fire; one that has no listener costs nothing either way.
     * @attribute
     * @type {EventSettings}
     */
    events: EventSettings = new EventSettings();

    /**
     * Names it in saves. If empty, it goes by its entity's path and by where it started.
     * @attribute
     */
    saveId = '';

    #control: ActorControl = new ActorControl(this);

    get instanceCount(): number {
        return this.#control.running?.instanceCount ?? 0;
    }

    /** Returns 0 if the actor is disabled, or the limit of 1,000,000 instances is reached. */
    spawn(options: SpawnOptions = {}): Handle {
        return this.#control.spawn(options);
    }

    /** Spawns many at once from flat arrays, and returns their handles in the same order. */
    spawnBatch(options: BatchSpawnOptions): HandleArray {
        return this.#control.spawnBatch(options);
    }

    /** Spawns what `spawnMode` describes, in place of what the last build spawned. */
    build(): HandleArray {
        return this.#control.build();
    }

    /** Spawns an instance at each world transform, spread over frames. Scales are the mesh's, not the entity's. */
    register(transforms: readonly TransformLike[], options: RegisterOptions = {}): Promise<HandleArray> {
        return this.#control.register(transforms, options);
    }

    /** Replaces each enabled child of an entity with an instance, spread over frames. The children are disabled. */
    registerChildren(parent: Entity = this.entity, options: RegisterOptions = {}): Promise<HandleArray> {
        return this.#control.registerChildren(parent, options);
    }

    /** A new list of this actor's instances, in no particular order. */
    getHandles(): Handle[] {
        return this.#control.running?.getHandles() ?? [];
    }

    /** Removes every instance, and cancels registrations that are under way. */
    clear(): void {
        this.#control.running?.clear();
    }

    /** @internal */
    initialize(): void {
        this.#control.initialize(() => this.#control.begin());
    }

    /** @internal */
    swap(old: InstancedPhysicsActor): void {
        this.#control = this.#control.takeOver(old);
    }
}
