// The layout of a kernel's memory, which both kernels and their callers follow. TypeScript and AssemblyScript both
// compile this file, so it holds only constants. Every address and size is in 32-bit words. Throughout this folder, `f`
// is that memory as floats, or an array that has the same layout.

/** The offsets in an agent's row of floats. The GPU draws the same rows as they are. */
export const enum Agent {
    Position = 0,
    Slot = 3,
    Velocity = 4,
    /**
     * For drawing between steps. It is 1 after a free move, and 0 after a teleport. At `t` seconds before the end of
     * the step, the agent was at `position - velocity * motionScale * t`. It is just below 0 for an agent that has
     * been put down at random, until a step has checked that the place is above ground.
     */
    MotionScale = 7,
    /** Smoothed over several steps. */
    Acceleration = 8,
    /** How far the agent is through a wing beat, from 0 to 1. */
    Beat = 11,
    Words = 12
}

/** The offsets in an attractor's floats. An attractor is a target, which pulls, or a threat, which repels. */
export const enum Attractor {
    Position = 0,
    Radius = 3,
    Weight = 4,
    /** The last `Param.Elapsed` at which a threat counts. */
    Until = 5,
    Words = 6
}

/** Spheres, boxes and capsules are all boxes with rounded edges. Cylinders stand, and planes face, along their Y. */
export const enum ObstacleKind { RoundedBox, Plane, Cylinder, Mesh }

/**
 * The game has chosen an obstacle, or else it is scenery: see scenery.ts. New scenery was not in the last job, and new
 * surroundings are such scenery over or under the flock's entity.
 */
export const enum ObstacleRole { Chosen, Scenery, NewScenery, NewSurroundings }

/** The offsets in an obstacle's floats. */
export const enum Obstacle {
    /** The least and the greatest corner of the world-space box in which agents have to test the obstacle. */
    Min = 0,
    Max = 3,
    Kind = 6,
    Center = 7,
    Axes = 10,
    Half = 19,
    CornerRadius = 22,
    Velocity = 23,
    /** A mesh's index in the table at `Register.Meshes`, which holds the offset of each tree. */
    Tree = 26,
    Role = 27,
    Words = 28
}

/**
 * The addresses of integers at the start of the memory. Most hold the address of an array. The words before them hold
 * the WebAssembly module's constants.
 */
export const enum Register {
    /** The agents' rows, in the order of their cells. Read-only while steering. */
    Rows = 512,
    /** The rows that steering writes. */
    NextRows,
    /** The positions of `Rows` again, as all the x, all the y and all the z, each `Capacity` long. */
    Columns,
    Capacity,
    /** The cell of each of `NextRows`, while sorting. */
    Keys,
    /** The first row of each cell, and then the count of rows. */
    Cells,
    /** As in `Grid`. */
    StrideY,
    StrideZ,
    Mask,
    /** The first thread's scratch memory, which the other threads' follow. */
    Scratch,
    Meshes,
    Attractors,
    Obstacles,
    /** The end of the memory that is in use. */
    End,
    Count,
    Step,
    /** The counts of chunks that no thread has taken, and that are not finished. Each has a cache line to itself. */
    Unclaimed = 544,
    Unfinished = 560
}

/** The addresses of floats that follow the registers. parameters.ts derives most of them from the settings. */
export const enum Param {
    StepTime = 576,
    Radius2,
    InverseRadius,
    Softening,
    /** The field of view, as the signed square of the cosine of half its angle. */
    FieldOfView,
    MaxCandidates,
    Separation,
    Alignment,
    Cohesion,
    Wander,
    WanderRate,
    Homing,
    Leveling,
    MinSpeed,
    Cruise,
    MaxSpeed,
    MaxAcceleration,
    Smoothing,
    BeatsPerMetre,
    LookAhead,
    /** Metres that agents prefer to keep from walls and obstacles. */
    Margin,
    /** Metres that agents must keep from obstacles. */
    Clearance,
    Avoidance,
    Seed,
    /** 1 or 0, as is `Wrap`. */
    Planar,
    Wrap,
    WallWeight,
    /** The bounds are a box with rounded edges, which is a sphere if the box is a point. */
    CornerRadius,
    /** The inner bounds are the bounds less the margin. The walls push back an agent that is outside them. */
    InnerCornerRadius,
    Swirl,
    SwirlRate,
    /** The counts of targets, threats and obstacles. */
    Targets,
    Threats,
    Obstacles,
    /** Seconds from when the obstacles' poses were read to the end of this step. */
    Elapsed,
    WanderTime,
    // The rest are vectors.
    Half = 616,
    InnerHalf = 619,
    InverseExtent = 622,
    /** How far each of the three waves of the swirl has travelled, from 0 to 1. */
    SwirlPhase = 625,
    Center = 628,
    Axes = 631,
    /** The second of the three axes. */
    Up = 634,
    /** The least and the greatest corner of the agents' box, in four words each. */
    Box = 640
}

/** The address at which the part of the memory that is laid out at run time starts. */
export const FIXED_WORDS = 656;

/**
 * The slices that a cell is cut into along X. A cell is as wide as the perception radius, and its agents are sorted by
 * slice, so that a search takes only as much of the cells on either side as it needs.
 */
export const SLICES = 4;

/** The count of agents that a thread takes at a time. A multiple of four. */
export const CHUNK = 512;

/** The offsets in a thread's scratch memory. Up to `Runs`, each is a column with a word for each agent of a chunk. */
export const enum Scratch {
    ForceX = 0,
    ForceY = 528,
    ForceZ = 1056,
    /** The sum of the weights of the neighbours that the agent sees, itself included. */
    Crowd = 1584,
    /** The indices of the agents that `screen` picks. */
    Flagged = 2112,
    // The rest is the SIMD kernel's own.
    X = 2640,
    Y = 3168,
    Z = 3696,
    VelocityX = 4224,
    VelocityY = 4752,
    VelocityZ = 5280,
    Fear = 5808,
    Runs = 6336,
    Box = 6368,
    /** A group's candidates, `Capacity` long, and then their blocks. */
    Lists = 6400
}

/** Metres a second that are added along an agent's wander direction, so that an agent at rest has a heading. */
export const NUDGE = 1e-9;

/** The least wander weight of an agent that has neighbours. Without it, two agents in one place would never part. */
export const LEAST_WANDER = 0.01;

/** The acceleration that a fully frightened agent has on top of `maxAcceleration`, as a multiple of that. */
export const FEAR_BOOST = 2.0;
