import type { Schema } from '../../core/schema';
import type { Checks } from '../../core/validate';
import {
    MAX_COORDINATE, arrayOf, checkBoolean, checkFraction, checkNonNegative, checkPosition, integerIn, numberIn, oneOf,
    reject
} from '../../core/validate';
import type { Vector } from '../../core/vector';
import { CcdMode, ShapeAxis, ShapeType, Simulation, StopAction, StopCondition } from './choices';
import {
    AutoStopSettings, CcdSettings, EventSettings, LifetimeSettings, RubbleSettings, SafetySettings
} from './policies';

/** What the instances of a pool share. `InstancedPhysicsActor` has an attribute for each, and documents it. */
export class Settings {
    castShadows = true;
    receiveShadows = true;
    layers: string[] = [];
    shape: ShapeType = 'auto';
    shapeAxis: ShapeAxis = 'auto';
    shapeOffset: Vector = { x: 0, y: 0, z: 0 };
    maxHullVertices = 100;
    simulation: Simulation = 'shared';
    workerGroup = 0;
    simulate = true;
    kinematic = false;
    gravity = true;
    mass = 0;
    density = 1000;
    massScale = 1;
    linearDamping = 0;
    angularDamping = 0;
    friction = 0.5;
    rollingFriction = 0;
    restitution = 0;
    collisionGroup = 1;
    collisionMask = 65535;
    autoStop = new AutoStopSettings();
    safety = new SafetySettings();
    lifetime = new LifetimeSettings();
    ccd = new CcdSettings();
    rubble = new RubbleSettings();
    events = new EventSettings();
}

type Group = 'autoStop' | 'safety' | 'lifetime' | 'ccd' | 'rubble' | 'events';

/** A pool's settings as a game gives them: anything left out, in a group too, has its default. */
export type PoolSettings = { [K in keyof Settings]?: K extends Group ? Partial<Settings[K]> : Settings[K] };

export const checkAction = oneOf(Object.values(StopAction));
const checkPositive = numberIn(1e-9);
const checkBits = integerIn(-32768, 65535);

export const SIMULATION_CHECKS = { simulation: oneOf(Object.values(Simulation)), workerGroup: integerIn(0, 15) };

function checkLayer(name: string, value: unknown): void {
    if (typeof value !== 'string') reject(name, value, 'the name of a layer');
}

const GROUP_CHECKS: { [K in Group]: Checks<Settings[K]> } = {
    autoStop: {
        enabled: checkBoolean,
        condition: oneOf(Object.values(StopCondition)),
        action: checkAction,
        linearSpeed: checkNonNegative,
        angularSpeedDegrees: checkNonNegative,
        minStoppedTime: checkNonNegative
    },
    safety: {
        limitFallTime: checkBoolean,
        maxFallTime: checkNonNegative,
        limitDistance: checkBoolean,
        maxDistance: checkNonNegative,
        limitHeight: checkBoolean,
        killHeight: numberIn(-MAX_COORDINATE, MAX_COORDINATE),
        killAction: checkAction
    },
    lifetime: { enabled: checkBoolean, time: checkNonNegative, action: checkAction, shrinkTime: checkNonNegative },
    ccd: { mode: oneOf(Object.values(CcdMode)), minSpeed: checkNonNegative, maxSpeed: checkNonNegative },
    rubble: { solid: checkBoolean, reviveSpeed: checkNonNegative },
    events: {
        preRemove: checkBoolean,
        postRemove: checkBoolean,
        preConvert: checkBoolean,
        postConvert: checkBoolean,
        preSimulationChange: checkBoolean,
        postSimulationChange: checkBoolean,
        impact: checkBoolean,
        impactThreshold: checkNonNegative,
        impactInterval: checkNonNegative,
        maxImpactsPerFrame: integerIn(0)
    }
};

const FIELD_CHECKS: Checks<Omit<Settings, Group>> = {
    castShadows: checkBoolean,
    receiveShadows: checkBoolean,
    layers: arrayOf(checkLayer),
    shape: oneOf(Object.values(ShapeType)),
    shapeAxis: oneOf(Object.values(ShapeAxis)),
    shapeOffset: checkPosition,
    maxHullVertices: integerIn(4, 256),
    ...SIMULATION_CHECKS,
    simulate: checkBoolean,
    kinematic: checkBoolean,
    gravity: checkBoolean,
    mass: checkNonNegative,
    density: checkPositive,
    massScale: checkPositive,
    linearDamping: checkFraction,
    angularDamping: checkFraction,
    friction: numberIn(0, 100),
    rollingFriction: numberIn(0, 100),
    restitution: checkFraction,
    collisionGroup: checkBits,
    collisionMask: checkBits
};

export const SETTINGS_SCHEMA: Schema = { ...FIELD_CHECKS, ...GROUP_CHECKS };

export const MESH_CANNOT_SIMULATE = 'A \'triangleMesh\' shape can only be static or kinematic. ' +
    'Switch simulate off, or use \'convexHull\'.';
