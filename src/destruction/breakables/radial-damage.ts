import { Vec3 } from 'playcanvas';
import { copy, distance, length, normalize, subtract, vector } from '../../core/vector';
import { apparentSize } from '../../core/viewpoint';
import { Viewpoints } from '../../engine/viewpoints';
import type { Solid } from '../../geometry/solid';
import type { Wound } from './apply-damage';
import { decide, show } from './apply-damage';
import type { Props } from './props';
import { Sight } from '../hosts/entity/line-of-sight';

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
/** The factor on how well a prop is seen if it is outside the view. */
const OUT_OF_VIEW = 1e-3;

const offset = vector();

/** Damages every prop that reaches into a sphere, nearest first. */
export function blast(
    props: Props, origin: Vec3, radius: number, amount: number, options: RadialDamageOptions
): Wound[] {
    const { type = 'explosion', source, impulse = 0 } = options;
    const speed = options.speed ?? (options.impulse === undefined ? DEFAULT_SPEED : 0);
    if (props.destroyed) return [];
    props.catchUp();
    // Sight is tested for all of them before any breaks.
    const sight = options.lineOfSight ? new Sight(props, origin, source) : null;
    const reached = props.index.near(origin, radius)
        .map(prop => ({ prop, point: prop.nearestPoint(origin) }))
        .filter(({ point }) => distance(point, origin) <= radius)
        .filter(({ prop, point }) => !sight || sight.sees(prop, point))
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
    props.dispatcher.hold(() => bestSeenFirst(props, wounds).forEach(show));
    props.finishCall();
    return wounds;
}

/** The order in which the budgets are spent. It has no say in the order of events. */
function bestSeenFirst(props: Props, wounds: Wound[]): Wound[] {
    const views = new Viewpoints(props.app).read();
    const sizeOf = ({ position, half }: Solid): number => apparentSize(views, position, length(half), OUT_OF_VIEW);
    const ranked = wounds.map(wound => ({ wound, seen: sizeOf(wound.prop.box) }));
    // Breaks come before the props that are only hit.
    return ranked.sort((a, b) => +b.wound.result.destroyed - +a.wound.result.destroyed || b.seen - a.seen)
        .map(({ wound }) => wound);
}
