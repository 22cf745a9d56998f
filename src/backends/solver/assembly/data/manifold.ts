import { add, negate, wOf, withW } from '../math/simd';
import { dot } from '../math/vector';
import { Body, BodyFlag } from './body';

/** The separation of a point that a manifold does not have. */
export const NO_POINT: f32 = 1e6;

/** The vertical part of a normal from which a contact bears some weight. */
export const BEARING: f32 = 0.15;

/** Ends a list. Links are not typed as nullable, since the compiler cannot step such a variable in a `for` loop. */
export const NO_MANIFOLD = changetype<Manifold>(0);

/**
 * Up to four points at which two bodies touch or soon may, with one normal. It is in the world's axes, and is used
 * again in step after step until its bodies have moved too far: only the separations are kept up to date.
 */
@unmanaged
export class Manifold {
    /** From B's centre to each point. */
    anchor0: v128;
    anchor1: v128;
    anchor2: v128;
    anchor3: v128;
    /** From A to B. W is the coefficient of friction. */
    normal: v128;
    /** By point, in metres and in newton seconds for a substep. */
    separations: v128;
    impulses: v128;
    /** The impulse of friction on B, and in W that of twisting friction. */
    friction: v128;

    a: Body;
    b: Body;
    /** A mesh can touch a body with several normals. */
    next: Manifold;
    count: i32;
    /** The most metres a second at which an overlap is pushed apart. */
    pushSpeed: f32;
    /** Along the normal, over the last step. */
    totalImpulse: f32;
    /** Metres a second at which the centres were closing as the last step began. */
    closingSpeed: f32;
    /** Of B's centre over A's surface. */
    height: f32;

    restitution: f32;
    /** Metres: the torque that resists rolling, for each newton of load. */
    rollingResistance: f32;
    /** Which batches it goes into in this step. */
    bin: i32;
    /** If one of its bodies ploughs the other: that one, which it never moves, wakes or holds up. */
    plough: Body | null;
    /** Rounds the record up to whole cache lines. */
    private padding: v128;

    /** Whether B, which is free, can move A too. A coarse body moves nothing. */
    get isMutual(): bool {
        return this.a.isFree && !this.b.has(BodyFlag.Coarse) && !this.plough;
    }

    anchorAt(index: i32): v128 {
        return v128.load(changetype<usize>(this) + <usize>index * 16);
    }

    impulseAt(index: i32): f32 {
        return load<f32>(changetype<usize>(this) + <usize>index * 4, offsetof<Manifold>('impulses'));
    }

    separationAt(index: i32): f32 {
        return load<f32>(changetype<usize>(this) + <usize>index * 4, offsetof<Manifold>('separations'));
    }

    /** Swaps A and B. */
    flip(): void {
        const a = this.a, offset = a.offsetTo(this.b);
        this.a = this.b;
        this.b = a;
        this.anchor0 = add(this.anchor0, offset);
        this.anchor1 = add(this.anchor1, offset);
        this.anchor2 = add(this.anchor2, offset);
        this.anchor3 = add(this.anchor3, offset);
        this.normal = withW(negate(this.normal), wOf(this.normal));
        this.friction = withW(negate(this.friction), wOf(this.friction));
        this.height = this.separationAt(0) - dot(this.anchor0, this.normal);
    }
}
