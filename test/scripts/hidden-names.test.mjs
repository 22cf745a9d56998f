import { expect } from 'chai';
import { Script } from 'playcanvas';
import * as plugin from '../../dist/instanced-physics.mjs';
import { controlOf } from '../support/controls.mjs';
import { addEntity, addScript } from '../support/destructibles.mjs';
import { useGame } from '../support/game.mjs';

const TYPES = Object.values(plugin).filter(each => each.scriptName);
const BODY = { collision: {}, rigidbody: { type: 'kinematic' } };

describe('the names of a script', () => {
    const test = useGame();

    for (const Type of TYPES.filter(each => each !== plugin.InstancedPhysicsOverlay)) {
        test(`a subclass of ${Type.scriptName} may have a field named control, and be cloned`, (game) => {
            const script = addScript(addEntity(game.app, { components: BODY }), class extends Type {
                static scriptName = 'steered';
                control = 'wasd';
            }, Type === plugin.FlockManager ? { count: 2, workers: 0 } : {});
            game.app.root.addChild(script.entity.clone());
            game.frames(2);
            expect(script.control).to.equal('wasd');
        });
    }

    test('has no field but its attributes and the engine\'s', ({ app }) => {
        const entity = addEntity(app);
        entity.addComponent('script');
        const engineFields = Object.keys(new Script({ app, entity, enabled: false }));
        for (const Type of TYPES) {
            const script = entity.script.create(Type, { enabled: false });
            const known = [...engineFields, ...Object.keys(controlOf(script).reader.schema)];
            expect(Object.keys(script).filter(key => !known.includes(key) && key[0] !== '_')).to.deep.equal([]);
        }
    });
});
