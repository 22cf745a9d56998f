import { Body, BodyFlag } from './body';
import { Manifold } from './manifold';

export const NOT_ACTIVE = -1;

/** Two bodies whose fat boxes meet. It is in a doubly linked list of each, which ends at address 0. */
@unmanaged
export class Pair {
    /** `axis`, and in W the bits of `corners`. */
    private lastTest: v128;
    /** A is the one that is not dynamic, or else the larger. */
    a: Body;
    b: Body;
    nextOfA: Pair;
    previousOfA: Pair;
    nextOfB: Pair;
    previousOfB: Pair;
    manifold: Manifold;
    /** Its place among the active pairs, or NOT_ACTIVE. */
    activeIndex: i32;

    /** From A to B: the axis that last separated them best. Zero at first. */
    get axis(): v128 {
        return i32x4.replace_lane(this.lastTest, 3, 0);
    }

    /** The simplex that GJK ended with then. See `packCorners`. */
    get corners(): i32 {
        return i32x4.extract_lane(this.lastTest, 3);
    }

    remember(axis: v128, corners: i32): void {
        this.lastTest = i32x4.replace_lane(axis, 3, corners);
    }

    otherThan(body: Body): Body {
        return this.a === body ? this.b : this.a;
    }

    /** For a pair that has a manifold. A coarse body holds nothing up, though between its strides it looks still. */
    isFeltBy(body: Body): bool {
        return this.manifold.plough !== body && !this.otherThan(body).has(BodyFlag.Coarse);
    }

    nextOf(body: Body): Pair {
        return this.a === body ? this.nextOfA : this.nextOfB;
    }

    previousOf(body: Body): Pair {
        return this.a === body ? this.previousOfA : this.previousOfB;
    }

    setNextOf(body: Body, pair: Pair): void {
        if (this.a === body) this.nextOfA = pair;
        else this.nextOfB = pair;
    }

    setPreviousOf(body: Body, pair: Pair): void {
        if (this.a === body) this.previousOfA = pair;
        else this.previousOfB = pair;
    }
}

export function firstPairOf(body: Body): Pair {
    return changetype<Pair>(body.firstPair);
}

/** A budget that is spent whatever the bodies do. */
export const SPENT: f32 = -1e9;

/** The `gapAxis` of a pair whose every move and turn counts. */
export const ANY_AXIS = f32x4(0, 0, 0, 1);

/** A pair of which a body is awake. These are packed in an array, which every step walks. */
@unmanaged
export class ActivePair {
    /** From A to B, across their gap: only a move along it counts. W is 1 if turns count too, or else 0. */
    gapAxis: v128;
    a: Body;
    b: Body;
    /** Metres that the bodies may still move against each other before they are collided again. */
    budget: f32;
    manifold: Manifold;
    pair: Pair;
}
