// What holds a structure up: the static world and the props that it touches, or the anchors that it has been given.
// Only the game's colliders are looked at, never instances, so no budget has a say.
import type { Entity } from 'playcanvas';
import { BODYGROUP_DYNAMIC, Vec3 } from 'playcanvas';
import { ONE, dot, length } from '../../../core/vector';
import { placeCollider } from '../../../engine/place-collider';
import { Bearing, bearingOf } from '../../../geometry/bearing';
import { ShapeKind, primitiveShape } from '../../../geometry/shape';
import { Solid } from '../../../geometry/solid';
import type { Collider } from '../../../instances/data/colliders';
import { BodyMode } from '../../../instances/data/states';
import type { Obstacle } from '../../structures/contacts';
import { TOUCH_GAP, toObstacle } from '../../structures/contacts';
import type { Site, Surroundings } from '../../structures/load-graph';
import type { Structure } from '../../structures/structure';
import type { Prop, PropRegistry } from '../entity/prop';
import { findProp } from '../entity/prop';
import { isPartial, propsTouching, structureOf } from './partial-props';

const UNIT_BOX = primitiveShape(ShapeKind.Box, ONE);

/** To pick out the triangles of a terrain is slow, so each collider's are kept for as long as neither moves. */
const knownObstacles = new WeakMap<Structure, WeakMap<Collider, { poses: string; obstacles: Obstacle[] }>>();

/** The surroundings of the structures that one collapse looks at. */
export class PropSite implements Site {
    /** The props of the structures that it has met. */
    readonly props = new Map<Structure, Prop>();
    /** No prop moves, comes or changes its state while a collapse is being decided. */
    private readonly nearby = new Map<Prop, { colliders: Collider[]; neighbours: Structure[] }>();

    constructor(private readonly registry: PropRegistry) {}

    get gravity(): Vec3 {
        // The world of instances learns of a change only at the next step.
        return this.registry.breakables.app.systems.rigidbody?.gravity ?? new Vec3(0, -9.81, 0);
    }

    get census(): number {
        return this.registry.breakables.nextSerial;
    }

    enter(prop: Prop): Structure {
        const structure = structureOf(prop);
        this.props.set(structure, prop);
        return structure;
    }

    survey(structure: Structure, isAsBuilt: boolean): Surroundings {
        const prop = this.props.get(structure)!, named = prop.config.anchors.filter(entity => !!entity);
        const remembers = isAsBuilt || prop.config.physics === 'static';
        const { colliders, neighbours } = this.nearby.get(prop) ?? this.search(prop);
        const gone = remembers ? prop.goneSupports : [];
        const anchors = named.length > 0
            ? toObstacles(structure, named.flatMap(entity => namedSolids(prop, entity, remembers)))
            : [...anchorsAmong(colliders, prop, remembers), ...toObstacles(structure, gone)];
        return { anchors, holdsFast: named.length > 0, neighbours };
    }

    private search(prop: Prop): { colliders: Collider[]; neighbours: Structure[] } {
        const neighbours = propsTouching(prop).filter(isPartial).map(other => this.enter(other));
        return this.nearby.set(prop, { colliders: staticCollidersNear(prop), neighbours }).get(prop)!;
    }
}

/** An entity with no collider stands for a cube of its own size, as the Editor draws a box. */
function namedSolids({ registry, goneSupports }: Prop, entity: Entity, countsDestroyed: boolean): Solid[] {
    if (!entity.parent) return countsDestroyed ? goneSupports : [];
    const owner = findProp(registry, entity), solids = placeCollider(entity);
    if (owner && !isAnchor(owner, countsDestroyed)) return [];
    if (solids.length > 0) return solids;
    const half = entity.getWorldTransform().getScale().mulScalar(0.5);
    return [new Solid().setShape(UNIT_BOX, half).setPose(entity.getPosition(), entity.getRotation())];
}

function anchorsAmong(colliders: readonly Collider[], prop: Prop, countsDestroyed: boolean): Obstacle[] {
    return colliders.flatMap((collider) => {
        const owner = findProp(prop.registry, collider.entity as Entity | null);
        const holds = !owner || (isAnchor(owner, countsDestroyed) && mayHold(owner, prop));
        return holds ? obstaclesOf(prop, collider) : [];
    });
}

/**
 * A structure holds others as their neighbour instead, unless its script is disabled, which makes scenery of it.
 * @param countsDestroyed - A prop that the same blast has destroyed still has its collider.
 */
function isAnchor(prop: Prop, countsDestroyed: boolean): boolean {
    const isFixed = prop.health.state !== 'destroyed' && !prop.body.isReleased;
    return !(isPartial(prop) && prop.isActive) && (countsDestroyed || isFixed);
}

/** A prop that may itself be standing on the structure, as a crate on a floor is, must not hold that in the air. */
function mayHold(whole: Prop, prop: Prop): boolean {
    const { registry } = prop, { up, colliders } = registry.breakables.world;
    const bottomOf = ({ box }: Prop): number => dot(box.position, up) - box.extent(up);
    if (whole.config.physics !== 'auto' || bottomOf(whole) < bottomOf(prop) - TOUCH_GAP) return true;
    return staticCollidersNear(whole)
        .filter(({ entity }) => !findProp(registry, entity as Entity | null))
        .some(ground => colliders!.solidsOf(ground).some(solid => bearingOf(solid, whole.box, up) !== Bearing.None));
}

function staticCollidersNear({ box, registry }: Prop): Collider[] {
    const near = registry.breakables.world.colliders?.near(box.position, length(box.half) + TOUCH_GAP) ?? [];
    return near.filter(({ mode, mask }) => mode === BodyMode.Static && mask & BODYGROUP_DYNAMIC);
}

function obstaclesOf({ structure, registry }: Prop, collider: Collider): Obstacle[] {
    if (!knownObstacles.has(structure!)) knownObstacles.set(structure!, new WeakMap());
    const known = knownObstacles.get(structure!)!, { solid } = collider, { transform } = structure!;
    const poses = [solid, transform].map(({ position, rotation, scale }) => [position, rotation, scale]
        .map(Object.values)).join();
    if (known.get(collider)?.poses !== poses) {
        const solids = registry.breakables.world.colliders!.solidsOf(collider);
        known.set(collider, { poses, obstacles: toObstacles(structure!, solids) });
    }
    return known.get(collider)!.obstacles;
}

function toObstacles(structure: Structure, solids: readonly Solid[]): Obstacle[] {
    return solids.flatMap(solid => toObstacle(structure, solid) ?? []);
}
