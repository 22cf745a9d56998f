import { Quat, Vec3 } from 'playcanvas';
import { spinBetween } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { ONE, addScaled, clamp, length, normalize, scale, set, vector } from '../../core/vector';
import { sweep } from '../../geometry/collide';
import { ShapeKind, primitiveShape } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import type { Prop } from '../hosts/entity/prop';
import type { SenderConfig } from './sender';
import { Sender } from './sender';

export interface MeleeConfig extends SenderConfig {
    damage: number;
    impulse: number;
    radius: number;
    base: Vector;
    tip: Vector;
}

/** Radians that the blade turns in one straight sweep, at most and at least. */
const MAX_TURN = 0.1;
const MIN_TURN = 0.01;
const CAPSULE = primitiveShape(ShapeKind.Capsule, ONE);

const blade = new Solid();
const normal = vector();
const size = vector();

/** A capsule's axis in the world. */
interface Edge {
    readonly base: Vec3;
    readonly tip: Vec3;
}

/** Sweeps a blade against the boxes of props, from each frame's pose to the next. It needs no physics. */
export class Melee extends Sender<MeleeConfig> {
    /** Null between swings. */
    private struck: Set<Prop> | null = null;
    private timeLeft = 0;
    private last!: Edge;
    private readonly lastRotation = new Quat();

    get isSwinging(): boolean {
        return !!this.struck;
    }

    begin(seconds: number): void {
        this.struck = new Set();
        this.timeLeft = seconds;
        this.last = this.edge(this.owner.config);
        this.lastRotation.copy(this.entity.getRotation());
        this.props.senders.add(this);
    }

    /** The way that the blade has come since the last frame still counts. */
    end(): void {
        const { struck } = this;
        this.stop();
        if (struck) this.sweep(struck);
    }

    override stop(): void {
        super.stop();
        this.struck = null;
    }

    override tick(dt: number): void {
        if ((this.timeLeft -= dt) <= 1e-9) this.end();
        else this.sweep(this.struck!);
    }

    private edge({ base, tip }: MeleeConfig): Edge {
        const matrix = this.entity.getWorldTransform();
        const place = ({ x, y, z }: Vector): Vec3 => matrix.transformPoint(new Vec3(x, y, z));
        return { base: place(base), tip: place(tip) };
    }

    private sweep(struck: Set<Prop>): void {
        const { config } = this.owner, from = this.last, to = this.last = this.edge(config);
        const rotation = this.entity.getRotation(), axis = new Vec3();
        const angle = normalize(spinBetween(axis, this.lastRotation, rotation, 1));
        this.lastRotation.copy(rotation);
        const edgeAt = (t: number): Edge => ({
            base: alongScrew(from.base, to.base, axis, angle, t),
            tip: alongScrew(from.tip, to.tip, axis, angle, t)
        });

        const steps = Math.ceil(angle / clamp(config.radius / from.base.distance(from.tip), MIN_TURN, MAX_TURN)) || 1;
        const hits: { prop: Prop; point: Vec3; impulse: Vec3 }[] = [];
        this.props.catchUp();
        for (let i = 0; i < steps; i++) {
            const start = edgeAt(i / steps), path = placeBlade(start, edgeAt((i + 1) / steps), config.radius);
            for (const prop of this.props.index.near(blade.position, blade.half.y + blade.rounding + length(path))) {
                if (struck.has(prop) || this.isOwn(prop.entity, config)) continue;
                const fraction = sweep(blade, path, prop.box, normal);
                if (fraction > 1) continue;
                struck.add(prop);
                const point = nearestOnEdge(start, prop).addScaled(path, fraction);
                hits.push({ prop, point: prop.nearestPoint(point), impulse: path.clone().normalize() });
            }
        }
        // Only now, since a listener may start another sweep.
        for (const { prop, point, impulse } of hits) {
            if (!prop.isStanding) continue;
            this.strike(prop, config, { amount: config.damage, point, impulse: impulse.mulScalar(config.impulse) });
        }
    }
}

/** Where a point is, a share `t` of the way through a turn about any fixed pivot. A straight line would cut the arc. */
function alongScrew(from: Vec3, to: Vec3, axis: Vec3, angle: number, t: number): Vec3 {
    if (angle < 1e-3) return new Vec3().lerp(from, to, t);
    const chord = new Vec3().sub2(to, from), rise = chord.dot(axis);
    chord.addScaled(axis, -rise).mulScalar(Math.sin(angle * t / 2) / Math.sin(angle / 2));
    new Quat().setFromAxisAngle(axis, (t - 1) * angle * 90 / Math.PI).transformVector(chord, chord);
    return chord.add(from).addScaled(axis, rise * t);
}

/** Sets `blade` to the start of one straight sweep, at the mean of its two slants, and returns its path. */
function placeBlade(start: Edge, end: Edge, radius: number): Vec3 {
    const middle = new Vec3().lerp(start.base, start.tip, 0.5);
    const along = new Vec3().add2(start.tip, end.tip).sub(start.base).sub(end.base), half = along.length() / 4;
    const rotation = half > 0 ? new Quat().setFromDirections(Vec3.UP, along.normalize()) : Quat.IDENTITY;
    blade.setShape(CAPSULE, set(size, radius, half + radius, radius)).setPose(middle, rotation);
    return new Vec3().lerp(end.base, end.tip, 0.5).sub(middle);
}

function nearestOnEdge({ base, tip }: Edge, { box }: Prop): Vec3 {
    const along = new Vec3().sub2(tip, base), toProp = addScaled(new Vec3(), box.position, base, -1);
    return addScaled(toProp, base, scale(size, along, clamp(toProp.dot(along) / along.lengthSq() || 0, 0, 1)), 1);
}
