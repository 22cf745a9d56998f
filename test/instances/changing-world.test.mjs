import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';

let fixedAmmo;
const loadAmmo = () => (fixedAmmo ??= loadFixedAmmo());

describeOnEachBackend('what falls far below the static colliders', () => {
    const test = useGame({ loadAmmo, floor: false });

    for (const [name, wait] of Object.entries({ 'a dynamic deck': 0, 'a deck that is asleep': 2.5 })) {
        test(`lands on ${name}`, (game) => {
            game.addBox([0, 2000, 0], [5, 0.2, 5]);
            game.addBox([0, -1, 0], [20, 1, 20], { type: 'dynamic', mass: 1e5, linearFactor: v3(1, 0, 1) });
            game.seconds(wait, 30);
            const id = game.addActor().spawn({ position: v3(0, 2.5, 0) });
            game.seconds(1.5);
            expect(game.at(id)?.y).to.be.closeTo(0.5, 0.1);
        });
    }

    const LIMITS = {
        'a kill height': { limitHeight: true, killHeight: -2000, killAction: 'store' },
        'a greatest distance': { limitDistance: true, maxDistance: 2000 },
        'a longest fall': { limitFallTime: true, maxFallTime: 3.4 }
    };
    for (const [name, safety] of Object.entries(LIMITS)) {
        test(`is left to ${name} that the game has set`, (game) => {
            game.addBox([0, 0, 0], [5, 0.2, 5]);
            const id = game.addActor({ safety }).spawn({ position: v3(20, -1600, 0), linearVelocity: v3(0, -110, 0) });
            game.seconds(4, 30);
            expect(game.state(id)).to.equal('stored');
            expect(game.at(id).y).to.be.below(-1990);
        });
    }
}, { isSlowInWorker: true });

describeOnEachBackend('a change of gravity', () => {
    const test = useGame({ loadAmmo });

    /** One that is stored, and one that is asleep. */
    function addResting(game) {
        const actor = game.addActor();
        const ids = [true, false].map((stored, i) => actor.spawn({ position: v3(0, 0.5, i * 3), stored }));
        game.seconds(2.6, 30);
        return ids;
    }

    test('moves what is at rest, even if it turns a little at a time', (game) => {
        const ids = addResting(game);
        for (const degrees of range(90)) {
            const angle = degrees * Math.PI / 180;
            game.physics.gravity.set(Math.sin(angle), -Math.cos(angle), 0).mulScalar(9.81);
            game.frames();
        }
        for (const id of ids) expect(game.at(id).x).to.be.above(0.5);
    });

    test('leaves it alone if only the strength changes', (game) => {
        const [stored] = addResting(game);
        for (const y of [-20, 0]) {
            game.physics.gravity.set(0, y, 0);
            game.frames(3);
        }
        expect(game.state(stored)).to.equal('stored');
    });
}, { isSlowInWorker: true });

describe('a character that has fallen asleep on rubble', () => {
    useGame({ loadAmmo })('still finds it with a ray, and a crate keeps no proxy', (game) => {
        const actor = game.addActor(), places = [0, 5];
        for (const x of places) actor.spawn({ position: v3(x, 0.5, 0), stored: true });
        const collision = { type: 'capsule', radius: 0.4, height: 1.8 };
        const character = game.addBody({ position: [0, 1.9, 0], collision, type: 'dynamic', angularFactor: v3() });
        game.addBox([5, 1.3, 0], [0.3, 0.3, 0.3], { type: 'dynamic' });
        game.seconds(3);
        expect(character.rigidbody.isActive()).to.equal(false);
        for (let i = 0; i < 30; i++) {
            game.frames();
            const hits = places.map(x => !!game.physics.raycastFirst(v3(x + 0.45, 1.2, 0), v3(x + 0.45, 0.8, 0)));
            expect(hits).to.deep.equal([true, false]);
        }
    });
});
