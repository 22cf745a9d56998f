import { Script } from 'playcanvas';
import { listenForClicks } from './page.mjs';

/** The layer is named since the flock's own is hidden while entities stand in for it. */
const FALL = { lifetime: 30, lifetimeAction: 'remove', settings: { simulation: 'fast', layers: ['World'] } };

/** Fires into a flock where the player clicks or taps. It goes on the camera's entity. */
export class ClickShot extends Script {
    static scriptName = 'clickShot';

    /**
     * The entity that has the flock.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    flock = null;

    /**
     * Agents this near to the one that is hit fall with it, in metres.
     * @attribute
     * @range [0, 10]
     */
    spread = 2.5;

    /**
     * Agents this near take fright, in metres.
     * @attribute
     * @range [1, 50]
     */
    noise = 18;

    initialize() {
        listenForClicks(this, (start, end) => this.shoot(start, end));
    }

    shoot(start, end) {
        const flock = this.flock.script.flockManager, hit = flock.raycastFirst(start, end);
        if (!hit) return;
        for (const id of [hit.id, ...flock.overlapSphere(hit.point, this.spread)]) {
            flock.knockDown(id, FALL);
        }
        flock.scatter(hit.point, this.noise);
    }
}
