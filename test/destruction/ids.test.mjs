import { expect } from 'chai';
import { controlOf } from '../support/controls.mjs';
import { addEntity, addProp } from '../support/destructibles.mjs';
import { Game, useGame } from '../support/game.mjs';

/** Two rooms with the same name, each with two crates of one name, and a vase that stands on one of them. */
function loadLevel(game) {
    const root = addEntity(game.app, { name: 'level', type: null });
    const props = [0, 10].flatMap((x) => {
        const room = addEntity(game.app, { name: 'room', type: null, position: [x, 0, 0], parent: root });
        const add = (name, parent, position) => addProp(game, { mode: 'scatter' }, { name, parent, position });
        const crates = [add('crate', room, [0, 0, 0]), add('crate', room, [2, 0, 0])];
        return [...crates, add('vase', crates[0].entity, [0, 1, 0])];
    });
    game.frames(1);
    return { root, props };
}

const breakableOf = script => controlOf(script).running;
const idsOf = ({ props }) => props.map(script => breakableOf(script).id);

describe('the ids of breakables', () => {
    const test = useGame();

    test('are distinct, and the same when a level is loaded again in one app', (game) => {
        const first = loadLevel(game), ids = idsOf(first);
        expect(new Set(ids).size).to.equal(6);
        first.props[0].break();
        first.root.destroy();
        expect(game.sim.runtime.destructionSystem.breakables.byId.size).to.equal(0);
        expect(idsOf(loadLevel(game))).to.eql(ids);
    });

    test.withOwnGames('are the same in a new app, whatever other props it has made first', () => {
        const [plain, busy] = [0, 3].map((others) => {
            const game = new Game();
            for (let i = 0; i < others; i++) addProp(game, { mode: 'none' }, { name: 'barrel' });
            const ids = idsOf(loadLevel(game));
            game.destroy();
            return ids;
        });
        expect(busy).to.eql(plain);
    });

    test('name the pools of their debris', (game) => {
        const [prop] = loadLevel(game).props;
        prop.break();
        const { id, debris } = breakableOf(prop);
        expect(debris.pool.identity.id).to.equal(`${id}#0`);
    });

    test('outlast a break and a reset', (game) => {
        const level = loadLevel(game), ids = idsOf(level);
        for (const prop of level.props) prop.break();
        level.props[1].reset();
        expect(idsOf(level)).to.eql(ids);
    });
});
