import { Body, BodyFlag } from './body';
import { Manifold } from './manifold';

export const NOT_ACTIVE = -1;

/** Two bodies whose fat boxes meet. It is in a doubly linked list of each, which ends at address 0. */
@unmanaged
export class Pair {
    /** From A to B: the axis that last separated them best. Zero at first. */
    axis: v128;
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

/** A pair of which a body is awake. These are packed in an array, which every step walks. */
@unmanaged
export class ActivePair {
    a: Body;
    b: Body;
    /** Metres that the bodies may still move against each other before they are collided again. */
    budget: f32;
    manifold: Manifold;
    pair: Pair;
}
