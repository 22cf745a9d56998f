import type { AppBase } from 'playcanvas';
import { PROJECTION_PERSPECTIVE, math } from 'playcanvas';
import { copy, vector } from '../core/vector';

class CameraView {
    readonly position = vector();
    readonly forward = vector();
    cosHalfAngle = 0;
}

/** Where the app's enabled cameras are and what they face. */
export class Viewpoints {
    private readonly views: CameraView[] = [];

    constructor(private readonly app: AppBase) {}

    /** The list is reused. */
    read(): readonly CameraView[] {
        const cameras = this.app.systems.camera?.cameras ?? [];
        this.views.length = cameras.length;
        for (let i = 0; i < cameras.length; i++) {
            const { entity, fov, aspectRatio, horizontalFov, projection } = cameras[i];
            const view = this.views[i] ??= new CameraView();
            copy(view.position, entity.getPosition());
            copy(view.forward, entity.forward);
            const toCorner =
                Math.tan((fov / 2) * math.DEG_TO_RAD) * Math.hypot(1, horizontalFov ? 1 / aspectRatio : aspectRatio);
            view.cosHalfAngle = projection === PROJECTION_PERSPECTIVE ? Math.cos(Math.atan(toCorner)) : 0;
        }
        return this.views;
    }
}
