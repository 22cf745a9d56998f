import * as pc from 'playcanvas';
import { DestructibleComponent, FlockManager } from '../../dist/instanced-physics.mjs';
import { addEntity, addProp, addScript } from './destructibles.mjs';
import { STORE_WHEN_SLOW, range, v3 } from './game.mjs';
import { boxMesh } from './meshes.mjs';
import { MASONRY } from './structures.mjs';

const QUIET = { pieces: 8, persistent: true };
const LOOT = ['coin', 'key', 'gem'].map(id => ({ id, maxCount: 9 }));

const BUILDERS = {
    crates: game => range(4).map(i =>
        addProp(game, { ...QUIET, loot: LOOT }, { name: 'crate', position: [i * 3, 0.5, 0] })),
    jar: game =>
        addProp(game, { ...QUIET, maxHealth: 1000 }, { name: 'jar', position: [0, 1.25, 0], scale: [0.5, 0.5, 0.5] }),
    barrel: game => addProp(game, { ...QUIET, physics: 'simulated' }, { name: 'barrel', position: [0, 0.5, 5] }),
    // A pillar that carries a beam.
    gallows: game => addProp(game, { ...MASONRY, pieces: 30, persistent: true }, {
        name: 'gallows',
        position: [-8, 0, 0],
        meshes: [boxMesh(game.app, [-0.3, 0, -0.3], [0.3, 2, 0.3]), boxMesh(game.app, [-1, 2, -0.3], [1, 2.5, 0.3])]
    }),
    pebbles: game => game.addActor({ autoStop: STORE_WHEN_SLOW }, { name: 'pebbles', size: 0.3 }),
    boxes(game) {
        const actor = game.addActor({}, { name: 'boxes' });
        addScript(actor.entity, DestructibleComponent, { ...QUIET, loot: LOOT, thickness: 0.1 });
        range(6).forEach(i => actor.spawn({ position: v3(i * 2, 0.5, -8), stored: true }));
        return actor;
    },
    birds: game => addScript(addEntity(game.app, { name: 'birds', type: null, position: [0, 30, 0] }), FlockManager,
        { count: 20, workers: 0 })
};

/** A level with something of all that a save holds. `isReversed` makes its entities in the opposite order. */
export function buildLevel(game, { isReversed = false } = {}) {
    const names = Object.keys(BUILDERS);
    return Object.fromEntries((isReversed ? names.toReversed() : names).map(name => [name, BUILDERS[name](game)]));
}

export async function prepareLevel({ crates, jar, barrel, gallows, boxes }) {
    const scripts = [...crates, jar, barrel, gallows, boxes.entity.script.destructibleComponent];
    await Promise.all(scripts.map(script => script.prepare()));
}

/** Leaves a mark on every part of the level. Returns the handles of the pebbles that it spawns. */
export function playLevel(game, { crates, barrel, gallows, pebbles, boxes, birds }) {
    const { destruction } = game.sim, [hurt, broken] = boxes.getHandles();
    crates[0].break();
    crates[1].applyDamage(30);
    barrel.applyDamage(10, { impulse: v3(1000, 0, 0) });
    destruction.applyRadialDamage(v3(-8, 1.3, 0), 0.45, 1e5, { falloff: 'none', speed: 0 });
    destruction.damageInstance(hurt, 25);
    destruction.damageInstance(broken, 100);
    birds.removeAgent(3);
    birds.addAgent(v3(1, 30, 1), v3(2, 0, 0));
    if (gallows.health === gallows.maxHealth) throw new Error('The blast missed the gallows.');
    return [
        { stored: true, color: new pc.Color(1, 0, 0), userValue: { name: 'Ruby 💎', worth: [1, 2] } },
        { simulate: false, scale: v3(1, 2, 3), lifetime: 100, lifetimeAction: 'freeze' },
        { userValue: 0 }
    ].map((options, i) => pebbles.spawn({ position: v3(20 + i * 2, 0.15, 0), ...options }));
}
