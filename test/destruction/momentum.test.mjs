import { expect } from 'chai';
import { CollisionHitSender, ProjectileHitSender } from '../../dist/instanced-physics.mjs';
import { loadFixedAmmo } from '../support/ammo.mjs';
import { addEntity, addProp, addScript } from '../support/destructibles.mjs';
import { useGame, v3 } from '../support/game.mjs';
import { makeMesh } from '../support/meshes.mjs';
import { lathe } from '../support/solids.mjs';

let ammo;
const options = { loadAmmo: () => (ammo ??= loadFixedAmmo()), simulation: 'fast' };

/** The rigidbody of a box of 800 kg that slides along X at 14 m/s. */
function addCar(game, z = 0, properties = {}) {
    const car = game.addBox([-3, 0.5, z], [1.5, 0.5, 0.9], { type: 'dynamic', mass: 800, friction: 0 });
    car.rigidbody.linearVelocity = v3(14, 0, 0);
    addScript(car, CollisionHitSender, properties);
    return car.rigidbody;
}

describe('a sender that breaks a static prop', () => {
    const test = useGame(options);
    const addBlock = (game, mass, z) =>
        addProp(game, { mass, mode: 'none' }, { position: [0, 0.5, z], scale: [0.5, 1, 0.5] });

    test('keeps 10 of its 14 m/s through four jars, if it weighs 800 kg', async (game) => {
        const jars = [0, 1, 2, 3].map(i => addProp(game, { profile: 'ceramic' }, {
            type: 'cylinder', position: [i * 2, 0.375, i % 2 - 0.5], scale: [0.5, 0.75, 0.5]
        }));
        await jars[0].prepare();
        const car = addCar(game);
        game.seconds(1);
        expect(jars.map(jar => jar.state)).to.eql(Array(4).fill('destroyed'));
        expect(car.linearVelocity.x).to.be.within(10, 13.9);
        expect(car.angularVelocity.length(), 'it is not spun round').to.be.below(0.5);
    });

    test('breaks a bottle with a mesh collider, however deep a step takes it into that', (game) => {
        const { positions } = lathe([[0, 0], [0.18, 0], [0.18, 0.4], [0.06, 0.6], [0.06, 0.9], [0, 0.9]]);
        const meshes = [makeMesh(game.app, [...positions], [...Array(positions.length / 3).keys()])];
        const places = [0, 1, 2, 3, 4, 5].map(i => [i * 0.04, 0, i * 5]);
        const bottles = places.map(position => addProp(game, { profile: 'glass', mode: 'none' }, { meshes, position }));
        for (const [, , z] of places) addCar(game, z);
        game.seconds(0.3);
        expect(bottles.map(bottle => bottle.state)).to.eql(Array(6).fill('destroyed'));
    });

    test('loses the same speed at any frame rate, to props that it meets within one long frame', (game) => {
        const speeds = [60, 20, 144].map((hz, lane) => {
            for (const x of [0, 0.25, 0.5, 0.75]) {
                addProp(game, { mass: 60, mode: 'none' }, { position: [x, 0.5, lane * 5], scale: [0.1, 1, 0.5] });
            }
            const car = addCar(game, lane * 5);
            game.seconds(0.5, hz);
            return car.linearVelocity.x;
        });
        for (const speed of speeds) expect(speed).to.be.closeTo(14 * (800 / 860) ** 4, 0.1);
    });

    test('is slowed as in an inelastic collision, by one prop or by two abreast', (game) => {
        const cases = [[8], [800], [8000], [400, 400]];
        const cars = cases.map((masses, i) => {
            masses.forEach((mass, k) => addBlock(game, mass, i * 5 + (k - (masses.length - 1) / 2)));
            return addCar(game, i * 5);
        });
        game.seconds(0.3);
        [792 / 800, 1 / 2, 1 / 11, 1 / 2].forEach((share, i) => {
            expect(cars[i].linearVelocity.x, `${cases[i]} kg`).to.be.closeTo(14 * share, 0.5);
        });
    });

    test('is stopped with a carryThrough of 0, and loses nothing with 1', (game) => {
        for (const z of [0, 5]) addBlock(game, 100, z);
        const cars = [addCar(game, 0, { carryThrough: 0 }), addCar(game, 5, { carryThrough: 1 })];
        game.seconds(0.3);
        expect(cars[0].linearVelocity.x).to.be.closeTo(0, 0.6);
        expect(cars[1].linearVelocity.x).to.be.closeTo(14, 0.01);
    });
});

describe('a simulated prop that survives a hit', () => {
    const test = useGame(options);
    const addSturdy = (game, mass, scale) => addProp(game, { physics: 'simulated', maxHealth: 100, mass }, {
        type: 'cylinder', position: [0, scale[1] / 2, 0], scale
    });

    for (const [where, height] of [['middle', 0.15], ['neck', 0.28]]) {
        test(`looks hit, and leaves at no more than 15 m/s, if it is a bottle shot in the ${where}`, (game) => {
            const bottle = addSturdy(game, 0.85, [0.08, 0.3, 0.08]), { rigidbody } = bottle.entity;
            addScript(addEntity(game.app, { type: null, position: [0, height, 3] }), ProjectileHitSender);
            game.until(() => bottle.health === 50, 1);
            const speeds = Array.from({ length: 30 }, () => game.frames() ?? rigidbody.linearVelocity.length());
            expect(Math.max(...speeds)).to.be.within(3, 15);
            expect(bottle.entity.getPosition().z).to.be.below(-1);
        });
    }

    test('takes the whole impulse if it is heavy', (game) => {
        const barrel = addSturdy(game, 50, [0.6, 1, 0.6]);
        barrel.applyDamage(1, { impulse: v3(100, 0, 0), point: v3(-0.3, 0.9, 0) });
        expect(barrel.entity.rigidbody.linearVelocity.x).to.be.closeTo(2, 1e-4);
    });
});
