import { Script } from 'playcanvas';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { listen } from './page.mjs';

/** Pixels. A press that moves further is a drag of the camera. */
const CLICK_SLOP = 6;

/** Sets off a blast where the player clicks or taps. It goes on the camera's entity. */
export class ClickBlast extends Script {
    static scriptName = 'clickBlast';

    /**
     * How far the blast reaches, in metres.
     * @attribute
     * @range [1, 30]
     */
    radius = 7;

    /**
     * The speed that it gives at its centre, in metres a second.
     * @attribute
     * @range [1, 50]
     */
    speed = 22;

    /** The press that may yet turn out to be a click. */
    press = null;

    initialize() {
        const { canvas } = this.app.graphicsDevice;
        // A second finger makes it a pinch.
        listen(this, canvas, 'pointerdown', event => (this.press = event.isPrimary && !event.button ? event : null));
        listen(this, canvas, 'pointermove', ({ clientX, clientY }) => {
            const { press } = this;
            if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) > CLICK_SLOP) this.press = null;
        });
        listen(this, canvas, 'pointerup', (event) => {
            if (this.press) this.blast(event.offsetX, event.offsetY);
            this.press = null;
        });
    }

    blast(x, y) {
        const sim = InstancedPhysicsSubsystem.get(this.app), { camera } = this.entity;
        const start = this.entity.getPosition(), end = camera.screenToWorld(x, y, camera.farClip);
        // The engine's ray finds the ground, but not stored instances: they have no bodies.
        const hit = sim.queries.raycastFirst(start, end) ?? this.app.systems.rigidbody.raycastFirst(start, end);
        if (!hit) return;
        // From below, so that things fly up rather than slide.
        const origin = hit.point.clone();
        origin.y -= this.radius / 3;
        sim.instances.applyRadialImpulse(origin, this.radius, this.speed, { velocityChange: true });
    }
}
