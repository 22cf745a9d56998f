import type { AppBase } from 'playcanvas';
import { PROJECTION_PERSPECTIVE, math } from 'playcanvas';
import { copy } from '../core/vector';
import { Viewpoint } from '../core/viewpoint';

/** Where the app's enabled cameras are and what they face. */
export class Viewpoints {
    private readonly views: Viewpoint[] = [];

    constructor(private readonly app: AppBase) {}

    /** The next call overwrites the list that this one returns. */
    read(): readonly Viewpoint[] {
        const cameras = this.app.systems.camera?.cameras ?? [];
        this.views.length = cameras.length;
        for (let i = 0; i < cameras.length; i++) {
            const { entity, fov, aspectRatio, horizontalFov, projection } = cameras[i];
            this.views[i] ??= new Viewpoint();
            const view = this.views[i];
            copy(view.position, entity.getPosition());
            copy(view.forward, entity.forward);
            const tanToEdge = Math.tan((fov / 2) * math.DEG_TO_RAD);
            const tanToCorner = tanToEdge * Math.hypot(1, horizontalFov ? 1 / aspectRatio : aspectRatio);
            view.cosHalfAngle = projection === PROJECTION_PERSPECTIVE ? Math.cos(Math.atan(tanToCorner)) : 0;
        }
        return this.views;
    }
}
