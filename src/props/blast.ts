import type { Entity } from 'playcanvas';
import { Vec3 } from 'playcanvas';
import { rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { addScaled, clamp, copy, distance, dot, length, normalize, set, subtract, vector } from '../core/vector';
import { castAtSolids } from '../engine/solid-ray';
import { Viewpoints } from '../engine/viewpoints';
import type { Solid } from '../geometry/solid';
import type { Viewpoint } from '../instances/governor';
import type { Wound } from './dealing';
import { decide, show } from './dealing';
import type { Prop } from './prop';
import type { Props } from './props';

export interface RadialDamageOptions {
    /** 'linear', the default, fades to nothing at the radius. */
    falloff?: 'linear' | 'none';
    /** True spares the props that another collider shields. Instances and triggers shield nothing. */
    lineOfSight?: boolean;
    /** By default 'explosion'. */
    type?: string;
    /** Anything of the game's. An entity does not shield anything from its own blast. */
    source?: unknown;
    /**
     * Metres a second with which it throws pieces and simulated props, before falloff. By default 6, or 0 with
     * `impulse`.
     */
    speed?: number;
    /** Newton seconds for each prop, before falloff, for a push that light props feel more. */
    impulse?: number;
}

const DEFAULT_SPEED = 6;
/** Metres. A blast that lies on a surface is not behind it. */
const CLEARANCE = 0.02;
/** The factor on how well a prop is seen if it is outside the view. */
const OUT_OF_VIEW = 1e-3;

const offset = vector();

/** Damages every prop that reaches into a sphere, nearest first. */
export function blast(
    props: Props, origin: Vec3, radius: number, amount: number, options: RadialDamageOptions
): Wound[] {
    const { type = 'explosion', source, impulse = 0 } = options;
    const speed = options.speed ?? (options.impulse === undefined ? DEFAULT_SPEED : 0);
    props.catchUp();
    const reached = props.index.near(origin, radius)
        .map(prop => ({ prop, point: nearestPoint(prop.box, origin) }))
        .filter(({ point }) => distance(point, origin) <= radius)
        .filter(options.lineOfSight ? sightTest(props, origin, source) : () => true)
        .sort((a, b) => distance(a.point, origin) - distance(b.point, origin) || a.prop.serial - b.prop.serial);

    const wounds = reached.map(({ prop, point }) => {
        const share = options.falloff === 'none' || radius === 0 ? 1 : 1 - distance(point, origin) / radius;
        const away = copy(new Vec3(), subtract(offset, prop.box.position, origin));
        normalize(away, props.world.up);
        const push = away.clone().mulScalar(speed * share);
        return decide(prop, {
            amount: amount * share,
            type,
            source,
            point,
            impulse: away.mulScalar(impulse * share),
            push,
            leavesNoMark: true
        });
    });
    for (const wound of bestSeenFirst(props, wounds)) show(wound);
    props.finishCall();
    return wounds;
}

/** Of a box. */
export function nearestPoint({ position, rotation, half }: Solid, point: Vector): Vec3 {
    const { x, y, z } = rotate(offset, rotation, subtract(offset, point, position), -1);
    set(offset, clamp(x, -half.x, half.x), clamp(y, -half.y, half.y), clamp(z, -half.z, half.z));
    return addScaled(new Vec3(), position, rotate(offset, rotation, offset), 1);
}

/** A prop is in sight if its middle or its nearest point is. All are tested before any breaks. */
function sightTest(props: Props, origin: Vec3, source: unknown): (target: { prop: Prop; point: Vec3 }) => boolean {
    if (!props.world.backend) return () => true;
    const hosts = new Set<unknown>(props.world.pools.all.map(pool => pool.host));
    const shields = (entity: Entity, target: Prop): boolean => {
        const prop = props.find(entity);
        return entity !== source && !hosts.has(entity) && prop !== target && prop?.health.state !== 'destroyed';
    };
    return ({ prop, point }) => [copy(new Vec3(), prop.box.position), point].some(end =>
        end.distance(origin) < CLEARANCE || !castAtSolids(props.app, origin, end, hit =>
            Math.min(hit.point.distance(origin), hit.point.distance(end)) > CLEARANCE && shields(hit.entity, prop)));
}

/** The order in which the budgets are spent. It has no say in the order of events. */
function bestSeenFirst(props: Props, wounds: Wound[]): Wound[] {
    const views = new Viewpoints(props.app).read();
    const ranked = wounds.map(wound => ({
        wound,
        seen: Math.max(0, ...views.map(view => howWellSeen(wound.prop.box, view)))
    }));
    // Breaks come before the props that are only hit.
    return ranked.sort((a, b) => +b.wound.result.destroyed - +a.wound.result.destroyed || b.seen - a.seen)
        .map(({ wound }) => wound);
}

/** Roughly its size on screen. */
function howWellSeen({ position, half }: Solid, view: Viewpoint): number {
    const radius = length(half), away = length(subtract(offset, position, view.position));
    const inView = dot(offset, view.forward) + radius >= away * view.cosHalfAngle;
    return (inView ? 1 : OUT_OF_VIEW) * radius / (away + radius);
}
