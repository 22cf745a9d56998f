// Ways into the solver's backends, for what the public API cannot show.

/** The group of 'fast', or the first of 'worker'. */
export function groupOf(game, simulation = game.simulation) {
    return game.sim.runtime.world.solverGroups[simulation === 'worker' ? 1 : 0];
}

export function backendOf(game, simulation) {
    return groupOf(game, simulation).backend;
}

/** Counts the calls of a method from now on. */
export function countCalls(owner, name, counter = { count: 0 }) {
    const method = owner[name];
    owner[name] = function (...args) {
        counter.count++;
        return method.apply(this, args);
    };
    return counter;
}
