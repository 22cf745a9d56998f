import type { AppBase, Color } from 'playcanvas';
import { rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, ONE, addScaled, load, multiply, set, vector } from '../core/vector';
import type { Solid } from '../geometry/solid';

/** Figures kept at once. A query in a loop with a long duration must not fill the memory. */
const MAX_FIGURES = 2048;
const CIRCLE_SEGMENTS = 24;

const from = vector();
const to = vector();

/** Lines of one colour. */
export class Figure {
    readonly positions: number[] = [];

    constructor(readonly color: Color, public timeLeft: number) {}

    line(a: Vector, b: Vector): this {
        this.positions.push(a.x, a.y, a.z, b.x, b.y, b.z);
        return this;
    }

    cross(point: Vector, size = 0.1): this {
        for (const axis of AXES) this.line(addScaled(from, point, axis, -size), addScaled(to, point, axis, size));
        return this;
    }

    sphere(center: Vector, radius: number): this {
        const onCircle = (out: Vector, axis: number, step: number): Vector => {
            const angle = step / CIRCLE_SEGMENTS * 2 * Math.PI;
            addScaled(out, center, AXES[axis], Math.cos(angle) * radius);
            return addScaled(out, out, AXES[(axis + 1) % 3], Math.sin(angle) * radius);
        };
        for (let axis = 0; axis < 3; axis++) {
            for (let i = 0; i < CIRCLE_SEGMENTS; i++) this.line(onCircle(from, axis, i), onCircle(to, axis, i + 1));
        }
        return this;
    }

    /** The edges of a hull or a mesh; for a primitive, its box. */
    outline(solid: Solid): this {
        const { points, triangles } = solid.shape;
        const place = (out: Vector, size: Vector): Vector =>
            addScaled(out, solid.position, rotate(out, solid.rotation, multiply(out, out, size)), 1);
        for (let i = 0; i < triangles.length; i++) {
            const next = i % 3 === 2 ? i - 2 : i + 1;
            this.line(
                place(load(from, points, triangles[i] * 3), solid.scale),
                place(load(to, points, triangles[next] * 3), solid.scale)
            );
        }
        const half = addScaled(vector(), solid.half, ONE, solid.rounding);
        const corner = (out: Vector, bits: number): Vector =>
            place(set(out, bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1), half);
        for (let bits = 0; bits < 8 && triangles.length === 0; bits++) {
            for (const bit of [1, 2, 4].filter(each => !(bits & each))) {
                this.line(corner(from, bits), corner(to, bits | bit));
            }
        }
        return this;
    }
}

/** Lines that stay for a while, which the engine's own last only a frame. */
export class DebugLines {
    private figures: Figure[] = [];

    constructor(private readonly app: AppBase) {}

    /** @param duration - Seconds. Every figure is drawn at least once. */
    add(color: Color, duration: number): Figure {
        if (this.figures.length === MAX_FIGURES) this.figures.shift();
        return this.figures[this.figures.push(new Figure(color, duration)) - 1];
    }

    /** @param dt - Seconds since the last call. */
    draw(dt: number): void {
        if (this.figures.length === 0) return;
        for (const { positions, color } of this.figures) {
            if (positions.length > 0) this.app.drawLineArrays(positions, color, false);
        }
        this.figures = this.figures.filter(figure => (figure.timeLeft -= dt) > 0);
    }
}
