// Rails and gratings, as each kind of collider.
import { addEntity } from './destructibles.mjs';
import { range, v3 } from './game.mjs';
import { boxMesh } from './meshes.mjs';
import { addMeshCollider } from './tumbling.mjs';

/** Each makes a collider of bars, given as `[center, halfExtents]`. */
export const BUILDERS = {
    'boxes': (game, bars) => bars.forEach(bar => game.addBox(...bar)),
    'a compound': (game, bars, options) => {
        const parent = game.addBody({ collision: { type: 'compound' }, ...options });
        for (const [position, half] of bars) {
            const collision = { halfExtents: v3(...half) };
            addEntity(game.app, { parent, position, type: null, components: { collision } });
        }
        return parent;
    },
    'a mesh': (game, bars) => addMeshCollider(game, bars.map(([center, half]) =>
        boxMesh(game.app, ...[-1, 1].map(sign => center.map((x, k) => x + sign * half[k])))))
};

/** Level bars, `count` of them each way and `pitch` apart, whose half thickness is `half`. */
export function grating(height, pitch, half, count) {
    const reach = pitch * (count - 1) / 2;
    return range(count).map(i => i * pitch - reach)
        .flatMap(at => [[[0, height, at], [reach, half, half]], [[at, height, 0], [half, half, reach]]]);
}

/** Counts the bodies that go down through the square of that half width at that height, and not off its sides. */
export function countPassing(game, ids, height, half, seconds) {
    let over = ids, passed = 0;
    for (let frame = 0; frame < seconds * 60; frame++) {
        game.frames();
        // What is drawn trails the body by a step.
        const places = over.map(id => game.at(id).addScaled(game.instances.getLinearVelocity(id), 1 / 60));
        const isWithin = ({ x, z }) => Math.max(Math.abs(x), Math.abs(z)) < half;
        passed += places.filter(place => isWithin(place) && place.y < height - half / 3).length;
        over = over.filter((_, i) => isWithin(places[i]) && places[i].y >= height - half / 3);
    }
    return passed;
}
