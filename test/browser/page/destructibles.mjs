import { Vec3 } from 'playcanvas';
import { DestructibleComponent } from './scripts/instanced-physics.mjs';

/** Makes a prop with no particles or sound unless asked for, so that a picture shows the pieces alone. */
export async function makeProp(entity, properties = {}) {
    const quiet = { particles: false, sound: 'none', ...properties };
    const prop = entity.addComponent('script').create(DestructibleComponent, { properties: quiet });
    if (!await prop.prepare()) throw new Error('The prop could not be prepared.');
    return prop;
}

/** Moves the pieces away from their middle, with no step. */
export function explode({ instances }, prop, factor) {
    const places = prop.debris.map(id => instances.getPosition(id));
    const middle = places.reduce((sum, place) => sum.addScaled(place, 1 / places.length), new Vec3());
    prop.debris.forEach((id, i) => instances.teleport(id, places[i].sub(middle).mulScalar(factor).add(middle)));
}
