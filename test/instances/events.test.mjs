import { expect } from 'chai';
import { STORE_WHEN_SLOW, describeOnEachBackend, range, useGame, v3 } from '../support/game.mjs';

const EVENTS = [
    'preremove', 'postremove', 'preconvert', 'postconvert', 'presimulationchange', 'postsimulationchange', 'impact'
].map(name => `instance:${name}`);

function logEvents(emitter) {
    const log = [];
    for (const name of EVENTS) emitter.on(name, (id, ...rest) => log.push({ name: name.slice(9), id, rest }));
    return log;
}

describeOnEachBackend('events', () => {
    const test = useGame();

    test('pre-events fire at once and post-events at the end of the frame, on the actor and the subsystem', (game) => {
        const { instances } = game,
            actor = game.addActor({ gravity: false }),
            id = actor.spawn({ position: v3(1, 2, 3) });
        const logs = [logEvents(actor), logEvents(instances)], statesSeen = [];
        for (const name of ['instance:preconvert', 'instance:preremove']) {
            actor.on(name, () => statesSeen.push(game.state(id)));
        }
        game.frames();
        instances.store(id);
        instances.remove(id);
        expect(logs[0].map(({ name }) => name)).to.deep.equal(['preconvert', 'presimulationchange', 'preremove']);
        game.frames();
        expect(logs[0].slice(3).map(({ name }) => name)).to.deep.equal([
            'postconvert',
            'postsimulationchange',
            'postremove'
        ]);
        expect(logs[1]).to.deep.equal(logs[0]);
        expect(statesSeen).to.deep.equal(['dynamic', 'stored']);
        const [reason, position, rotation, state] = logs[0][3].rest;
        expect([reason, position.toArray(), rotation.w, state]).to.deep.equal(['explicit', [1, 2, 3], 1, 'stored']);
        expect(logs[0][4].rest[0]).to.equal(false);
    });

    test('auto-stop gives its reason, and the mask mutes kinds', (game) => {
        const log = logEvents(game.instances);
        const events = { preConvert: false, preSimulationChange: false, postSimulationChange: false };
        game.addActor({ autoStop: STORE_WHEN_SLOW, events }).spawn({ position: v3(0, 0.5, 0) });
        game.seconds(1);
        expect(log.map(({ name, rest }) => [name, rest[0]])).to.deep.equal([['postconvert', 'autoStop']]);
    });

    test('nothing is built or queued for an event with no listener', (game) => {
        const actor = game.addActor();
        game.instances.remove(actor.spawn());
        expect(game.stats.queues.events).to.equal(0);
        actor.on('instance:postremove', () => {});
        game.instances.remove(actor.spawn());
        expect(game.stats.queues.events).to.equal(1);
    });

    test('an impact has its point, impulse and what was hit; resting is none', (game) => {
        const actor = game.addActor({ mass: 100 }), impacts = game.record('instance:impact', actor);
        const lower = actor.spawn({ position: v3(3, 2.5, 0) });
        game.seconds(1.5);
        expect(impacts).to.have.length(1);
        const [id, { point, normal, impulse, entity, otherId }] = impacts[0];
        expect([id, entity, otherId]).to.deep.equal([lower, game.floor, 0]);
        expect(point.distance(v3(3, 0, 0))).to.be.below(0.15);
        expect(normal.y).to.be.closeTo(1, 1e-3);
        expect(impulse).to.be.closeTo(100 * Math.sqrt(2 * 9.81 * 2), 50);

        const upper = actor.spawn({ position: v3(3, 3, 0) });
        game.seconds(2);
        expect(impacts.slice(1).map(([each, hit]) => [each, hit.otherId])).to.have.deep.members([
            [upper, lower],
            [lower, upper]
        ]);
    });

    test('impacts are limited by impulse, by interval and by number in a frame', (game) => {
        game.floor.rigidbody.restitution = 1;
        const countWith = (events, count = 1) => {
            const actor = game.addActor({ mass: 1, restitution: 0.9, events }, { type: 'sphere' });
            const impacts = game.record('instance:impact', actor);
            actor.spawnBatch({ positions: range(count).flatMap(i => [i * 2, 1, 0]) });
            game.seconds(2);
            actor.entity.destroy();
            return impacts.length;
        };
        const bounces = countWith({ impactInterval: 0 });
        expect(bounces).to.be.above(2);
        expect(countWith({ impactThreshold: 50 })).to.equal(0);
        expect(countWith({ impactInterval: 5 })).to.equal(1);
        expect(countWith({ impactInterval: 0, maxImpactsPerFrame: 3 }, 20)).to.equal(bounces * 3);
    });

    const mischief = {
        'removes that instance': (game, actor, id) => game.instances.remove(id),
        'spawns another': (game, actor) =>
            actor.spawn({ position: v3(game.stats.totals.spawned * 2, 1, 9), lifetime: 0.2 }),
        'destroys the actor': (game, actor) => actor.entity.destroy(),
        'stores, revives, pushes and teleports it': ({ instances }, actor, id) => {
            instances.store(id);
            instances.applyImpulse(id, v3(0, 1, 0));
            instances.teleport(id, v3((id % 64) * 2, 0.6, -9));
        },
        'throws': () => {
            throw new Error('mischief');
        }
    };
    for (const where of [...EVENTS, 'a collision callback']) {
        const declare = EVENTS.includes(where) ? test : test.sharedOnly;
        for (const [deed, misbehave] of Object.entries(mischief)) {
            declare(`survive a listener to ${where} that ${deed}`, (game, logs) => {
                const actor = game.addActor({ autoStop: STORE_WHEN_SLOW, lifetime: { enabled: true, time: 1.2 } });
                const log = logEvents(actor);
                let calls = 0;
                const listener = id => calls < 20 && ++calls && misbehave(game, actor, id);
                if (EVENTS.includes(where)) actor.on(where, listener);
                else {
                    game.floor.collision.on('contact', ({ other, contacts }) =>
                        listener(game.queries.identify(other, contacts[0].pointOther))
                    );
                }

                for (const i of range(4)) actor.spawn({ position: v3(i * 2, 1, 0) });
                for (let frame = 0; frame < 300; frame++) {
                    try {
                        game.frames();
                    } catch (error) {
                        // As without the plugin, a collision callback's exception leaves the frame.
                        expect([where, error.message]).to.deep.equal(['a collision callback', 'mischief']);
                        game.floor.collision.off('contact');
                    }
                }
                expect(calls).to.be.above(0);
                expect(game.stats).to.include({ instances: 0, bodies: 0 });
                const ids = new Set(log.map(({ id }) => id));
                expect(ids.size).to.equal(game.stats.totals.spawned);
                for (const id of ids) {
                    const names = log.filter(event => event.id === id).map(({ name }) => name);
                    expect(names.filter(name => name.endsWith('remove'))).to.deep.equal(['preremove', 'postremove']);
                    expect(names.at(-1)).to.equal('postremove');
                }
                if (deed === 'throws') expect(logs.splice(0)).to.have.length(EVENTS.includes(where) ? calls : 0);
            });
        }
    }

    test.sharedOnly('what a collision callback sets reads back, and outlasts the step', (game) => {
        const { instances } = game, id = game.addActor().spawn({ position: v3(0, 0.6, 0) });
        let done = false;
        game.floor.collision.once('collisionstart', () => {
            instances.teleport(id, v3(9, 9, 9));
            instances.setLinearVelocity(id, v3(0, 0, 3));
            done = true;
        });
        game.until(() => done);
        expect([game.at(id).toArray(), instances.getLinearVelocity(id).toArray()]).to.deep.equal([
            [9, 9, 9],
            [0, 0, 3]
        ]);
        game.frames(21);
        expect(game.at(id).z).to.be.closeTo(10, 1e-3);
    });
});
