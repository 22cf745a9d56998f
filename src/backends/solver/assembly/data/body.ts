import { Rank, Role, Trait } from '../../layout';
import { add, allW, mul, sub, wOf, withW } from '../math/simd';
import { addScaled, cross, length, normalizeRotation, rotate, scale, unrotate } from '../math/vector';
import { Material } from './material';

/** A body's flags. Its `Trait`s have the bits below these. */
export const enum BodyFlag {
    /** A dynamic body that is not asleep, or a collider that is moving. */
    Awake = 1 << 6,
    /** It has been pushed, or is leaving, and so wakes what it touches. */
    Restless = 1 << 7,
    /** It has moved far enough, or is fast enough, to be no support any more. */
    Leaving = 1 << 8,
    /** It has left its fat box, and waits for the broad phase. */
    Escaped = 1 << 9,
    /** It is new, and has no pairs yet. */
    Unpaired = 1 << 10,
    /** See broad/coarse.ts and broad/detail.ts. */
    Coarse = 1 << 11,
    Minor = 1 << 12,
    /** A chain of contacts from something fixed bore its weight in the last step, and does in this one. */
    WasSupported = 1 << 13,
    Supported = 1 << 14,
    HasContacts = 1 << 15,
    /** Its contacts are no proof that this step keeps it out of every collider. */
    Unguarded = 1 << 16,
    /** A collider that the present commands have given a new goal. */
    Aimed = 1 << 17,
    /** It has met its condition for stopping in this step. */
    Ready = 1 << 18,
    /** There is something to report of it, and it was not awake at the last report. */
    Changed = 1 << 19,
    WasAtRest = 1 << 20,
    /** The fates of these names, which wait for the next report. */
    Struck = 1 << 21,
    Unsupported = 1 << 22,
    NearLimit = 1 << 23,
    FellTooLong = 1 << 24,
    /** It is between two strides: moving, but not awake. See broad/stride.ts. */
    Paused = 1 << 25,
    /** It has not been stepped since it woke. */
    Woken = 1 << 26,
    /** In this step: it starts deep inside another body. */
    Overlapping = 1 << 27,
    /** See solve/bracing.ts. */
    Braced = 1 << 28,
    /** It is deep inside an instance in this step, and was stuck there in the last. See broad/burial.ts. */
    Inside = 1 << 29,
    Buried = 1 << 30,
    /** In this step: another free body lies flat on it. See solve/columns.ts. */
    Bearing = 1 << 31,
    News = Struck | Unsupported | NearLimit | FellTooLong
}

export const NO_LEAF = -1;
/** A step that is long past. */
export const NEVER = -1000;
/** How many times sooner a minor body settles. */
const MINOR_HASTE: f32 = 3;

/** A moving collider's rows have to measure its spin without changing it, so it gets this huge an inertia. */
export const COLLIDER_ROOT_INVERSE_INERTIA: f32 = 1e-9;

/**
 * A rigid body, in its principal frame. Its angular quantities are in that frame, times the root of its inertia: then
 * one row of a constraint both measures a velocity and applies an impulse. Each paragraph of fields is
 * a cache line.
 */
@unmanaged
export class Body {
    velocity: v128;
    spin: v128;
    /** How far it has moved and turned in the step so far. */
    shift: v128;
    turn: v128;

    /** Its move in the last step, and the one expected in the next. W is the arc through which its rim turns. */
    lastMotion: v128;
    nextMotion: v128;
    flags: i32;
    role: i32;
    /** A bit for each colour that its contacts have taken in this step. */
    colors: u32;
    /** Its own inverse mass, and the one that the load on it asks for in this step. */
    ownInverseMass: f32;
    loadedInverseMass: f32;
    /** The share of gravity's acceleration that it gets. */
    gravityScale: f32;
    /** Of spheres about its centre: one that holds it, and one that it holds. */
    radius: f32;
    innerRadius: f32;

    /** The sum of the two is the position. */
    position: v128;
    positionLow: v128;
    rotation: v128;
    /** The inverse roots of the principal moments, and in W the inverse mass. */
    inverseMass: v128;

    half: v128;
    /** Its fat box, with the radius of its fat sphere in the centre's W. It has pairs with all whose own meet both. */
    fatCenter: v128;
    fatHalf: v128;
    /** Its hull or mesh, and the factor for their points. */
    shape: usize;
    scale: f32;
    kind: i32;
    rounding: f32;

    /** How far it has moved and turned since it was last leaving. */
    driftShift: v128;
    driftTurn: v128;
    /** Seconds for which it has stayed in one place or has slept, and for which it has fallen. */
    restTime: f32;
    fallTime: f32;
    material: Material;
    /** The steps in which it last rode on a moving collider, searched for pairs while coarse, and changed role. */
    carriedAt: i32;
    searchedAt: i32;
    changedAt: i32;
    leaf: i32;
    pivotDistance: f32;

    previousRotation: v128;
    /** From the principal frame to that of the shape. */
    frame: v128;
    /** An instance's slot, or a negative number for a part of one of the game's colliders. */
    id: i32;
    /** Seconds for which it has been slow. */
    stillTime: f32;
    /** The steps that it takes in one, and the step in which it takes the next. */
    stride: f32;
    dueAt: i32;
    /** The list of bodies that it is in, and its place there. */
    list: usize;
    listIndex: i32;
    firstPair: usize;
    /** Its collision group in the low 16 bits, and its mask in the high ones. */
    filter: u32;

    has(flag: i32): bool {
        return (this.flags & flag) !== 0;
    }

    setFlag(flag: i32, isOn: bool): void {
        this.flags = isOn ? this.flags | flag : this.flags & ~flag;
    }

    get haste(): f32 {
        return this.has(BodyFlag.Minor) ? MINOR_HASTE : 1;
    }

    get isDynamic(): bool {
        return this.role === Role.Dynamic;
    }

    /** Whether it is a collider that even a coarse body must not pass. A copy of an instance of Ammo's is none. */
    get isLevel(): bool {
        return this.role === Role.Collider && !(this.has(Trait.StandIn) && this.has(Trait.Blockable));
    }

    /** Whether contacts can move it in this step. */
    get isFree(): bool {
        return this.isDynamic && this.has(BodyFlag.Awake);
    }

    get isAsleep(): bool {
        return this.isDynamic && !this.has(BodyFlag.Awake | BodyFlag.Paused);
    }

    ploughs(other: Body): bool {
        return this.material.rank === <f32>Rank.Breakable && other.material.rank === <f32>Rank.Debris;
    }

    /** In radians a second, in the world's frame. */
    get angularVelocity(): v128 {
        return rotate(this.rotation, mul(this.spin, this.inverseMass));
    }

    /** Its rotation, taken back by a share of its last turn. */
    rotationBefore(share: f32): v128 {
        return normalizeRotation(addScaled(this.rotation, sub(this.previousRotation, this.rotation), share));
    }

    /** From its centre to another's, with the precision of a short distance wherever they are. */
    offsetTo(other: Body): v128 {
        return add(sub(other.position, this.position), sub(other.positionLow, this.positionLow));
    }

    /** @param arm - From its centre. */
    velocityAt(arm: v128): v128 {
        return add(this.velocity, cross(this.angularVelocity, arm));
    }

    /** The change of `spin` that an angular impulse causes. Its square is the inverse inertia about a unit vector. */
    spinFrom(angularImpulse: v128): v128 {
        return withW(mul(unrotate(this.rotation, angularImpulse), this.inverseMass), 0);
    }

    /** The inverse of the mass that an impulse along a unit vector meets at the end of an arm. */
    inverseMassAt(arm: v128, direction: v128): f32 {
        const spin = length(this.spinFrom(cross(arm, direction)));
        return wOf(this.inverseMass) + spin * spin;
    }

    applyImpulse(impulse: v128, angularImpulse: v128): void {
        this.velocity = withW(add(this.velocity, mul(impulse, allW(this.inverseMass))), 0);
        this.spin = add(this.spin, this.spinFrom(angularImpulse));
    }

    /** Sets `nextMotion` from its velocities. */
    predictMotion(gravity: v128, dt: f32): void {
        const arc = length(mul(this.spin, this.inverseMass)) * this.radius * dt;
        this.nextMotion = withW(scale(addScaled(this.velocity, gravity, this.gravityScale * dt), dt), arc);
    }
}
