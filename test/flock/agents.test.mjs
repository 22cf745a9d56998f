import { expect } from 'chai';
import { Vec3 } from 'playcanvas';
import { controlOf } from '../support/controls.mjs';
import { INERT, useFlockGame } from '../support/flock-game.mjs';
import { readAgents } from '../support/flocks.mjs';
import { range, v3 } from '../support/game.mjs';
import { seededRandom } from '../support/scenes.mjs';

const SIZE = 0.5;
const byValue = (a, b) => a - b;

function pointsFrom(seed) {
    const random = seededRandom(seed);
    return size => v3(random() - 0.5, random() - 0.5, random() - 0.5).mulScalar(size * 2);
}

/** The fraction at which a segment enters a sphere, or Infinity. */
function entry(start, end, center, radius) {
    const span = end.clone().sub(start), along = center.clone().sub(start).dot(span) / span.lengthSq();
    const miss = start.clone().addScaled(span, along).distance(center);
    const fraction = along - Math.sqrt(radius ** 2 - miss ** 2) / span.length();
    return fraction >= 0 && fraction <= 1 ? fraction : Infinity;
}

/** Compares each query with a pass over every agent. Returns how many rays hit. */
function checkQueries(flock, pick, count = 12) {
    const agents = flock.getAgents().map(id => ({ id, place: flock.getPosition(id) }));
    const least = score => agents.reduce((best, agent) => (score(agent) < score(best) ? agent : best));
    return range(count).filter((i) => {
        const point = agents[i * 7].place.clone().add(pick([0.3, 2, 40][i % 3])), radius = [0, 1.5, 5, 3000][i % 4];
        expect(flock.overlapSphere(point, radius).sort(byValue)).to.deep.equal(
            agents.filter(({ place }) => place.distance(point) <= radius + SIZE / 2).map(({ id }) => id).sort(byValue)
        );
        const nearest = least(({ place }) => place.distance(point));
        expect(flock.findNearest(point)).to.equal(nearest.id);
        expect(flock.findNearest(point, { maxDistance: 1 }))
            .to.equal(nearest.place.distance(point) <= 1 ? nearest.id : null);

        const end = new Vec3().lerp(point, agents[i * 5].place.clone().add(pick(0.3)), i % 2 ? 1.5 : 9);
        const fractionOf = ({ place }) => entry(point, end, place, SIZE / 2), first = least(fractionOf);
        const hit = flock.raycastFirst(point, end);
        expect(hit?.id).to.equal(fractionOf(first) <= 1 ? first.id : undefined);
        if (hit) expect(first.place.clone().addScaled(hit.normal, SIZE / 2).distance(hit.point)).to.be.below(1e-4);
        return hit;
    }).length;
}

for (const workers of [0, 1]) {
    describe(`a flock's agents, with ${workers} workers`, () => {
        const test = useFlockGame();

        for (const [name, properties] of Object.entries({
            'a dense flock': { count: 3000 },
            'a flock much wider than its grid': { count: 800, perceptionRadius: 0.3, halfExtents: v3(300, 40, 90) }
        })) {
            test(`queries agree with brute force in ${name}, between steps and after edits`, async (game) => {
                const flock = game.addFlock({ ...properties, workers, size: SIZE, sizeVariation: 0, stepRate: 15 });
                const pick = pointsFrom(1);
                let hits = checkQueries(flock, pick);
                for (let round = 0; round < 10; round++) {
                    await game.framesInStep(3);
                    hits += checkQueries(flock, pick);
                    const ids = flock.getAgents();
                    flock.setPosition(ids[7], pick(30));
                    flock.setVelocity(ids[14], pick(50));
                    flock.removeAgent(ids[round + 30]);
                    if (round % 2) flock.addAgent(pick(5));
                    if (round === 5) flock.perceptionRadius *= 2;
                    hits += checkQueries(flock, pick);
                }
                expect([hits > 100, game.stats.flocks.workers]).to.deep.equal([true, workers]);
            });
        }

        test('a value just set reads back as set, and the agent goes on from there', async (game) => {
            const flock = game.addFlock({ ...INERT, count: 20, workers, minSpeed: 1, maxSpeed: 3 });
            await game.framesInStep(7, 1 / 144);
            const before = flock.getPosition(3);
            flock.setVelocity(3, v3(0, 2, 0));
            expect(flock.getPosition(3).distance(before)).to.be.below(1e-5);
            flock.setPosition(5, v3(1.5, 2, -3));
            flock.setVelocity(5, v3(0, 0, 2));
            game.frames(1, 0);
            expect([flock.getPosition(5), flock.getVelocity(5), flock.getVelocity(3)])
                .to.deep.equal([v3(1.5, 2, -3), v3(0, 0, 2), v3(0, 2, 0)]);
            await game.framesInStep(30);
            expect(flock.getPosition(5).distance(v3(1.5, 2, -2))).to.be.below(0.07);
        });

        test('an agent that is steered on every frame keeps its speed', async (game) => {
            const flock = game.addFlock({ ...INERT, count: 1, workers, minSpeed: 1, maxSpeed: 3 });
            flock.setPosition(0, v3());
            for (let frame = 0; frame < 144; frame++) {
                flock.setVelocity(0, v3(2, 0, 0));
                await game.framesInStep(1, 1 / 144);
            }
            expect(flock.getPosition(0).distance(v3(2, 0, 0))).to.be.below(0.01);
        });

        test('an agent that is steered at the bounds or a thin wall on every frame never gets past', async (game) => {
            const bounded = game.addFlock({ count: 1, workers, halfExtents: v3(2, 2, 2) });
            const walled = game.addFlock({ count: 1, workers, size: 0.05 }), flocks = [bounded, walled];
            walled.addObstacle({ type: 'box', position: v3(2, 0, 0), halfExtents: v3(0.01, 20, 20) });
            for (const hz of [50, 75, 144]) {
                for (const flock of flocks) flock.setPosition(0, v3());
                for (let frame = 0; frame < hz; frame++) {
                    for (const flock of flocks) flock.setVelocity(0, v3(5, 0, 0));
                    await game.framesInStep(1, 1 / hz);
                    for (const flock of flocks) expect(flock.getPosition(0).x).to.be.at.most(2);
                }
                for (const flock of flocks) expect(flock.getPosition(0).x).to.be.above(1.8);
            }
        });

        test('a position set just after a change of seed is kept', async (game) => {
            const flock = game.addFlock({ count: 20, workers });
            await game.framesInStep(3);
            flock.seed = 2;
            flock.setPosition(0, v3(1, 2, 3));
            await game.framesInStep(1);
            expect(flock.getPosition(0).distance(v3(1, 2, 3))).to.be.below(0.1);
        });

        test('ids stay with their agents through any mix of additions, removals and counts', async (game) => {
            const still = { ...INERT, minSpeed: 0, maxSpeed: 0, maxAcceleration: 0 };
            const flock = game.addFlock({ ...still, count: 40, workers });
            const random = seededRandom(3), pick = pointsFrom(3);
            expect(flock.getAgents()).to.deep.equal(range(40));
            const places = new Map(range(40).map(id => [id, flock.getPosition(id)])), dead = new Set();
            const any = () => [...places.keys()][Math.floor(random() * places.size)];
            const actions = [
                () => (place => places.set(flock.addAgent(place), place))(pick(5)),
                (id = any()) => flock.removeAgent(id) && places.delete(id) && dead.add(id),
                (id = any(), place = pick(5)) => flock.setPosition(id, place) && places.set(id, place),
                () => game.frames(),
                () => game.framesInStep(1)
            ];
            for (let turn = 1; turn <= 600; turn++) {
                await actions[Math.floor(random() * actions.length)]();
                if (turn % 50 === 0) {
                    flock.count = [700, 0, 30, 3000][turn / 50 % 4];
                    expect(flock.agentCount).to.equal(flock.count);
                    for (const id of [...places.keys()].filter(each => !flock.isValid(each))) {
                        places.delete(id);
                        dead.add(id);
                    }
                    for (const id of flock.getAgents().filter(each => !places.has(each))) {
                        places.set(id, flock.getPosition(id));
                    }
                }
                expect(flock.agentCount).to.equal(places.size);
                expect([...places].every(([id, place]) => flock.getPosition(id).distance(place) < 1e-4)).to.equal(true);
            }
            expect([dead.size > 1000, [...dead].some(id => flock.isValid(id))]).to.deep.equal([true, false]);
            game.frames();
            expect(game.batches()[0].instancingCount).to.equal(places.size);
        });
    });
}

describe('a flock\'s ids', () => {
    const test = useFlockGame();

    test('a dead id, and anything that is no id, gives false or null and changes nothing', (game) => {
        const flock = game.addFlock({ count: 5 });
        flock.removeAgent(2);
        const reborn = flock.addAgent(), before = readAgents(flock);
        for (const id of [2, 5, -1, 1.5, NaN, '1', null, undefined, 2 ** 32, reborn + 2 ** 20]) {
            expect([flock.getPosition(id), flock.getVelocity(id), flock.knockDown(id)]).to.deep.equal([null, null, 0]);
            expect([flock.setPosition(id, v3()), flock.setVelocity(id, v3()), flock.removeAgent(id)])
                .to.deep.equal([false, false, false]);
        }
        expect(readAgents(flock)).to.deep.equal(before);
    });

    test('a count of 0 draws and finds nothing, and can be raised', (game) => {
        const flock = game.addFlock({ count: 0 });
        game.frames(3);
        expect([flock.findNearest(v3()), flock.overlapSphere(v3(), 99), flock.raycastFirst(v3(), v3(9, 0, 0))])
            .to.deep.equal([null, [], null]);
        expect(game.batches().filter(batch => batch.visible || batch.instancingCount > 0)).to.deep.equal([]);
        flock.count = 3;
        game.frames();
        expect([flock.getAgents(), game.batches()[0].instancingCount]).to.deep.equal([[0, 1, 2], 3]);
    });

    test('takes a million agents, and no more', (game) => {
        const flock = game.addFlock({ count: 1e6, halfExtents: v3(1e5, 1e5, 1e5) });
        const before = flock.getPosition(999999);
        game.frames(1, 1 / 60);
        expect(flock.findNearest(before)).to.equal(999999);
        expect(() => flock.addAgent()).to.throw('at most 1,000,000 agents');
    });

    test('memory follows the agents, not the bounds', (game) => {
        const [small, vast] = [5, 1e6].map(size => game.addFlock({ count: 2000, halfExtents: v3(size, size, size) }));
        game.frames();
        const bytesOf = script => controlOf(script).running.scheduler.local.thread.ints.byteLength;
        expect(bytesOf(vast)).to.equal(bytesOf(small)).and.be.below(1e6);
    });
});
