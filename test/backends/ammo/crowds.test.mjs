import { expect } from 'chai';
import { addProp } from '../../support/destructibles.mjs';
import { leaveFree, useFixedHeap } from '../../support/full-heap.mjs';
import { range } from '../../support/game.mjs';
import { slow } from '../../support/slow.mjs';
import { FLOORS, lattice } from '../../support/tumbling.mjs';

const POINT = [0, 1, 0];
const apart = count => lattice(count, 2).map(([x, z]) => [x, 0.5, z]);

function addCrates(game, places, physics = 'simulated') {
    return places.map(position => addProp(game, { physics, mode: 'none' }, { position }).entity);
}

/** Runs until no two crates are inside each other, and checks that all are still above the floor. */
function expectToPart(game, crates) {
    const places = () => crates.map(crate => crate.getPosition());
    const isApart = (place, i, all) => all.every((other, k) => k === i || other.distance(place) > 0.8);
    game.until(() => places().every(isApart), 3);
    expect(Math.min(...places().map(({ y }) => y))).to.be.above(0.2);
}

// An abort throws out of the frame, so these tests fail by themselves if the heap runs out.
describe('simulated props on a mesh floor', () => {
    const test = useFixedHeap({ floor: false });

    test(slow('part when 300 are put at one point, with 20 MB free'), (game) => {
        FLOORS['a mesh'](game);
        leaveFree(20);
        expectToPart(game, addCrates(game, range(300).map(() => POINT)));
    });

    test('part when they are teleported to one point', (game) => {
        FLOORS['a mesh'](game);
        leaveFree(4.5);
        const crates = addCrates(game, apart(80));
        game.frames(2);
        for (const { rigidbody } of crates) rigidbody.teleport(...POINT);
        expectToPart(game, crates);
    });

    test('stay above it when as many static props are at their point', (game) => {
        FLOORS['a mesh'](game);
        leaveFree(5);
        addCrates(game, range(70).map(() => POINT), 'static');
        const crates = addCrates(game, range(70).map(() => POINT));
        game.frames(10);
        expect(Math.min(...crates.map(crate => crate.getPosition().y))).to.be.above(0.2);
    });

    test('lose none of the small instances that they are put down in', (game) => {
        FLOORS['a mesh'](game);
        const crates = addCrates(game, apart(30).map(([x, y, z]) => [x + 20, y, z]));
        leaveFree(10);
        const actor = game.addActor({}, { size: 0.1 });
        const column = ([x, z]) => range(4).flatMap(level => [x, 0.06 + level * 0.11, z]);
        actor.spawnBatch({ positions: lattice(64, 0.11).flatMap(column) });
        game.frames(5);
        for (const { rigidbody } of crates) rigidbody.teleport(0, 0.5, 0);
        game.frames(5);
        expect(actor.instanceCount).to.equal(256);
    });

    test('do not press each other through it, however few', (game) => {
        FLOORS['a mesh'](game);
        expectToPart(game, addCrates(game, range(32).map(() => [0.1, 0.8, 0.3])));
    });

    test('stand where they are put, when they are made at one point and placed in the same frame', (game) => {
        FLOORS['a mesh'](game);
        leaveFree(4);
        const places = apart(25).flatMap(([x, y, z]) => [[x, y, z], [x, y + 1, z]]);
        const crates = addCrates(game, places.map(() => POINT));
        crates.forEach(({ rigidbody }, i) => rigidbody.teleport(...places[i]));
        game.seconds(0.3);
        crates.forEach((crate, i) => expect(crate.getPosition().y).to.be.closeTo(places[i][1], 0.05));
    });
});
