import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { range, useGame, v3 } from '../support/game.mjs';
import { slow } from '../support/slow.mjs';

describe('an idle actor', () => {
    const test = useGame();

    /** So many actors that each has its turn only once in five frames, each with a stored box. */
    function addCrowd(game) {
        const actors = range(40).map(() => game.addActor());
        const ids = actors.map((actor, i) => actor.spawn({ position: v3(i * 2, 0.5, 0), stored: true }));
        game.frames(2);
        return { actors, ids };
    }

    it(slow('runs no JavaScript, whether its instances are stored or asleep'), () => {
        const program = fileURLToPath(new URL('../support/count-idle-actors.mjs', import.meta.url));
        const cases = ['shared:stored', 'fast:stored', 'fast:asleep', 'worker:asleep'];
        const costs = JSON.parse(execFileSync(process.execPath, [program, ...cases]));
        expect(Math.max(...costs), String(costs)).to.be.below(0.5);
    });

    test('is not visited by the engine either', (game) => {
        addCrowd(game);
        expect(game.app.systems.script._enabledComponents.length).to.equal(0);
    });

    test('takes in an attribute, or a field of a group, before the next step', (game) => {
        const { actors, ids } = addCrowd(game), removals = game.record('instance:preremove');
        for (const actor of actors) actor.mass = 7;
        game.frames();
        expect(ids.map(id => game.instances.getMass(id))).to.deep.equal(ids.map(() => 7));
        for (const actor of actors) actor.events.preRemove = false;
        game.frames();
        for (const id of ids) game.instances.remove(id);
        expect(removals).to.have.length(0);
    });

    test('finds a change through a kept group when its turn comes', (game) => {
        const { actors, ids } = addCrowd(game), groups = actors.map(({ events }) => events);
        const removals = game.record('instance:preremove');
        game.frames();
        for (const events of groups) events.preRemove = false;
        game.frames(5);
        for (const id of ids) game.instances.remove(id);
        expect(removals).to.have.length(0);
    });

    test('gives impacts to a listener that comes late', (game) => {
        const { actors, ids } = addCrowd(game), heard = new Set();
        for (const id of ids) game.instances.teleport(id, game.at(id).add(v3(0, 0.1, 0)));
        for (const id of ids) game.instances.setLinearVelocity(id, v3(0, -5, 0));
        for (const actor of actors) actor.once('instance:impact', id => heard.add(id));
        game.frames(4);
        expect(heard.size).to.equal(ids.length);
    });
});
