// A burst alone cannot bring down a wall between two others: its pieces are pressed against those, and friction holds
// them up. So a fixed breakable collapses across its thinnest side, which is the one that neighbours leave free. It
// bulges that way and, if it is tall, topples. Neither motion drives one piece into another.
import { rotate } from '../../core/quaternion';
import type { Vector } from '../../core/vector';
import { AXES, ZERO, addScaled, cross, dot, length, normalize, scale, set, vector } from '../../core/vector';
import { along } from '../../geometry/shape';
import type { Solid } from '../../geometry/solid';

// Speeds, in units of √(gravity × thickness), which look alike at any size.
/** Of the two faces, apart from the middle. */
const BULGE_FACTOR = 0.8;
/** Of the middle of a very tall breakable. */
const TOPPLE_FACTOR = 1.3;
/** How much faster the top is than the middle, as a fraction. */
const LEAN = 0.5;
/** The share of a hit's speed that counts toward the collapse. Only a share, since it is spent mostly near the hit. */
const HIT_CREDIT = 0.4;
/** How much each side counts, besides how squarely the hit meets it. It decides where there is no hit. */
const SIDE_BIAS = 0.05;
/** The sine of a slope. A side that faces more steeply up or down is not free. */
const MAX_STEEPNESS = 0.9;

const axis = vector();

/** How the pieces in a box move as it collapses. */
export class Collapse {
    /** Of the box as a whole. */
    readonly angularVelocity = vector();
    /** Across the free side, away from the hit. */
    private readonly direction = vector();
    /** The axis of toppling, which runs toward the neighbours. */
    private readonly hinge = vector();
    /** The share of a piece's speed along `hinge` that is taken away: friction would turn it into a brake. */
    private restraint = 0;
    private speed = 0;
    /** Metres a second, for each metre from the middle along `direction`. */
    private bulge = 0;

    /** The faster that the hit throws the pieces, the less they need to collapse. With no gravity they do not. */
    start(box: Solid, gravity: Vector, hitVelocity: Vector): void {
        const { direction, hinge, angularVelocity } = this;
        const weight = length(gravity);
        const halfThickness = Math.min(box.half.x, box.half.y, box.half.z);
        const halfHeight = weight > 0 ? reachAlong(box, gravity) / weight : halfThickness;
        findFreeSide(direction, box, gravity, hitVelocity);
        const naturalSpeed = Math.sqrt(weight * halfThickness * 2);
        const unit = Math.max(naturalSpeed - length(hitVelocity) * HIT_CREDIT, 0);
        // 0 for what is no taller than it is thick, and nearly 1 for a pane.
        const tallness = 1 - halfThickness / halfHeight;
        this.speed = unit * TOPPLE_FACTOR * tallness;
        this.bulge = unit * BULGE_FACTOR / reachAlong(box, direction);
        this.restraint = unit > 0 ? tallness : 0;
        normalize(cross(hinge, direction, gravity), ZERO);
        scale(angularVelocity, hinge, this.speed * LEAN / halfHeight);
    }

    /** Changes the velocity that the burst gives a piece, at an offset from the middle. */
    steer(velocity: Vector, offset: Vector): void {
        addScaled(velocity, velocity, this.hinge, -dot(velocity, this.hinge) * this.restraint);
        addScaled(velocity, velocity, this.direction, this.speed + this.bulge * dot(offset, this.direction));
        addScaled(velocity, velocity, cross(axis, this.angularVelocity, offset), 1);
    }
}

/** The direction out of a box that is level, across its thinnest side, and away from a hit, as nearly as may be. */
function findFreeSide(out: Vector, box: Solid, gravity: Vector, hitVelocity: Vector): void {
    const widest = Math.max(box.half.x, box.half.y, box.half.z);
    set(out, 0, 0, 0);
    for (let k = 0; k < 3; k++) {
        rotate(axis, box.rotation, AXES[k]);
        const steepness = Math.abs(dot(axis, gravity)) / (length(gravity) || 1);
        const facing = dot(axis, hitVelocity) / (length(hitVelocity) || 1);
        const share = (facing + (facing < 0 ? -SIDE_BIAS : SIDE_BIAS)) * Math.max(1 - steepness / MAX_STEEPNESS, 0);
        addScaled(out, out, axis, share * (widest / along(box.half, k)) ** 4);
    }
    normalize(out);
}

/** How far a box reaches from its middle in a direction, times the length of that. */
function reachAlong({ rotation, half }: Solid, direction: Vector): number {
    const { x, y, z } = rotate(axis, rotation, direction, -1);
    return Math.abs(x) * half.x + Math.abs(y) * half.y + Math.abs(z) * half.z;
}
