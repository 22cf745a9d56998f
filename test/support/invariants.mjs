import { expect } from 'chai';

const STATES = [null, 'pending', 'dynamic', 'disabled', 'frozen', 'stored'];
const [NO_BODY, DYNAMIC_BODY, STATIC_BODY] = [0, 1, 2];

/** Checks that the subsystem's modules agree with each other about every instance. */
export function checkInvariants(sim) {
    const { world, sharedBackend } = sim.runtime;
    const { table } = world;
    const stats = sim.getStats();
    const states = { pending: 0, dynamic: 0, disabled: 0, frozen: 0, stored: 0 };
    const faults = [];
    let ammoBodies = 0;

    for (let slot = 0; slot < table.handles.extent; slot++) {
        const state = STATES[table.state[slot]], body = table.body[slot];
        const check = (holds, what) => holds || faults.push(`slot ${slot} (${state}): ${what}`);
        if (state) states[state]++;
        const hasAmmoBody = !!state && !!sharedBackend?.hasBody(slot);
        if (hasAmmoBody) ammoBodies++;
        check(hasAmmoBody === !!sharedBackend?.bodies.store.get(slot), 'Ammo disagrees about its body');
        check(state || body === NO_BODY, 'dead with a body');
        check((state === 'dynamic') === (body === DYNAMIC_BODY), 'dynamic state and body differ');
        check(state !== 'disabled' || body >= STATIC_BODY, 'disabled without a body');
        const hasProxy = body !== NO_BODY && state !== 'dynamic' && state !== 'disabled';
        check(!state || !hasProxy || sharedBackend.proxies.has(slot), 'its proxy is not on record');
        check(!world.awake.has(slot) || state === 'dynamic', 'awake but not dynamic');
        check(!world.guests.has(slot) || state === 'pending', 'a guest but not pending');
        check(world.flyers.has(slot) === (world.guests.has(slot) && !table.isResting(slot)), 'miscounted as flying');
        check(!world.awake.has(slot) || !table.isResting(slot), 'awake but resting');
        check(state || !world.lifetimes.expiries.has(slot), 'dead with a timer');
        check(
            !state || table.position.subarray(slot * 3, slot * 3 + 3).every(Number.isFinite),
            'position is not finite'
        );
    }
    expect(faults.slice(0, 5)).to.deep.equal([]);
    expect(stats.states).to.deep.equal(states);
    expect(world.sharedGroup.bodyCount).to.equal(ammoBodies);
    expect(world.pools.reduce((sum, pool) => sum + pool.members.length, 0)).to.equal(stats.instances);
    if (sim.runtime.destructionSystem) checkDebris(sim.runtime.destructionSystem.breakables);
}

function checkDebris({ debris: { groups, active, settled }, world }) {
    expect([...active, ...settled].every(group => groups.has(group)), 'only live debris is counted').to.equal(true);
    for (const group of groups) {
        const hasBodies = group.pool.members.some(slot => world.table.body[slot] === DYNAMIC_BODY) &&
            group.pool.group === world.sharedGroup;
        expect(!group.isFracture || !hasBodies || active.has(group), 'simulating fragments are counted').to.equal(true);
    }
}
