import { Color, Entity, Vec3 } from 'playcanvas';
import { identifyInstance } from '../backends/ammo/identify';
import type { Handle, Slot } from '../core/handles';
import { NO_HANDLE, NO_SLOT } from '../core/handles';
import type { Checks } from '../core/validate';
import { arrayOf, checkNonNegative, checkPosition, oneOf, recordOf, reject } from '../core/validate';
import { copy } from '../core/vector';
import { Solid } from '../geometry/solid';
import type { InstanceState } from '../instances/data/states';
import { STATE_NAMES } from '../instances/data/states';
import type { World } from '../instances/data/world';
import type { QueryFilter } from '../instances/state/queries';
import { EVERYTHING, nearestInstance, overlapInstances, sweepInstances } from '../instances/state/queries';
import type { Figure } from '../render/debug-lines';
import type { InstanceOwner } from './actor-link';
import { checkActor, poolOf } from './actor-link';
import type { Runtime } from './runtime';

export interface QueryOptions {
    /** Finds only this actor's instances. */
    actor?: InstanceOwner;
    /** Finds only instances in these states. */
    states?: readonly InstanceState[];
    /** Handles to leave out. */
    ignore?: Iterable<Handle>;
    /** 'basic' draws the query and where it hit; 'detailed' adds normals and the shapes that it found. */
    debug?: 'none' | 'basic' | 'detailed';
    /** Seconds for which the drawing stays; 0, the default, for one frame. */
    debugDuration?: number;
}

export interface NearestOptions extends QueryOptions {
    /** Metres. */
    maxDistance?: number;
}

export interface InstanceHit {
    id: Handle;
    /** On the instance's surface. */
    point: Vec3;
    normal: Vec3;
    /** How far along the way from start to end, from 0 to 1. */
    hitFraction: number;
}

function checkHandles(name: string, value: unknown): void {
    if (typeof value !== 'object' || !value || !(Symbol.iterator in value)) {
        reject(name, value, 'a list or a set of handles');
    }
}

const QUERY_CHECKS: Checks<QueryOptions> = {
    actor: checkActor,
    states: arrayOf(oneOf(STATE_NAMES.filter(name => name !== null))),
    ignore: checkHandles,
    debug: oneOf(['none', 'basic', 'detailed']),
    debugDuration: checkNonNegative
};
const checkOptions = recordOf<QueryOptions>(QUERY_CHECKS);
const checkNearestOptions = recordOf<NearestOptions>({ ...QUERY_CHECKS, maxDistance: checkNonNegative });

const NO_OPTIONS = {};
const solid = new Solid();

/**
 * Finds instances by place: `sim.queries`. Queries see every state, test real shapes at the poses
 * at which they are drawn, and see nothing but instances.
 *
 * @example
 * const hit = sim.queries.raycastFirst(camera.getPosition(), farPoint, { states: ['stored'] });
 * if (hit) sim.instances.revive(hit.id);
 */
export class Queries {
    private readonly world: World;
    private readonly runtime: Runtime;

    /** @internal */
    constructor(runtime: Runtime) {
        this.runtime = runtime;
        this.world = runtime.world;
    }

    /** Like the engine's ray, it passes out of an instance that it starts inside. */
    raycastFirst(start: Vec3, end: Vec3, options: QueryOptions = NO_OPTIONS): InstanceHit | null {
        return this.sweepSphere(start, end, 0, options);
    }

    /** An instance that the sphere touches from the start is hit at fraction 0. */
    sweepSphere(start: Vec3, end: Vec3, radius: number, options: QueryOptions = NO_OPTIONS): InstanceHit | null {
        checkPosition('start', start);
        checkPosition('end', end);
        checkNonNegative('radius', radius);
        checkOptions('options', options);
        const found = sweepInstances(this.world, start, end, radius, this.filterOf(options));
        const hit = found && {
            id: this.handleOf(found.slot),
            point: copy(new Vec3(), found.point),
            normal: copy(new Vec3(), found.normal),
            hitFraction: found.fraction
        };

        const figure = this.draw(options, hit ? [hit.id] : []);
        if (!figure) return hit;
        const reached = new Vec3().lerp(start, end, hit?.hitFraction ?? 1);
        figure.line(start, reached);
        if (radius > 0) figure.sphere(start, radius).sphere(reached, radius);
        if (hit) figure.cross(hit.point);
        if (hit && options.debug === 'detailed') figure.line(hit.point, new Vec3().add2(hit.point, hit.normal));
        return hit;
    }

    /** Every instance that reaches into the sphere, in no particular order. */
    overlapSphere(center: Vec3, radius: number, options: QueryOptions = NO_OPTIONS): Handle[] {
        checkPosition('center', center);
        checkNonNegative('radius', radius);
        checkOptions('options', options);
        const found = overlapInstances(this.world, center, radius, this.filterOf(options));
        this.draw(options, found)?.sphere(center, radius);
        return found;
    }

    /** The instance whose surface is nearest, or 0. */
    findNearest(position: Vec3, options: NearestOptions = NO_OPTIONS): Handle {
        checkPosition('position', position);
        checkNearestOptions('options', options);
        const slot = nearestInstance(this.world, position, options.maxDistance ?? Infinity, this.filterOf(options));
        const id = this.handleOf(slot);
        const figure = this.draw(options, id ? [id] : [])?.cross(position);
        if (figure && id) figure.line(position, this.world.table.loadSolid(slot, solid).position);
        return id;
    }

    /**
     * Turns one of the engine's ray hits or contacts into a handle. Returns 0 if the entity is not a
     * pool's, or no body of the pool is at the point.
     *
     * @example
     * const result = app.systems.rigidbody.raycastFirst(start, end);
     * const shot = result && sim.queries.identify(result.entity, result.point);
     *
     * entity.collision.on('collisionstart', ({ other, contacts }) => {
     *     const touched = sim.queries.identify(other, contacts[0].pointOther);
     * });
     */
    identify(entity: Entity, point: Vec3): Handle {
        if (!(entity instanceof Entity)) reject('entity', entity, 'an Entity');
        checkPosition('point', point);
        const { sharedBackend } = this.runtime;
        return sharedBackend ? this.handleOf(identifyInstance(sharedBackend, entity, point)) : NO_HANDLE;
    }

    private handleOf(slot: Slot): Handle {
        return slot === NO_SLOT ? NO_HANDLE : this.world.table.handles.handleOf(slot);
    }

    private filterOf({ actor, states, ignore }: QueryOptions): QueryFilter {
        if (!actor && !states && !ignore) return EVERYTHING;
        return {
            pool: actor && poolOf(this.world.pools, actor),
            states: states?.reduce((bits, state) => bits | 1 << STATE_NAMES.indexOf(state), 0) ?? -1,
            ignore: ignore ? (ignore instanceof Set ? ignore : new Set(ignore)) : null
        };
    }

    /** Starts a query's drawing, green if it found something and red if not. Null if it is not to be drawn. */
    private draw({ debug = 'none', debugDuration = 0 }: QueryOptions, found: readonly Handle[]): Figure | null {
        if (debug === 'none') return null;
        const { table } = this.world;
        if (debug === 'detailed') {
            const shapes = this.runtime.lines.add(Color.YELLOW, debugDuration);
            for (const id of found) shapes.outline(table.loadSolid(table.handles.slotOf(id), solid));
        }
        return this.runtime.lines.add(found.length > 0 ? Color.GREEN : Color.RED, debugDuration);
    }
}
