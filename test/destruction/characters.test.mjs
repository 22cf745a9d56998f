import { expect } from 'chai';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addPrepared } from '../support/destructibles.mjs';
import { useGame, v3 } from '../support/game.mjs';
import { slow } from '../support/slow.mjs';

const HEIGHT = 1.8;
/** Ways to move a character by one frame, at about a speed. */
const DRIVES = {
    velocity: ({ rigidbody }, speed) => (rigidbody.linearVelocity = v3(speed, rigidbody.linearVelocity.y, 0)),
    force: ({ rigidbody }, speed) => rigidbody.applyForce(200 + 200 * (speed - rigidbody.linearVelocity.x), 0, 0),
    position: (entity, speed) => entity.translate(speed / 60, 0, 0)
};

let ammo;

function addCharacter(game, [x, feet, z], type = 'dynamic') {
    const collision = { type: 'capsule', radius: 0.4, height: HEIGHT };
    return game.addBody({ position: [x, feet + HEIGHT / 2, z], collision, type, mass: 80, angularFactor: v3() });
}

/** Breaks props in a row along X, and returns the handles of their pieces once those are at rest. */
async function addDebris(game, types, properties) {
    const pieces = [];
    for (const [i, type] of types.entries()) {
        const position = [i * 1.2, 0.5, 0];
        const prop = await addPrepared(game, { persistent: true, ...properties }, { type, position });
        prop.break();
        game.frames();
        pieces.push(...prop.debris);
    }
    game.until(() => pieces.every(id => game.state(id) === 'stored'));
    return pieces;
}

describe('a character among debris', () => {
    const test = useGame({ loadAmmo: () => (ammo ??= loadFixedAmmo()), simulation: 'fast' });
    const walks = [['velocity', 4.3], ['velocity', 1.4], ['force', 1.4], ['position', 4.3], ['force', 1.4, 'shared']];

    for (const [drive, speed, simulation = 'fast'] of walks) {
        const title = `kicks through two crates and a barrel on '${simulation}', driven by ${drive} at ${speed} m/s`;
        test(slow(title, drive !== 'force' || simulation === 'shared'), async (game) => {
            const pieces = await addDebris(game, ['box', 'box', 'cylinder'], { profile: 'wood', simulation });
            const inLane = pieces.filter(id => Math.abs(game.at(id).z) < 0.2), starts = inLane.map(id => game.at(id));
            const type = drive === 'position' ? 'kinematic' : 'dynamic';
            const walkers = [0, 20].map(z => addCharacter(game, [-2, 0, z], type));
            let highest = 0;
            for (let frame = 0; frame < 240; frame++) {
                for (const walker of walkers) DRIVES[drive](walker, speed);
                game.frames();
                highest = Math.max(highest, walkers[0].getPosition().y - HEIGHT / 2);
            }
            const [walked, inTheClear] = walkers.map(walker => walker.getPosition().x + 2);
            expect(inTheClear).to.be.above(speed * 3);
            expect(walked).to.be.at.least(inTheClear * 0.8);
            expect(highest, 'it is not thrown up').to.be.below(0.05);
            const kicked = inLane.filter((id, i) => game.at(id).distance(starts[i]) > 0.1);
            expect(kicked.length).to.be.above(inLane.length / 3);
        });
    }

    for (const [stones, mass, simulation] of [['heavy', 0, 'fast'], ['light', 300, 'fast'], ['light', 300, 'shared']]) {
        test(`stands on a heap of ${stones} stones on '${simulation}'`, async (game) => {
            // A pit keeps the heap as high as the block was.
            for (const side of [-0.65, 0.65]) {
                game.addBox([side, 0.3, 0], [0.1, 0.3, 1]);
                game.addBox([0, 0.3, side], [1, 0.3, 0.1]);
            }
            await addDebris(game, ['box'], { profile: 'stone', mass, simulation });
            const character = addCharacter(game, [0, 1.3, 0]);
            game.seconds(1.5);
            expect(character.getPosition().y - HEIGHT / 2).to.be.above(0.5);
        });
    }
});
