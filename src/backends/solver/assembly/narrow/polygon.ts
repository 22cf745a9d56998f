import { MAX_FACE_VERTICES } from '../../layout';

/** A clip adds at most one vertex for each side of the other polygon. The rest lets loops read four at a time. */
export const POLYGON_BYTES = 32 + (2 * MAX_FACE_VERTICES + 12) * 16;

/** A convex face, counter-clockwise about its normal. With one or two vertices it is a point or an edge. */
@unmanaged
export class Polygon {
    normal: v128;
    count: i32;

    addressAt(index: i32): usize {
        return changetype<usize>(this) + 32 + <usize>index * 16;
    }

    at(index: i32): v128 {
        return v128.load(this.addressAt(index));
    }

    set(index: i32, vertex: v128): void {
        v128.store(this.addressAt(index), vertex);
    }

    push(vertex: v128): void {
        this.set(this.count++, vertex);
    }
}
