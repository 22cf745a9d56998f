import { Script } from 'playcanvas';
import { blast } from './blast.mjs';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { openScene } from './navigation.mjs';
import { addButton, byId, wasSpacePressed } from './page.mjs';

/** Sets off a blast at its entity, a while after the scene starts. */
export class Fuse extends Script {
    static scriptName = 'fuse';

    /**
     * In seconds. It also waits for the props' fractures to be ready.
     * @attribute
     */
    delay = 3;

    /**
     * How far the blast reaches, in metres.
     * @attribute
     */
    radius = 14;

    /**
     * The speed that it gives at its centre, in metres a second.
     * @attribute
     */
    speed = 14;

    /**
     * The damage that it does at its centre.
     * @attribute
     */
    damage = 300;

    /**
     * Burns only in a comparison, so that both sides have the same work to do.
     * @attribute
     */
    onlySideBySide = false;

    time = 0;
    isSpent = false;

    initialize() {
        if (this.onlySideBySide) {
            this.enabled = byId('compare').checked;
        } else {
            addButton(this, 'actions', 'Detonate', () => this.detonate());
            addButton(this, 'actions', 'Rebuild', () => openScene(this.app));
        }
    }

    update(dt) {
        const isDue = !this.isSpent && (this.time += dt) > this.delay && this.arePropsReady();
        if (isDue || wasSpacePressed(this.app)) this.detonate();
    }

    arePropsReady() {
        return InstancedPhysicsSubsystem.get(this.app).getStats().destruction.pendingFractures === 0;
    }

    detonate() {
        const { radius, speed, damage } = this;
        this.isSpent = true;
        blast(this.app, this.entity.getPosition(), { radius, speed, damage, depth: radius / 4 });
    }
}
