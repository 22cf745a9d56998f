import { Quat, Vec3 } from 'playcanvas';
import { spinBetween } from '../../core/quaternion';
import type { Schema } from '../../core/schema';
import { checkNonNegative, checkPosition, numberIn } from '../../core/validate';
import type { Vector } from '../../core/vector';
import { ONE, addScaled, clamp, length, normalize, set, vector } from '../../core/vector';
import { sweep } from '../../geometry/collide';
import { ShapeKind, primitiveShape } from '../../geometry/shape';
import { Solid } from '../../geometry/solid';
import { isSolid } from '../breakables/breakable';
import { nearestPoint, sweepBreakable } from '../breakables/search';
import { propsNear } from '../hosts/entity/prop';
import { instanceAt, slotsNear } from '../hosts/instances/search';
import type { SenderConfig, Target } from './sender';
import { SENDER_SCHEMA, Sender } from './sender';

export interface MeleeConfig extends SenderConfig {
    damage: number;
    impulse: number;
    radius: number;
    base: Vector;
    tip: Vector;
}

export const MELEE_SCHEMA: Schema = {
    ...SENDER_SCHEMA,
    damage: checkNonNegative,
    impulse: checkNonNegative,
    radius: numberIn(0, 1000),
    base: checkPosition,
    tip: checkPosition
};

/** The axis of the blade's capsule, in world space. */
interface BladeAxis {
    readonly base: Vec3;
    readonly tip: Vec3;
}

interface BladeHit {
    readonly target: Target;
    readonly point: Vec3;
    /** A unit vector along the swing. */
    readonly direction: Vec3;
}

/** A frame's swing is split into straight sweeps. These are the most and the least radians of turn in one. */
const MAX_TURN = 0.1;
const MIN_TURN = 0.01;
/** Seconds. A swing with no more than this left is over, so that rounding adds no frame to it. */
const TIME_TOLERANCE = 1e-9;
const CAPSULE = primitiveShape(ShapeKind.Capsule, ONE);

const blade = new Solid();
const shape = new Solid();
const bladeHalf = vector();
const normal = vector();

/** Sweeps a blade against the boxes of breakables, from each frame's pose to the next. It needs no physics. */
export class MeleeSweep extends Sender<MeleeConfig> {
    /** What this swing has hit. Null between swings. */
    private alreadyHit: Set<Target> | null = null;
    private timeLeft = 0;
    private lastAxis!: BladeAxis;
    private readonly lastRotation = new Quat();

    get isSwinging(): boolean {
        return !!this.alreadyHit;
    }

    begin(seconds: number): void {
        this.alreadyHit = new Set();
        this.timeLeft = seconds;
        this.lastAxis = this.currentAxis(this.owner.config);
        this.lastRotation.copy(this.entity.getRotation());
        this.registry.active.add(this);
    }

    /** Ends the swing. The blade's motion since the last frame still counts. */
    end(): void {
        const { alreadyHit } = this;
        this.stop();
        if (alreadyHit) this.swing(alreadyHit);
    }

    override stop(): void {
        super.stop();
        this.alreadyHit = null;
    }

    override update(dt: number): void {
        this.timeLeft -= dt;
        if (this.timeLeft <= TIME_TOLERANCE) this.end();
        else this.swing(this.alreadyHit!);
    }

    private currentAxis({ base, tip }: MeleeConfig): BladeAxis {
        const matrix = this.entity.getWorldTransform();
        const toWorld = ({ x, y, z }: Vector): Vec3 => matrix.transformPoint(new Vec3(x, y, z));
        return { base: toWorld(base), tip: toWorld(tip) };
    }

    /** Damages what the blade has passed through since the last call. */
    private swing(alreadyHit: Set<Target>): void {
        const { config } = this.owner;
        const poses = this.advance(config);
        // All hits are found before any is applied, since a listener may start another sweep.
        const hits = poses.slice(1).flatMap((end, i) => this.findHits(poses[i], end, config, alreadyHit));
        for (const { target, point, direction } of hits) {
            if (!isSolid(target)) continue;
            this.damage(target, config, { amount: config.damage, point, impulse: direction.mulScalar(config.impulse) });
        }
    }

    /** Moves on to the entity's present pose. Returns the poses of the blade on the way, both ends included. */
    private advance(config: MeleeConfig): BladeAxis[] {
        const from = this.lastAxis;
        const to = this.currentAxis(config);
        const rotation = this.entity.getRotation();
        const turnAxis = new Vec3();
        spinBetween(turnAxis, this.lastRotation, rotation, 1);
        const angle = normalize(turnAxis);
        this.lastAxis = to;
        this.lastRotation.copy(rotation);

        const turnPerStep = clamp(config.radius / from.base.distance(from.tip), MIN_TURN, MAX_TURN);
        const steps = Math.ceil(angle / turnPerStep) || 1;
        return Array.from({ length: steps + 1 }, (_, i) => ({
            base: alongScrew(from.base, to.base, turnAxis, angle, i / steps),
            tip: alongScrew(from.tip, to.tip, turnAxis, angle, i / steps)
        }));
    }

    /** The hits of one straight sweep. It adds their targets to `alreadyHit`. */
    private findHits(start: BladeAxis, end: BladeAxis, config: MeleeConfig, alreadyHit: Set<Target>): BladeHit[] {
        const path = placeBlade(start, end, config.radius);
        const range = blade.half.y + blade.rounding + length(path);
        const hits: BladeHit[] = [];
        for (const target of [...propsNear(this.props, blade.position, range), ...this.instancesOn(path, range)]) {
            if (alreadyHit.has(target) || this.isOwn(target.owner.script.entity, config)) continue;
            const fraction = sweepBreakable(blade, path, target, normal);
            if (fraction > 1) continue;
            alreadyHit.add(target);
            const onBlade = nearestOnAxis(start, aimOf(target, start, path, fraction)).addScaled(path, fraction);
            hits.push({ target, point: nearestPoint(target, onBlade), direction: path.clone().normalize() });
        }
        return hits;
    }

    /** The breakable instances that `blade` meets on a path. */
    private instancesOn(path: Vec3, range: number): Target[] {
        const { pools } = this.registry, { table } = this.breakables.world;
        return slotsNear(pools, blade.position, range)
            .filter(slot => sweep(blade, path, table.loadSolid(slot, shape), normal) <= 1)
            .map(slot => instanceAt(pools, slot));
    }
}

/**
 * Where a point is at a fraction `t` of a screw motion: a turn by `angle` about some line along `axis`, and a slide
 * along that line. Straight interpolation would cut across the arc.
 */
function alongScrew(from: Vec3, to: Vec3, axis: Vec3, angle: number, t: number): Vec3 {
    if (angle < 1e-3) return new Vec3().lerp(from, to, t);
    const chord = new Vec3().sub2(to, from);
    const slide = chord.dot(axis);
    // The chord of part of the arc is the whole arc's chord, shortened, and turned back by half the missing angle.
    chord.addScaled(axis, -slide);
    chord.mulScalar(Math.sin(angle * t / 2) / Math.sin(angle / 2));
    new Quat().setFromAxisAngle(axis, (t - 1) * angle * 90 / Math.PI).transformVector(chord, chord);
    return chord.add(from).addScaled(axis, slide * t);
}

/** Puts `blade` at the start of one straight sweep, in the mean of the two directions. Returns the sweep's path. */
function placeBlade(start: BladeAxis, end: BladeAxis, radius: number): Vec3 {
    const center = new Vec3().lerp(start.base, start.tip, 0.5);
    const sumOfAxes = new Vec3().add2(start.tip, end.tip).sub(start.base).sub(end.base);
    const halfLength = sumOfAxes.length() / 4;
    const rotation = halfLength > 0 ? new Quat().setFromDirections(Vec3.UP, sumOfAxes.normalize()) : Quat.IDENTITY;
    set(bladeHalf, radius, halfLength + radius, radius);
    blade.setShape(CAPSULE, bladeHalf).setPose(center, rotation);
    return new Vec3().lerp(end.base, end.tip, 0.5).sub(center);
}

/** The middle of a whole prop. A structure is large, and is hit where it is nearest to the blade. */
function aimOf(prop: Target, { base, tip }: BladeAxis, path: Vec3, fraction: number): Vector {
    if (prop.config.breakage === 'whole') return prop.box.position;
    return nearestPoint(prop, new Vec3().lerp(base, tip, 0.5).addScaled(path, fraction)).addScaled(path, -fraction);
}

function nearestOnAxis({ base, tip }: BladeAxis, point: Vector): Vec3 {
    const along = new Vec3().sub2(tip, base);
    const toPoint = addScaled(new Vec3(), point, base, -1);
    const fraction = clamp(toPoint.dot(along) / along.lengthSq() || 0, 0, 1);
    return addScaled(new Vec3(), base, along, fraction);
}
