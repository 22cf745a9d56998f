/**
 * A row names its measurements, each as '<runner> <scenario>', and the targets that they must meet.
 * A target's `read` is given, for each measurement in `of`, the results of all rounds. Costs are judged
 * by their median and outcomes by their worst round.
 */
import { median } from './support/timing.mjs';

const atMost = limit => ({ text: `at most ${limit}`, isMet: value => value <= limit });
const atLeast = limit => ({ text: `at least ${limit}`, isMet: value => value >= limit });
const under = limit => ({ text: `under ${limit}`, isMet: value => value < limit });

const medianOf = (rounds, name) => median(rounds.map(({ figures }) => figures[name]));

function figure(id, name, goal) {
    return { label: name, of: [id], read: rounds => medianOf(rounds, name), goal };
}

function ratio(name, above, below, goal) {
    const read = (a, b) => medianOf(a, name) / medianOf(b, name);
    return { label: `${name}, ${above} / ${below}`, of: [above, below], read, goal };
}

/** Of two figures that one measurement took side by side. */
function ratioWithin(id, above, below, goal) {
    const read = rounds => median(rounds.map(({ figures }) => figures[above] / figures[below]));
    return { label: `${above} / ${below}`, of: [id], read, goal };
}

function check(id, label, count, goal = atMost(0)) {
    return { label, of: [id], read: rounds => Math.max(...rounds.map(({ outcome }) => count(outcome))), goal };
}

function noneLost(id) {
    return check(id, 'boxes lost or under the floor', o => o.underFloor);
}

function allSimulated(id) {
    return [
        check(id, 'boxes with no body after the first frame', o => o.boxes - o.bodiesAtOnce),
        check(id, 'boxes that never moved', o => o.boxes - o.simulated),
        noneLost(id)
    ];
}

function againstPeers(scene, timesStock, ...moreTargets) {
    const id = `plugin ${scene}`;
    return {
        measurements: [id, `stock ${scene}`, `bare ${scene}`, `havok ${scene}`],
        targets: [
            ratio('meanFrameMs', `stock ${scene}`, id, atLeast(timesStock)),
            ratio('meanFrameMs', `havok ${scene}`, id, atLeast(1)),
            ...moreTargets,
            ...allSimulated(id)
        ]
    };
}

export const ROWS = {
    overhead: {
        measurements: ['plugin overhead', 'bare pile'],
        targets: [ratio('meanFrameMs', 'plugin overhead', 'bare pile', atMost(1.2)), ...allSimulated('plugin overhead')]
    },
    field: againstPeers('field', 8),
    pile: againstPeers('pile', 5, check('plugin pile', '% of boxes sunk', o => 100 * o.sunk / o.boxes, under(1))),
    spawn: {
        measurements: ['plugin spawn', 'stock spawn'],
        targets: [ratio('spawnMs', 'stock spawn', 'plugin spawn', atLeast(100)), noneLost('plugin spawn')]
    },
    rest: {
        measurements: ['plugin rest'],
        targets: [
            ratioWithin('plugin rest', 'frameUs', 'frameWith100Us', atMost(1.1)),
            ratioWithin('plugin rest', 'rayUs', 'rayAmong1000Us', atMost(3)),
            ratioWithin('plugin rest', 'overlapUs', 'overlapAmong1000Us', atMost(3)),
            figure('plugin rest', 'bytesPerBox', atMost(300)),
            check('plugin rest', 'bytes uploaded', o => Math.max(o.uploadedBytes, o.reportedUploadedBytes)),
            check('plugin rest', 'boxes not stored', o => o.boxes - o.stored),
            check('plugin rest', 'boxes out of place', o => o.moved),
            check('plugin rest', 'wrong answers to queries', o => o.wrongRays + o.wrongOverlaps)
        ]
    },
    burst: {
        measurements: ['plugin burst'],
        targets: [
            figure('plugin burst', 'p95FrameMs', under(7.5)),
            figure('plugin burst', 'secondsToRest', atMost(20)),
            check('plugin burst', 'boxes not moving by the second frame', o => o.boxes - o.movingBySecondFrame),
            check('plugin burst', 'boxes still moving at the end', o => o.boxes - o.atRest),
            check('plugin burst', 'boxes left in mid-air', o => o.floating),
            noneLost('plugin burst')
        ]
    }
};
