// How a solver hands poses to the instance table. TypeScript and AssemblyScript both compile this file, so it holds
// only constants.

/** The offsets in a body's row. Every field is a float, the slot too. `IsAwake` is 0 or 1. */
export const enum PoseRow {
    Position = 0,
    Slot = 3,
    Rotation = 4,
    Velocity = 8,
    IsAwake = 11,
    AngularVelocity = 12,
    StillTime = 15,
    Words = 16
}

/** A bit of the table's `follows` column: the instance takes its source's velocities, but keeps its own pose. */
export const VELOCITIES_ONLY = 128;
