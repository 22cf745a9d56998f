// What holds a structure up: the static world and the props that it touches, or the anchors that it has been given.
// Only the game's colliders are looked at, never instances, so no budget has a say.
import type { Entity } from 'playcanvas';
import { BODYGROUP_DYNAMIC, Vec3 } from 'playcanvas';
import { dot, length, scale, vector } from '../../../core/vector';
import { placeCollider } from '../../../engine/place-collider';
import { Bearing, bearingOf } from '../../../geometry/bearing';
import { UNIT_BOX } from '../../../geometry/shape';
import { Solid } from '../../../geometry/solid';
import type { Collider } from '../../../instances/data/colliders';
import { BodyMode } from '../../../instances/data/states';
import type { Obstacle } from '../../structures/contacts';
import { TOUCH_GAP, toObstacle } from '../../structures/contacts';
import { Memo, PairMemo } from '../../structures/memo';
import { upOf } from '../../structures/section';
import type { Anchors, Site } from '../../structures/site';
import { boxesAsBuilt } from '../../structures/spaces';
import type { Structure } from '../../structures/structure';
import type { Prop, PropRegistry } from '../entity/prop';
import { findProp } from '../entity/prop';
import { keepsSupports, unknownTo } from './gone-supports';
import { isPartial, propsTouching, structureOf } from './partial-props';

/** To pick out the triangles of a terrain is slow, so each collider's are kept for as long as neither moves. */
const knownObstacles = new PairMemo<Obstacle[]>();

/** The surroundings of the structures that one collapse looks at. */
export class PropSite implements Site {
    /** The props of the structures that it has met. */
    readonly props = new Map<Structure, Prop>();
    /** No prop moves, comes or changes its state while a collapse is being decided. */
    private readonly neighbours = new Memo<Structure[]>();
    private readonly colliders = new Memo<Collider[]>();

    constructor(private readonly registry: PropRegistry) {}

    get gravity(): Vec3 {
        // The world of instances learns of a change only at the next step.
        return this.registry.breakables.app.systems.rigidbody?.gravity ?? new Vec3(0, -9.81, 0);
    }

    enter(prop: Prop): Structure {
        const structure = structureOf(prop);
        this.props.set(structure, prop);
        return structure;
    }

    neighboursOf(structure: Structure): Structure[] {
        return this.neighbours.get(structure, [], () =>
            propsTouching(this.props.get(structure)!).filter(isPartial).map(prop => this.enter(prop)));
    }

    anchorsOf(structure: Structure, isAsBuilt: boolean): Anchors {
        const prop = this.props.get(structure)!, named = prop.config.anchors.filter(entity => !!entity);
        const remembers = isAsBuilt || keepsSupports(prop);
        if (named.length > 0) {
            const solids = named.flatMap(entity => namedSolids(prop, entity, remembers));
            return { obstacles: toObstacles(structure, solids), holdFast: true };
        }
        const fixed = this.colliders.get(prop, [], () => findHolders(prop))
            .filter(collider => remembers || isFixed(ownerOf(prop, collider)))
            .flatMap(collider => obstaclesOf(prop, collider));
        const former = keepsSupports(prop) ? this.keptSupportsOf(prop) : isAsBuilt ? prop.goneSupports : [];
        return { obstacles: [...fixed, ...toObstacles(structure, former)], holdFast: false };
    }

    goneAnchorsOf(structure: Structure): Obstacle[] {
        const prop = this.props.get(structure)!;
        return keepsSupports(prop) ? [] : toObstacles(structure, prop.goneSupports);
    }

    /** All that was ever under it or beside it, as that was built. */
    private keptSupportsOf(prop: Prop): Solid[] {
        const { structure, goneSupports, box } = prop;
        const up = upOf(this.gravity), down = scale(vector(), up, -1), top = dot(box.position, up) + box.extent(up);
        return [...goneSupports, ...unknownTo(prop, this.neighboursOf(structure!).flatMap(boxesAsBuilt))]
            .filter(solid => dot(solid.position, up) - solid.extent(down) < top - TOUCH_GAP);
    }
}

/** An entity with no collider stands for a cube of its own size, as the Editor draws a box. */
function namedSolids({ registry, goneSupports }: Prop, entity: Entity, countsDestroyed: boolean): Solid[] {
    if (!entity.parent) return countsDestroyed ? goneSupports : [];
    const owner = findProp(registry, entity), solids = placeCollider(entity);
    if (isNeighbour(owner) || !(countsDestroyed || isFixed(owner))) return [];
    if (solids.length > 0) return solids;
    const half = entity.getWorldTransform().getScale().mulScalar(0.5);
    return [new Solid().setShape(UNIT_BOX, half).setPose(entity.getPosition(), entity.getRotation())];
}

/** The colliders that may anchor a prop. Their order is by place, since the order of a sum can tip a tie. */
function findHolders(prop: Prop): Collider[] {
    return staticCollidersNear(prop)
        .filter((collider) => {
            const owner = ownerOf(prop, collider);
            return !owner || (!isNeighbour(owner) && mayHold(owner, prop));
        })
        .sort(({ solid: { position: a } }, { solid: { position: b } }) => a.x - b.x || a.y - b.y || a.z - b.z);
}

function ownerOf({ registry }: Prop, { entity }: Collider): Prop | null {
    return findProp(registry, entity as Entity | null);
}

/** A structure holds others as their neighbour and not as an anchor, unless its script is disabled. */
function isNeighbour(owner: Prop | null): boolean {
    return !!owner && isPartial(owner) && owner.isActive;
}

/** A prop that the same blast has destroyed still has its collider. */
function isFixed(owner: Prop | null): boolean {
    return !owner || (owner.health.state !== 'destroyed' && !owner.body.isReleased);
}

/** A prop that may itself be standing on the structure, as a crate on a floor is, must not hold that in the air. */
function mayHold(whole: Prop, prop: Prop): boolean {
    const { up, colliders } = prop.registry.breakables.world;
    const bottomOf = ({ box }: Prop): number => dot(box.position, up) - box.extent(up);
    if (whole.config.physics !== 'auto' || bottomOf(whole) < bottomOf(prop) - TOUCH_GAP) return true;
    return staticCollidersNear(whole)
        .filter(collider => !ownerOf(prop, collider))
        .some(ground => colliders!.solidsOf(ground).some(solid => bearingOf(solid, whole.box, up) !== Bearing.None));
}

function staticCollidersNear({ box, registry }: Prop): Collider[] {
    const near = registry.breakables.world.colliders?.near(box.position, length(box.half) + TOUCH_GAP) ?? [];
    return near.filter(({ mode, mask }) => mode === BodyMode.Static && mask & BODYGROUP_DYNAMIC);
}

function obstaclesOf({ structure, registry }: Prop, collider: Collider): Obstacle[] {
    const poses = [collider.solid, structure!.transform].flatMap(({ position: p, rotation: q, scale: s }) =>
        [p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z]);
    return knownObstacles.get(structure!, collider, poses, () =>
        toObstacles(structure!, registry.breakables.world.colliders!.solidsOf(collider)));
}

function toObstacles(structure: Structure, solids: readonly Solid[]): Obstacle[] {
    return solids.flatMap(solid => toObstacle(structure, solid) ?? []);
}
