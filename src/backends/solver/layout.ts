// What passes between TypeScript and the solver in assembly/. Both compile this file. Offsets are in 4-byte words.

/** Commands come in one stream. Each starts with a `Header`. */
export const enum Op {
    /** Gives a number to the `MaterialRow`, the hull or the mesh that follows. A material may be defined again. */
    DefineMaterial, DefineHull, DefineMesh,
    /** No body may use it any more. */
    DropMaterial, DropHull, DropMesh,
    /** Makes a body, in place of any that has its id. The rest of the body commands take part of a `BodyRow`. */
    Put,
    /** As the last `Put` of the stream, with another pose and other velocities. */
    PutAnother,
    Remove,
    /** Takes the mass and the weight again, and the material's surface. */
    Refresh,
    /** Sets the velocities, and wakes the body. */
    Push,
    /** The velocities' words hold a force and a torque, which act until the solver's `clearForces`. */
    Force,
    /** Sends a collider a share of the way to a pose in the coming steps. Unless it is aimed again, it then stops. */
    Aim,
    /** Makes every moving body ask for its regions again. */
    ForgetRegions
}

/** Integers. A body's id is an instance's slot, or a negative number for a part of one of the game's colliders. */
export const enum Header { Op, Id, Length, Words = 4 }

export const enum Role {
    Dynamic,
    /** An instance at rest. */
    Static,
    /** Nothing may pass through it, and it moves only as it is told. */
    Collider
}

/** A sphere is a capsule of no length. The axis of a capsule or a cylinder is Y. */
export const enum BodyKind { Box, Capsule, Cylinder, Hull, Mesh }

/** What a `Put` says of a body. */
export const enum Trait {
    HasWeight = 1,
    /** A dynamic body that starts asleep, perhaps in the air. */
    PutToSleep = 2,
    /** It stands in for an instance that is not simulated here, and is dropped once nothing is near it. */
    StandIn = 4,
    /** A static body that becomes dynamic when it is hit, or loses its support. */
    Revivable = 8,
    /** It is simulated elsewhere, and is reported when it loses its support. */
    Foreign = 16,
    /** A collider that copies one of Ammo's dynamic bodies, which sleeping bodies block over there. */
    Blockable = 32
}

/** A body command. The words from `Role` on are integers. */
export const enum BodyRow {
    Velocity = 4, AngularVelocity = 8,
    /** Of an `Aim`, which has no velocities. */
    Share = Velocity,
    /** The position is the sum of two floats, which is exact to a nanometre at 10 km. */
    Position = 12, PositionLow = 16, Rotation = 20,
    /** Turns the solver's frame of the body, which is its principal frame, into the frame of its shape. */
    Frame = 24,
    /** Half extents in the solver's frame, without `Rounding`. `Scale` is the factor for a hull's or mesh's points. */
    Half = 28, Scale = 31,
    /** The three principal moments. */
    Inertia = 32, Mass = 35,
    Radius, InnerRadius, Rounding,
    /** How far the mesh's pivot, by which limits are judged, is from the centre. */
    PivotDistance,
    Role, Traits, Kind, Shape, Material,
    /** The collision group in the low 16 bits, and the mask in the high ones. */
    Filter,
    Words
}

/** What a body that has met its material's condition for rest becomes. */
export const enum StopKind { None, Revivable, Fixed }

/** A breakable body ploughs debris: it pushes that aside, and does not feel it. */
export const enum Rank { Ordinary, Debris, Breakable }

/** What the bodies of a pool or a collider share, in floats. assembly/data/material.ts says what each means. */
export const enum MaterialRow {
    Origin = 0, MaxDistance = 3,
    Friction, RollingFriction, Restitution, ImpactThreshold,
    LinearDrag, AngularDrag, ReviveSpeed, IsSolid,
    StopKind, NeedsSleep, StopSpeed, StopSpin,
    StopTime, HurryDelay, HasLimits, KillHeight, MaxFallTime, Rank,
    Words
}

/** The start of a hull, in integers. All but the counts are offsets in bytes. Lists of indices have 16-bit numbers. */
export const enum HullHeader {
    /** Groups of four vertices, as four of X, of Y and of Z. Likewise poles: each face's normal over its distance. */
    GroupCount, PoleGroupCount, Groups, PoleGroups,
    /** Four floats for each. */
    Vertices, Normals,
    /** Where each face's vertices start in `FaceVertices`, counter-clockwise from outside, and where the last ends. */
    FaceStarts, FaceVertices,
    /** The same for the faces around each vertex. */
    VertexStarts, VertexFaces,
    Bytes,
    Words = 12
}

/** The most vertices that a face of a hull may have. */
export const MAX_FACE_VERTICES = 32;

/** The start of a mesh, in integers. Three floats for each vertex follow, and three integers for each triangle. */
export const enum MeshHeader { VertexCount, TriangleCount, Words }

/** An impact, in floats. Its normal pushes the body `Id`. */
export const enum ImpactRow { Point = 0, Id = 3, Normal = 4, OtherId = 7, Impulse = 8, Speed = 9, Words = 12 }

/** A cube that a moving body has entered, whose resting instances the solver needs. */
export const enum RegionRow { Center = 0, Half = 3, Words = 4 }

/** The lists that TypeScript reads. Poses are `PoseRow`s, and a fate is two integers: a `Fate` and the body's id. */
export const enum Output { Poses, Fates, Impacts, Regions }

/** The most cameras by which the solver judges what is small and far. */
export const MAX_VIEWS = 4;
