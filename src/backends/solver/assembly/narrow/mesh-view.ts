import { Body } from '../data/body';
import { environment } from '../data/world';
import { absolute, add, greatestOf, laneEqualTo, splat, sub, timesSign, withW } from '../math/simd';
import { UNIT_X, UNIT_Y, addScaled, allDot, combine, cross, rotate, scale, unrotate } from '../math/vector';
import { List } from '../store/list';
import { Mesh, Triangle } from './mesh';

/** A mesh collider as seen from the centre of a body, in the world's axes. */
@unmanaged
class MeshView {
    private axisX: v128;
    private axisY: v128;
    private axisZ: v128;
    private rotation: v128;
    /** The body's centre in the collider's frame, as the sum of two floats: a terrain's origin may be 10 km away. */
    private origin: v128;
    private originLow: v128;
    mesh: Mesh;
    private scale: f32;

    set(collider: Body, body: Body): void {
        const rotation = collider.rotation;
        this.axisX = rotate(rotation, UNIT_X);
        this.axisY = rotate(rotation, UNIT_Y);
        this.axisZ = cross(this.axisX, this.axisY);
        this.rotation = rotation;
        // What the subtraction rounds away is recovered, by Knuth's two-sum.
        const high = sub(body.position, collider.position), part = sub(high, body.position);
        const lost = sub(sub(body.position, sub(high, part)), add(collider.position, part));
        this.origin = unrotate(rotation, high);
        this.originLow = unrotate(rotation, add(lost, sub(body.positionLow, collider.positionLow)));
        this.mesh = changetype<Mesh>(collider.shape);
        this.scale = collider.scale;
    }

    /** Finds the triangles that a sphere about the body's centre could meet as it moves by `motion`. */
    findTriangles(radius: f32, motion: v128, found: List<usize>): void {
        const halfway = scale(unrotate(this.rotation, motion), 0.5), center = add(this.origin, halfway);
        const half = addScaled(add(absolute(halfway), splat(radius)), absolute(center), 3e-7);
        found.size = 0;
        this.mesh.query(scale(sub(center, half), 1 / this.scale), scale(add(center, half), 1 / this.scale), found);
    }

    /** Of the collider's own six directions, the one that is most nearly against gravity. */
    get up(): v128 {
        const local = unrotate(this.rotation, environment.up), sizes = withW(absolute(local), -1);
        const lane = laneEqualTo(sizes, greatestOf(sizes));
        const axis = lane === 0 ? this.axisX : lane === 1 ? this.axisY : this.axisZ;
        return timesSign(axis, allDot(axis, environment.up));
    }

    vertexAt(index: i32): v128 {
        const local = sub(sub(scale(this.mesh.vertexAt(index), this.scale), this.origin), this.originLow);
        return combine(this.axisX, this.axisY, this.axisZ, local);
    }

    cornerOf(triangle: Triangle, index: i32): v128 {
        return this.vertexAt(triangle.cornerAt(index));
    }
}

export const meshView = changetype<MeshView>(memory.data(112, 16));
