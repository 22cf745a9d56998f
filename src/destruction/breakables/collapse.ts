// A burst alone cannot bring down a prop: its pieces fit like masonry, and neighbours and friction hold them up. So a
// breakable also collapses toward a side that is free. A tall one topples that way, a squat one falls open in two
// halves, which leaves no core standing, and a flat one, which has nowhere to fall, is also shaken up.
import { rotate } from '../../core/quaternion';
import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import {
    AXES, accumulate, addScaled, copy, cross, distance, dot, length, load, normalize, scale, vector
} from '../../core/vector';
import { along } from '../../geometry/shape';
import type { Solid } from '../../geometry/solid';
import type { Collider, GameColliders } from '../../instances/data/colliders';
import type { Burst, PieceMotion } from './burst-velocities';

// Speeds, in units of √(gravity × thickness), which look alike at any size.
/** Of the two faces, apart from the middle. */
const BULGE_FACTOR = 0.3;
/** Of each half of a cube: in the clear, and between neighbours, which brake it. */
const OPENING_FACTOR = 0.5;
const WEDGED_OPENING_FACTOR = 0.8;
/** Of the middle of a very tall breakable. */
const TOPPLE_FACTOR = 1.55;
/** The range of the pieces' upward speeds in a very flat one. */
const SHAKE_FACTOR = 2;
/** How much faster the top is than the middle, as a fraction. */
const LEAN = 0.5;
/** The share of a hit's and a burst's speed that counts toward the collapse. Only some of the pieces get all of it. */
const BURST_CREDIT = 0.4;
/** How much each side counts, besides how squarely the hit leaves by it. It decides where there is no hit. */
const SIDE_BIAS = 1.1;
/** The sine of a slope. A side that faces more steeply up or down is not free. */
const MAX_STEEPNESS = 0.9;
/** The factor on a side's score for each collider that stands against it. */
const BLOCKED_FACTOR = 0.01;
/** Where such a collider is looked for, in half extents from the middle. */
const PROBE_REACH = 1.3;
/** Metres. */
const TOUCH_GAP = 0.001;

/** What a breakable collapses in, in world space. */
interface CollapseConditions {
    readonly box: Solid;
    readonly gravity: Vector;
    readonly colliders: GameColliders | null;
    /** Metres a second at which the whole was moving. */
    readonly speed: number;
}

const up = vector();
/** Toward the free side. */
const direction = vector();
/** The axis of toppling, which runs toward the neighbours. */
const hinge = vector();
const axis = vector();
const offset = vector();
const velocity = vector();
/** What is added to all the pieces, to leave the whole with the momentum of toppling alone. */
const drift = vector();
const probe = vector();

/** Adds a collapse to a burst. The faster that the pieces move, the less they need it. Only toppling adds momentum. */
export function addCollapse(pieces: PieceMotion, burst: Burst, conditions: CollapseConditions): void {
    const { offsets, massFractions, velocities, spins } = pieces, { hitVelocity, seed } = burst;
    const { box, gravity } = conditions;
    const halfThickness = Math.min(box.half.x, box.half.y, box.half.z);
    const credit = (length(hitVelocity) + burst.speed) * BURST_CREDIT + conditions.speed;
    const unit = Math.sqrt(length(gravity) * halfThickness * 2) - credit;
    if (unit <= 0) return;
    normalize(scale(up, gravity, -1));
    const isWedged = findFreeSide(conditions, hitVelocity);
    normalize(cross(hinge, up, direction));
    const halfHeight = box.extent(up), halfDepth = box.extent(direction);
    // Both are 0 for a cube. The first is nearly 1 for a pane that stands, and the second for one that lies.
    const tallness = 1 - halfThickness / halfHeight, flatness = Math.max(1 - halfHeight / halfDepth, 0);
    const topple = unit * TOPPLE_FACTOR * tallness;
    const opening = unit * (isWedged ? WEDGED_OPENING_FACTOR : OPENING_FACTOR) * (1 - tallness);
    // The share of the motion toward the neighbours that is taken away, since friction would turn it into a brake.
    const restraint = isWedged ? 1 : tallness;
    scale(drift, direction, topple);
    for (let i = 0; i < massFractions.length; i++) {
        load(offset, offsets, i * 3);
        const depth = dot(offset, direction) / halfDepth, height = dot(offset, up) / halfHeight;
        const speed = topple + opening * Math.sign(depth) + unit * BULGE_FACTOR * depth;
        scale(velocity, hinge, -dot(load(velocity, velocities, i * 3), hinge) * restraint);
        addScaled(velocity, velocity, direction, speed * (1 + LEAN * height));
        addScaled(velocity, velocity, up, unit * SHAKE_FACTOR * flatness * (hashToUnit(~seed, i) - 0.5));
        addScaled(drift, drift, velocity, -massFractions[i]);
        accumulate(velocities, i * 3, velocity);
        accumulate(spins, i * 3, hinge, speed * LEAN / halfHeight);
    }
    for (let i = 0; i < massFractions.length; i++) accumulate(velocities, i * 3, drift);
}

/**
 * Sets `direction` out of the best side: one that is level, thin, clear of other colliders, and away from the hit.
 * Returns whether some sides are less clear than others. The box around a whole level lies against them all.
 */
function findFreeSide({ box, colliders }: CollapseConditions, hitVelocity: Vector): boolean {
    const neighbours = colliders?.near(box.position, length(box.half) * PROBE_REACH) ?? [];
    const blockerCounts = new Set<number>();
    let best = -1;
    for (let side = 0; side < 6; side++) {
        const half = along(box.half, side % 3);
        rotate(axis, box.rotation, scale(axis, AXES[side % 3], side < 3 ? 1 : -1));
        const levelness = 1 - Math.abs(dot(axis, up)) / MAX_STEEPNESS;
        if (levelness <= 0) continue;
        addScaled(probe, box.position, axis, half * PROBE_REACH);
        const blockers = neighbours.filter(holdsProbe).length;
        const facing = dot(axis, hitVelocity) / (length(hitVelocity) || 1);
        const score = (SIDE_BIAS + facing) * levelness * BLOCKED_FACTOR ** blockers / half ** 4;
        blockerCounts.add(blockers);
        if (score > best) copy(direction, axis);
        best = Math.max(best, score);
    }
    return blockerCounts.size > 1;
}

function holdsProbe({ solid }: Collider): boolean {
    return distance(solid.nearestInBox(offset, probe), probe) < solid.rounding + TOUCH_GAP;
}
