// The Editor reads its drop-down lists from objects of this form. It cannot read TypeScript's enums
// or string unions. Each key is a label in the inspector; each value is what scenes store.

/** @enum {string} */
export const ShapeType = {
    'Auto': 'auto',
    'Box': 'box',
    'Sphere': 'sphere',
    'Capsule': 'capsule',
    'Cylinder': 'cylinder',
    'Convex hull': 'convexHull',
    'Triangle mesh': 'triangleMesh'
} as const;
export type ShapeType = typeof ShapeType[keyof typeof ShapeType];

/** @enum {string} */
export const ShapeAxis = { Auto: 'auto', X: 'x', Y: 'y', Z: 'z' } as const;
export type ShapeAxis = typeof ShapeAxis[keyof typeof ShapeAxis];

/** @enum {string} */
export const StopCondition = {
    'Sleep': 'sleep',
    'Velocity': 'velocity',
    'Sleep or velocity': 'sleepOrVelocity',
    'Sleep and velocity': 'sleepAndVelocity'
} as const;
export type StopCondition = typeof StopCondition[keyof typeof StopCondition];

/** @enum {string} */
export const StopAction = {
    None: 'none',
    Disable: 'disable',
    Freeze: 'freeze',
    Remove: 'remove',
    Store: 'store'
} as const;
export type StopAction = typeof StopAction[keyof typeof StopAction];

/** @enum {string} */
export const Simulation = { 'Shared world': 'shared', 'Fast': 'fast', 'Worker': 'worker' } as const;
export type Simulation = typeof Simulation[keyof typeof Simulation];

/** @enum {string} */
export const CcdMode = { Off: 'off', Simulating: 'simulating', Auto: 'auto', All: 'all' } as const;
export type CcdMode = typeof CcdMode[keyof typeof CcdMode];
