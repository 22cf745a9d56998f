import type { Entity, EventHandle, GraphNode, Script } from 'playcanvas';
import { Mat4 } from 'playcanvas';
import type { Vector } from '../../../core/vector';
import type { CompoundBodies, CompoundBody } from '../../../engine/compound-bodies';
import { subtreeOf } from '../../../engine/model-reader';
import { placeCollider } from '../../../engine/place-collider';
import { isAttached } from '../../../engine/scripts/names';
import type { Solid } from '../../../geometry/solid';
import type { Emitter } from '../../../instances/data/events';
import type { SavedParts } from '../../../save/format';
import type { BreakableAssets } from '../../assets/breakable-assets';
import type { PieceSet } from '../../assets/piece-set';
import type { BreakableHost } from '../../breakables/breakable';
import { Breakable } from '../../breakables/breakable';
import type { BreakableWorld } from '../../breakables/breakable-world';
import type { StructureView } from '../../breakables/structure-view';
import type { PropConfig } from '../../profiles/config';
import { worldSolid } from '../../structures/spaces';
import type { RigidPart } from '../../structures/structure';
import type { DecalMesh } from '../../view/decal-mesh';
import { IntactBody } from './intact-body';
import { IntactView } from './intact-view';
import type { ModelWatch } from './model-watch';

/** Marks a prop's script, which has no fixed name or class: a game may subclass it, and a hot swap replaces it. */
export const IS_PROP_SCRIPT = Symbol.for('playcanvas-instanced-physics prop');

/** A prop's script, as far as this folder knows it. */
export interface PropOwner {
    readonly script: Emitter & { readonly entity: Entity };
    /** Whether an attribute has changed since the last `readAttributes`. */
    haveAttributesChanged(): boolean;
    readAttributes(): PropConfig;
    /** Logs a mistake in the prop's setup, once. */
    report(message: string): void;
}

/** A prop is a breakable whose host is an entity with a `DestructibleComponent`. It is plain data. */
export class Prop extends Breakable {
    readonly entity: Entity;
    readonly body: IntactBody;
    readonly view = new IntactView();
    decals: DecalMesh | null = null;
    structureView: StructureView | null = null;
    stopWatchingState: (() => void) | null = null;
    /** For a partial prop: the supports that have gone since it was last settled. */
    readonly goneSupports: Solid[] = [];
    /** The entity's world matrix when `transform` was last set. */
    readonly syncedMatrix = new Mat4();
    /** The contents of the JSON profile when `config` was read. */
    profileData: unknown;
    /** `transform.volumeFactor` when the collider was last fitted. */
    fittedVolumeFactor = 1;
    hasBeenActive = false;
    /** A hash of where the game first put it, which helps to find it in a save. */
    startPlace = 0;
    /** Null unless it broke with other parts than its fracture has. A save needs them for its debris. */
    partsAtBreak: SavedParts | null = null;
    /** See prop-changes.ts. */
    modelWatch: ModelWatch | null = null;
    /** Assets from before a change of the model, whose fracture serves until the new one is ready. */
    formerAssets: BreakableAssets | null = null;
    stopWatchingMoves!: () => void;
    /** Whether a prop that it rested on has gone. Its landings then hurt it, simulated by the game or not. */
    hasLostSupport = false;
    /** Whether it stood at the last `syncStanding`. */
    wasStanding = false;
    /** Where a simulated prop has been, and since what simulation time. See moving-supports.ts. */
    rest: { readonly place: Solid; since: number } | null = null;
    /** Its downward speed before the substep that has just ended, and after it. */
    readonly fallSpeed = { before: 0, after: 0 };
    contactListener: EventHandle | null = null;

    constructor(readonly registry: PropRegistry, readonly owner: PropOwner, host: BreakableHost, config: PropConfig) {
        const { breakables } = registry;
        const { entity } = owner.script;
        super(host, breakables.ids.claim(entity.path || entity.name), breakables.nextSerial++, config);
        this.entity = entity;
        this.body = new IntactBody(breakables.app, entity);
    }
}

/** A prop that waits for assets. */
interface PendingLoads {
    /** Which of the loads had finished when the prop was last built, in a form that can be compared. */
    readonly progress: string;
    /** Called when all have finished, or the prop has been removed. */
    readonly onDone: (() => void)[];
}

/** What a falling prop has met in one step. Speeds are downward, in metres a second. */
export interface Landing {
    /** The speed at which it was stopped. 0 if it was not, or takes no fall damage. */
    speed: number;
    /** Its speed when it first met anything. */
    readonly startSpeed: number;
    /** The props that it came down on, each with the speed at which the two closed. */
    readonly targets: Map<Prop, number>;
}

/** What supports.ts and landings.ts remember. */
class FallRecords {
    /** The colliders of the props that have gone since the last step, as they were. */
    readonly goneSupports: Solid[][] = [];
    /** The props that fall unless something still holds them: a support has gone, or a reset has put them back. */
    readonly suspects = new Set<Prop>();
    /** How many props have been released in this wave, and the simulation time at which the next may start. */
    readonly wave = { size: 0, endsAt: 0 };
    /** The standing props that their own landings hurt. */
    readonly tracked = new Set<Prop>();
    /** The simulated props that are awake in this step. */
    readonly awake: Prop[] = [];
    /** The landings whose damage has yet to be dealt. */
    readonly landed = new Map<Prop, Landing>();
}

/** What an island has run into in one substep. */
export interface IslandLanding {
    /** Its velocities before that. */
    readonly velocity: Vector;
    readonly spin: Vector;
    /** Newton seconds, over all its contacts. */
    impulse: number;
    /** The hardest contact with each prop, by the speed at which the two closed. Null stands for all else. */
    readonly blows: Map<Prop | null, { readonly speed: number; readonly point: Vector }>;
}

/** An island that has a body. */
export interface FallingIsland {
    readonly prop: Prop;
    readonly island: RigidPart;
    isMoving: boolean;
    wasDrawnMoving?: boolean;
    /** Where it was at the last look for rattling. */
    lastPivot?: Vector;
    landing: IslandLanding | null;
}

/** What hosts/structure remembers. */
export class StructureRecords {
    /** The colliders of the whole props that have gone or fallen, and the partial props that may have stood on them. */
    readonly goneSupports: Solid[] = [];
    readonly suspects = new Set<Prop>();
    /** The props whose collapse is still being set going, each with the steps that are left for that. */
    readonly stepsLeft = new Map<Prop, number>();
    readonly islands = new Map<CompoundBody, FallingIsland>();
    /** Whether a substep has passed since `advanceCollapses` last ran, and the props whose islands it moved. */
    hasStepped = false;
    /** Substeps in which islands have moved. */
    movingSteps = 0;
    readonly moved = new Set<Prop>();
    /** Whether any prop has been partial. */
    isUsed = false;

    /** @param compounds - Gives null while there is no physics world. */
    constructor(readonly compounds: () => CompoundBodies | null) {}
}

/** The props of one app. It is plain data. */
export class PropRegistry {
    readonly byEntity = new Map<Entity, Prop>();
    /**
     * The props that were first enabled since the last step, each with its world matrix at that time. The game may
     * still be placing them, or giving them their models.
     */
    readonly newProps = new Map<Prop, Mat4>();
    /** See late-physics.ts. */
    readonly propsToRefit = new Set<Prop>();
    hasPhysics = false;
    /** See prop-changes.ts. */
    readonly movedProps = new Set<Prop>();
    readonly modelWatches: ModelWatch[] = [];
    readonly loading = new Map<Prop, PendingLoads>();
    readonly listeners: EventHandle[] = [];
    /** The piece sets whose failure is reported already, or will be if they fail. */
    readonly watchedSets = new WeakSet<PieceSet>();
    readonly falls = new FallRecords();
    /** Whether any prop has asked to be simulated. */
    wantsPhysics = false;

    /** @param emitter - Fires the events of every prop, after the prop's own script has. */
    constructor(
        readonly breakables: BreakableWorld, readonly emitter: Emitter, readonly structures: StructureRecords
    ) {}
}

function isProp(breakable: Breakable): breakable is Prop {
    return 'entity' in breakable;
}

/** The prop that an entity is, or is a part of. */
export function findProp({ byEntity }: PropRegistry, entity: Entity | null | undefined): Prop | null {
    for (let node: GraphNode | null | undefined = entity; node; node = node.parent) {
        const prop = byEntity.get(node as Entity);
        if (prop) return prop;
    }
    return null;
}

/** The standing props whose bounding spheres come within `range` of a point. */
export function propsNear({ breakables }: PropRegistry, point: Vector, range: number): Prop[] {
    return breakables.index.near(point, range).filter(isProp);
}

/** As `propsNear`, for a path. */
export function propsAlong({ breakables }: PropRegistry, start: Vector, path: Vector, range: number): Prop[] {
    return breakables.index.along(start, path, range).filter(isProp);
}

/** A prop's entity, and the descendants that break with it: not its damaged stand-in, and not other props. */
export function entitiesOf(prop: Prop): Entity[] {
    return subtreeOf(prop.entity, each => isApartFrom(prop, each));
}

export function isApartFrom({ config }: Prop, descendant: Entity): boolean {
    return descendant === config.damagedEntity || !!propScriptOf(descendant);
}

/** Whether something else is drawn in place of its model: its `damagedEntity`, or its pieces. */
export function showsStandIn(prop: Prop): boolean {
    return (prop.health.state === 'damaged' && !!prop.config.damagedEntity) || isHoled(prop);
}

export function isHoled({ structure }: Prop): boolean {
    return !!structure?.isHoled;
}

/** What collides for a prop, in world space. Of a structure with holes, that is what stands. */
export function solidsOfProp(prop: Prop): Solid[] {
    const { structure } = prop;
    if (!structure?.isHoled) return entitiesOf(prop).filter(({ rigidbody }) => rigidbody).flatMap(placeCollider);
    return [...structure.standing.clusters].map(cluster => worldSolid(structure, structure.standing, cluster));
}

/** Tells the structures, if there are any, of supports that a whole prop no longer gives. */
export function noteGoneAnchors({ structures }: PropRegistry, solids: readonly Solid[]): void {
    if (structures.isUsed) structures.goneSupports.push(...solids);
}

export function propScriptOf({ script }: Entity): Script | undefined {
    return script?.scripts.find(each => IS_PROP_SCRIPT in each && isAttached(each));
}

/** Whether nothing is left of a prop, though the physics world may have its collider until the step ends. */
export function isGone(prop: Prop | null): boolean {
    return prop?.health.state === 'destroyed' && !prop.structure?.islands.size;
}
