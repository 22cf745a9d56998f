/**
 * A row names its measurements, each as '<runner> <scenario>', and the targets that they must meet.
 * A target's `read` is given, for each measurement in `of`, the results of all rounds. Costs are judged
 * by their median and outcomes by their worst round.
 */
import { median } from '../support/timing.mjs';

export const atMost = limit => ({ text: `at most ${limit}`, isMet: value => value <= limit });
export const atLeast = limit => ({ text: `at least ${limit}`, isMet: value => value >= limit });
export const under = limit => ({ text: `under ${limit}`, isMet: value => value < limit });
export const NO_TARGET = { text: 'no target', isMet: () => true };

const medianOf = (rounds, name) => median(rounds.map(({ figures }) => figures[name]));

export function figure(id, name, goal) {
    return { label: name, of: [id], read: rounds => medianOf(rounds, name), goal };
}

export function ratio(name, above, below, goal) {
    const read = (a, b) => medianOf(a, name) / medianOf(b, name);
    return { label: `${name}, ${above} / ${below}`, of: [above, below], read, goal };
}

/** Of two figures that one measurement took side by side. */
export function ratioWithin(id, above, below, goal) {
    const read = rounds => median(rounds.map(({ figures }) => figures[above] / figures[below]));
    return { label: `${above} / ${below}`, of: [id], read, goal };
}

export function check(id, label, count, goal = atMost(0)) {
    return { label, of: [id], read: rounds => Math.max(...rounds.map(({ outcome }) => count(outcome))), goal };
}
