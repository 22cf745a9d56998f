// Each weight scales a force, and a force of 1 is `maxAcceleration`. Their sum is limited to 1, and smoothed. With
// offsets d in perception radii, each agent in view, and the agent itself, has the weight w = 1 − d². Then:
//
//     separation = −SEPARATION_GAIN Σ d w² / (d² + SOFTENING)
//     alignment  = the direction of Σ w v, less the agent's own heading
//     cohesion   = Σ w d / Σ w
//
// Separation grows with the crowd and cohesion does not, so their ratio sets the density of a flock of any size.
import type { Quaternion } from '../../core/quaternion';
import { rotate } from '../../core/quaternion';
import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import { AXES, vector } from '../../core/vector';
import { FULL_FRIGHT, Param } from './layout';
import type { FlockSettings } from './settings';

/** A smaller sample of a crowd is mostly noise. */
const MIN_CANDIDATES = 16;
/** Makes equal weights for separation and cohesion balance at about 16 neighbours. */
const SEPARATION_GAIN = 0.17;
/**
 * A fraction of the perception radius squared. It is added to the squared distance between two agents, so that their
 * separation force stays finite however close they are.
 */
const SOFTENING = 0.02;
/** The time constant, in seconds, with which an agent's acceleration follows its steering force. */
const RESPONSE_TIME = 0.08;
/** The distance that agents prefer to keep from walls and obstacles, as a fraction of their look-ahead distance. */
const MARGIN = 0.25;
/** A wall's force on an agent that has used up that margin, and an obstacle's greatest, in `maxAcceleration`s. */
const WALL_FORCE = 2;
const OBSTACLE_FORCE = 4;
/** Seconds. Agents look at least as far ahead as they take to turn, unless they can hardly turn at all. */
const LONGEST_TURN = 5;
/** Seconds in which an agent comes to look fully frightened, or calm again. */
const FRIGHT_TIME = 0.25;

/** The cosine of the steepest slope that is a floor to a flock that does not walk. */
const FLOOR_COSINE = 0.7;
/** A walker's body, in its `size`s. It clears a step as high as the difference, and a slope of 60 degrees. */
const BODY_HEIGHT = 0.6;
const BODY_RADIUS = 0.27;

const axis = vector();

/** Turns settings into the parameters that the kernel reads. */
export function writeParameters(f: Float32Array, settings: FlockSettings): void {
    const { minSpeed, maxSpeed, maxAcceleration } = settings;
    const lookAhead = Math.max(settings.lookAhead, Math.min(maxSpeed / maxAcceleration || 0, LONGEST_TURN));
    const time = 1 / settings.stepRate;
    const cruise = (minSpeed + maxSpeed) / 2 + 1e-9;
    f[Param.StepTime] = time;
    f[Param.MinSpeed] = minSpeed;
    f[Param.Cruise] = cruise;
    f[Param.MaxSpeed] = maxSpeed + 1e-9;
    f[Param.MaxAcceleration] = maxAcceleration;
    f[Param.Smoothing] = 1 - Math.exp(-time / RESPONSE_TIME);
    f[Param.FrightRate] = Math.ceil(FULL_FRIGHT * time / FRIGHT_TIME);
    f[Param.LookAhead] = lookAhead;
    f[Param.Margin] = cruise * lookAhead * MARGIN;
    f[Param.Clearance] = settings.size * (settings.followGround ? BODY_RADIUS : 0.5);
    f[Param.Contact] = f[Param.Clearance] + f[Param.MaxSpeed] * time;
    f[Param.Avoidance] = maxAcceleration * OBSTACLE_FORCE * f[Param.Smoothing];
    // In changes of direction a step. An agent holds a direction for about as long as it takes to turn.
    f[Param.WanderRate] = Math.min(time * maxAcceleration / cruise / 2, 1);
    f[Param.Seed] = Math.floor(hashToUnit(settings.seed, 0) * 2 ** 23);
    writeForces(f, settings);
    writeBounds(f, settings);
    writeWalking(f, settings);
}

/** The least Y of the normal of a floor that a flock walks on. A ramp of just `maxSlope` is one, despite rounding. */
export function floorCosineOf({ maxSlope }: FlockSettings): number {
    return Math.cos((maxSlope + 0.1) * Math.PI / 180);
}

function writeWalking(f: Float32Array, settings: FlockSettings): void {
    const { followGround, size } = settings, move = f[Param.MaxSpeed] * f[Param.StepTime];
    const cosine = followGround ? floorCosineOf(settings) : FLOOR_COSINE;
    f[Param.Walks] = followGround ? 1 : 0;
    f[Param.FloorCosine] = cosine;
    f[Param.MaxGradient] = Math.tan(Math.acos(cosine));
    f[Param.SizeVariation] = settings.sizeVariation;
    f[Param.Hover] = size * BODY_HEIGHT;
    f[Param.StepHeight] = size * (BODY_HEIGHT - BODY_RADIUS);
    f[Param.StepRange] = f[Param.StepHeight] + move * f[Param.MaxGradient];
    f[Param.MaxClimb] = Math.max(move * Math.max(f[Param.MaxGradient], 1), size * f[Param.StepTime]);
    f[Param.MoveReach] = size + move * 2;
    f[Param.LookReach] = f[Param.MoveReach] + f[Param.Margin] + f[Param.MaxSpeed] * f[Param.LookAhead];
}

function writeForces(f: Float32Array, settings: FlockSettings): void {
    const cosine = Math.cos(settings.fieldOfView * Math.PI / 360);
    f[Param.Radius2] = settings.perceptionRadius ** 2;
    f[Param.InverseRadius2] = 1 / f[Param.Radius2];
    f[Param.SoftenedRadius2] = f[Param.Radius2] * (1 + SOFTENING);
    f[Param.InverseRadius] = 1 / settings.perceptionRadius;
    // The signed square of the cosine can be tested without a square root. For a full circle, -2 is a value that no
    // rounding error can reach.
    f[Param.FieldOfView] = settings.fieldOfView === 360 ? -2 : cosine * Math.abs(cosine);
    f[Param.MaxCandidates] = Math.min(Math.max(settings.maxCandidates || Infinity, MIN_CANDIDATES), 2 ** 24);
    f[Param.Separation] = settings.separationWeight * SEPARATION_GAIN;
    f[Param.Alignment] = settings.alignmentWeight;
    f[Param.Cohesion] = settings.cohesionWeight;
    f[Param.Wander] = settings.wanderWeight;
    f[Param.Homing] = settings.homingWeight;
    f[Param.Swirl] = settings.swirlWeight;
    f[Param.Leveling] = settings.levelingWeight;
}

function writeBounds(f: Float32Array, settings: FlockSettings): void {
    const { boundsRadius, halfExtents } = settings, planar = settings.planar || settings.followGround;
    const isSphere = settings.boundsShape === 'sphere';
    const wraps = settings.boundsMode === 'wrap';
    const margin = f[Param.Margin];
    f[Param.Planar] = planar ? 1 : 0;
    f[Param.Wrap] = wraps ? 1 : 0;
    f[Param.WallWeight] = wraps ? 0 : WALL_FORCE / margin;
    f[Param.CornerRadius] = isSphere ? boundsRadius : 0;
    f[Param.InnerCornerRadius] = Math.max(f[Param.CornerRadius] - margin, f[Param.CornerRadius] / 2);
    for (let i = 0; i < 3; i++) {
        // A planar flock has no floor or ceiling, so its sphere is a column.
        const isEndless = planar && i === 1, isRound = isSphere && !isEndless;
        const half = isEndless ? 1e6 : [halfExtents.x, halfExtents.y, halfExtents.z][i];
        f[Param.Half + i] = isRound ? 0 : half;
        f[Param.InnerHalf + i] = isRound ? 0 : Math.max(half - margin, half / 2);
        f[Param.InverseExtent + i] = 1 / (isRound ? boundsRadius : half);
    }
    // In widths of the bounds a step.
    const inverseWidth = Math.min(f[Param.InverseExtent], f[Param.InverseExtent + 2]);
    f[Param.SwirlRate] = f[Param.StepTime] * f[Param.Cruise] * inverseWidth / 2;
}

/** Writes a position at `f[at]`, and after it the three axes of a rotation. */
export function writePose(f: Float32Array, at: number, position: Vector, rotation: Quaternion): void {
    for (let i = 0; i < 4; i++) {
        const { x, y, z } = i === 0 ? position : rotate(axis, rotation, AXES[i - 1]);
        f[at + i * 3] = x;
        f[at + i * 3 + 1] = y;
        f[at + i * 3 + 2] = z;
    }
}
