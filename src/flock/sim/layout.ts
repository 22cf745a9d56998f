// The layout of the kernel's memory, which the kernel and its callers follow. TypeScript and AssemblyScript both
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
    /**
     * Only for looks. Its fraction is how far the agent is through a wing beat or a clip. Its whole part is how
     * frightened the agent looks, up to `FULL_FRIGHT`.
     */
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

/**
 * Spheres, boxes and capsules are all boxes with rounded edges. Cylinders stand, and planes face, along their Y. Ground
 * is a mesh of the scenery as walkers have it: upright, with its floors in a grid and only its walls in the tree.
 */
export const enum ObstacleKind { RoundedBox, Plane, Cylinder, Mesh, Ground }

/**
 * The game has chosen an obstacle, or else it is scenery: see assembly/scenery.ts. New scenery was not in the last job,
 * and new surroundings are such scenery over or under the flock's entity.
 */
export const enum ObstacleRole { Chosen, Scenery, NewScenery, NewSurroundings }

/** The offsets in an obstacle's words. */
export const enum Obstacle {
    /** The least and the greatest corner of its world-space box, grown by `Reach`. Only agents in there test it. */
    Min = 0,
    Reach = 3,
    Max = 4,
    Center = 7,
    Axes = 10,
    Half = 19,
    CornerRadius = 22,
    Velocity = 23,
    // The rest are integers.
    Kind = 27,
    Role,
    /** A mesh's tables, as indices in the list of offsets at `Register.Meshes`, or `NO_TABLE`. */
    Tree,
    Floors,
    Words = 32
}

export const NO_TABLE = -1;

/**
 * The offsets in a node of a bounding volume hierarchy. A leaf is followed by its triangles, and a branch by its first
 * child. `SecondChild` is relative to the node, so that a tree can be copied anywhere.
 */
export const enum TreeNode { Center = 0, Half = 3, SecondChild = 6, Triangles = 7, Words = 8 }

/** The offsets in a triangle's floats: three corners and a unit normal. */
export const enum Triangle { Normal = 9, Words = 12 }

/**
 * The offsets in a grid of square cells over the floors of a mesh. `Origin` and `Size`, which is in cells, are an X and
 * a Z. `Cells` has the start of each cell's list, and then the end of the last. A list has the offsets of floors. Both
 * are integers, counted from the start of the grid.
 */
export const enum FloorGrid { Origin = 0, InverseCell = 2, Size = 3, Cells = 5 }

/**
 * The offsets in a floor, which is a triangle as four linear functions of X and Z from the grid's origin: the distances
 * inside its three edges, and its height.
 */
export const enum Floor { X = 0, Z = 4, Constant = 8, Words = 12 }

/** The parts of a step. A task of `Sort` is a band of keys, and one of any other phase is a chunk of agents. */
export const enum Phase { Steer, Measure, FindKeys, Sort }

/** The offsets in what is known of a chunk of `NextRows`. Each chunk has a cache line to itself. */
export const enum Summary { Box = 0, LeastKey = 8, GreatestKey = 9, Words = 16 }

/**
 * The addresses of integers at the start of the memory. Most hold the address of an array. The words before them hold
 * the WebAssembly module's constants.
 */
export const enum Register {
    /** How many runs of cells are searched around an agent, and where each starts, as a key less the agent's. */
    RunCount = 496,
    RunOffsets,
    /** The agents' rows, in the order of their cells. Read-only while steering. */
    Rows = 512,
    /** The rows that steering writes. */
    NextRows,
    /** The positions of `Rows` again, as all the x, all the y and all the z, each `Capacity` long. */
    Columns,
    Capacity,
    /** The cell of each of `NextRows`, while sorting. */
    Keys,
    Summaries,
    /** The first row of each cell, and then the count of rows. */
    Cells,
    /** As in `Grid`. */
    StrideY,
    StrideZ,
    Mask,
    /** The first thread's scratch memory, which the other threads' follow, and the size of each. */
    Scratch,
    ScratchWords,
    Meshes,
    Attractors,
    Obstacles,
    /** The list of the obstacles that count, and its length. Each thread has room for three more after it. */
    ObstacleLists,
    ListedObstacles,
    /** The end of the memory that is in use. */
    End,
    Count,
    Step,
    /** For walkers: the count of floors from the entity's down, and whether that floor or any surroundings are new. */
    HomeStorey,
    IsHomeNew,
    HasNewSurroundings,
    Phase,
    Tasks,
    /** The counts of tasks that no thread has taken, and that are not finished. Each has a cache line to itself. */
    Unclaimed = 544,
    Unfinished = 560
}

/** The addresses of floats that follow the registers. parameters.ts derives most of them from the settings. */
export const enum Param {
    StepTime = 576,
    Radius2,
    InverseRadius,
    InverseRadius2,
    /** See `SOFTENING` in parameters.ts. */
    SoftenedRadius2,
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
    /** For a calm agent, and what each unit of fright adds to that. */
    BeatsPerMetre,
    BeatsPerFright,
    /** The whole number by which an agent's fright may change in a step. */
    FrightRate,
    LookAhead,
    /** Metres that agents prefer to keep from walls and obstacles. */
    Margin,
    /** Metres that agents must keep from obstacles. */
    Clearance,
    /** Metres from an obstacle within which an agent may touch it in one step. */
    Contact,
    Avoidance,
    Seed,
    /** 1 or 0, as are the next two. A flock that walks follows the ground, and is planar too. */
    Planar,
    Walks,
    Wrap,
    /** The steepest slope that is a floor and not a wall, as its cosine and its tangent. */
    FloorCosine,
    MaxGradient,
    /** The heights above a walker's feet of the middle of its model, before variation, and of its body's sphere. */
    Stance,
    SizeVariation,
    Hover,
    /** The highest step that a walker takes, and that with the most that a floor can rise in one move. */
    StepHeight,
    StepRange,
    /** The most that a walker's feet rise or drop in one move. */
    MaxClimb,
    /** How far from where it starts a walker may feel for floors and walls: in a move, and in looking ahead. */
    MoveReach,
    LookReach,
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
    Half = 628,
    InnerHalf = 631,
    InverseExtent = 634,
    /** How far each of the three waves of the swirl has travelled, from 0 to 1. */
    SwirlPhase = 637,
    Center = 640,
    Axes = 643,
    /** The second of the three axes. */
    Up = 646,
    /** The kernel writes the rest. The least and the greatest corner of the agents' box, in four words each. */
    Box = 656,
    /** Where the flock's entity sees from. */
    Eye = 664
}

/** The address at which the part of the memory that is laid out at run time starts. */
export const FIXED_WORDS = 672;

/**
 * The slices that a cell is cut into along X. A cell is as wide as the perception radius, and its agents are sorted by
 * slice, so that a search takes only as much of the cells on either side as it needs.
 */
export const SLICES = 4;

/** The count of agents that a thread takes at a time. A multiple of four. */
export const CHUNK = 512;

/** The offsets in a thread's scratch memory. Up to `Runs`, each is a column with a word for each agent of a chunk. */
export const enum Scratch {
    // The fields of a row, in their order.
    X = 0,
    Y = 528,
    Z = 1056,
    Slot = 1584,
    VelocityX = 2112,
    VelocityY = 2640,
    VelocityZ = 3168,
    MotionScale = 3696,
    AccelerationX = 4224,
    AccelerationY = 4752,
    AccelerationZ = 5280,
    Beat = 5808,
    // What is found from them in a step.
    Key = 6336,
    HeadingX = 6864,
    HeadingY = 7392,
    HeadingZ = 7920,
    ForceX = 8448,
    ForceY = 8976,
    ForceZ = 9504,
    /** The sum of the weights of the neighbours that the agent sees, itself included. */
    Crowd = 10032,
    Fear = 10560,
    // For walkers: see assembly/posture.ts.
    Stance = 11088,
    Slope = 11616,
    Feet = 12144,
    Floor = 12672,
    Runs = 13200,
    Box = 13232,
    /** A group's candidates, `Capacity` long. Then their blocks, which their weights replace, four times as long. */
    Lists = 13264
}

/** An odd multiplier whose multiples spread evenly. An agent's slot times this gives its size. */
export const SIZE_SEQUENCE = 0xc13fa9a9;

/** See `Agent.Beat`. This leaves 18 bits for the fraction. */
export const FULL_FRIGHT = 60.0;
