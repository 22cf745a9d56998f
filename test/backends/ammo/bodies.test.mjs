import { expect } from 'chai';
import * as pc from 'playcanvas';
import { loadFixedAmmo } from '../../support/ammo.mjs';
import { describeOnEachBackend, range, useGame, v3 } from '../../support/game.mjs';
import { pyramidMesh, rockMesh, verticesOf } from '../../support/meshes.mjs';

const addColliderWall = game => game.addBox([0, 50, 0], [0.025, 50, 50]);
const addInstanceWall = game =>
    game.addActor({ gravity: false, mass: 1e7 }).spawn({ position: v3(0, 50, 0), scale: v3(0.05, 20, 40) });

function fireAtWall(game, launch, addWall = addColliderWall) {
    addWall(game);
    // Starts are spread over more than a step's travel, so that every phase is tried.
    const ids = range(30).map(i => launch(v3(-6 - i * 0.06, 50, i - 15), v3(100, 0, 0)));
    game.seconds(0.5);
    return ids.filter(id => game.at(id).x > 0).length;
}

const BUILDS = [
    ['WebAssembly', {}],
    ['fixed-heap JavaScript', { loadAmmo: once(loadFixedAmmo) }]
];

for (const [build, options] of BUILDS) {
    // The solver is the same with either.
    (options.loadAmmo ? describe : describeOnEachBackend)(`bodies on the ${build} Ammo`, () => {
        const test = useGame(options);

        for (const scales of [[0.5, 1, 2], [2, 1, 0.5]]) {
            test(`cubes at scales ${scales} rest at half their size`, (game) => {
                const actor = game.addActor();
                const ids = scales.map((s, i) => actor.spawn({ position: v3(i * 5, 2, 0), scale: v3(s, s, s) }));
                game.seconds(2);
                ids.forEach((id, i) => expect(game.at(id).y).to.be.closeTo(scales[i] / 2, 0.01));
            });
        }

        for (const [name, make] of [
            ['a 5 cm hull', app => rockMesh(app, 0.05)],
            ['a mesh with its pivot at its base', pyramidMesh]
        ]) {
            test(`${name} rests with its lowest drawn vertex on the floor`, (game) => {
                const mesh = make(game.app),
                    actor = game.addActor({ shape: 'convexHull' }, { meshes: [mesh] });
                for (const i of range(5)) {
                    actor.spawn({
                        position: v3(i * 4 - 8, 1.5, 0),
                        rotation: new pc.Quat().setFromEulerAngles(i * 50, 20, i * 70)
                    });
                }
                game.seconds(5);
                const lowest = game
                    .drawn()
                    .map(matrix => Math.min(...verticesOf(mesh, matrix).map(vertex => vertex.y)));
                expect(lowest).to.have.length(5);
                for (const y of lowest) expect(y).to.be.closeTo(0, 0.005);
            });
        }

        test('an instance tumbles about its centre of mass, not its pivot', (game) => {
            const actor = game.addActor({ gravity: false }, { meshes: [pyramidMesh(game.app)] });
            const id = actor.spawn({ position: v3(0, 5, 0), angularVelocity: v3(0, 0, 3) });
            game.seconds(1);
            expect(game.drawn()[0].transformPoint(v3(0, 0.25, 0)).distance(v3(0, 5.25, 0))).to.be.below(1e-4);
            expect(game.at(id).y).to.be.above(5.4);
        });

        test.sharedOnly('rays find a teleported sleeping body at once, and the body wakes', (game) => {
            const actor = game.addActor(), id = actor.spawn({ position: v3(0, 0.5, 0) });
            game.until(() => game.instances.isSleeping(id));
            game.instances.teleport(id, v3(10, 5, 0));
            expect(game.physics.raycastFirst(v3(10, 9, 0), v3(10, 1, 0)).entity).to.equal(actor.entity);
            expect(game.queries.raycastFirst(v3(10, 9, 0), v3(10, 1, 0)).id).to.equal(id);
            expect(game.physics.raycastFirst(v3(0, 9, 0), v3(0, -1, 0)).entity).to.equal(game.floor);
            game.frames();
            expect(game.instances.getLinearVelocity(id).y).to.be.closeTo(-9.81 / 60, 1e-3);
        });

        test('a sleeping body that is given a velocity moves on the next step', (game) => {
            const id = game.addActor().spawn({ position: v3(0, 0.5, 0) });
            game.until(() => game.instances.isSleeping(id));
            game.instances.setLinearVelocity(id, v3(0, 6, 0));
            // Each is drawn a step late. Only Ammo's rays can see the body itself.
            const isShared = game.simulation === 'shared';
            game.frames(isShared ? 1 : 2);
            const hit = (isShared ? game.physics : game.queries).raycastFirst(v3(0, 9, 0), v3(0, -1, 0));
            expect(hit.point.y).to.be.above(1.08);
        });

        for (const shape of ['sphere', 'box', 'convexHull']) {
            const addBullets = (game, ccd = {}) =>
                game.addActor(
                    { shape, mass: 1, ccd },
                    shape === 'convexHull' ? { meshes: [rockMesh(game.app, 0.1)] } : { type: shape, size: 0.1 }
                );

            test(`no ${shape} spawned at 100 m/s passes a 5 cm wall`, (game) => {
                const actor = addBullets(game);
                expect(
                    fireAtWall(game, (position, linearVelocity) => actor.spawn({ position, linearVelocity }))
                ).to.equal(0);
            });

            test(`no ${shape} that an impulse brings to 100 m/s passes a 5 cm wall`, (game) => {
                const actor = addBullets(game);
                expect(fireAtWall(game, (position, impulse) => {
                    const id = actor.spawn({ position });
                    game.frames();
                    game.instances.applyImpulse(id, impulse);
                    return id;
                })).to.equal(0);
            });
        }

        for (const [ccd, passes] of [
            [{ mode: 'off' }, true], [{ mode: 'simulating' }, false], [{ mode: 'all' }, false],
            [{ minSpeed: 150 }, true], [{ maxSpeed: 50 }, true], [{ maxSpeed: 150 }, false]
        ]) {
            for (const [wall, addWall, misses] of [
                ['a dynamic instance', addInstanceWall, passes], ['a collider', addColliderWall, ccd.mode === 'off']
            ]) {
                test.sharedOnly(`with CCD ${JSON.stringify(ccd)}, ${wall} stops ${misses ? 'few' : 'all'}`, (game) => {
                    const actor = game.addActor({ ccd }, { type: 'sphere', size: 0.1 });
                    const fire = (position, linearVelocity) => actor.spawn({ position, linearVelocity });
                    expect(fireAtWall(game, fire, addWall)).to.be.within(...(misses ? [20, 30] : [0, 0]));
                });
            }
        }

        for (const hz of [30, 60, 144]) {
            test.sharedOnly(`an instance moves exactly as an entity beside it does at ${hz} Hz`, (game) => {
                game.frames(1, 0.007);
                const ball = game.addBall([5, 50, 0], 0.5),
                    id = game.addActor({}, { type: 'sphere' }).spawn({ position: v3(0, 50, 0) });
                for (let frame = 0; frame < hz; frame++) {
                    game.frames(1, 1 / hz);
                    expect(game.at(id).y).to.be.closeTo(ball.getPosition().y, 1e-3);
                    expect(game.drawn()[0].getTranslation().y).to.be.closeTo(game.at(id).y, 1e-5);
                }
                expect(game.at(id).y).to.be.below(46);
            });
        }

        // The solver needs no shape for a box.
        test.sharedOnly('shares a shape between bodies of one size, and frees it with the last', (game) => {
            const [a, b] = [game.addActor(), game.addActor()];
            const ids = [a.spawn({ position: v3(0, 1, 0) }), b.spawn({ position: v3(3, 1, 0) })];
            const large = a.spawn({ position: v3(6, 1, 0), scale: v3(2, 2, 2) });
            game.step();
            const counts = [game.stats.shapes];
            for (const id of [large, ...ids]) {
                game.instances.remove(id);
                game.step();
                counts.push(game.stats.shapes);
            }
            expect(counts).to.deep.equal([2, 1, 1, 0]);
        });

        test('follows a change of gravity, except where gravity is off', (game) => {
            const actor = game.addActor(), [heavy, light] = [0, 5].map(x => actor.spawn({ position: v3(x, 20, 0) }));
            game.instances.setGravity(light, false);
            game.frames();
            game.physics.gravity.set(0, 5, 0);
            game.seconds(1);
            expect(game.instances.getLinearVelocity(heavy).y).to.be.closeTo(5 - (9.81 + 5 * game.latency) / 60, 0.01);
            expect(game.at(light).y).to.equal(20);
        });

        test('keeps a weightless instance drifting', (game) => {
            const id = game
                .addActor({ gravity: false })
                .spawn({ position: v3(0, 5, 0), linearVelocity: v3(0.1, 0, 0) });
            game.seconds(5);
            expect(game.at(id).x).to.be.closeTo(0.5, 0.01);
        });
    });
}

function once(load) {
    let loaded;
    return () => (loaded ??= load());
}
