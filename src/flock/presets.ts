import type { PresetSource } from '../engine/scripts/presets';
import type { FlockPreset } from './config';
import { FlockConfig } from './config';

const PRESETS: Record<FlockPreset, Partial<FlockConfig>> = {
    none: {},
    starlings: {
        halfExtents: { x: 40, y: 15, z: 40 }, boundsRadius: 35, perceptionRadius: 4,
        separationWeight: 0.8, alignmentWeight: 6, cohesionWeight: 2.5,
        wanderWeight: 0.5, homingWeight: 0.4, swirlWeight: 0.2, levelingWeight: 0.6,
        minSpeed: 8, maxSpeed: 14, maxAcceleration: 25, lookAhead: 0.8, predatorRadius: 9,
        size: 0.4, beatRate: 7, beatAngle: 45
    },
    fish: {
        perceptionRadius: 1.2, alignmentWeight: 1.2, cohesionWeight: 1.5,
        homingWeight: 0.4, swirlWeight: 0.05, levelingWeight: 1,
        minSpeed: 0.8, maxSpeed: 3, maxAcceleration: 5, lookAhead: 1, predatorRadius: 3,
        creature: 'fish', sizeVariation: 0.25, beatRate: 3, banking: 0.5
    },
    insects: {
        halfExtents: { x: 3, y: 2, z: 3 }, boundsRadius: 3, perceptionRadius: 0.5, fieldOfView: 360,
        separationWeight: 0.5, alignmentWeight: 0, cohesionWeight: 0.1, wanderWeight: 1, homingWeight: 2,
        minSpeed: 1, maxSpeed: 3, maxAcceleration: 30, lookAhead: 0.2, predatorRadius: 1.5,
        size: 0.06, beatRate: 23, beatAngle: 60, banking: 0.2
    }
};

const DEFAULTS = new FlockConfig();
const KEYS = Object.values(PRESETS).flatMap(Object.keys) as (keyof FlockConfig)[];

export const FLOCK_PRESETS: PresetSource = {
    choosers: ['preset'],
    defaults: Object.fromEntries(KEYS.map(key => [key, DEFAULTS[key]])),
    choose: script => PRESETS[(script as Partial<FlockConfig>).preset!]
};
