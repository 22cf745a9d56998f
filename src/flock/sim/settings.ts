import type { Checks } from '../../core/validate';
import {
    MAX_COORDINATE, checkBoolean, checkPosition, checkSeed, integerIn, numberIn, oneOf, reject
} from '../../core/validate';
import type { Vector } from '../../core/vector';

export const MAX_AGENTS = 1000000;
const MAX_WORKERS = 16;

/** @enum {string} */
export const BoundsShape = { Box: 'box', Sphere: 'sphere' } as const;
export type BoundsShape = typeof BoundsShape[keyof typeof BoundsShape];

/** @enum {string} */
export const BoundsMode = { 'Steer away': 'steer', 'Wrap': 'wrap' } as const;
export type BoundsMode = typeof BoundsMode[keyof typeof BoundsMode];

/** What a flock's simulation needs. `FlockManager` has an attribute for each, and documents it. */
export class FlockSettings {
    count = 1000;
    seed = 1;
    boundsShape: BoundsShape = 'box';
    halfExtents: Vector = { x: 12, y: 6, z: 12 };
    boundsRadius = 12;
    boundsMode: BoundsMode = 'steer';
    planar = false;
    followGround = false;
    maxSlope = 45;
    perceptionRadius = 1.5;
    fieldOfView = 300;
    separationWeight = 1;
    alignmentWeight = 1;
    cohesionWeight = 1;
    wanderWeight = 0.1;
    homingWeight = 0;
    swirlWeight = 0;
    levelingWeight = 0;
    minSpeed = 2;
    maxSpeed = 5;
    maxAcceleration = 15;
    lookAhead = 0.6;
    targetWeight = 0.5;
    predatorRadius = 5;
    predatorWeight = 3;
    size = 0.3;
    sizeVariation = 0.15;
    maxCandidates = 128;
    stepRate = 60;
    workers = -1;
}

export const checkLength = numberIn(0.001, MAX_COORDINATE);
const checkWeight = numberIn(0, 1000);
const checkSpeed = numberIn(0, 10000);

export function checkHalfExtents(name: string, value: unknown): void {
    checkPosition(name, value);
    const { x, y, z } = value as Vector;
    if (Math.min(x, y, z) < 0.001) reject(name, value, 'a Vec3 whose components are from 0.001 to 1e6');
}

export const FLOCK_CHECKS: Checks<FlockSettings> = {
    count: integerIn(0, MAX_AGENTS),
    seed: checkSeed,
    boundsShape: oneOf(Object.values(BoundsShape)),
    halfExtents: checkHalfExtents,
    boundsRadius: checkLength,
    boundsMode: oneOf(Object.values(BoundsMode)),
    planar: checkBoolean,
    followGround: checkBoolean,
    maxSlope: numberIn(0, 60),
    perceptionRadius: numberIn(0.001, 10000),
    fieldOfView: numberIn(0, 360),
    separationWeight: checkWeight,
    alignmentWeight: checkWeight,
    cohesionWeight: checkWeight,
    wanderWeight: checkWeight,
    homingWeight: checkWeight,
    swirlWeight: checkWeight,
    levelingWeight: checkWeight,
    minSpeed: checkSpeed,
    maxSpeed: checkSpeed,
    maxAcceleration: numberIn(0, 1e6),
    lookAhead: numberIn(0.01, 100),
    targetWeight: checkWeight,
    predatorRadius: checkLength,
    predatorWeight: checkWeight,
    size: numberIn(0.001, 1000),
    sizeVariation: numberIn(0, 0.9),
    maxCandidates: integerIn(0),
    stepRate: numberIn(1, 1000),
    workers: integerIn(-1, MAX_WORKERS)
};
