import { expect } from 'chai';
import { InstancedPhysicsActor } from '../../dist/instanced-physics.mjs';
import { addEntity, addScript, boundsOf, drawnVertices } from '../support/destructibles.mjs';
import { EditorProject } from '../support/editor-project.mjs';
import { useGame, v3 } from '../support/game.mjs';

const ENTITIES = { 'a box': { render: { type: 'box' } }, 'an empty entity': {} };
const BOX = ENTITIES['a box'];
/** The attributes that the manual gives for a crate that falls and shatters. */
const FALLING = { physics: 'simulated', fallDamage: { enabled: true } };

describe('in the Editor', () => {
    let project;
    before(async () => (project = await EditorProject.open()));

    function launch({ app }, name, { components = BOX, changes, position = [0, 0.6, 0], scale = [1, 1, 1] } = {}) {
        const script = project.script(name, changes);
        return project.launch(app, { position, scale, components: { ...components, script } }).script[name];
    }

    describe('with Ammo', () => {
        const test = useGame({ floor: false });

        for (const [title, components] of Object.entries(ENTITIES)) {
            test(`an actor on ${title} drops a grid of boxes, all onto the plane`, (game) => {
                const actor = launch(game, 'instancedPhysicsActor', { components, position: [0, 2, 0] });
                game.seconds(2);
                expect(game.drawn()).to.have.length(25);
                const onPlane = actor.getHandles().filter(id => Math.abs(game.at(id).y - 0.5) < 0.02);
                expect(onPlane).to.have.length(25);
            });
        }

        test('an actor makes room in that grid for a large model', (game) => {
            const actor = launch(game, 'instancedPhysicsActor', { scale: [3, 1, 1] });
            const { halfExtents } = boundsOf(actor.getHandles().map(id => game.at(id)));
            expect(halfExtents.distance(v3(3.3, 0, 1.5).mulScalar(2))).to.be.below(1e-3);
        });

        test('a clone of that actor has a grid too, but not an actor that code makes, nor its clone', (game) => {
            const countsOf = ({ entity, instanceCount }) => {
                const clone = entity.clone();
                game.app.root.addChild(clone);
                return [instanceCount, clone.script.instancedPhysicsActor.instanceCount];
            };
            expect(countsOf(launch(game, 'instancedPhysicsActor'))).to.deep.equal([25, 25]);
            expect(countsOf(addScript(addEntity(game.app), InstancedPhysicsActor))).to.deep.equal([0, 0]);
        });

        for (const [changes, count] of [[{ spawnMode: 'manual' }, 0], [{ transforms: [{ position: [1, 2, 3] }] }, 1]]) {
            test(`an actor with ${JSON.stringify(changes)} has no grid`, (game) => {
                expect(launch(game, 'instancedPhysicsActor', { changes }).instanceCount).to.equal(count);
            });
        }

        test('a prop stands, is solid, and is ready to shatter', async (game) => {
            const prop = launch(game, 'destructibleComponent');
            expect(await prop.prepare()).to.equal(true);
            game.seconds(1);
            expect(game.physics.raycastFirst(v3(0, 5, 0), v3()).entity).to.equal(prop.entity);
            expect(prop.applyDamage(100).presentation).to.equal('fracture');
        });

        test('a prop on an empty entity says that it has no mesh', (game, logs) => {
            launch(game, 'destructibleComponent', { components: {} });
            game.frames(2);
            expect(logs.splice(0)).to.have.length(1).and.to.match(/'Root\/Box'.*has no mesh/);
        });

        test('a crate falls and shatters with no code', async (game) => {
            const prop = launch(game, 'destructibleComponent', { changes: FALLING, position: [0, 4, 0] });
            while (game.stats.destruction.pendingFractures > 0) await new Promise(setImmediate);
            expect(game.until(() => prop.state === 'destroyed')).to.be.below(1);
            game.seconds(4);
            expect(prop.debris).to.have.length(30);
            // A piece may skid off the plane's edge.
            const pieces = boundsOf(drawnVertices(game).filter(({ x, z }) => Math.max(Math.abs(x), Math.abs(z)) < 3.9));
            expect(pieces.getMin().y, 'on the plane').to.be.closeTo(0, 0.03);
            expect(pieces.halfExtents.x, 'spread out').to.be.above(0.8);
        });

        for (const name of ['instancedPhysicsSettings', 'instancedPhysicsOverlay', 'meleeHitSender']) {
            test(`${name} starts quietly`, (game) => {
                const script = launch(game, name, { components: {} });
                game.frames(5);
                expect(script.enabled).to.equal(true);
            });
        }
    });

    describe('with no Ammo', () => {
        const test = useGame({ loadAmmo: () => undefined, floor: false });
        const expectAdvice = logs => expect(logs.splice(0)).to.have.length(1).and.to.match(/Import Ammo/);

        for (const [title, components] of Object.entries(ENTITIES)) {
            test(`a flock on ${title} flies`, (game) => {
                const flock = launch(game, 'flockManager', { components }), start = flock.getPosition(0);
                game.seconds(0.25);
                expect(game.batches().map(({ instancingCount }) => instancingCount)).to.deep.equal([1000]);
                expect(flock.getPosition(0).distance(start)).to.be.above(0.2);
            });
        }

        test('an actor shows its grid, and says what is missing', (game, logs) => {
            launch(game, 'instancedPhysicsActor');
            game.seconds(6, 10);
            expect(game.drawn()).to.have.length(25);
            expectAdvice(logs);
        });

        test('a crate that should fall says why it does not', (game, logs) => {
            launch(game, 'destructibleComponent', { changes: FALLING });
            game.seconds(6, 10);
            expectAdvice(logs);
        });
    });
});
