import { Body } from '../data/body';
import { Manifold } from '../data/manifold';
import { sub } from '../math/simd';
import { WIDE_BYTES, Wide, wideAt } from '../math/wide';
import { addressOf } from '../store/memory';

/** In the order in which they are solved. What comes last is obeyed best. */
export const enum BatchKind {
    BetweenBodies,
    /** A is a moving collider, or ploughs B. */
    OnMover,
    /** A does not move, or B is coarse. A is left out of the sums. */
    OnFixed
}

/** The angular part of a constraint's Jacobian, for B and for A. */
@unmanaged
export class Row {
    private bx: v128;
    private by: v128;
    private bz: v128;
    private ax: v128;
    private ay: v128;
    private az: v128;

    get b(): Wide {
        return wideAt(addressOf(this), 0);
    }

    get a(): Wide {
        return wideAt(addressOf(this), 1);
    }
}

@unmanaged
class PointRow extends Row {
    mass: v128;
    /** As the step began. */
    separation: v128;
    impulse: v128;
}

const ROW_BYTES = 2 * WIDE_BYTES;
const POINT_BYTES = ROW_BYTES + 48;

/**
 * Four manifolds that share no dynamic body, one in each lane. Friction acts once for each, amid its points.
 * Three vectors, three rows for friction, and a row for each point follow these fields.
 */
@unmanaged
export class Batch {
    a0: Body;
    a1: Body;
    a2: Body;
    a3: Body;
    b0: Body;
    b1: Body;
    b2: Body;
    b3: Body;
    manifold0: Manifold;
    manifold1: Manifold;
    manifold2: Manifold;
    manifold3: Manifold;
    kind: i32;
    /** Of the manifold that has most. */
    pointCount: i32;
    /** Address 0 after the last. */
    next: Batch;

    inverseMassA: v128;
    inverseMassB: v128;
    /** Negative. */
    pushSpeed: v128;
    totalImpulse: v128;

    friction: v128;
    /** The inverse of the 2 × 2 matrix of the two tangents. */
    slideMass11: v128;
    slideMass12: v128;
    slideMass22: v128;
    slideImpulse1: v128;
    slideImpulse2: v128;
    twistMass: v128;
    /** The lever of twisting friction: the mean distance of the points from their middle. */
    twistRadius: v128;
    twistImpulse: v128;

    static bytesFor(pointCount: i32): i32 {
        return <i32>offsetof<Batch>() + 3 * WIDE_BYTES + 3 * ROW_BYTES + pointCount * POINT_BYTES;
    }

    get isTwoSided(): bool {
        return this.kind !== BatchKind.OnFixed;
    }

    get normal(): Wide {
        return wideAt(this.tail, 0);
    }

    get tangent1(): Wide {
        return wideAt(this.tail, 1);
    }

    get tangent2(): Wide {
        return wideAt(this.tail, 2);
    }

    get slideRow1(): Row {
        return changetype<Row>(this.tail + 3 * WIDE_BYTES);
    }

    get slideRow2(): Row {
        return changetype<Row>(this.tail + 3 * WIDE_BYTES + ROW_BYTES);
    }

    get twistRow(): Row {
        return changetype<Row>(this.tail + 3 * WIDE_BYTES + 2 * ROW_BYTES);
    }

    pointAt(index: i32): PointRow {
        return changetype<PointRow>(addressOf(this) + <usize>Batch.bytesFor(index));
    }

    private get tail(): usize {
        return addressOf(this) + offsetof<Batch>();
    }
}

/** Reads one vector of each of four bodies, by its offset in `Body`. */
export function gatherA(out: Wide, batch: Batch, field: usize): void {
    out.gather(fieldOf(batch.a0, field), fieldOf(batch.a1, field), fieldOf(batch.a2, field), fieldOf(batch.a3, field));
}

export function gatherB(out: Wide, batch: Batch, field: usize): void {
    out.gather(fieldOf(batch.b0, field), fieldOf(batch.b1, field), fieldOf(batch.b2, field), fieldOf(batch.b3, field));
}

/** Reads the differences of one vector, B's less A's. */
export function gatherRelative(out: Wide, batch: Batch, field: usize): void {
    out.gather(
        differenceOf(batch.b0, batch.a0, field), differenceOf(batch.b1, batch.a1, field),
        differenceOf(batch.b2, batch.a2, field), differenceOf(batch.b3, batch.a3, field)
    );
}

export function scatterA(from: Wide, batch: Batch, field: usize): void {
    const a0 = addressOf(batch.a0), a1 = addressOf(batch.a1), a2 = addressOf(batch.a2), a3 = addressOf(batch.a3);
    from.scatter(a0 + field, a1 + field, a2 + field, a3 + field);
}

export function scatterB(from: Wide, batch: Batch, field: usize): void {
    const b0 = addressOf(batch.b0), b1 = addressOf(batch.b1), b2 = addressOf(batch.b2), b3 = addressOf(batch.b3);
    from.scatter(b0 + field, b1 + field, b2 + field, b3 + field);
}

function differenceOf(b: Body, a: Body, field: usize): v128 {
    return sub(fieldOf(b, field), fieldOf(a, field));
}

function fieldOf(body: Body, field: usize): v128 {
    return v128.load(addressOf(body) + field);
}

export const VELOCITY = offsetof<Body>('velocity');
export const SPIN = offsetof<Body>('spin');
export const SHIFT = offsetof<Body>('shift');
export const TURN = offsetof<Body>('turn');
