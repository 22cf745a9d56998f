import type { AppBase, Color } from 'playcanvas';
import { rotate } from '../core/quaternion';
import type { Vector } from '../core/vector';
import { AXES, ONE, addScaled, load, multiply, set, vector } from '../core/vector';
import type { Solid } from '../geometry/solid';

/** The most figures kept at once, so that queries in a loop, drawn for a long time, cannot fill the memory. */
const MAX_FIGURES = 2048;
const CIRCLE_SEGMENTS = 24;
/** Metres. */
const CROSS_ARM = 0.1;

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

    cross(point: Vector): this {
        for (const axis of AXES) {
            addScaled(from, point, axis, -CROSS_ARM);
            addScaled(to, point, axis, CROSS_ARM);
            this.line(from, to);
        }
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
        return solid.shape.triangles.length > 0 ? this.triangleEdges(solid) : this.boxEdges(solid);
    }

    private triangleEdges(solid: Solid): this {
        const { points, triangles } = solid.shape;
        for (let i = 0; i < triangles.length; i++) {
            const next = i % 3 === 2 ? i - 2 : i + 1;
            load(from, points, triangles[i] * 3);
            load(to, points, triangles[next] * 3);
            this.line(toWorld(from, solid, solid.scale), toWorld(to, solid, solid.scale));
        }
        return this;
    }

    private boxEdges(solid: Solid): this {
        const half = addScaled(vector(), solid.half, ONE, solid.rounding);
        // A corner has one bit for each axis, and an edge joins two corners that differ in one bit.
        for (let corner = 0; corner < 8; corner++) {
            for (const bit of [1, 2, 4]) {
                if (corner & bit) continue;
                setCubeCorner(from, corner);
                setCubeCorner(to, corner | bit);
                this.line(toWorld(from, solid, half), toWorld(to, solid, half));
            }
        }
        return this;
    }
}

function setCubeCorner(out: Vector, corner: number): void {
    set(out, corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
}

/** Scales a point in place, and moves it from a solid's space to the world's. */
function toWorld(point: Vector, solid: Solid, scale: Vector): Vector {
    multiply(point, point, scale);
    rotate(point, solid.rotation, point);
    return addScaled(point, solid.position, point, 1);
}

/** Debug lines that stay for a given time. The engine's own last for one frame. */
export class DebugLines {
    private figures: Figure[] = [];

    constructor(private readonly app: AppBase) {}

    /** @param duration - Seconds. Every figure is drawn at least once. */
    add(color: Color, duration: number): Figure {
        if (this.figures.length === MAX_FIGURES) this.figures.shift();
        const figure = new Figure(color, duration);
        this.figures.push(figure);
        return figure;
    }

    /** @param dt - Seconds since the last call. */
    draw(dt: number): void {
        if (this.figures.length === 0) return;
        for (const { positions, color } of this.figures) {
            if (positions.length > 0) this.app.drawLineArrays(positions, color, false);
        }
        for (const figure of this.figures) figure.timeLeft -= dt;
        this.figures = this.figures.filter(figure => figure.timeLeft > 0);
    }
}
