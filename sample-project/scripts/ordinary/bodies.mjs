import { Entity, MeshInstance, Vec3 } from 'playcanvas';
import { listenToApp } from '../page.mjs';

const push = new Vec3();

/** An entity that draws `parts`, each of which is `{ mesh, material }`. */
export function makeDrawn(name, parts) {
    const entity = new Entity(name);
    const meshInstances = parts.map(({ mesh, material }) => new MeshInstance(mesh, material));
    entity.addComponent('render', { meshInstances });
    return entity;
}

/** What a linear blast adds to the velocity of something at a position. The next call overwrites it. */
export function pushAt(position, { origin, radius, speed }) {
    const distance = push.sub2(position, origin).length();
    return push.normalize().mulScalar(speed * Math.max(1 - distance / radius, 0));
}

/** Entities with dynamic rigid bodies that a script has made. Blasts throw them, and they go when it does. */
export class Bodies {
    entities = [];

    constructor(script) {
        this.root = script.app.root;
        listenToApp(script, 'blast', blast => this.throw(blast));
        script.once('destroy', () => this.clear());
    }

    add(entity, collision, rigidbody) {
        entity.addComponent('collision', collision);
        entity.addComponent('rigidbody', { type: 'dynamic', ...rigidbody });
        this.root.addChild(entity);
        this.entities.push(entity);
        return entity.rigidbody;
    }

    clear() {
        for (const entity of this.entities.splice(0)) entity.destroy();
    }

    throw(blast) {
        for (const entity of this.entities) {
            const change = pushAt(entity.getPosition(), blast), { rigidbody } = entity;
            if (change.length() > 0) rigidbody.applyImpulse(change.mulScalar(rigidbody.mass));
        }
    }
}
