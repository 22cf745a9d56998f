// What the two kernels and their callers agree on. Both TypeScript and AssemblyScript compile this file, so it
// holds only constants. Every address and size is in 32-bit words.

/** An agent's row of floats. The GPU draws the same rows as they are. */
export const enum Field {
    Position = 0,
    Slot = 3,
    Velocity = 4,
    /** The agent was at `position - velocity * glide * t`, `t` seconds ago. It is 0 after a jump. */
    Glide = 7,
    /** Smoothed over several steps. */
    Acceleration = 8,
    /** How far through a wing beat it is, from 0 to 1. */
    Beat = 11,
    Size = 12
}

/** A target or a threat. */
export const enum Lure {
    Position = 0,
    Radius = 3,
    Weight = 4,
    /** The last `Param.Elapsed` at which it counts. */
    Until = 5,
    Size = 6
}

/** Spheres, boxes and capsules are all boxes with rounded edges. Cylinders stand, and planes face, along their Y. */
export const enum SolidKind { RoundedBox, Plane, Cylinder, Mesh }

/** An obstacle's floats. */
export const enum Solid {
    /** The box in the world within which agents have to take notice of it. */
    Min = 0,
    Max = 3,
    Kind = 6,
    Center = 7,
    Axes = 10,
    Half = 19,
    Round = 22,
    Velocity = 23,
    /** A mesh's index in the table at `Register.Meshes`, which holds the offset of each tree. */
    Tree = 26,
    Size = 27
}

/** Integers at the start of the heap. The words before them hold the WebAssembly module's constants. */
export const enum Register {
    /** The agents in the order of their cells. Read-only while steering. */
    Rows = 512,
    /** Where steering writes them. */
    NextRows,
    /** The positions of `Rows` again, as all the x, all the y and all the z, each `Capacity` long. */
    Columns,
    Capacity,
    /** The cell of each of `NextRows`, while sorting. */
    Keys,
    /** The first row of each cell, and then the count of rows. */
    Cells,
    StrideY,
    StrideZ,
    Mask,
    /** That of the first thread, and then each other's. */
    Scratch,
    Meshes,
    Lures,
    Obstacles,
    /** Of all that is in use. */
    End,
    Count,
    Step,
    /** Chunks that no thread has taken, and chunks that are not finished. Each has a cache line to itself. */
    Unclaimed = 544,
    Unfinished = 560
}

/** Floats that follow the registers. rules.ts derives most of them from the settings. */
export const enum Param {
    StepTime = 576,
    Radius2,
    InverseRadius,
    Softening,
    View,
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
    Margin,
    Clearance,
    Avoidance,
    Seed,
    Flat,
    Wrap,
    WallWeight,
    /** The bounds are a box with rounded edges, which is a sphere if the box is a point. */
    Round,
    InnerRound,
    Swirl,
    SwirlRate,
    Targets,
    Threats,
    Obstacles,
    /** Seconds from when the obstacles were seen to the end of this step. */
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

/** Where the part of the heap that is laid out at run time starts. */
export const FIXED_WORDS = 656;

/**
 * A cell is as wide as the perception radius, and its agents are in order along X, to this part of its width. A
 * search then takes only as much of the cells on either side as it needs.
 */
export const SLICES = 4;

/** The agents that a thread takes at a time. A multiple of four. */
export const CHUNK = 512;

/** A thread's scratch memory. Up to `Runs`, these are columns with a word for each agent of a chunk. */
export const enum Scratch {
    ForceX = 0,
    ForceY = 528,
    ForceZ = 1056,
    /** The sum of the weights of the agents that it sees, itself included. */
    Crowd = 1584,
    /** The indices of the agents that `screen` picks. */
    Suspects = 2112,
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

/** Metres a second along its whim, which give an agent at rest a heading. */
export const NUDGE = 1e-9;

/** The wander of an agent that has company, without which two in one place would never part. */
export const LEAST_WANDER = 0.01;

/** How much harder than `maxAcceleration` a frightened agent steers, on top of it. */
export const FRIGHT = 2.0;
