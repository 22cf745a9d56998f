import { Entity, Script, Vec3 } from 'playcanvas';
import { makeDrawn } from './bodies.mjs';

const position = new Vec3(), ahead = new Vec3();

/** Draws this entity's flock as an entity for each bird. The plugin still steers them. */
export class EntityBirds extends Script {
    static scriptName = 'entityBirds';

    get count() {
        return this.group.children.length;
    }

    initialize() {
        this.flock = this.entity.script.flockManager;
        this.flock.layers = ['Unseen'];
        this.group = new Entity('Birds');
        this.app.root.addChild(this.group);
    }

    postUpdate() {
        const { flock, group: { children } } = this, ids = flock.getAgents();
        const facing = flock.forwardAxis === '+z' ? -1 : 1;
        while (children.length > ids.length) children.at(-1).destroy();
        while (children.length < ids.length) this.addBird();
        for (let i = 0; i < ids.length; i++) {
            children[i].setLocalPosition(flock.getPosition(ids[i], position));
            children[i].lookAt(flock.getVelocity(ids[i], ahead).mulScalar(facing).add(position));
        }
    }

    addBird() {
        const { size, castShadows, receiveShadows } = this.flock;
        const bird = makeDrawn('Bird', this.entity.render.meshInstances);
        Object.assign(bird.render, { castShadows, receiveShadows });
        bird.setLocalScale(size, size, size);
        this.group.addChild(bird);
    }
}
