import type { AppBase, CameraComponent } from 'playcanvas';
import { Mat4, Vec3 } from 'playcanvas';
import type { Bounds } from '../core/bounds';
import { save } from '../core/vector';

/** The offsets in a view's numbers: six planes, each an inward normal and a distance, and the camera's position. */
export const enum View { Position = 24, Words = 27 }

/** Planes that everything is far inside of. */
const EVERYWHERE = Array.from({ length: View.Position }, (_, i) => (i % 4 === 3 ? Infinity : 0));

const viewProjection = new Mat4();

/** What the cameras that draw some layers will see in this frame. The engine works it out only once it is rendering. */
export class Frustums {
    count = 0;
    views = new Float64Array(0);
    private before = new Float64Array(0);

    constructor(private readonly app: AppBase, private readonly layers: readonly number[]) {}

    /** Returns whether anything has changed since the last call. */
    read(): boolean {
        const cameras = this.app.systems.camera?.cameras ?? [], { views: before, count } = this;
        const words = cameras.length * View.Words;
        this.views = this.before.length === words ? this.before : new Float64Array(words);
        this.before = before;
        this.count = 0;
        for (let i = 0; i < cameras.length; i++) {
            if (this.drawsLayers(cameras[i])) this.write(cameras[i], this.count++ * View.Words);
        }
        let hasChanged = count !== this.count;
        for (let at = 0; at < this.count * View.Words; at++) hasChanged ||= this.views[at] !== before[at];
        return hasChanged;
    }

    /** Whether one view has the whole of a box in it. */
    hold({ min, max }: Bounds): boolean {
        const { views } = this;
        for (let first = 0; first < this.count * View.Words; first += View.Words) {
            let isInside = true;
            for (let at = first; at < first + View.Position; at += 4) {
                const x = views[at], y = views[at + 1], z = views[at + 2];
                isInside &&= x * (x > 0 ? min : max).x + y * (y > 0 ? min : max).y + z * (z > 0 ? min : max).z +
                    views[at + 3] >= 0;
            }
            if (isInside) return true;
        }
        return false;
    }

    private drawsLayers({ layers }: CameraComponent): boolean {
        for (let i = 0; i < layers.length; i++) {
            if (this.layers.includes(layers[i])) return true;
        }
        return false;
    }

    private write(camera: CameraComponent, first: number): void {
        const { views } = this, { entity } = camera;
        save(views, first + View.Position, entity.getPosition());
        // A headset, a mirror or a portal has its view only once it renders, so it counts as seeing everything.
        const isKnown = !camera.calculateTransform && !camera.calculateProjection && !this.app.xr?.active;
        if (!isKnown || !camera.frustumCulling) return views.set(EVERYWHERE, first);

        viewProjection.setTRS(entity.getPosition(), entity.getRotation(), Vec3.ONE).invert();
        const m = viewProjection.mul2(camera.projectionMatrix, viewProjection).data;
        // Each plane is the matrix's last row, plus or minus another.
        for (let plane = 0, at = first; plane < 6; plane++, at += 4) {
            const row = plane >> 1, sign = plane & 1 ? -1 : 1;
            for (let k = 0; k < 4; k++) views[at + k] = m[k * 4 + 3] + sign * m[k * 4 + row];
            const length = Math.sqrt(views[at] ** 2 + views[at + 1] ** 2 + views[at + 2] ** 2) || 1;
            for (let k = 0; k < 4; k++) views[at + k] /= length;
        }
    }
}
