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
        const hit = InstancedPhysicsSubsystem.get(this.app).raycastFirst(start, end, { agents: false });
        const { radius, speed, damage } = this;
        if (hit) blast(this.app, hit.point, { radius, speed, damage, depth: radius / 3 });
    }
}
