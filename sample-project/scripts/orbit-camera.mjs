import { Script, Vec3, math } from 'playcanvas';
import { listen } from './page.mjs';

const DEGREES_PER_PIXEL = 0.25;
/** Times the first distance. Farther away, the camera would be among the hills. */
const MAX_ZOOM_OUT = 1.6;

/** Drag to turn around a point; scroll or pinch to zoom. */
export class OrbitCamera extends Script {
    static scriptName = 'orbitCamera';

    /**
     * The point to look at.
     * @attribute
     */
    pivot = new Vec3(0, 0, 0);

    /**
     * How far away the camera is, in metres.
     * @attribute
     * @range [3, 150]
     */
    distance = 50;

    /**
     * The angle around the pivot, in degrees.
     * @attribute
     */
    yaw = 0;

    /**
     * The angle above the ground, in degrees.
     * @attribute
     * @range [-20, 89]
     */
    pitch = 25;

    /** The last event of each finger or mouse that is down. */
    pointers = new Map();

    initialize() {
        const { canvas } = this.app.graphicsDevice;
        listen(this, canvas, 'pointerdown', event => this.pointers.set(event.pointerId, event));
        listen(this, window, 'pointermove', event => this.drag(event));
        listen(this, window, 'pointerup', event => this.pointers.delete(event.pointerId));
        listen(this, window, 'pointercancel', event => this.pointers.delete(event.pointerId));
        listen(this, canvas, 'wheel', (event) => {
            event.preventDefault();
            this.zoom(Math.exp(event.deltaY / 1000));
        });
        this.farthest = this.distance * MAX_ZOOM_OUT;
        this.update();
    }

    update() {
        // On a phone held upright, it is the width that has to take in the scene.
        const { width, height } = this.app.graphicsDevice;
        this.entity.camera.horizontalFov = height > width;
        // It may look up at the pivot, but never from lower than a quarter of its height.
        const lowest = -Math.asin(Math.min(this.pivot.y * 0.75 / this.distance, 0.3)) * math.RAD_TO_DEG;
        this.pitch = math.clamp(this.pitch, lowest, 89);
        this.entity.setEulerAngles(-this.pitch, this.yaw, 0);
        this.entity.setPosition(this.pivot);
        this.entity.translateLocal(0, 0, this.distance);
    }

    drag(event) {
        const last = this.pointers.get(event.pointerId);
        if (!last) return;
        this.pointers.set(event.pointerId, event);
        const other = [...this.pointers.values()].find(pointer => pointer !== event);
        if (other) this.zoom(gap(last, other) / gap(event, other));
        else this.turn(event.clientX - last.clientX, event.clientY - last.clientY);
    }

    turn(right, down) {
        this.yaw -= right * DEGREES_PER_PIXEL;
        this.pitch += down * DEGREES_PER_PIXEL;
    }

    zoom(factor) {
        this.distance = math.clamp(this.distance * factor, 3, this.farthest);
    }
}

/** In pixels, and never zero. */
function gap(a, b) {
    return Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);
}
