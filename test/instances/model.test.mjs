import { expect } from 'chai';
import fc from 'fast-check';
import { Game, describeOnEachBackend, useGame, v3 } from '../support/game.mjs';
import { checkInvariants } from '../support/invariants.mjs';

/** Predicts the outcome of each call, with physics left out. 'moving' stands for pending or dynamic. */
class Model {
    alive = new Map();
    all = [];
    removed = [];
    elapsed = 0;
    /** Timers count whole steps. */
    time = 0;

    spawn(id, kind, value) {
        this.all.push(id);
        this.alive.set(id, { kind, value, expires: Infinity });
    }

    remove(id) {
        return this.alive.delete(id) && this.removed.push(id) > 0;
    }

    /** Changes the kind by a table, in which 'any' is the default. Returns whether the handle is alive. */
    change(id, table) {
        const instance = this.alive.get(id);
        if (instance) instance.kind = table[instance.kind] ?? table.any ?? instance.kind;
        return !!instance;
    }

    advance(seconds) {
        this.elapsed += seconds;
        this.time = Math.floor(this.elapsed * 60) / 60;
        for (const [id, { expires }] of this.alive) {
            if (expires <= this.time) this.remove(id);
        }
    }
}

const KINDS = {
    pending: ['moving', 'still'],
    dynamic: ['moving'],
    disabled: ['still'],
    frozen: ['frozen'],
    stored: ['stored']
};
const place = n => v3(n % 4 * 0.8, 0.5 + (n >> 2) % 4 * 0.8, (n >> 4) % 4 * 0.8);

const CALLS = {
    spawn({ actors }, model, id, n) {
        const kind = ['moving', 'moving', 'still', 'stored'][n % 4];
        const options = {
            position: place(n >> 2),
            simulate: kind === 'moving',
            stored: kind === 'stored',
            userValue: n
        };
        model.spawn(actors[n % 3 % 2].spawn(options), kind, n);
    },
    remove: ({ instances }, model, id) => expect(instances.remove(id)).to.equal(model.remove(id)),
    store: ({ instances }, model, id) => expect(instances.store(id)).to.equal(model.change(id, { any: 'stored' })),
    freeze: ({ instances }, model, id) => expect(instances.freeze(id)).to.equal(model.change(id, { any: 'frozen' })),
    revive: ({ instances }, model, id) => expect(instances.revive(id)).to.equal(model.change(id, { any: 'moving' })),
    disable: ({ instances }, model, id) =>
        expect(instances.setSimulating(id, false)).to.equal(model.change(id, { moving: 'still' })),
    push({ instances }, model, id, n) {
        model.change(id, { stored: 'moving' });
        expect(instances.applyImpulse(id, v3(n % 7 - 3, n % 5, 0))).to.equal(model.alive.get(id)?.kind === 'moving');
    },
    blast({ instances }, model) {
        for (const id of model.alive.keys()) model.change(id, { stored: 'moving' });
        const moving = [...model.alive.values()].filter(({ kind }) => kind === 'moving');
        expect(instances.applyRadialImpulse(v3(), 1e4, 3)).to.equal(moving.length);
    },
    teleport({ instances }, model, id, n) {
        if (instances.teleport(id, place(n))) expect(instances.getPosition(id).distance(place(n))).to.be.below(1e-6);
    },
    sleep: ({ instances }, model, id) => expect(instances.sleep(id)).to.equal(model.alive.get(id)?.kind === 'moving'),
    time({ instances }, model, id, n) {
        // Half a frame off, so that rounding cannot decide the outcome.
        const seconds = (n % 20 + 0.5) / 120;
        if (instances.setLifetime(id, seconds)) model.alive.get(id).expires = model.time + seconds;
    },
    budget: ({ sim }, model, id, n) =>
        sim.configureBudgets({ maxBodies: n % 6, maxTasksPerFrame: n % 3, maxBodyAddsPerFrame: n % 4 }),
    frames(game, model, id, n) {
        const count = 1 + n % 4, dt = (1 + n % 3) / 120;
        game.frames(count, dt);
        model.advance(count * dt);
        expect(game.drawn()).to.have.length(model.alive.size);
    }
};

function compare(game, model, revived) {
    // Whether a stored instance is knocked loose is physics, which the model takes from the events.
    for (const id of revived.splice(0)) model.change(id, { stored: 'moving' });
    for (const id of model.all) {
        const instance = model.alive.get(id);
        expect(game.instances.isValid(id)).to.equal(!!instance);
        if (!instance) continue;
        expect(KINDS[game.state(id)]).to.include(instance.kind);
        expect(game.instances.getUserValue(id)).to.equal(instance.value);
    }
    expect(game.queries.overlapSphere(v3(), 1e4)).to.have.members([...model.alive.keys()]);
    checkInvariants(game.sim);
}

describeOnEachBackend('random sequences of calls', () => {
    const test = useGame();
    const names = [...Object.keys(CALLS), 'spawn', 'spawn', 'frames', 'frames'];
    const calls = fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(999), fc.nat(999)), {
        maxLength: 120,
        size: 'max'
    });

    test.withOwnGames('agree with a simple model', () => {
        fc.assert(fc.property(calls, (sequence) => {
            const game = new Game(), model = new Model(), revived = [];
            // Steps then end inside frames, where rounding cannot move them to the next.
            game.frames(1, 0.001);
            model.advance(0.001);
            game.actors = [
                game.addActor({ mass: 1 }),
                game.addActor({ mass: 1, rubble: { solid: false } }, { type: 'sphere' })
            ];
            const removed = game.record('instance:postremove');
            game.instances.on('instance:preconvert', (id, reason) => reason !== 'explicit' && revived.push(id));
            try {
                for (const [name, pick, n] of [...sequence, ['frames', 0, 0]]) {
                    CALLS[name](game, model, model.all[pick % model.all.length] ?? 0, n);
                    compare(game, model, revived);
                }
                expect(removed.map(([id]) => id)).to.have.members(model.removed);
            } finally {
                game.destroy();
            }
        }), { seed: 2026, numRuns: 80 });
    });
}, { isSlowInWorker: true });
