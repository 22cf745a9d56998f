import { Script } from 'playcanvas';
import { blast } from './blast.mjs';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { listenForClicks } from './page.mjs';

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

    /**
     * The damage that it does to props at its centre.
     * @attribute
     */
    damage = 0;

    initialize() {
        listenForClicks(this, (start, end) => this.blast(start, end));
    }

    blast(start, end) {
        const sim = InstancedPhysicsSubsystem.get(this.app);
        // The engine's ray finds the ground, but not stored instances: they have no bodies.
        const hit = sim.queries.raycastFirst(start, end) ?? this.app.systems.rigidbody.raycastFirst(start, end);
        const { radius, speed, damage } = this;
        if (hit) blast(this.app, hit.point, { radius, speed, damage, depth: radius / 3 });
    }
}
