import { createHash } from 'node:crypto';

const INSTANCE_EVENTS = [
    'preremove', 'postremove', 'preconvert', 'postconvert', 'presimulationchange', 'postsimulationchange', 'impact'
].map(name => `instance:${name}`);
const PROP_EVENTS = ['damage', 'statechange', 'break', 'loot', 'reset'];

const isNumberOrText = value => typeof value === 'number' || typeof value === 'string';

/** A hash of what a game can see of a run. Two builds that give the same one for a seed have behaved the same. */
export class Digest {
    hash = createHash('sha1');

    /** Takes in the order of the events, and the numbers and names that they carry. */
    listenTo({ instances, destruction }) {
        for (const [emitter, names] of [[instances, INSTANCE_EVENTS], [destruction, PROP_EVENTS]]) {
            for (const name of names) emitter.on(name, (...args) => this.add([name, ...args.filter(isNumberOrText)]));
        }
        instances.on('instance:impact', (id, { point, normal, impulse, otherId }) =>
            this.add([point, normal, impulse, otherId]));
    }

    addFrame({ sim, instances }, level) {
        const { states, awake, flying, bodies, solidBodies, queues, totals, destruction } = sim.getStats();
        this.add([states, awake, flying, bodies, solidBodies, queues, totals, destruction.totals]);
        // Not by a query, which would bring the spatial index up to date and so change the run.
        const { table } = sim.runtime.world;
        for (let slot = 0; slot < table.handles.extent; slot++) {
            const id = table.handles.handleOf(slot);
            if (!instances.isValid(id)) continue;
            this.add([id, instances.getPosition(id), instances.getRotation(id), instances.getLinearVelocity(id)]);
        }
        for (const entity of level?.all('body') ?? []) this.add(entity.getPosition());
    }

    add(value) {
        this.hash.update(JSON.stringify(value));
    }

    toString() {
        return this.hash.copy().digest('hex').slice(0, 8);
    }
}
