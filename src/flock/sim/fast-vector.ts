/**
 * A vector for the loops that run for every agent or obstacle. The functions in core/vector.ts are called with too many
 * types of vector for V8 to compile them well; these methods see one type.
 *
 * Number fields in this folder start at 0.5, so that V8 stores them as doubles from the start.
 */
export class FastVector {
    x = 0.5;
    y = 0.5;
    z = 0.5;

    set(x: number, y: number, z: number): this {
        this.x = x;
        this.y = y;
        this.z = z;
        return this;
    }

    copy(v: FastVector): this {
        this.x = v.x;
        this.y = v.y;
        this.z = v.z;
        return this;
    }

    load(floats: Float32Array, at: number): this {
        this.x = floats[at];
        this.y = floats[at + 1];
        this.z = floats[at + 2];
        return this;
    }

    save(floats: Float32Array, at: number): void {
        floats[at] = this.x;
        floats[at + 1] = this.y;
        floats[at + 2] = this.z;
    }

    scale(factor: number): this {
        this.x *= factor;
        this.y *= factor;
        this.z *= factor;
        return this;
    }

    add(v: FastVector, factor: number): this {
        this.x += v.x * factor;
        this.y += v.y * factor;
        this.z += v.z * factor;
        return this;
    }

    addAt(floats: Float32Array, at: number, factor: number): this {
        this.x += floats[at] * factor;
        this.y += floats[at + 1] * factor;
        this.z += floats[at + 2] * factor;
        return this;
    }

    dot(v: FastVector): number {
        return this.x * v.x + this.y * v.y + this.z * v.z;
    }

    /** Never quite 0, so that it is safe to divide by. */
    length(): number {
        return Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z + 1e-30);
    }

    /** Rotates from world space into the space of the three axes that start at `f[at]`. */
    intoAxes(f: Float32Array, at: number): this {
        const { x, y, z } = this;
        this.x = x * f[at] + y * f[at + 1] + z * f[at + 2];
        this.y = x * f[at + 3] + y * f[at + 4] + z * f[at + 5];
        this.z = x * f[at + 6] + y * f[at + 7] + z * f[at + 8];
        return this;
    }

    /** The inverse of `intoAxes`. */
    outOfAxes(f: Float32Array, at: number): this {
        const { x, y, z } = this;
        this.x = x * f[at] + y * f[at + 3] + z * f[at + 6];
        this.y = x * f[at + 1] + y * f[at + 4] + z * f[at + 7];
        this.z = x * f[at + 2] + y * f[at + 5] + z * f[at + 8];
        return this;
    }

    /** Keeps only the part that sticks out of a box around the origin, whose half extents start at `f[at]`. */
    beyondBox(f: Float32Array, at: number): this {
        this.x -= Math.min(Math.max(this.x, -f[at]), f[at]);
        this.y -= Math.min(Math.max(this.y, -f[at + 1]), f[at + 1]);
        this.z -= Math.min(Math.max(this.z, -f[at + 2]), f[at + 2]);
        return this;
    }
}
