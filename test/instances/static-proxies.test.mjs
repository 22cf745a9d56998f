import { expect } from 'chai';
import * as pc from 'playcanvas';
import { STORE_WHEN_SLOW, describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';
import { GROUNDS } from '../support/meshes.mjs';
import { countCloseBoxes, seededRandom } from '../support/scenes.mjs';

const SIZE = 0.5;

for (const [name, ground] of Object.entries(GROUNDS)) {
    describeOnEachBackend(`rubble on ${name}`, () => {
        const useTest = useGame({ floor: false });
        const test = (title, body) => useTest(title, game => body(game, ground.add(game)));
        const addActor = (game, properties) =>
            game.addActor({ mass: 1, friction: 0.8, autoStop: STORE_WHEN_SLOW, ...properties }, { size: SIZE });
        const above = (x, z, height) => v3(x, ground.heightAt(x, z) + height, z);
        const heightOf = point => point.y - ground.heightAt(point.x, point.z);
        const settle = game =>
            game.until(() => game.stats.awake + game.stats.states.pending + game.stats.solidBodies === 0, 30);

        function dropHeap(game, actor, count = 150) {
            const random = seededRandom(5);
            return range(count).map(i => actor.spawn({
                position: above(i % 4 * 0.9 - 1.35, (i >> 2) % 4 * 0.9 - 1.35, 0.8 + (i >> 4) * 0.9),
                rotation: new pc.Quat().setFromEulerAngles(random() * 360, random() * 360, random() * 360)
            }));
        }

        function stack(game, actor, count) {
            const rotation = ground.tilt ?? pc.Quat.IDENTITY;
            const ids = range(count).map(i => actor.spawn({
                position: rotation.transformVector(v3(0, 0.28 + i * 0.51, 0)).add(above(0, 4.7, 0)), rotation
            }));
            settle(game);
            expect(heightOf(game.at(ids.at(-1)))).to.be.above(count * SIZE - 0.3);
            return ids;
        }

        /** Stored boxes side by side, two deep. */
        function platform(game, actor) {
            const ids = range(50).map(i =>
                actor.spawn({
                    position: above(
                        (i % 5) * 0.52 - 1,
                        (Math.floor(i / 5) % 5) * 0.52 + 3.7,
                        0.3 + Math.floor(i / 25) * 0.53
                    )
                })
            );
            settle(game);
            return ids;
        }

        /** Whether a box is near enough to the ground, or to a lower box, to be lying on it. */
        function isHeld(game, id) {
            const point = game.at(id), lower = game.queries.overlapSphere(point, 0.45, { ignore: [id] });
            return heightOf(point) < 0.47 || lower.some(other => game.at(other).y < point.y);
        }

        test('a heap settles from the bottom up, keeps its shape, and ends with no body', (game) => {
            const actor = addActor(game), ids = dropHeap(game, actor);
            let unheld = 0, mostLoans = 0;
            actor.on('instance:preconvert', (id, reason) => {
                if (reason === 'autoStop' && !isHeld(game, id)) unheld++;
                mostLoans = Math.max(mostLoans, game.stats.solidBodies);
            });
            settle(game);
            const points = ids.map(id => game.at(id));
            expect(game.stats).to.deep.include({
                bodies: 0,
                states: { pending: 0, dynamic: 0, disabled: 0, frozen: 0, stored: 150 }
            });
            expect([unheld, ids.filter(id => !isHeld(game, id)).length]).to.deep.equal([0, 0]);
            // The solver holds its own heaps up, with no proxy in Ammo.
            expect(mostLoans).to.be.within(...game.simulation === 'shared' ? [21, 150] : [0, 0]);
            expect(countCloseBoxes(Float32Array.from(points.flatMap(point => point.toArray())), 0.45)).to.equal(0);
            expect(Math.min(...points.map(heightOf))).to.be.above(0.2);
            expect(Math.max(...points.map(heightOf))).to.be.above(0.7);
        });

        test('a stack stops from the bottom up, and keeps its shape even if it is not solid', (game) => {
            const actor = addActor(game, { rubble: { solid: false } }), stored = game.record('instance:preconvert');
            const ids = stack(game, actor, 3);
            expect(stored.map(([id]) => id)).to.deep.equal(ids);
        });

        for (const state of ['stored', 'frozen']) {
            test(`a ball and an instance land on ${state} boxes, which then lose their bodies`, (game) => {
                const ids = platform(
                    game,
                    addActor(game, {
                        autoStop: { ...STORE_WHEN_SLOW, action: state === 'stored' ? 'store' : 'freeze' }
                    })
                );
                const ball = game.addBall(above(0.55, 4.7, 1.9).toArray(), 0.3, { angularDamping: 1 });
                const box = game
                    .addActor({ mass: 1, friction: 1 }, { size: SIZE })
                    .spawn({ position: above(-0.5, 4.7, 1.9) });
                game.seconds(0.7);
                expect(heightOf(ball.getPosition())).to.be.above(1.2);
                expect(heightOf(game.at(box))).to.be.above(1.2);
                expect(game.stats.solidBodies).to.be.within(2, 50);
                ball.destroy();
                game.instances.remove(box);
                game.seconds(0.5);
                expect(game.stats.solidBodies + game.stats.bodies).to.equal(0);
                expect(ids.every(id => game.state(id) === state)).to.equal(true);
            });
        }

        test('things fall through rubble that is not solid', (game) => {
            platform(game, addActor(game, { rubble: { solid: false } }));
            const ball = game.addBall(above(0, 4.7, 1.9).toArray(), 0.3);
            game.seconds(1.2);
            expect(heightOf(ball.getPosition())).to.be.below(0.4);
        });

        test('a character stands on a heap, and can feel it with a ray', (game) => {
            const ids = platform(game, addActor(game));
            const character = game.addBody({
                position: above(0.04, 4.74, 2.1).toArray(), collision: { type: 'capsule', radius: 0.4, height: 2 },
                type: 'dynamic', mass: 80, angularFactor: v3(), friction: 1
            });
            for (let frame = 0; frame < 240; frame++) game.frames() ?? character.rigidbody.activate();
            const feet = character.getPosition().clone().add(v3(0, -0.9, 0));
            expect(heightOf(feet)).to.be.above(1);
            const hit = game.physics.raycastFirst(feet, v3(feet.x, feet.y - 0.4, feet.z), {
                filterCallback: entity => entity !== character
            });
            expect(ids).to.include(game.queries.identify(hit.entity, hit.point));
        });

        test('a hard hit revives what it touches, by the actor\'s threshold, and never the frozen', (game) => {
            const outcomes = [
                [{}, 15],
                [{}, 2],
                [{ rubble: { reviveSpeed: 50 } }, 15],
                [{ autoStop: { ...STORE_WHEN_SLOW, action: 'freeze' } }, 15]
            ].map(([properties, speed]) => {
                const actor = addActor(game, properties),
                    id = actor.spawn({ position: above(0, 0, 0.3) });
                const aside = actor.spawn({ position: above(0, 0.8, 0.3) });
                settle(game);
                const revived = game.record('instance:postconvert', actor),
                    start = game.at(id);
                const ball = game.addBall([start.x + 0.55, start.y + 0.1, start.z], 0.15);
                ball.rigidbody.linearVelocity = v3(-speed, 0, 0);
                game.seconds(0.2);
                const outcome = [
                    revived.map(([each, reason]) => [each === id, reason]),
                    game.at(id).distance(start) > 0.3,
                    game.state(aside)
                ];
                for (const entity of [ball, actor.entity]) entity.destroy();
                return outcome;
            });
            expect(outcomes).to.deep.equal([
                [[[true, 'hit']], true, 'stored'],
                [[], false, 'stored'],
                [[], false, 'stored'],
                [[], false, 'frozen']
            ]);
        });

        for (const type of ['kinematic', 'dynamic']) {
            test(`a ${type} car ploughs through a settled field`, (game) => {
                const actor = addActor(game);
                const ids = range(140).map(i =>
                    actor.spawn({ position: above((i % 20) * 0.7, Math.floor(i / 20) * 1.1 - 3.3, 0.32) })
                );
                settle(game);
                const starts = ids.map(id => game.at(id));
                const car = game.addBox(above(-4, 0, 0.75).toArray(), [1.5, 0.5, 0.8], {
                    type,
                    mass: 1200,
                    friction: 0,
                    angularFactor: v3()
                });
                for (let frame = 0; frame < 240; frame++) {
                    if (type === 'kinematic') car.setPosition(above(-4 + frame / 10, 0, 0.65));
                    else car.rigidbody.applyForce((6 - car.rigidbody.linearVelocity.x) * 8000, 0, 0);
                    game.frames();
                }
                const moved = ids.map((id, i) => game.at(id).distance(starts[i]) > 0.2);
                expect(car.getPosition().x).to.be.above(16);
                expect(moved.filter((yes, i) => Math.abs(starts[i].z) < 0.5 && !yes)).to.deep.equal([]);
                expect(moved.filter((yes, i) => Math.abs(starts[i].z) > 3 && yes).length).to.be.below(10);
            });
        }

        const takeAway = {
            'removed': (game, id) => game.instances.remove(id),
            'teleported': (game, id) => game.instances.teleport(id, above(9, 0, 0.4)),
            'blasted away': (game, id) => game.instances.applyImpulse(id, v3(0, 0, 25))
        };
        for (const resting of ['asleep', 'stored']) {
            for (const [how, remove] of Object.entries(takeAway)) {
                test(`a stack that is ${resting} falls within 0.5 s when its bottom box is ${how}`, (game) => {
                    const [bottom, ...rest] = stack(
                        game,
                        addActor(game, resting === 'asleep' ? { autoStop: {} } : {}),
                        3
                    );
                    const heights = rest.map(id => game.at(id).y);
                    remove(game, bottom);
                    game.seconds(0.5);
                    rest.forEach((id, i) => expect(game.at(id).y).to.be.below(heights[i] - 0.25));
                });
            }
        }

        test('small pieces that are dropped on it do not pass through', (game) => {
            const actor = game.addActor({ mass: 1, autoStop: STORE_WHEN_SLOW }, { size: 0.1 });
            const ids = range(100).map(i => actor.spawn({
                position: above(i % 10 * 1.1 - 5, Math.floor(i / 10) * 1.1 - 5, 2),
                rotation: new pc.Quat().setFromEulerAngles(i * 37, i * 61, i * 83)
            }));
            game.seconds(3);
            expect(ids.filter(id => heightOf(game.at(id)) < 0)).to.deep.equal([]);
        });

        test('everything on it falls when the ground is disabled', (game, entity) => {
            const ids = dropHeap(game, addActor(game), 40);
            settle(game);
            entity.enabled = false;
            game.seconds(1);
            expect(ids.filter(id => heightOf(game.at(id)) > -1)).to.deep.equal([]);
        });
    }, { isSlowInWorker: name !== 'a flat floor' });
}
