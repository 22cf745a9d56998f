/**
 * A vector for the loops that run for every agent. The helpers in core see too many types of vector to compile
 * well; these methods see one. V8 still boxes a fraction that enters or leaves a call that it has not inlined, so the
 * busiest code uses only those that pass none, and plain numbers.
 */
export class Triple {
    x = 0.5;
    y = 0.5;
    z = 0.5;
    /** The length that it had before the last `normalize`, or a weight that goes with it. */
    size = 0.5;

    set(x: number, y: number, z: number): this {
        this.x = x;
        this.y = y;
        this.z = z;
        return this;
    }

    copy(v: Triple): this {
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

    add(v: Triple, factor: number): this {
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

    dot(v: Triple): number {
        return this.x * v.x + this.y * v.y + this.z * v.z;
    }

    dotAt(floats: Float32Array, at: number): number {
        return this.x * floats[at] + this.y * floats[at + 1] + this.z * floats[at + 2];
    }

    /** Never quite 0, so that it can be divided by. */
    length(): number {
        return Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z + 1e-30);
    }

    normalize(): this {
        const size = this.size = Math.sqrt(this.x * this.x + this.y * this.y + this.z * this.z + 1e-30);
        this.x /= size;
        this.y /= size;
        this.z /= size;
        return this;
    }

    /** From world space into that of the three axes at `at`. */
    intoAxes(f: Float32Array, at: number): this {
        const { x, y, z } = this;
        this.x = x * f[at] + y * f[at + 1] + z * f[at + 2];
        this.y = x * f[at + 3] + y * f[at + 4] + z * f[at + 5];
        this.z = x * f[at + 6] + y * f[at + 7] + z * f[at + 8];
        return this;
    }

    outOfAxes(f: Float32Array, at: number): this {
        const { x, y, z } = this;
        this.x = x * f[at] + y * f[at + 3] + z * f[at + 6];
        this.y = x * f[at + 1] + y * f[at + 4] + z * f[at + 7];
        this.z = x * f[at + 2] + y * f[at + 5] + z * f[at + 8];
        return this;
    }

    /** Leaves the part that sticks out of the box whose half extents are at `at`. */
    beyondBox(f: Float32Array, at: number): this {
        this.x -= Math.min(Math.max(this.x, -f[at]), f[at]);
        this.y -= Math.min(Math.max(this.y, -f[at + 1]), f[at + 1]);
        this.z -= Math.min(Math.max(this.z, -f[at + 2]), f[at + 2]);
        return this;
    }
}
