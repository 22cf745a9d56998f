import { ZERO, allX, allY, allZ, everyW, everyX, everyY, everyZ, mul, mulAdd, mulSub, sub } from './simd';

export const WIDE_BYTES = 48;

/** Four vectors, one in each lane. A `Wide` is an address, so its methods write their result to `this`. */
@unmanaged
export class Wide {
    x: v128;
    y: v128;
    z: v128;

    set(x: v128, y: v128, z: v128): void {
        this.x = x;
        this.y = y;
        this.z = z;
    }

    clear(): void {
        this.set(ZERO, ZERO, ZERO);
    }

    gather(a: v128, b: v128, c: v128, d: v128): void {
        this.set(everyX(a, b, c, d), everyY(a, b, c, d), everyZ(a, b, c, d));
    }

    /** Writes the four vectors to four addresses, with a W of 0. */
    scatter(a: usize, b: usize, c: usize, d: usize): void {
        const x = this.x, y = this.y, z = this.z;
        v128.store(a, everyX(x, y, z, ZERO));
        v128.store(b, everyY(x, y, z, ZERO));
        v128.store(c, everyZ(x, y, z, ZERO));
        v128.store(d, everyW(x, y, z, ZERO));
    }

    dot(other: Wide): v128 {
        return this.dotWith(other.x, other.y, other.z);
    }

    dotWith(x: v128, y: v128, z: v128): v128 {
        return mulAdd(mulAdd(mul(this.x, x), this.y, y), this.z, z);
    }

    /** The dot products with one vector. @inline */
    along(direction: v128): v128 {
        return this.dotWith(allX(direction), allY(direction), allZ(direction));
    }

    setDifference(a: Wide, b: Wide): void {
        this.set(sub(a.x, b.x), sub(a.y, b.y), sub(a.z, b.z));
    }

    setScaled(v: Wide, factor: v128): void {
        this.set(mul(v.x, factor), mul(v.y, factor), mul(v.z, factor));
    }

    addScaled(v: Wide, factor: v128): void {
        this.set(mulAdd(this.x, v.x, factor), mulAdd(this.y, v.y, factor), mulAdd(this.z, v.z, factor));
    }

    subtractScaled(v: Wide, factor: v128): void {
        this.set(mulSub(this.x, v.x, factor), mulSub(this.y, v.y, factor), mulSub(this.z, v.z, factor));
    }
}

/** The element of an array of them. */
export function wideAt(array: usize, index: i32): Wide {
    return changetype<Wide>(array + <usize>index * WIDE_BYTES);
}
