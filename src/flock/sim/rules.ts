import type { Quaternion } from '../../core/quaternion';
import { rotate } from '../../core/quaternion';
import { hashToUnit } from '../../core/random';
import type { Vector } from '../../core/vector';
import { AXES, vector } from '../../core/vector';
import { Param } from './layout';
import type { FlockSettings } from './settings';

/** Makes equal weights for separation and cohesion balance at about 16 neighbours. */
const SEPARATION_GAIN = 0.17;
/** Of the perception radius squared. Agents closer than its root push each other less, rather than without limit. */
const SOFTENING = 0.02;
/** Seconds over which an agent's steering follows what it wants. */
const RESPONSE_TIME = 0.08;
/** The distance that agents like to keep from walls and obstacles, as a part of the distance that they look ahead. */
const MARGIN = 0.25;
/** The force of a wall at that margin's end, and the greatest of an obstacle, in `maxAcceleration`s. */
const WALL_FORCE = 2;
const OBSTACLE_FORCE = 4;

const axis = vector();

/** Turns settings into the parameters that the kernels read. */
export function writeRules(f: Float32Array, settings: FlockSettings): void {
    const { minSpeed, maxSpeed, maxAcceleration, lookAhead } = settings;
    const time = f[Param.StepTime] = 1 / settings.stepRate, cruise = (minSpeed + maxSpeed) / 2 + 1e-9;
    f[Param.MinSpeed] = minSpeed;
    f[Param.Cruise] = cruise;
    f[Param.MaxSpeed] = maxSpeed + 1e-9;
    f[Param.MaxAcceleration] = maxAcceleration;
    f[Param.Smoothing] = 1 - Math.exp(-time / RESPONSE_TIME);
    f[Param.BeatsPerMetre] = settings.beatRate / cruise;
    f[Param.LookAhead] = lookAhead;
    f[Param.Margin] = cruise * lookAhead * MARGIN;
    f[Param.Clearance] = settings.size / 2;
    f[Param.Avoidance] = maxAcceleration * OBSTACLE_FORCE * f[Param.Smoothing];
    // In changes of direction a step. An agent holds one for about as long as it takes to turn.
    f[Param.WanderRate] = Math.min(time * maxAcceleration / cruise / 2, 1);
    f[Param.Seed] = Math.floor(hashToUnit(settings.seed, 0) * 2 ** 23);
    writeUrges(f, settings);
    writeBounds(f, settings);
}

function writeUrges(f: Float32Array, settings: FlockSettings): void {
    const cosine = Math.cos(settings.fieldOfView * Math.PI / 360);
    f[Param.Radius2] = settings.perceptionRadius ** 2;
    f[Param.Softening] = f[Param.Radius2] * SOFTENING;
    f[Param.InverseRadius] = 1 / settings.perceptionRadius;
    // The cosine times its size, which needs no root to test. All round, it is beyond the reach of rounding.
    f[Param.View] = settings.fieldOfView === 360 ? -2 : cosine * Math.abs(cosine);
    f[Param.MaxCandidates] = Math.min(settings.maxCandidates || Infinity, 2 ** 24);
    f[Param.Separation] = settings.separationWeight * SEPARATION_GAIN;
    f[Param.Alignment] = settings.alignmentWeight;
    f[Param.Cohesion] = settings.cohesionWeight;
    f[Param.Wander] = settings.wanderWeight;
    f[Param.Homing] = settings.homingWeight;
    f[Param.Swirl] = settings.swirlWeight;
    f[Param.Leveling] = settings.levelingWeight;
}

function writeBounds(f: Float32Array, settings: FlockSettings): void {
    const { boundsRadius, halfExtents, planar } = settings, isSphere = settings.boundsShape === 'sphere';
    const wraps = settings.boundsMode === 'wrap', margin = f[Param.Margin];
    f[Param.Flat] = planar ? 1 : 0;
    f[Param.Wrap] = wraps ? 1 : 0;
    f[Param.WallWeight] = wraps ? 0 : WALL_FORCE / margin;
    f[Param.Round] = isSphere ? boundsRadius : 0;
    f[Param.InnerRound] = Math.max(f[Param.Round] - margin, f[Param.Round] / 2);
    for (let i = 0; i < 3; i++) {
        // A flat flock has no floor or ceiling.
        const half = i === 0 ? halfExtents.x : i === 2 ? halfExtents.z : planar ? 1e6 : halfExtents.y;
        f[Param.Half + i] = isSphere ? 0 : half;
        f[Param.InnerHalf + i] = isSphere ? 0 : Math.max(half - margin, half / 2);
        f[Param.InverseExtent + i] = 1 / (isSphere ? boundsRadius : half);
    }
    // In widths of the bounds a step.
    const inverseWidth = Math.min(f[Param.InverseExtent], f[Param.InverseExtent + 2]);
    f[Param.SwirlRate] = f[Param.StepTime] * f[Param.Cruise] * inverseWidth / 2;
}

/** A position, and after it three axes. */
export function writePose(f: Float32Array, at: number, position: Vector, rotation: Quaternion): void {
    for (let i = 0; i < 4; i++) {
        const { x, y, z } = i === 0 ? position : rotate(axis, rotation, AXES[i - 1]);
        f[at + i * 3] = x;
        f[at + i * 3 + 1] = y;
        f[at + i * 3 + 2] = z;
    }
}
