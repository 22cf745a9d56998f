// One ray for everything in a scene. It reaches props and flocks through the runtime, so it bundles neither.
import type { Entity, Script } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import type { Handle } from '../core/handles';
import { checkBoolean, checkPosition, recordOf } from '../core/validate';
import { copy, distance } from '../core/vector';
import { checkEntity } from '../engine/asset-checks';
import { hasCompounds } from '../engine/compound-bodies';
import { isSameOrNested } from '../engine/entities';
import { raycastGameBodies } from '../engine/raycast';
import type { AgentHit } from '../flock/control';
import { EVERYTHING, sweepInstances } from '../instances/state/queries';
import type { Destructible } from './destruction/api';
import type { Runtime } from './runtime';

/** A `FlockManager`, as the subsystem's methods give it. */
export interface FlockScript extends Script {
    raycastFirst(start: Vec3, end: Vec3): AgentHit | null;
}

/** What a ray has met. `id` is an instance's handle, or an agent's id in `flock`. */
export type RaycastHit = {
    /** The entity of the collider, of the prop, of the instance's pool or of the flock. */
    entity: Entity;
    point: Vec3;
    normal: Vec3;
    /** How far along the way from start to end, from 0 to 1. */
    hitFraction: number;
} & (
    { kind: 'collider'; prop: null; flock: null; id: 0 } |
    { kind: 'prop'; prop: Destructible; flock: null; id: 0 } |
    { kind: 'instance'; prop: null; flock: null; id: Handle } |
    { kind: 'agent'; prop: null; flock: FlockScript; id: number }
);

export interface RaycastOptions {
    /** The shooter. The ray passes through it, and through its ancestors and descendants. */
    source?: Entity | null;
    /** False passes through all instances. */
    instances?: boolean;
    /** True hits debris too, as instances. Budgets decide how much of it there is, and so then what is hit. */
    debris?: boolean;
    /** False passes through flocks. */
    agents?: boolean;
}

const checkOptions = recordOf<RaycastOptions>({
    source: checkEntity, instances: checkBoolean, debris: checkBoolean, agents: checkBoolean
});

const BLANK = { prop: null, flock: null, id: 0 } as const;

/** See `InstancedPhysicsSubsystem.raycastFirst`. */
export function raycastFirst(runtime: Runtime, start: Vec3, end: Vec3, options: RaycastOptions): RaycastHit | null {
    checkPosition('start', start);
    checkPosition('end', end);
    checkOptions('options', options);
    if (runtime.destroyed || distance(start, end) === 0) return null;
    const { source, instances = true, debris = false, agents = true } = options;
    const hits = [
        hitSolid(runtime, start, end, entity => !source || !isSameOrNested(entity, source)),
        instances ? hitInstance(runtime, start, end, debris) : null,
        ...(agents ? runtime.flocks.scripts : []).map(flock => hitAgent(flock as FlockScript, start, end))
    ];
    return hits.reduce((first, hit) => (hit && (!first || hit.hitFraction < first.hitFraction) ? hit : first));
}

/** The nearest of colliders and props. */
function hitSolid(runtime: Runtime, start: Vec3, end: Vec3, accepts: (entity: Entity) => boolean): RaycastHit | null {
    const { app, world, destruction, destructionSystem } = runtime;
    // This comes first, since it also moves the colliders of static props to where the game has put them.
    const bare = destructionSystem?.raycastBareProps(start, end, accepts);
    const solid = world.colliders && raycastGameBodies(app, start, end, ({ entity }) => (
        accepts(entity) && !world.pools.some(pool => pool.entity === entity) &&
        (hasCompounds(entity) || destruction.findProp(entity)?.state !== 'destroyed')
    ));
    const hit = bare && (!solid || bare.hitFraction <= solid.hitFraction) ? bare : solid;
    if (!hit) return null;
    const { entity, point, normal, hitFraction } = hit, prop = destruction.findProp(entity);
    const found = { ...BLANK, entity, point, normal, hitFraction };
    return prop ? { ...found, kind: 'prop', entity: prop.entity, prop } : { ...found, kind: 'collider' };
}

function hitInstance({ world }: Runtime, start: Vec3, end: Vec3, hitsDebris: boolean): RaycastHit | null {
    const hit = sweepInstances(world, start, end, 0, { ...EVERYTHING, accepts: pool => hitsDebris || !pool.pieces });
    return hit && {
        ...BLANK,
        kind: 'instance',
        entity: world.table.pool[hit.slot].entity as Entity,
        id: world.table.handles.handleOf(hit.slot),
        point: copy(new Vec3(), hit.point),
        normal: copy(new Vec3(), hit.normal),
        hitFraction: hit.fraction
    };
}

function hitAgent(flock: FlockScript, start: Vec3, end: Vec3): RaycastHit | null {
    const hit = flock.raycastFirst(start, end);
    return hit && { ...BLANK, ...hit, kind: 'agent', entity: flock.entity, flock };
}
