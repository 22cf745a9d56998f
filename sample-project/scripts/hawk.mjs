import { Script, Vec3 } from 'playcanvas';
import { seededRandom } from './random.mjs';

/**
 * A hawk is a flock of one, on this entity, whose target is a bird of another flock. That flock in turn fears the
 * point where the hawk is.
 */
export class Hawk extends Script {
    static scriptName = 'hawk';

    /**
     * The entity that has the flock to hunt.
     * @attribute
     * @type {import('playcanvas').Entity}
     */
    prey = null;

    /**
     * How long it chases one bird, in seconds.
     * @attribute
     * @range [1, 20]
     */
    patience = 5;

    position = new Vec3();
    quarryPosition = new Vec3();
    quarry = null;
    chaseTime = 0;
    random = seededRandom(1);

    initialize() {
        this.entity.script.flockManager.targets = [this.quarryPosition];
        this.prey.script.flockManager.predators = [this.position];
    }

    update(dt) {
        const prey = this.prey.script.flockManager;
        this.entity.script.flockManager.getPosition(0, this.position);
        if ((this.chaseTime += dt) > this.patience || !prey.isValid(this.quarry)) {
            this.chaseTime = 0;
            // Most birds are in the thick of the flock, so one at random leads the chase there.
            const birds = prey.getAgents();
            this.quarry = birds[Math.floor(this.random() * birds.length)];
        }
        prey.getPosition(this.quarry, this.quarryPosition);
    }
}
