import type { AnimTrack, Asset, Entity, Material } from 'playcanvas';
import { Color, Vec3 } from 'playcanvas';
import type { KnockDownOptions } from '../src/app/knock-down';
import { knockDown } from '../src/app/knock-down';
import type { Handle } from '../src/core/handles';
import type { BeatStyle, FlockLod, FlockPreset } from '../src/flock/config';
import type { AgentHit } from '../src/flock/control';
import { FlockControl } from '../src/flock/control';
import type { FlockObstacle } from '../src/flock/obstacle-options';
import type { BoundsMode, BoundsShape } from '../src/flock/sim/settings';
import type { Creature } from '../src/flock/view/creatures';
import type { ForwardAxis } from '../src/flock/view/flock-view';
import { PluginScript } from './plugin-script';

/**
 * Simulates and draws a flock, with no entity for each agent, and needs no physics. Its agents last for as long as
 * it is enabled. The first have the ids 0 to `count` - 1, and a dead id never comes to name another.
 *
 * A bad argument throws before anything changes. A dead id gives `false` or `null`.
 *
 * @example
 * const flock = entity.script.create(FlockManager, { properties: { preset: 'starlings', count: 20000 } });
 * const hit = flock.raycastFirst(muzzle, target);
 * if (hit) flock.knockDown(hit.id, { lifetime: 20 });
 */
export class FlockManager extends PluginScript {
    static override scriptName = 'flockManager';

    /**
     * At launch, it gives its own values to the attributes that you have left at their defaults.
     * @attribute
     * @type {FlockPreset}
     */
    preset: FlockPreset = 'none';

    /**
     * The count of agents, up to 1,000,000. Changing it adds or removes agents until there are that many.
     * @attribute
     * @range [0, 1000000]
     * @precision 0
     * @step 1
     */
    count = 1000;

    /**
     * The meshes to draw; if empty, those of this entity or its children, which are hidden at run time.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource render
     */
    renderAsset: Asset | null = null;

    /**
     * Replaces the material of each sub-mesh in turn; an empty slot keeps it. A render asset has none of its own.
     * @attribute
     * @type {import('playcanvas').Asset[]}
     * @resource material
     */
    materials: (Asset | Material | null)[] = [];

    /**
     * Makes the children's meshes part of the model, as they always are if this entity has none.
     * @attribute
     * @visibleif {!renderAsset}
     */
    includeChildren = false;

    /**
     * The built-in model, which is drawn if there is no other.
     * @attribute
     * @type {Creature}
     * @visibleif {!renderAsset && !animation}
     */
    creature: Creature = 'bird';

    /**
     * The model is scaled so that its longest side is this, in metres.
     * @attribute
     * @range [0.01, 10]
     */
    size = 0.3;

    /**
     * The axis along which your model faces. Most glTF models face +Z, and go backward until you choose that.
     * @attribute
     * @type {ForwardAxis}
     */
    forwardAxis: ForwardAxis = '-z';

    /**
     * A clip for your skinned or morphed model. It loops at its own pace at cruising speed.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource animation
     */
    animation: Asset | AnimTrack | null = null;

    /**
     * A clip that blends in while an agent flees. It loops at its own pace at the greatest speed.
     * @attribute
     * @type {import('playcanvas').Asset}
     * @resource animation
     * @visibleif {animation}
     */
    frightAnimation: Asset | AnimTrack | null = null;

    /**
     * A factor on the pace of the clips.
     * @attribute
     * @range [0, 10]
     * @visibleif {animation}
     */
    animationSpeed = 1;

    /**
     * The shape that the flock keeps within, which moves and turns with this entity.
     * @attribute
     * @type {BoundsShape}
     */
    boundsShape: BoundsShape = 'box';

    /**
     * Half the size of the bounds, in metres.
     * @attribute
     * @visibleif {boundsShape === 'box'}
     */
    halfExtents = new Vec3(12, 6, 12);

    /**
     * The radius of the bounds, in metres.
     * @attribute
     * @range [0.1, 1000]
     * @visibleif {boundsShape === 'sphere'}
     */
    boundsRadius = 12;

    /**
     * Makes a herd: agents run on the static colliders under them, and keep away from walls and edges.
     * @attribute
     */
    followGround = false;

    /**
     * The steepest ground that agents run on, in degrees.
     * @attribute
     * @range [0, 60]
     * @visibleif {followGround}
     */
    maxSlope = 45;

    /**
     * The least speed, in metres a second. Agents cruise halfway between this and the greatest.
     * @attribute
     * @range [0, 100]
     */
    minSpeed = 2;

    /**
     * The greatest speed, in metres a second.
     * @attribute
     * @range [0, 100]
     */
    maxSpeed = 5;

    /**
     * Each agent seeks the nearest of these. From code, a Vec3 will do.
     * @attribute
     * @type {import('playcanvas').Entity[]}
     */
    targets: (Entity | Vec3 | null)[] = [];

    /**
     * A factor on the urge to seek a target.
     * @attribute
     * @range [0, 10]
     * @visibleif {targets.length > 0}
     */
    targetWeight = 0.5;

    /**
     * Agents flee from these. From code, a Vec3 will do.
     * @attribute
     * @type {import('playcanvas').Entity[]}
     */
    predators: (Entity | Vec3 | null)[] = [];

    /**
     * How far away a predator is feared, in metres.
     * @attribute
     * @range [0.1, 100]
     * @visibleif {predators.length > 0}
     */
    predatorRadius = 5;

    /**
     * A factor on the urge to flee.
     * @attribute
     * @range [0, 10]
     * @visibleif {predators.length > 0}
     */
    predatorWeight = 3;

    /**
     * Whether agents turn back at the bounds, or leave them and come in on the far side.
     * @attribute
     * @type {BoundsMode}
     */
    boundsMode: BoundsMode = 'steer';

    /**
     * Keeps the flock on this entity's XZ plane.
     * @attribute
     * @visibleif {!followGround}
     */
    planar = false;

    /**
     * How hard an agent steers, in metres a second squared; fright and obstacles call for more.
     * @attribute
     * @range [0, 200]
     */
    maxAcceleration = 15;

    /**
     * How far an agent sees its neighbours, in metres; it also sets their spacing.
     * @attribute
     * @range [0.05, 20]
     */
    perceptionRadius = 1.5;

    /**
     * The whole angle within which an agent sees its neighbours, in degrees.
     * @attribute
     * @range [0, 360]
     */
    fieldOfView = 300;

    /**
     * A factor on the urge to keep apart.
     * @attribute
     * @range [0, 10]
     */
    separationWeight = 1;

    /**
     * A factor on the urge to head where the neighbours do.
     * @attribute
     * @range [0, 10]
     */
    alignmentWeight = 1;

    /**
     * A factor on the urge to move toward the neighbours.
     * @attribute
     * @range [0, 10]
     */
    cohesionWeight = 1;

    /**
     * A factor on the urge to turn at random.
     * @attribute
     * @range [0, 10]
     */
    wanderWeight = 0.1;

    /**
     * A factor on the pull toward this entity, which grows with the distance from it.
     * @attribute
     * @range [0, 10]
     */
    homingWeight = 0;

    /**
     * A factor on slow currents across the bounds, which keep stretching and folding the flock.
     * @attribute
     * @range [0, 10]
     */
    swirlWeight = 0;

    /**
     * A factor on the urge to neither climb nor dive.
     * @attribute
     * @range [0, 10]
     * @visibleif {!planar && !followGround}
     */
    levelingWeight = 0;

    /**
     * How early agents react to obstacles and the bounds, in seconds.
     * @attribute
     * @range [0.05, 5]
     */
    lookAhead = 0.6;

    /**
     * Avoids every collider that has a static rigid body, and starts above those that are the ground.
     * @attribute
     * @visibleif {!followGround}
     */
    avoidStatic = true;

    /**
     * Entities whose collision components, and those of their descendants, agents flow around.
     * @attribute
     * @type {import('playcanvas').Entity[]}
     */
    obstacles: (Entity | null)[] = [];

    /**
     * Entities that have this tag and a collision component are obstacles too.
     * @attribute
     */
    obstacleTag = '';

    /**
     * The subsystem's radial impulses scatter the flock, as its explosions always do.
     * @attribute
     */
    startledByImpulses = false;

    /**
     * Simpler models for agents that are far from the camera. Past an entry with no model, none is drawn.
     * @attribute
     * @type {FlockLod[]}
     */
    lods: Partial<FlockLod>[] = [];

    /**
     * The fraction by which an agent may be larger or smaller.
     * @attribute
     * @range [0, 0.9]
     */
    sizeVariation = 0.15;

    /**
     * Multiplies the material's colour.
     * @attribute
     */
    color = new Color(1, 1, 1, 1);

    /**
     * The fraction by which an agent may be darker.
     * @attribute
     * @range [0, 1]
     */
    colorVariation = 0.25;

    /**
     * A factor on how far agents lean into turns; at 1 they lean as an aircraft does.
     * @attribute
     * @range [0, 5]
     */
    banking = 1;

    /**
     * How the vertex shader bends the model; Auto suits a built-in one, and leaves yours alone.
     * @attribute
     * @type {BeatStyle}
     */
    beatStyle: BeatStyle = 'auto';

    /**
     * How far wings or tail swing to either side, in degrees.
     * @attribute
     * @range [0, 90]
     * @visibleif {beatStyle !== 'none' && (beatStyle !== 'auto' || !(renderAsset || animation))}
     */
    beatAngle = 35;

    /**
     * The count of beats in a second, at cruising speed.
     * @attribute
     * @range [0, 60]
     * @visibleif {beatStyle !== 'none' && !animation && (beatStyle !== 'auto' || !renderAsset)}
     */
    beatRate = 5;

    /**
     * Agents cast shadows.
     * @attribute
     */
    castShadows = true;

    /**
     * Agents receive shadows.
     * @attribute
     */
    receiveShadows = true;

    /**
     * The names of the layers to draw in; if empty, the render component's, or World.
     * @attribute
     * @type {string[]}
     */
    layers: string[] = [];

    /**
     * The greatest count of nearby agents that one examines; a larger crowd is sampled. 0 examines all.
     * @attribute
     * @range [0, 2048]
     * @precision 0
     * @step 1
     */
    maxCandidates = 128;

    /**
     * The count of steps in a second, whatever the frame rate; drawing is interpolated.
     * @attribute
     * @range [10, 240]
     */
    stepRate = 60;

    /**
     * The count of worker threads: 0 for none, -1 for automatic. Several need a cross-origin isolated page.
     * @attribute
     * @range [-1, 16]
     * @precision 0
     * @step 1
     */
    workers = -1;

    /**
     * The seed of the start and of the wandering; changing it starts the agents afresh.
     * @attribute
     * @range [0, 65535]
     * @precision 0
     * @step 1
     */
    seed = 1;

    /**
     * Names it in saves. If empty, it goes by its entity's path and by where it started.
     * @attribute
     */
    saveId = '';

    #control: FlockControl = new FlockControl(this, () => this.sim.runtime);

    /** The agents that there are now: `count`, with those added and without those removed. */
    get agentCount(): number {
        return this.#control.agentCount;
    }

    /** A new list of the agents' ids, in no particular order. */
    getAgents(): number[] {
        return this.#control.getAgents();
    }

    isValid(id: number): boolean {
        return this.#control.isValid(id);
    }

    /** Returns its id, or null if the script is disabled or not in the scene. What is not given is picked at random. */
    addAgent(position?: Vec3, velocity?: Vec3): number | null {
        return this.#control.addAgent(position, velocity);
    }

    /** Returns whether it was there. `count` stays as it is. */
    removeAgent(id: number): boolean {
        return this.#control.removeAgent(id);
    }

    /** Where it is drawn, in world space. */
    getPosition(id: number, out: Vec3 = new Vec3()): Vec3 | null {
        return this.#control.getPosition(id, out);
    }

    /** In metres a second. */
    getVelocity(id: number, out: Vec3 = new Vec3()): Vec3 | null {
        return this.#control.getVelocity(id, out);
    }

    setPosition(id: number, position: Vec3): boolean {
        return this.#control.setPosition(id, position);
    }

    /**
     * The next step brings it within the speed limits. Near the bounds or an obstacle, this may shift where the agent
     * is drawn by up to one step's move.
     */
    setVelocity(id: number, velocity: Vec3): boolean {
        return this.#control.setVelocity(id, velocity);
    }

    /** The id of the agent whose centre is nearest, or null. Mind that 0 is an id. */
    findNearest(position: Vec3, options: { maxDistance?: number } = {}): number | null {
        return this.#control.findNearest(position, options);
    }

    /** The ids of the agents that reach into a sphere. To a query, an agent is a sphere as wide as its size. */
    overlapSphere(center: Vec3, radius: number): number[] {
        return this.#control.overlapSphere(center, radius);
    }

    /** Like the engine's ray, it passes out of an agent that it starts inside. */
    raycastFirst(start: Vec3, end: Vec3): AgentHit | null {
        return this.#control.raycastFirst(start, end);
    }

    /**
     * Takes an agent out of the flock, and lets it fall as an instance, whose handle it returns. It returns 0, and
     * leaves the agent, if the id is dead, the model has not loaded, or no instance can be made.
     */
    knockDown(id: number, options: KnockDownOptions = {}): Handle {
        return knockDown(this.#control, id, options);
    }

    /** Frightens the agents within a radius away from a point, for `duration` seconds. The latest 16 count. */
    scatter(origin: Vec3, radius: number, duration = 1): void {
        this.#control.scatter(origin, radius, duration);
    }

    /** Returns the obstacle, which the flock goes on reading: change it to move it. It outlasts a disabling. */
    addObstacle<T extends FlockObstacle>(obstacle: T): T {
        return this.#control.addObstacle(obstacle);
    }

    /** Takes what `addObstacle` returned, and returns whether it was there. */
    removeObstacle(obstacle: FlockObstacle): boolean {
        return this.#control.removeObstacle(obstacle);
    }

    /** @internal */
    initialize(): void {
        this.#control.initialize(() => this.#control.upToDate());
    }

    /** @internal */
    swap(old: FlockManager): void {
        this.#control = this.#control.takeOver(old);
    }
}
