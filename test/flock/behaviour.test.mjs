import { expect } from 'chai';
import { Entity, Vec3 } from 'playcanvas';
import { INERT, triples, useFlockGame } from '../support/flock-game.mjs';
import { centreOf, localPolarisation, meanNeighbours, readAgents } from '../support/flocks.mjs';
import { range, v3 } from '../support/game.mjs';
import { slow } from '../support/slow.mjs';

const vectorsOf = values => triples(values).map(each => new Vec3(each));
const placesOf = flock => vectorsOf(readAgents(flock).positions);
const speedsOf = flock => vectorsOf(readAgents(flock).velocities).map(each => each.length());
const mean = values => values.reduce((sum, value) => sum + value) / values.length;
const furthest = flock => Math.max(...readAgents(flock).positions.map(Math.abs));

describe('a flock\'s behaviour', () => {
    const test = useFlockGame();

    test(slow('from a random start starlings come to fly alike, but not without alignment'), (game) => {
        const starlings = { preset: 'starlings', count: 3000 };
        const flocks = [game.addFlock(starlings), game.addFlock({ ...starlings, alignmentWeight: 0 })];
        const polarisations = () => flocks.map(flock => localPolarisation(readAgents(flock), flock.perceptionRadius));
        expect(Math.max(...polarisations())).to.be.below(0.15);
        for (let second = 1; second <= 20; second++) {
            game.seconds(1);
            const [aligned, unaligned] = polarisations();
            if (second >= 10) expect(aligned, `at ${second} s`).to.be.above(0.9);
            expect(unaligned, `at ${second} s`).to.be.below(0.3);
        }
    });

    test('fish school on the level, and insects swarm around their entity in disorder', (game) => {
        const [fish, insects] = ['fish', 'insects'].map(preset => game.addFlock({ preset }));
        game.seconds(15);
        const school = readAgents(fish), swarm = readAgents(insects);
        expect(localPolarisation(school, fish.perceptionRadius)).to.be.above(0.9);
        expect(meanNeighbours(school.positions, fish.perceptionRadius)).to.be.above(10);
        expect(mean(vectorsOf(school.velocities).map(each => Math.abs(each.normalize().y)))).to.be.below(0.25);
        expect(localPolarisation(swarm, insects.perceptionRadius)).to.be.below(0.2);
        expect(centreOf(swarm.positions).length()).to.be.below(0.3);
    });

    test('cohesion draws it together and separation spreads it', (game) => {
        const flocks = [{ cohesionWeight: 3 }, {}, { separationWeight: 4 }].map(more => game.addFlock(more));
        game.seconds(8);
        const [tight, usual, loose] = flocks.map(flock => meanNeighbours(readAgents(flock).positions, 1.5));
        expect(tight).to.be.above(usual * 1.5);
        expect(usual).to.be.above(loose * 1.5);
    });

    test('keeps to its limits of speed and steering', (game) => {
        const flock = game.addFlock({ boundsMode: 'wrap', separationWeight: 9, wanderWeight: 5, maxAcceleration: 6 });
        let before = vectorsOf(readAgents(flock).velocities), hardest = 0;
        for (let frame = 0; frame < 90; frame++) {
            game.frames();
            const now = vectorsOf(readAgents(flock).velocities), speeds = speedsOf(flock);
            hardest = Math.max(hardest, ...now.map((each, i) => each.distance(before[i]) * 60));
            expect([Math.min(...speeds) > 1.9999, Math.max(...speeds) < 5.0001]).to.deep.equal([true, true]);
            before = now;
        }
        expect(hardest).to.be.within(5, 6.01);
    });

    test('agents at rest in one place part, and one can fly straight up', (game) => {
        for (const more of [{}, { wanderWeight: 0, minSpeed: 0 }]) {
            const flock = game.addFlock({ count: 100, ...more });
            for (const id of range(100)) {
                flock.setPosition(id, v3(1, 1, 1));
                flock.setVelocity(id, v3(0, id === 0 ? 3 : 0, 0));
            }
            for (let frame = 0; frame < 120; frame++) {
                game.frames();
                const rows = new Float32Array(game.batches()[0].instancingData.vertexBuffer.lock());
                expect(rows.every(Number.isFinite)).to.equal(true);
            }
            expect(meanNeighbours(readAgents(flock).positions, 0.1)).to.equal(0);
            flock.entity.destroy();
        }
    });

    test('one seed flies the same at 30, 60 and 144 Hz, and frames of 0 and 5 s do no harm', (game) => {
        const [slow, usual, fast] = [30, 60, 144].map((hz) => {
            const flock = game.addFlock({ count: 400, halfExtents: v3(5, 5, 5) });
            game.seconds(4, hz);
            const agents = readAgents(flock);
            game.frames(1, 0);
            expect(readAgents(flock)).to.deep.equal(agents);
            game.frames(1, 5);
            expect(furthest(flock)).to.be.at.most(5);
            expect(game.stats.flocks.steps).to.equal(248);
            flock.entity.destroy();
            return agents;
        });
        for (const other of [slow, fast]) {
            expect(other.velocities).to.deep.equal(usual.velocities);
            expect(Math.max(...other.positions.map((value, i) => Math.abs(value - usual.positions[i]))))
                .to.be.below(1e-5);
        }
    });

    test('moves evenly between steps, and follows both time scales', (game) => {
        const flock = game.addFlock({ ...INERT, count: 1, stepRate: 10, minSpeed: 2, maxSpeed: 2, boundsMode: 'wrap' });
        flock.setPosition(0, v3());
        flock.setVelocity(0, v3(2, 0, 0));
        for (let frame = 1; frame <= 30; frame++) {
            game.frames(1, 1 / 144);
            expect(flock.getPosition(0).x).to.be.closeTo(2 * frame / 144, 1e-5);
        }
        const { x } = flock.getPosition(0);
        game.app.timeScale = 0.5;
        game.physics.timeScale = 0.25;
        game.seconds(2);
        expect(flock.getPosition(0).x - x).to.be.closeTo(0.5, 1e-4);
    });

    test('another seed flies another way, and changing it back starts again', (game) => {
        const flock = game.addFlock({ count: 50, seed: 7 }), start = readAgents(flock);
        const startWith = (seed) => {
            game.frames(5);
            flock.seed = seed;
            game.frames(1, 0);
            return readAgents(flock);
        };
        expect(startWith(8)).to.not.deep.equal(start);
        expect(startWith(7)).to.deep.equal(start);
    });

    test('a crowd let go from one cell spreads with no preferred direction', (game) => {
        const drifts = range(8).map((seed) => {
            const flock = game.addFlock({ count: 5000, seed, boundsMode: 'wrap', halfExtents: v3(99, 99, 99) });
            for (const [id, place] of placesOf(flock).entries()) {
                flock.setPosition(id, place.divScalar(150).addScalar(0.75));
            }
            game.seconds(1.5);
            const { positions } = readAgents(flock);
            expect(meanNeighbours(positions, 1.5, 50)).to.be.below(500);
            flock.entity.destroy();
            return centreOf(positions).subScalar(0.75);
        });
        // A biased sample sends every flock the same way, at several metres a second.
        expect(centreOf(drifts.flatMap(drift => drift.toArray())).length()).to.be.below(0.15);
    });

    test('the neighbour cap does not make a crowded flock shiver', (game) => {
        const [capped, exact] = [128, 0].map((maxCandidates) => {
            const flock = game.addFlock({
                count: 2000, separationWeight: 0.1, cohesionWeight: 2, homingWeight: 0.5, maxCandidates
            });
            game.seconds(6);
            expect(meanNeighbours(readAgents(flock).positions, 1.5)).to.be.above(150);
            const [a, b, c] = range(3).map(() => (game.frames(), vectorsOf(readAgents(flock).velocities)));
            flock.entity.destroy();
            // The change from one step's turn to the next, in degrees.
            const radians = a.map((first, i) => first.add(c[i]).addScaled(b[i], -2).length() / b[i].length());
            return mean(radians) * 180 / Math.PI;
        });
        expect(capped).to.be.below(exact + 0.5);
    });

    for (const boundsShape of ['box', 'sphere']) {
        for (const boundsMode of ['steer', 'wrap']) {
            test(`stays in a turned ${boundsShape} that it must ${boundsMode}, and follows it`, (game) => {
                const entity = new Entity('flock', game.app);
                entity.setEulerAngles(30, 40, 50);
                const properties = { count: 300, boundsShape, boundsMode, halfExtents: v3(6, 2, 3), boundsRadius: 4 };
                const flock = game.addFlock({ ...properties, maxAcceleration: 4 }, { entity });
                const reachOf = ({ x, y, z }) => (boundsShape === 'box'
                    ? Math.max(Math.abs(x) / 6, Math.abs(y) / 2, Math.abs(z) / 3)
                    : Math.hypot(x, y, z) / 4);
                const outermost = () => {
                    const inverse = entity.getWorldTransform().clone().invert();
                    return Math.max(...placesOf(flock).map(place => inverse.transformPoint(place)).map(reachOf));
                };
                let longest = 0;
                for (let frame = 0; frame < 300; frame++) {
                    const before = placesOf(flock);
                    game.frames(1, 1 / 100);
                    longest = Math.max(longest, ...placesOf(flock).map((place, i) => place.distance(before[i])));
                    expect(outermost()).to.be.at.most(1.00001);
                }
                expect(longest > 3, 'an agent jumped across').to.equal(boundsMode === 'wrap');
                entity.setPosition(25, 0, 0);
                game.seconds(15);
                expect(outermost()).to.be.at.most(1.00001);
            });
        }
    }

    test('a planar flock keeps to its entity\'s plane, and can be flattened live', (game) => {
        const entity = new Entity('flock', game.app);
        entity.setPosition(0, 0, 4);
        entity.setEulerAngles(90, 0, 0);
        const flock = game.addFlock({ count: 300, predators: [v3(0, 0, 6)] }, { entity });
        flock.addObstacle({ type: 'sphere', position: v3(3, 0, 5), radius: 2 });
        flock.planar = true;
        for (const frames of [2, 300]) {
            game.frames(frames);
            expect(Math.max(...placesOf(flock).map(({ z }) => Math.abs(z - 4)))).to.be.below(1e-4);
            expect(Math.min(...placesOf(flock).map(place => place.distance(v3(3, 0, 5))))).to.be.above(2);
        }
        expect(Math.min(...speedsOf(flock))).to.be.above(1.999);
    });

    test('seeks the nearest target, entity or point, and ignores a disabled one', (game) => {
        const entity = new Entity('food', game.app), point = v3(-8, 0, 0);
        game.app.root.addChild(entity);
        entity.setPosition(8, 0, 0);
        const flock = game.addFlock({ count: 200, targets: [entity, null, point], targetWeight: 1.5 });
        const near = place => flock.overlapSphere(place, 4).length;
        game.seconds(6);
        expect([near(entity.getPosition()), near(point)].every(count => count > 60)).to.equal(true);
        entity.enabled = false;
        point.set(0, 0, 8);
        game.seconds(8);
        expect(near(point)).to.be.above(190);
    });

    for (const [how, frighten] of Object.entries({
        'a predator': flock => flock.predators.push(v3()),
        'a scatter': flock => flock.scatter(v3(), 5),
        'a blast, if it opts in': (flock, game) => {
            flock.startledByImpulses = true;
            game.instances.applyRadialImpulse(v3(), 5, 10);
        }
    })) {
        test(`flees from ${how}`, (game) => {
            const properties = { count: 3000, halfExtents: v3(8, 8, 8) };
            const flock = game.addFlock(properties), calm = game.addFlock(properties);
            frighten(flock, game);
            game.seconds(0.8);
            expect(calm.overlapSphere(v3(), 3).length).to.be.above(60);
            expect(flock.overlapSphere(v3(), 3).length).to.be.below(3);
            expect(mean(speedsOf(flock))).to.be.above(mean(speedsOf(calm)));
            flock.predators.length = 0;
            flock.targets = [v3()];
            game.seconds(4);
            expect(flock.overlapSphere(v3(), 3).length).to.be.above(60);
        });
    }
});
